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

func BenchmarkExtract(b *testing.B)   { suite.Benchmark(b) }
func BenchmarkColdStart(b *testing.B) { suite.ColdStart(b) }
