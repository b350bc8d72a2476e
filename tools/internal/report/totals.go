package report

import (
	"time"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/stats"
)

// A Tally counts outcomes. Attempted is Succeeded plus the three kinds of failure.
type Tally struct {
	Attempted, Succeeded              int
	Errors, Empty, Timeouts           int
	Harness, Unsupported, Unavailable int
}

// Add counts x.
func (t *Tally) Add(x *Result) {
	if x.Outcome.Attempted() {
		t.Attempted++
	}
	switch x.Outcome {
	case record.OK:
		t.Succeeded++
	case record.Error:
		t.Errors++
	case record.Empty:
		t.Empty++
	case record.Timeout:
		t.Timeouts++
	case record.Unsupported:
		t.Unsupported++
	case record.Unavailable:
		t.Unavailable++
	default:
		t.Harness++
	}
}

// Failed counts the attempts that did not succeed.
func (t Tally) Failed() int { return t.Attempted - t.Succeeded }

// A Cost describes the pooled costs of results. A Summary with N of 0 was not measured.
type Cost struct {
	// Latency, Reported (the driver's own time) and Throughput (bytes a second)
	// have a value for each call. A batch is one call.
	Latency, Reported, Throughput stats.Summary
	// Peak, Idle and CPUPercent (of one core) have a value for each result.
	Peak, Idle, CPUPercent stats.Summary
}

// CostOf pools the results that are timed. The caller keeps OCR apart.
func CostOf(results []*Result) Cost {
	var latency, reported []time.Duration
	var throughput, cpu []float64
	var peak, idle []int64
	for _, x := range results {
		latency, reported = append(latency, x.Samples...), append(reported, x.Reported...)
		var total time.Duration
		for _, s := range x.Samples {
			if total += s; x.Bytes > 0 && s > 0 {
				throughput = append(throughput, float64(x.Bytes)/s.Seconds())
			}
		}
		if x.CPU > 0 && total > 0 {
			cpu = append(cpu, 100*float64(x.CPU)*float64(len(x.Samples))/float64(total))
		}
		if x.Memory != nil {
			if peak = append(peak, x.Memory.Peak); x.Memory.Idle > 0 {
				idle = append(idle, x.Memory.Idle)
			}
		}
	}
	return Cost{
		stats.Summarize(latency), stats.Summarize(reported), stats.Summarize(throughput),
		stats.Summarize(peak), stats.Summarize(idle), stats.Summarize(cpu),
	}
}

// SplitOCR parts results into those in which OCR did not run, and those in which it did.
func SplitOCR(results []*Result) (without, with []*Result) {
	for _, x := range results {
		if x.OCR {
			with = append(with, x)
		} else {
			without = append(without, x)
		}
	}
	return without, with
}
