package backend

import (
	"testing"

	"github.com/extractbench/extractbench/bench/search/internal/queries"
)

// A Local is a service in this process, which brings its own queries.
type Local struct {
	URL, Description string
	Queries          []queries.Query
}

// StartLocal starts the service that is measured when no URL is given. It is nil
// until package embedded registers itself, so that importers link no search engine.
var StartLocal func(testing.TB) (Local, error)
