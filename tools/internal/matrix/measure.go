package matrix

import (
	"time"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/tools/internal/inputs"
	"github.com/extractbench/extractbench/tools/internal/pool"
)

// Measure sets w's time and documents from earlier runs. A call that timed out
// took as long as it was allowed.
func (w *Work) Measure(earlier *pool.Pool) {
	documents := map[string]bool{}
	for _, x := range earlier.Cases {
		if x.Framework != w.Framework || w.Mode != "" && x.Repetitions[0].Mode != w.Mode || !x.Outcome.Attempted() {
			continue
		}
		if x.Fixture != "" {
			documents[x.Fixture] = true
		}
		for _, rep := range x.Repetitions {
			if rep.Outcome == record.Timeout {
				w.Time += deadline(rep.Run)
			}
			for _, sample := range rep.Samples {
				w.Time += sample
			}
		}
	}
	w.Documents = len(documents)
}

// deadline returns a run's -doc-timeout, which is a duration or seconds, or else 0.
func deadline(run *inputs.Run) time.Duration {
	d, err := time.ParseDuration(run.Options["doc-timeout"])
	if err != nil {
		d, _ = time.ParseDuration(run.Options["doc-timeout"] + "s")
	}
	return d
}
