package bench_test

import (
	"context"
	"fmt"
	"os"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench"
)

// A suite is a package variable of a test file, which also holds
//
//	func TestMain(m *testing.M)         { suite.Main(m) }
//	func BenchmarkExtract(b *testing.B) { suite.Benchmark(b) }
func ExampleSuite() {
	extract := func(_ context.Context, path string) (string, error) {
		text, err := os.ReadFile(path)
		return string(text), err
	}
	suite := bench.Suite{
		Fixtures:   "testdata/fixtures",
		Frameworks: []adapters.Framework{adapters.Func("mine", []string{"md"}, extract)},
	}
	fmt.Println(suite.Frameworks[0].Name, suite.Frameworks[0].Output)
	// Output: mine markdown
}
