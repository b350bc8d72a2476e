package runner

import (
	"errors"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/store"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/scoring"
)

const (
	// A case keeps up to maxVariants different outputs for a document, and about
	// maxVariantBytes in all, to score them after the last call. Past that it scores
	// them between two calls, and keeps the worst.
	maxVariants, maxVariantBytes = 64, 8 << 20
	// maxMessage is how many characters of an error message a record keeps.
	maxMessage = 2000
)

// An answer is what a framework made of one document, over all of a task's calls.
type answer struct {
	doc     *Document
	outcome record.Outcome
	message string
	// outputs are the different contents seen, less some that were not the worst.
	outputs []string
	ocr     bool
	// size is the bytes in outputs after the first, and room the most that it may be.
	size, room int
	// worst chooses among outputs. Where it is nil they are not scored, and the first stands.
	worst func() string
}

// answers has an entry for each of a task's documents. Copies share one.
type answers []*answer

func (r *Runner) newAnswers(t *Task) (all answers) {
	for _, d := range t.Docs {
		a := &answer{doc: d, outcome: record.OK, room: maxVariantBytes / len(t.Docs)}
		if r.Quality && d.HasTruth() && t.scored() {
			a.worst = func() string {
				// A fault of the truth comes again at the end, where it is reported.
				_, output, _ := r.worst(a, scoring.Output{Content: a.outputs[0], Plain: t.Candidate.Preset.Output == "text"})
				return output.Content
			}
		}
		all = append(all, a)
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
				a.fail(failure(err))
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
	case a.outputs == nil:
		a.outputs = []string{result.Content}
	case a.worst != nil && a.outcome == record.OK:
		a.outputs, a.size = append(a.outputs, result.Content), a.size+len(result.Content)
		if len(a.outputs) == maxVariants || a.size > a.room {
			a.outputs, a.size = []string{a.worst()}, 0
		}
	case a.worst == nil && len(a.outputs) < maxVariants && a.size < a.room: // A later run may have truth for them.
		a.outputs, a.size = append(a.outputs, result.Content), a.size+len(result.Content)
	}
}

func (a *answer) fail(outcome record.Outcome, message string) {
	if a.outcome == record.OK {
		a.outcome, a.message = outcome, shorten(message)
	}
}

// shorten keeps both ends, as a traceback ends in its message.
func shorten(message string) string {
	const gap = "\n…\n"
	text := []rune(message)
	if len(text) <= maxMessage {
		return message
	}
	return string(text[:maxMessage/2]) + gap + string(text[len(text)-maxMessage/2+len(gap):])
}

// failure returns the outcome of err, and a message that does not begin by repeating it.
func failure(err error) (record.Outcome, string) {
	outcome := outcomeOf(err)
	return outcome, shorten(strings.TrimPrefix(err.Error(), string(outcome)+": "))
}

func outcomeOf(err error) record.Outcome {
	switch {
	case errors.As(err, new(adapters.Timeout)):
		return record.Timeout
	case errors.Is(err, store.ErrOverLimit):
		return Unpaid
	case errors.Is(err, adapters.ErrUnsupported):
		return record.Unsupported
	case errors.Is(err, adapters.ErrUnavailable):
		return record.Unavailable
	case errors.Is(err, adapters.ErrHarness):
		return record.Harness
	}
	return record.Error
}
