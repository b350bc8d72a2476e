package matrix

import (
	"time"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

// Measure sets w's time and documents from earlier runs. A call that timed out
// took as long as it was allowed.
func (w *Work) Measure(runs []inputs.Run) {
	documents := map[string]bool{}
	for _, run := range runs {
		for i := range run.Cases {
			c := &run.Cases[i]
			if c.Framework != w.Framework || w.Mode != "" && c.Mode != w.Mode || !c.Outcome.Attempted() {
				continue
			}
			if c.Fixture != "" {
				documents[c.Fixture] = true
			}
			if c.Outcome == record.Timeout {
				w.Time += deadline(run)
			}
			for _, sample := range c.Samples {
				w.Time += sample
			}
		}
	}
	w.Documents = len(documents)
}

// deadline returns a run's -doc-timeout, which is a duration or seconds, or else 0.
func deadline(run inputs.Run) time.Duration {
	d, err := time.ParseDuration(run.Options["doc-timeout"])
	if err != nil {
		d, _ = time.ParseDuration(run.Options["doc-timeout"] + "s")
	}
	return d
}
