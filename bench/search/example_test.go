package search_test

import (
	"testing"

	"github.com/extractbench/extractbench/bench/search"
)

// In another module, these are the package's TestMain and BenchmarkSearch. Run
// them with: go test -json -run '^$' -bench Search . -backend-url URL
func ExampleSuite() {
	var suite search.Suite
	testMain := func(m *testing.M) { suite.Main(m) }
	benchmarkSearch := func(b *testing.B) { suite.Benchmark(b) }
	_, _ = testMain, benchmarkSearch
}
