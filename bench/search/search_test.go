package search

import (
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/search/internal/embedded"
)

var (
	suite    = Suite{fallback: startEmbedded}
	embedder = flag.String("embedder", "auto", "the embedded backend's vectors: hashed, a `framework/preset`, or auto for the first model that is installed")
)

func TestMain(m *testing.M) { suite.Main(m) }

func BenchmarkSearch(b *testing.B) { suite.Benchmark(b) }

// corpus is the built-in corpus's Markdown, seen from this package's folder.
var corpus = filepath.Join("..", "..", "fixtures", "sources")

// startEmbedded serves the built-in corpus on loopback until tb ends.
func startEmbedded(tb testing.TB) (service, error) {
	passages, err := embedded.Passages(os.DirFS(corpus))
	if err != nil {
		return service{}, fmt.Errorf("%s: %w", corpus, err)
	}
	frameworks, err := adapters.Catalog("")
	if err != nil {
		return service{}, err
	}
	vectors, err := embedded.FindEmbedder(tb.Context(), frameworks, *embedder)
	if err != nil {
		return service{}, err
	}
	tb.Cleanup(func() { _ = vectors.Close() })
	index, err := embedded.NewIndex(tb.Context(), passages, vectors)
	if err != nil {
		return service{}, err
	}
	server := httptest.NewServer(index.Handler())
	tb.Cleanup(server.Close)
	queries, err := embedded.Queries()
	return service{server.URL, fmt.Sprintf("embedded, %d passages; keywords by bleve; vectors from %s", len(passages), vectors.Label), queries}, err
}
