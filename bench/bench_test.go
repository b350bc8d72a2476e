package bench

import (
	"testing"

	"github.com/extractbench/extractbench/adapters/adaptertest"
	"github.com/extractbench/extractbench/adapters/embedded"
)

var suite = Suite{Frameworks: embedded.Frameworks()}

func TestMain(m *testing.M) {
	adaptertest.ServeFake()
	suite.Main(m)
}

func TestQuality(t *testing.T)        { suite.Quality(t) }
func BenchmarkEmbed(b *testing.B)     { suite.Embed(b) }
func BenchmarkExtract(b *testing.B)   { suite.Benchmark(b) }
func BenchmarkColdStart(b *testing.B) { suite.ColdStart(b) }
