package turns

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/stats"
)

// A cost is unsettled while it looks worse and that is not yet proven. The limits
// of looking worse are far looser than the gate's defaults, so stopping below them
// can only give a pass. Stopping at a proof adds a hundredth of the gate's default
// rate of false alarms for each look.
const (
	worseGrowth = 1.04
	// provenP is shared among all costs.
	provenP = 0.0001
)

// worseP returns the p-value from which a cost with n samples looks worse. It
// is loosest where noise can still hide a small slowdown. With very few samples it
// is strict, or chance would carry a few cases past the gate's "too few samples".
func worseP(n int) float64 {
	switch {
	case n < 10 || n >= 80:
		return 0.025
	case n < 40:
		return 0.2
	}
	return 0.05
}

// A cost is one measure of one case.
type cost struct {
	key     record.Key
	measure *record.Measure
}

// costs returns the samples in the side's log.
func (s *Side) costs() map[cost][]float64 {
	samples := map[cost][]float64{}
	for _, run := range s.runs {
		for i, key := range run.Keys() {
			c := &run.Cases[i]
			for _, m := range record.Costs(record.Gate) {
				if v := m.Value(c.Observation()); c.Outcome == record.OK && len(c.Samples) > 0 && !math.IsNaN(v) {
					samples[cost{key, m}] = append(samples[cost{key, m}], v)
				}
			}
		}
	}
	return samples
}

// unsettledFrameworks lists the frameworks, as "framework=NAME", with an unsettled cost, and
// gives a -skip pattern for the others. A framework is measured again whole,
// since a case's time and memory depend on those that ran before it.
func unsettledFrameworks(base, head map[cost][]float64) (again []string, skip string) {
	worse := map[string]bool{}
	for c, values := range head {
		low, high := base[c], values
		if c.measure.Better == record.Higher {
			low, high = high, low
		}
		framework := "framework=" + c.key.Framework
		worse[framework] = worse[framework] || unsettled(low, high, len(head))
	}
	var others []string
	for _, framework := range slices.Sorted(maps.Keys(worse)) {
		if worse[framework] {
			again = append(again, framework)
		} else {
			others = append(others, regexp.QuoteMeta(framework))
		}
	}
	if others != nil {
		skip = "^Benchmark/^(" + strings.Join(others, "|") + ")$"
	}
	return again, skip
}

// unsettled reports whether high looks higher than low, and that is not proven.
func unsettled(low, high []float64, costs int) bool {
	p := stats.PLess(low, high)
	grew := stats.Summarize(high).P50 >= worseGrowth*stats.Summarize(low).P50
	return grew && p <= worseP(len(high)) && p > provenP/float64(costs)
}
