package bench

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/scoring"
)

const (
	// maxVariants is how many different outputs for one document are scored.
	maxVariants = 8
	// explained is how many entries of each of an explanation's lists a record keeps.
	explained = 12
	// maxMessage is how many characters of an error message a record keeps.
	maxMessage = 2000
)

// A tally follows what becomes of a task's documents over all its calls.
type tally struct {
	task *task
	// fates has an entry for each of the task's documents. Copies share one.
	fates []fate
}

type fate struct {
	outcome record.Outcome
	message string
	// outputs are the different contents seen.
	outputs []string
	ocr     bool
}

func newTally(t *task) *tally {
	fates := make([]fate, len(t.docs))
	for i := range fates {
		fates[i].outcome = record.OK
	}
	return &tally{t, fates}
}

// add takes in one call, and reports whether any document has yet to fail.
func (t *tally) add(o observation) bool {
	for r, reply := range o.replies {
		count := 1
		if len(o.replies) == 1 { // It answers for every document.
			count = max(len(reply.Results), len(t.fates))
		}
		for n := range count {
			i := (r + n) % len(t.fates)
			if o.errs[r] != nil {
				t.fates[i].fail(outcomeOf(o.errs[r]), o.errs[r].Error())
			} else {
				t.fates[i].add(reply.Results[n], t.task.docs[i])
			}
		}
	}
	return slices.ContainsFunc(t.fates, func(f fate) bool { return f.outcome == record.OK })
}

func (f *fate) add(result adapters.Result, d *document) {
	f.ocr = f.ocr || result.OCR
	switch {
	case result.Error != "":
		f.fail(record.Error, result.Error)
	case slices.Contains(f.outputs, result.Content):
	case blank(result.Content) && !d.blank():
		f.fail(record.Empty, "it returned no text")
	case len(f.outputs) < maxVariants:
		f.outputs = append(f.outputs, result.Content)
	}
}

func (f *fate) fail(outcome record.Outcome, message string) {
	if f.outcome == record.OK {
		f.outcome, f.message = outcome, fmt.Sprintf("%.*s", maxMessage, message)
	}
}

func outcomeOf(err error) record.Outcome {
	switch {
	case errors.As(err, new(late)):
		return record.Timeout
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
func (d *document) blank() bool {
	truth, err := d.Truth()
	return d.HasTruth() && err == nil && blank(*cmp.Or(truth.Markdown, truth.Text))
}

// judge gives result its outcome and scores. A mixed batch is ok if any of its
// documents is, and only those count toward its throughput.
func (s *Suite) judge(t *tally, result *record.Case) {
	copies, ocr := 1, false
	if t.task.mode == record.Batch && !t.task.mixed {
		copies = s.options.concurrent
	}
	for i, d := range t.task.docs {
		item := s.conclude(t.task, d, &t.fates[i])
		if item.Outcome == record.OK {
			result.Documents += copies
			result.Bytes += d.Size * int64(copies)
			ocr = ocr || t.fates[i].ocr
		}
		if !t.task.mixed {
			result.Result = item
			break
		}
		result.Items = append(result.Items, record.Item{Fixture: d.ID, Result: item})
		if result.Outcome != record.Harness && (i == 0 || item.Outcome == record.OK || item.Outcome == record.Harness) {
			result.Outcome, result.Error = item.Outcome, item.Error
		}
	}
	if result.Outcome == record.OK {
		result.OCR = ocr
	}
}

// conclude scores and saves one document's output. Where the calls disagreed,
// the worst output stands.
func (s *Suite) conclude(t *task, d *document, f *fate) record.Result {
	var result record.Result
	output := scoring.Output{Plain: t.subject.preset.Output == "text"}
	if f.outcome == record.OK {
		output.Content = f.outputs[0]
	}
	if s.options.quality && d.HasTruth() && t.kind != record.ColdStart && f.outcome.Attempted() {
		var err error
		if result.Quality, output, err = s.worst(d, f, output); err != nil {
			return record.Result{Outcome: record.Harness, Error: err.Error()}
		}
	}
	if result.Outcome, result.Error = f.outcome, f.message; t.kind == record.Quality {
		t.output = output
	}
	// A batch's output is saved only where no single-file case saves one.
	if t.kind == record.ColdStart || t.mixed || (t.mode == record.Batch && len(s.options.modes) > 1) {
		return result
	}
	var err error
	if f.outcome == record.OK {
		result.Shape, result.OutputHash = shape(output), record.Hash(output.Content)
		result.Output, err = s.save(d.outputPath(t.subject), output.Content)
	} else {
		err = s.unsave(d.outputPath(t.subject))
	}
	if err != nil {
		return record.Result{Outcome: record.Harness, Error: "-dump-outputs: " + err.Error()}
	}
	return result
}

// worst returns the lowest scores among f's outputs, and the output that has
// them. An output too large to score is the framework's error.
func (s *Suite) worst(d *document, f *fate, output scoring.Output) (*scoring.Result, scoring.Output, error) {
	truth, err := d.Truth()
	if err != nil {
		return nil, output, err
	}
	var worst *scoring.Result
	for i := 0; i < len(f.outputs) && f.outcome == record.OK; i++ {
		candidate := scoring.Output{Content: f.outputs[i], Plain: output.Plain}
		scores, err := s.score(d, truth, candidate)
		if err != nil {
			if _, ofTruth := s.score(d, truth, scoring.Output{}); ofTruth != nil {
				return nil, output, fmt.Errorf("the truth of %s: %w", d.ID, ofTruth)
			}
			f.fail(record.Error, "its output cannot be scored: "+err.Error())
		} else if worst == nil || scores.Quality < worst.Quality {
			worst, output = scores, candidate
		}
	}
	if f.outcome != record.OK {
		zero := scoring.Zero(s.options.profile, truth)
		zero.Explanation = zero.Top(0)
		worst = &zero
	}
	return worst, output, nil
}

type scoreKey struct {
	fixture string
	output  [sha256.Size]byte
	plain   bool
}

// score scores an output once, however many modes and repetitions give it.
func (s *Suite) score(d *document, truth scoring.Truth, output scoring.Output) (*scoring.Result, error) {
	key := scoreKey{d.ID, sha256.Sum256([]byte(output.Content)), output.Plain}
	if known := s.scores[key]; known != nil {
		return known, nil
	}
	scores, err := scoring.Score(s.options.profile, truth, output)
	if err != nil {
		return nil, err
	}
	scores.Explanation = scores.Top(explained)
	s.scores[key] = &scores
	return &scores, nil
}

func shape(output scoring.Output) *record.Shape {
	counts := &record.Shape{Characters: utf8.RuneCountInString(output.Content)}
	if output.Plain {
		return counts
	}
	for _, block := range scoring.Blocks(output) {
		switch {
		case strings.HasPrefix(block.Kind, "heading"):
			counts.Headings++
		case block.Kind == "table":
			counts.Tables++
		case block.Kind == "list_item":
			counts.ListItems++
		}
	}
	return counts
}
