package inputs

import (
	"slices"

	"github.com/extractbench/extractbench/bench/record"
)

// Timed reports whether the costs of c, a case of r, can be compared with
// others: it was neither slowed by a profiler nor replayed.
func (r Run) Timed(c *record.Case) bool {
	return !c.Profiled && !slices.ContainsFunc(r.Frameworks, func(f record.Framework) bool {
		return f.Name == c.Framework && f.Adapter == "replay"
	})
}
