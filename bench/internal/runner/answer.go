package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/record"
)

const (
	// maxVariants is how many different outputs for one document are scored.
	maxVariants = 8
	// maxMessage is how many characters of an error message a record keeps.
	maxMessage = 2000
)

// An answer is what a framework made of one document, over all of a task's calls.
type answer struct {
	doc     *Document
	outcome record.Outcome
	message string
	// outputs are the different contents seen.
	outputs []string
	ocr     bool
}

// answers has an entry for each of a task's documents. Copies share one.
type answers []*answer

func newAnswers(docs []*Document) (all answers) {
	for _, d := range docs {
		all = append(all, &answer{doc: d, outcome: record.OK})
	}
	return all
}

// add takes in one call, and reports whether any document has yet to fail.
func (all answers) add(c call) bool {
	for r, reply := range c.replies {
		count := 1
		if len(c.replies) == 1 { // It answers for every document.
			count = max(len(reply.Results), len(all))
		}
		for n := range count {
			a := all[(r+n)%len(all)]
			if err := c.errs[r]; err != nil {
				a.fail(outcomeOf(err), err.Error())
			} else {
				a.add(reply.Results[n])
			}
		}
	}
	return slices.ContainsFunc(all, func(a *answer) bool { return a.outcome == record.OK })
}

func (a *answer) add(result adapters.Result) {
	a.ocr = a.ocr || result.OCR
	switch {
	case result.Error != "":
		a.fail(record.Error, result.Error)
	case slices.Contains(a.outputs, result.Content):
	case blank(result.Content) && !a.doc.blank():
		a.fail(record.Empty, "it returned no text")
	case len(a.outputs) < maxVariants:
		a.outputs = append(a.outputs, result.Content)
	}
}

func (a *answer) fail(outcome record.Outcome, message string) {
	if a.outcome == record.OK {
		a.outcome, a.message = outcome, shorten(message)
	}
}

func shorten(message string) string { return fmt.Sprintf("%.*s", maxMessage, message) }

func outcomeOf(err error) record.Outcome {
	switch {
	case errors.As(err, new(adapters.Timeout)):
		return record.Timeout
	case errors.Is(err, adapters.ErrUnsupported):
		return record.Unsupported
	case errors.Is(err, adapters.ErrUnavailable):
		return record.Unavailable
	case errors.Is(err, adapters.ErrHarness):
		return record.Harness
	}
	return record.Error
}

func blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Cf) })
}

// blank reports whether the truth says that the document holds no text.
func (d *Document) blank() bool {
	truth, err := d.Truth()
	return d.HasTruth() && err == nil && blank(*cmp.Or(truth.Markdown, truth.Text))
}
