// Package report holds the model that every report of a run is written from.
//
// [Build] works in four steps:
//
//  1. It pools the repetitions of each case into a [Result]: what one [Subject]
//     made of one document in one mode.
//  2. It sets the results of each format and mode on a [Board], with a [Row] for
//     each subject.
//  3. It compares the saved outputs for each document, and ranks the rows.
//  4. It gives each board its answer, within the user's [Constraints], and notes
//     what a reader must know to trust it.
//
// Durations are nanoseconds and sizes are bytes. Strings hold users' text as it
// came, so a writer must escape them.
package report

import (
	"cmp"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

// Kinds are the kinds of case that a report reads.
var Kinds = []record.Kind{record.Extract, record.Quality, record.ColdStart}

// A Report is everything that the inputs say.
type Report struct {
	// Set has the runs, the sizes on disk, and the Gaps that make the report partial.
	*inputs.Set
	Constraints Constraints
	// Frameworks and Documents are those of every run, by name and by ID.
	Frameworks map[string]*record.Framework
	Documents  map[string]*record.Document
	// Results are in order of format, mode, subject and fixture. They include
	// those that were not attempted, and mixed batches.
	Results []*Result
	// ColdStarts has the pooled cold starts of each subject.
	ColdStarts map[Subject]*Result
	// Boards has the single-file boards first, and the larger ones first among them.
	Boards []*Board

	// Suspects are the documents whose truth is in doubt. Disputed are those without
	// a score, the lowest agreement first.
	Suspects, Disputed []*Finding
	// NoText says that nothing may be shown that quotes a document.
	NoText bool

	// Problems are the reasons why a run exited non-zero.
	Problems []string
	// Differences names what the runs do not have in common.
	Differences []string
	// Notes are remarks that belong to no one board.
	Notes []string
	// Unavailable lists the frameworks that were not installed in any run.
	Unavailable []*record.Framework
}

// A Subject is what gets a row: a framework, set up in one way.
type Subject struct {
	Framework, Preset string
	// OCR says that the run had -ocr, and that the framework has OCR.
	OCR bool
}

// Name is the framework, with its preset unless that is the default.
func (s Subject) Name() string {
	if s.Preset == "" || s.Preset == "default" {
		return s.Framework
	}
	return s.Framework + "/" + s.Preset
}

// String is the subject's label.
func (s Subject) String() string {
	if s.OCR {
		return s.Name() + "+ocr"
	}
	return s.Name()
}

func (s Subject) compare(t Subject) int {
	if s == t {
		return 0
	}
	return cmp.Or(strings.Compare(s.Framework, t.Framework), strings.Compare(s.String(), t.String()))
}

// Build makes the report. It fails if no framework attempted any document.
func Build(set *inputs.Set, limits Constraints) (*Report, error) {
	r := &Report{
		Set: set, Constraints: limits, Differences: inputs.Differences(set.Runs),
		Frameworks: map[string]*record.Framework{}, Documents: map[string]*record.Document{}, ColdStarts: map[Subject]*Result{},
	}
	for _, run := range set.Runs {
		r.addHeader(run)
	}
	r.pool()
	r.scoreFailures()
	r.makeBoards()
	if len(r.Measured()) == 0 {
		lines := append([]string{"nothing was measured: no framework attempted any document"}, r.Problems...)
		for _, x := range r.Results {
			if line := x.Subject.String() + " is unavailable: " + x.Error; x.Outcome == record.Unavailable && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
		return nil, errors.New(strings.Join(lines, "\n  "))
	}
	r.compareOutputs()
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for _, b := range r.Boards {
		work.Go(func() error {
			b.rank()
			b.answer(limits)
			return nil
		})
	}
	err := work.Wait()
	r.annotate()
	return r, err
}

func (r *Report) addHeader(run inputs.Run) {
	for i, f := range run.Frameworks {
		if known := r.Frameworks[f.Name]; known == nil || known.Unavailable != "" {
			r.Frameworks[f.Name] = &run.Frameworks[i]
		}
	}
	for i, d := range run.Documents {
		if r.Documents[d.ID] == nil {
			r.Documents[d.ID] = &run.Documents[i]
		}
	}
	if run.End != nil {
		for _, p := range run.End.Problems {
			if !slices.Contains(r.Problems, p) {
				r.Problems = append(r.Problems, p)
			}
		}
	}
}

// SortedColdStarts returns the cold starts in order of subject.
func (r *Report) SortedColdStarts() []*Result {
	return slices.SortedFunc(maps.Values(r.ColdStarts), func(a, b *Result) int { return a.Subject.compare(b.Subject) })
}

// Partial reports whether some of the planned work is missing.
func (r *Report) Partial() bool { return len(r.Gaps) > 0 }

// MainBoards returns one board for each format: the single-file one, if there is one.
func (r *Report) MainBoards() []*Board {
	seen := map[string]bool{}
	return filter(r.Boards, func(b *Board) bool {
		first := !seen[b.Format]
		seen[b.Format] = true
		return first
	})
}

// Measured returns the frameworks that attempted anything, in order of name.
func (r *Report) Measured() []*record.Framework {
	tools := map[*record.Framework]bool{}
	for _, x := range slices.Concat(r.Results, r.SortedColdStarts()) {
		if x.Outcome.Attempted() {
			tools[x.Tool] = true
		}
	}
	return slices.SortedFunc(maps.Keys(tools), func(a, b *record.Framework) int { return strings.Compare(a.Name, b.Name) })
}

// Unsupported lists, by the name of each subject, the formats that it was
// offered and does not read.
func (r *Report) Unsupported() map[string][]string {
	formats := map[string][]string{}
	for _, x := range r.Results {
		if x.lacksFormat() && !slices.Contains(formats[x.Subject.Name()], x.Format) {
			formats[x.Subject.Name()] = append(formats[x.Subject.Name()], x.Format)
		}
	}
	return formats
}
