// Package presets compares two presets, such as two layout models, document by
// document.
package presets

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

// A preset is what one framework and preset made of the documents.
type preset struct {
	// name is "framework/preset".
	name      string
	documents map[string]*document
	// first is its first attempted case, and skipped says why there is none.
	first   *record.Case
	skipped string
	// ocr says whether OCR ran on any document.
	ocr bool
}

// A document is the repetitions of one preset on one fixture.
type document struct {
	samples []time.Duration
	// scores has each repetition's scores, by their JSON keys.
	scores map[string][]float64
	// failure is the outcome of a repetition that failed.
	failure record.Outcome
}

// A Comparison is preset B against preset A.
type Comparison struct {
	a, b *preset
	// shared are the fixtures that both attempted, and sources what each was made from.
	shared, sources []string
	differences     []string
}

// Compare pairs the single-file cases of two presets. Names chooses A and B, as
// "preset" or "framework/preset". Without it the runs must hold just two, and
// the first is A.
func Compare(runs []inputs.Run, names []string) (*Comparison, error) {
	pair, err := choose(gather(runs), names)
	if err != nil {
		return nil, err
	}
	a, b := pair[0], pair[1]
	for _, p := range pair {
		if p.first == nil {
			return nil, fmt.Errorf("%s extracted nothing (%s)", p.name, p.skipped)
		}
	}
	sameOptions := len(a.first.Options)+len(b.first.Options) == 0 || reflect.DeepEqual(a.first.Options, b.first.Options)
	if sameOptions && a.first.Framework == b.first.Framework && a.ocr == b.ocr {
		return nil, fmt.Errorf("%s and %s have the same options, so any difference would be noise; choose presets that differ in the manifest", a.name, b.name)
	}
	c := &Comparison{a: a, b: b, differences: inputs.Differences(runs)}
	sources := map[string]string{}
	for _, run := range runs {
		for _, d := range run.Documents {
			sources[d.ID] = d.Source
		}
	}
	for _, id := range slices.Sorted(maps.Keys(a.documents)) {
		if b.documents[id] != nil {
			c.shared, c.sources = append(c.shared, id), append(c.sources, cmp.Or(sources[id], id))
		}
	}
	if c.shared == nil {
		return nil, fmt.Errorf("%s and %s attempted no document in common", a.name, b.name)
	}
	return c, nil
}

// gather returns the presets in the order in which they ran.
func gather(runs []inputs.Run) []*preset {
	var all []*preset
	for _, run := range runs {
		for i := range run.Cases {
			c := &run.Cases[i]
			if c.Mode != record.SingleFile || c.Kind != record.Extract && c.Kind != record.Quality {
				continue
			}
			name := c.Framework + "/" + c.Preset
			at := slices.IndexFunc(all, func(p *preset) bool { return p.name == name })
			if at < 0 {
				at, all = len(all), append(all, &preset{name: name, documents: map[string]*document{}})
			}
			all[at].add(c, run.Timed(c))
		}
	}
	return all
}

func (p *preset) add(c *record.Case, timed bool) {
	if !c.Outcome.Attempted() {
		if p.skipped == "" || c.Outcome != record.Unsupported {
			p.skipped = strings.TrimSuffix(string(c.Outcome)+": "+c.Error, ": ")
		}
		return
	}
	p.first, p.ocr = cmp.Or(p.first, c), p.ocr || c.OCR
	d := cmp.Or(p.documents[c.Fixture], &document{scores: map[string][]float64{}})
	p.documents[c.Fixture] = d
	if c.Outcome.Failed() {
		d.failure = c.Outcome
	} else if timed {
		d.samples = append(d.samples, c.Samples...)
	}
	if c.Quality != nil {
		for key, value := range c.Quality.Values() {
			d.scores[key] = append(d.scores[key], value)
		}
	}
}

func choose(all []*preset, names []string) ([]*preset, error) {
	var known []string
	for _, p := range all {
		known = append(known, p.name)
	}
	held := "the single-file cases are those of " + cmp.Or(strings.Join(known, ", "), "no preset")
	switch {
	case names == nil && len(all) == 2:
		return all, nil
	case names == nil && len(all) < 2:
		return nil, fmt.Errorf("two presets are needed, and %s", held)
	case len(names) != 2:
		return nil, fmt.Errorf("name two presets with --presets A,B; %s", held)
	}
	var pair []*preset
	for _, name := range names {
		matches := slices.DeleteFunc(slices.Clone(all), func(p *preset) bool { return !strings.HasSuffix("/"+p.name, "/"+strings.TrimSpace(name)) })
		if len(matches) != 1 {
			return nil, fmt.Errorf("--presets: %q fits %d presets; %s", name, len(matches), held)
		}
		pair = append(pair, matches[0])
	}
	return pair, nil
}
