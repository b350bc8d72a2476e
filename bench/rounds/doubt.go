package main

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/extractbench/extractbench/bench/record"
)

// A cost looks worse from these limits on. They are far looser than the gate's
// defaults, so whatever the gate would flag gets the further rounds first. That
// is why they add no false alarms: stopping early can only give a pass.
const (
	doubtfulP      = 0.025
	doubtfulGrowth = 1.04
)

// A cost is one unit, of which less is better, of one case.
type cost struct{ name, unit string }

// costs returns the samples in the side's log.
func (s *side) costs() (map[cost][]float64, error) {
	runs, err := record.Read(bytes.NewReader(s.log))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	samples := map[cost][]float64{}
	for _, run := range runs {
		for _, c := range run.Cases {
			for _, m := range c.Metrics() {
				if strings.Contains(record.Units, "Unit "+m.Unit+" better=lower") {
					key := cost{c.Name, m.Unit}
					samples[key] = append(samples[key], m.Value)
				}
			}
		}
	}
	return samples, nil
}

// doubts lists the frameworks, as "framework=NAME", with a cost that looks worse
// in the head, and gives a -skip pattern for the others. A framework is measured
// again whole, since a case's time and memory depend on those that ran before it.
func doubts(base, head map[cost][]float64) (doubtful []string, skip string) {
	worse := map[string]bool{}
	for key, values := range head {
		_, levels, _ := strings.Cut(key.name, "/")
		framework, _, _ := strings.Cut(levels, "/")
		worse[framework] = worse[framework] || looksWorse(base[key], values)
	}
	var others []string
	for _, framework := range slices.Sorted(maps.Keys(worse)) {
		if worse[framework] {
			doubtful = append(doubtful, framework)
		} else {
			others = append(others, regexp.QuoteMeta(framework))
		}
	}
	if others != nil {
		skip = "^Benchmark/^(" + strings.Join(others, "|") + ")$"
	}
	return doubtful, skip
}

func looksWorse(base, head []float64) bool {
	if len(base) == 0 {
		return false
	}
	test := benchmath.AssumeNothing
	b, h := benchmath.NewSample(base, &benchmath.DefaultThresholds), benchmath.NewSample(head, &benchmath.DefaultThresholds)
	return test.Summary(h, 0.95).Center >= doubtfulGrowth*test.Summary(b, 0.95).Center && test.Compare(b, h).P/2 <= doubtfulP
}
