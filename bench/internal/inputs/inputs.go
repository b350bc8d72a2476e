// Package inputs finds the frameworks and documents that a run's flags ask for.
package inputs

import (
	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/fixtures"
)

// Current is set by Suite.Main, which runs once in a process.
var Current *Inputs

// Inputs are what a run is about.
type Inputs struct {
	// Catalog has every framework, and Named those of -frameworks.
	Catalog []adapters.Framework
	Named   []string
	// Corpus loads the fixtures once.
	Corpus    func() (*fixtures.Corpus, error)
	Selection fixtures.Selection
}
