package search

import (
	"testing"

	"github.com/extractbench/extractbench/bench/search/internal/embedded"
)

var suite Suite

func TestMain(m *testing.M) {
	embedded.Register()
	suite.Main(m)
}

func BenchmarkSearch(b *testing.B) { suite.Benchmark(b) }
