package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/stats"
	"github.com/extractbench/extractbench/scoring"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

// A Result is what one subject made of one document, or of one mixed batch, in
// one mode.
type Result struct {
	// Case pools the repetitions: all their samples, the highest peak of memory,
	// and the lowest score with its output. One failure fails it, and leaves it no
	// cost. A call that was made only to be scored adds no cost either.
	record.Case
	Subject Subject
	// Tool describes the framework, and Document the fixture. Neither is nil, but
	// a mixed batch has an empty Document.
	Tool     *record.Framework
	Document *record.Document
	// Run is the run that the outcome and the output come from.
	Run *inputs.Run
	// Repetitions are the records that were pooled.
	Repetitions []Repetition
	// Agreement is the token F1 with the other engines' outputs, or nil. A failure has 0.
	Agreement *float64
	// Damage lists the signs of it in the output.
	Damage []string

	median float64
	// unscored says that no framework has a score for the document.
	otherHardware, lostOutput, unscored bool
}

// A Repetition is one record and its run.
type Repetition struct {
	*record.Case
	Run *inputs.Run
}

// Mixed reports whether x is a batch of different documents, which is never ranked.
func (x *Result) Mixed() bool { return x.Fixture == "" }

// Label names the document, or the mixed batch.
func (x *Result) Label() string { return cmp.Or(x.Fixture, "the mixed "+x.Format+" batch") }

// Timed reports whether x has a time.
func (x *Result) Timed() bool { return len(x.Samples) > 0 }

// Comparable reports whether x has a cost that may be ranked.
func (x *Result) Comparable() bool { return x.Timed() && !x.Profiled && x.Tool.Adapter != "replay" }

// Median is the median time of a call. It is 0 where x is not timed.
func (x *Result) Median() float64 { return x.median }

// lacksFormat reports whether x is unsupported for its format, and not for its mode.
func (x *Result) lacksFormat() bool {
	return x.Outcome == record.Unsupported && (x.Mode == record.SingleFile || !slices.Contains(x.Tool.Formats, x.Format))
}

// A caseKey is shared by the repetitions of one case.
type caseKey struct {
	subject               Subject
	cold                  bool
	mode, format, fixture string
	items                 string
}

func (r *Report) pool() {
	pooled := map[caseKey]*Result{}
	for i := range r.Runs {
		run := &r.Runs[i]
		ocr := tookOCR(run)
		for j := range run.Cases {
			c := &run.Cases[j]
			if !slices.Contains(Kinds, c.Kind) {
				continue
			}
			key := keyOf(c, ocr[c.Framework])
			x := pooled[key]
			if x == nil {
				x = &Result{Subject: key.subject, Tool: r.framework(c.Framework), Document: r.document(c)}
				if pooled[key] = x; key.cold {
					r.ColdStarts[key.subject] = x
				} else {
					r.Results = append(r.Results, x)
				}
			}
			x.Repetitions = append(x.Repetitions, Repetition{c, run})
		}
	}
	for key, x := range pooled {
		x.merge()
		x.Mode = key.mode
	}
	slices.SortStableFunc(r.Results, func(a, b *Result) int {
		return cmp.Or(strings.Compare(a.Format, b.Format), strings.Compare(b.Mode, a.Mode), a.Subject.compare(b.Subject), strings.Compare(a.Fixture, b.Fixture))
	})
}

// tookOCR returns the frameworks for which the run's -ocr made a difference.
func tookOCR(run *inputs.Run) map[string]bool {
	if run.Options["ocr"] != "true" {
		return nil
	}
	took := map[string]bool{}
	for _, f := range run.Frameworks {
		took[f.Name] = f.OCR
	}
	for i := range run.Cases {
		if c := &run.Cases[i]; c.OCR {
			took[c.Framework] = true
		}
	}
	return took
}

func keyOf(c *record.Case, ocr bool) caseKey {
	key := caseKey{subject: Subject{c.Framework, cmp.Or(c.Preset, "default"), ocr}, cold: c.Kind == record.ColdStart}
	if key.cold {
		return key
	}
	key.mode, key.format, key.fixture = cmp.Or(c.Mode, record.SingleFile), c.Format, c.Fixture
	var items []string
	for _, item := range c.Items {
		items = append(items, item.Fixture)
	}
	key.items = strings.Join(items, "\x00")
	return key
}

func (r *Report) framework(name string) *record.Framework {
	if r.Frameworks[name] == nil {
		r.Frameworks[name] = &record.Framework{Name: name}
	}
	return r.Frameworks[name]
}

func (r *Report) document(c *record.Case) *record.Document {
	if c.Fixture == "" {
		return &record.Document{Format: c.Format}
	}
	if r.Documents[c.Fixture] == nil {
		r.Documents[c.Fixture] = &record.Document{ID: c.Fixture, Name: c.Fixture, Format: c.Format}
	}
	return r.Documents[c.Fixture]
}

// outweighs reports whether a, and not b, stands for a case that had both.
func outweighs(a, b *record.Result) bool {
	weight := func(o record.Outcome) int {
		if o.Failed() {
			return 4
		}
		return slices.Index([]record.Outcome{record.Unavailable, record.Unsupported, record.Harness, record.OK}, o)
	}
	if wa, wb := weight(a.Outcome), weight(b.Outcome); wa != wb {
		return wa > wb
	}
	return a.Quality != nil && (b.Quality == nil || a.Quality.Quality < b.Quality.Quality)
}

func (x *Result) merge() {
	worst := x.Repetitions[0]
	for _, rep := range x.Repetitions[1:] {
		if outweighs(&rep.Result, &worst.Result) {
			worst = rep
		}
	}
	x.Case, x.Run = *worst.Case, worst.Run
	x.Samples, x.Reported, x.CPU, x.Memory, x.Profiled = nil, nil, 0, nil, false
	x.Items = slices.Clone(x.Items)
	for _, rep := range x.Repetitions {
		for i := range rep.Items {
			if outweighs(&rep.Items[i].Result, &x.Items[i].Result) {
				x.Items[i] = rep.Items[i]
			}
		}
	}
	if !x.Outcome.Attempted() {
		x.Quality = nil
	}
	for _, rep := range x.Measurements() {
		x.addCost(rep.Case)
	}
	x.median = stats.Summarize(x.Samples).P50
}

// Measurements returns the repetitions whose costs were pooled. It prefers those
// that no profiler slowed, and never mixes those with OCR and those without.
func (x *Result) Measurements() []Repetition {
	var kept []Repetition
	for _, rep := range x.Repetitions {
		switch {
		case x.Outcome != record.OK || rep.Outcome != record.OK || rep.Kind == record.Quality || len(rep.Samples) == 0:
		case kept == nil || kept[0].Profiled && !rep.Profiled:
			kept = []Repetition{rep}
		case rep.Profiled == kept[0].Profiled && rep.OCR == kept[0].OCR && (x.Mixed() || rep.Documents == kept[0].Documents):
			kept = append(kept, rep)
		}
	}
	return kept
}

func (x *Result) addCost(c *record.Case) {
	if !x.Timed() || c.Documents < x.Documents {
		x.Name, x.Kind, x.OCR, x.Profiled, x.Documents, x.Bytes = c.Name, c.Kind, c.OCR, c.Profiled, c.Documents, c.Bytes
	}
	before := len(x.Samples)
	x.Samples, x.Reported = append(x.Samples, c.Samples...), append(x.Reported, c.Reported...)
	if x.CPU == 0 {
		x.CPU = c.CPU
	} else if c.CPU > 0 {
		x.CPU = (x.CPU*time.Duration(before) + c.CPU*time.Duration(len(c.Samples))) / time.Duration(len(x.Samples))
	}
	if x.Memory == nil {
		x.Memory = c.Memory
	} else if c.Memory != nil {
		highest := *x.Memory
		if c.Memory.Peak > highest.Peak {
			highest = *c.Memory
		}
		highest.Samples = slices.Concat(x.Memory.Samples, c.Memory.Samples)
		x.Memory = &highest
	}
}

// scoreFailures gives each failure 0 for every score that its document has
// anywhere, as a results.json leaves them out. It spares a subject that ran
// unscored, whose failures would otherwise be its only scores.
func (r *Report) scoreFailures() {
	zeros := map[*record.Document]*scoring.Result{}
	for _, x := range r.Results {
		if x.Quality != nil {
			zeros[x.Document] = zeroed(zeros[x.Document], x.Quality)
		}
	}
	unscored := map[Subject]bool{}
	for _, x := range r.Results {
		if x.Outcome == record.OK && x.Quality == nil && zeros[x.Document] != nil {
			unscored[x.Subject] = true
		}
	}
	for _, x := range r.Results {
		zero := zeros[x.Document]
		switch {
		case !x.Outcome.Failed() || zero == nil:
		case x.Quality != nil:
			x.Quality = zeroed(zeroed(nil, x.Quality), zero)
		case !unscored[x.Subject] && x.Run.Options["measure-quality"] != "false":
			x.Quality = zero
		}
	}
}

// zeroed adds to zero, which may be nil, a 0 for each score that q has.
func zeroed(zero, q *scoring.Result) *scoring.Result {
	if zero == nil {
		zero = &scoring.Result{Profile: q.Profile}
	}
	for _, score := range [][2]**float64{{&zero.Layout, &q.Layout}, {&zero.Order, &q.Order}, {&zero.TEDS, &q.TEDS}} {
		if *score[0] == nil && *score[1] != nil {
			*score[0] = new(float64)
		}
	}
	return zero
}
