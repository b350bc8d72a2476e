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

// A cost is in doubt while it looks worse and that is not yet proven. The limits
// of looking worse are far looser than the gate's defaults, so stopping below them
// can only give a pass. Stopping at a proof adds a hundredth of the gate's default
// rate of false alarms for each look.
const (
	doubtfulGrowth = 1.04
	// provenP is shared among all costs.
	provenP = 0.0001
)

// doubtfulP returns the p-value from which a cost with n samples looks worse. It
// is loosest where noise can still hide a small slowdown. With very few samples it
// is strict, or chance would carry a few cases past the gate's "too few samples".
func doubtfulP(n int) float64 {
	switch {
	case n < 10 || n >= 80:
		return 0.025
	case n < 40:
		return 0.2
	}
	return 0.05
}

// A cost is one unit, of which less is better, of one case.
type cost struct{ name, unit string }

// costs returns the samples in the side's log.
func (s *side) costs() (map[cost][]float64, error) {
	runs, err := record.Read(bytes.NewReader(s.log))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	samples, units := map[cost][]float64{}, strings.Split(record.Units, "\n")
	for _, run := range runs {
		for _, c := range run.Cases {
			for _, m := range c.Metrics() {
				if slices.Contains(units, "Unit "+m.Unit+" better=lower") {
					key := cost{c.Name, m.Unit}
					samples[key] = append(samples[key], m.Value)
				}
			}
		}
	}
	return samples, nil
}

// doubts lists the frameworks, as "framework=NAME", with a cost in doubt, and
// gives a -skip pattern for the others. A framework is measured again whole,
// since a case's time and memory depend on those that ran before it.
func doubts(base, head map[cost][]float64) (doubtful []string, skip string) {
	worse := map[string]bool{}
	for key, values := range head {
		_, levels, _ := strings.Cut(key.name, "/")
		framework, _, _ := strings.Cut(levels, "/")
		worse[framework] = worse[framework] || inDoubt(base[key], values, len(head))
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

func inDoubt(base, head []float64, costs int) bool {
	if len(base) == 0 {
		return false
	}
	test := benchmath.AssumeNothing
	b, h := benchmath.NewSample(base, &benchmath.DefaultThresholds), benchmath.NewSample(head, &benchmath.DefaultThresholds)
	p := test.Compare(b, h).P / 2
	grew := test.Summary(h, 0.95).Center >= doubtfulGrowth*test.Summary(b, 0.95).Center
	return grew && p <= doubtfulP(len(head)) && p > provenP/float64(costs)
}
