package example

import (
	"testing"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench"
)

var suite = bench.Suite{
	Fixtures:   "testdata/fixtures",
	Frameworks: []adapters.Framework{adapters.Func("mine", []string{"html"}, Extract)},
}

func TestMain(m *testing.M)         { suite.Main(m) }
func TestQuality(t *testing.T)      { suite.Quality(t) }
func BenchmarkExtract(b *testing.B) { suite.Benchmark(b) }
