package record

import "github.com/extractbench/extractbench/fixtures"

// Questions are what a report searches a run's outputs for.
type Questions struct {
	// Asked are those about the run's documents, of Total in their file.
	Asked []fixtures.Question `json:"asked"`
	Total int                 `json:"total"`
	// Warnings say what was passed over in that file.
	Warnings []string `json:"warnings,omitempty"`
}

// Evidence counts the questions about a document: all, those whose evidence its
// output kept, and those for which a search also retrieved it.
type Evidence struct{ Questions, Kept, Retrieved int }

// Add counts one question.
func (e *Evidence) Add(kept, retrieved bool) {
	e.Questions++
	if kept {
		e.Kept++
	}
	if retrieved {
		e.Retrieved++
	}
}

// share is NaN where there is no question.
func (e Evidence) share(n int) float64 { return float64(n) / float64(e.Questions) }
