package embedded

import (
	"flag"
	"fmt"
	"net/http/httptest"
	"testing"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/retrieval/embedder"
	"github.com/extractbench/extractbench/bench/search/internal/backend"
	"github.com/extractbench/extractbench/fixtures"
)

// Register makes this backend the one that is measured when no URL is given.
func Register() {
	choice := Declare(flag.CommandLine)
	backend.StartLocal = func(tb testing.TB) (backend.Local, error) { return serve(tb, *choice) }
}

// Declare adds the backend's flag.
func Declare(flags *flag.FlagSet) (choice *string) {
	return flags.String("embedder", "auto", "the embedded backend's vectors: hashed, a `framework/preset`, or auto for the first model that is installed")
}

// serve serves the built-in corpus on loopback until tb ends.
func serve(tb testing.TB, choice string) (backend.Local, error) {
	passages, err := Passages(fixtures.Sources())
	if err != nil {
		return backend.Local{}, err
	}
	frameworks, err := adapters.Catalog("")
	if err != nil {
		return backend.Local{}, err
	}
	vectors, err := embedder.Find(tb.Context(), frameworks, choice)
	if err != nil {
		return backend.Local{}, err
	}
	tb.Cleanup(func() { _ = vectors.Close() })
	index, err := NewIndex(tb.Context(), passages, vectors)
	if err != nil {
		return backend.Local{}, err
	}
	server := httptest.NewServer(index.Handler())
	tb.Cleanup(server.Close)
	queries, err := Queries()
	description := fmt.Sprintf("embedded, %d passages; keywords by bleve; vectors from %s", len(passages), vectors.Label)
	return backend.Local{URL: server.URL, Description: description, Queries: queries}, err
}
