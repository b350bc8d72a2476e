package bench_test

import (
	"testing"

	"github.com/extractbench/extractbench/adapters/adaptertest"
	"github.com/extractbench/extractbench/bench/internal/shipped"
)

func TestMain(m *testing.M) {
	adaptertest.ServeFake()
	shipped.Main(m)
}

func TestQuality(t *testing.T)        { shipped.Suite.Quality(t) }
func TestFixtures(t *testing.T)       { shipped.Fixtures(t) }
func TestGroundTruth(t *testing.T)    { shipped.GroundTruth(t) }
func TestFootprint(t *testing.T)      { shipped.Footprint(t) }
func BenchmarkEmbed(b *testing.B)     { shipped.Suite.Embed(b) }
func BenchmarkExtract(b *testing.B)   { shipped.Suite.Benchmark(b) }
func BenchmarkColdStart(b *testing.B) { shipped.Suite.ColdStart(b) }
