// Package gate decides whether a change made an extractor worse.
//
// [Load] the base and the head, and give both to [Compare].
package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

// A Side is all that was observed of one version.
type Side struct {
	cases map[string]*series
	units benchfmt.UnitMetadataMap
	// A side has runs if it was read from records, and config if from text.
	runs   []inputs.Run
	config map[string][]string
}

// A series is the repetitions of one case.
type series struct {
	// values has a value from each successful repetition, by tidied unit.
	values map[string][]float64
	// passed and failed count the repetitions, and reason says why the last one
	// failed or was not attempted.
	passed, failed int
	reason         string
	// documents and truth identify what was extracted, and what it was scored by.
	documents, truth string
}

func newSide() *Side {
	return &Side{cases: map[string]*series{}, config: map[string][]string{}}
}

func (s *Side) series(name string) *series {
	if s.cases[name] == nil {
		s.cases[name] = &series{values: map[string][]float64{}}
	}
	return s.cases[name]
}

// otherScores are the scores that records hold and benchmark lines leave out.
var otherScores = []string{"f1_score_numeric", "f1_score_sequence", "order_score", "teds_structure"}

// knownUnits describes the suite's units, for input that does not.
var knownUnits = func() benchfmt.UnitMetadataMap {
	text := record.Units
	for _, unit := range otherScores {
		text += "Unit " + unit + " better=higher assume=exact\n"
	}
	r := benchfmt.NewReader(strings.NewReader(text), "")
	for r.Scan() {
		continue
	}
	return r.Units()
}()

// fromRuns makes a side of whole runs. Each repetition of a case is one sample.
func fromRuns(runs []inputs.Run) *Side {
	s := newSide()
	s.runs = runs
	for _, run := range runs {
		documents := make(map[string]record.Document, len(run.Documents))
		for _, d := range run.Documents {
			documents[d.ID] = d
		}
		for i := range run.Cases {
			c := &run.Cases[i]
			s.addCase(c, documents, run.Timed(c) && c.Kind != record.Quality)
		}
	}
	return s
}

// addCase adds one repetition, with its costs if they can be compared.
func (s *Side) addCase(c *record.Case, documents map[string]record.Document, costs bool) {
	whole := s.addResult(c.Name, c.Result, documents[c.Fixture])
	for _, item := range c.Items {
		s.addResult(c.Name+"/item="+item.Fixture, item.Result, documents[item.Fixture])
		// A batch that fails on other documents does other work.
		whole.documents += documents[item.Fixture].SHA256 + string(item.Outcome)
		whole.truth += documents[item.Fixture].TruthSHA256
	}
	if !costs {
		return
	}
	for _, m := range c.Metrics() {
		// Rates restate the time, and scores are in already.
		if value, unit := benchunit.Tidy(m.Value, m.Unit); knownUnits.GetBetter(unit) < 0 {
			whole.values[unit] = append(whole.values[unit], value)
		}
	}
}

func (s *Side) addResult(name string, r record.Result, d record.Document) *series {
	c := s.series(name)
	c.documents, c.truth = d.SHA256, d.TruthSHA256
	if r.Outcome != record.OK {
		if c.reason = string(r.Outcome); r.Error != "" {
			c.reason = fmt.Sprintf("%s: %.200s", r.Outcome, r.Error)
		}
		if r.Outcome.Failed() || r.Outcome == record.Harness {
			c.failed++
		}
		return c
	}
	c.passed++
	if r.Quality != nil {
		for key, value := range r.Quality.Values() {
			if unit, ok := scoreUnits[key]; ok {
				key = unit
			}
			c.values[key] = append(c.values[key], value)
		}
	}
	return c
}

// scoreUnits gives the name that a score has on a benchmark line.
var scoreUnits = map[string]string{"f1_score_text": "tf1", "f1_score_layout": "sf1", "quality_score": "quality"}

// empty reports whether the side holds no case that was attempted.
func (s *Side) empty() bool {
	for _, c := range s.cases {
		if c.passed+c.failed > 0 {
			return false
		}
	}
	return true
}

// union returns the keys of both maps, sorted.
func union[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
