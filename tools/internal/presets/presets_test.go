package presets

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/scoring"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

// run returns a preset's run on four documents, each ten times slower and 0.1
// better than the last.
func run(preset, model string, first time.Duration, tf1 float64) inputs.Run {
	r := inputs.Run{Run: &record.Run{}}
	for i := range 4 {
		r.Cases = append(r.Cases, record.Case{
			Kind: record.Extract, Mode: record.SingleFile, Framework: "tool", Preset: preset, Fixture: fmt.Sprint("doc|", i),
			Options: map[string]any{"model": model}, Samples: []time.Duration{first},
			Result: record.Result{Outcome: record.OK, Quality: &scoring.Result{Text: tf1 + float64(i)/10}},
		})
		first *= 10
	}
	return r
}

func text(t *testing.T, names []string, runs ...inputs.Run) string {
	c, err := Compare(runs, names)
	require.NoError(t, err)
	return strings.Join(strings.Fields(c.Report(false)), " ")
}

func TestPairingCancelsTheDocument(t *testing.T) {
	fast, accurate := run("fast", "s", time.Millisecond, 0.5), run("accurate", "l", 2*time.Millisecond, 0.6)
	report := text(t, nil, fast, accurate)
	assert.Contains(t, report, "A is tool/fast, and B is tool/accurate")
	assert.Contains(t, report, "time 4 31.6 ms 63.2 ms +100.0% +100.0% to +100.0%")
	assert.Contains(t, report, "TF1 4 0.650 0.750 +0.100 +0.100 to +0.100")
	assert.Contains(t, text(t, []string{"accurate", "tool/fast"}, fast, accurate, run("third", "m", 1, 0)), "-50.0%")

	c, err := Compare([]inputs.Run{fast, accurate}, nil)
	require.NoError(t, err)
	assert.Contains(t, c.Report(true), `| doc\|0 | 1.00 ms → 2.00 ms | 0.500 → 0.600 |`)
}

func TestFailureScoresZeroAndHasNoTime(t *testing.T) {
	crashed := run("b", "l", time.Millisecond, 0.5)
	crashed.Cases[3].Result = record.Result{Outcome: record.Error, Quality: &scoring.Result{}}
	report := text(t, nil, run("a", "s", time.Millisecond, 0.5), run("b", "l", time.Millisecond, 0.5), crashed)
	assert.Contains(t, report, "1.00 s → error 0.800 → 0.000")
	assert.Contains(t, report, "time 3 10.0 ms 10.0 ms +0.0%")
	assert.Regexp(t, `TF1 4 0.650 0.450 -0.200 -0\.\d+ to \+0\.\d+`, report)
	assert.Contains(t, report, "tool/b failed on 1 of the 4")
}

func TestRefusals(t *testing.T) {
	a, absent := run("a", "s", 1, 0), run("b", "l", 1, 0)
	for i := range absent.Cases {
		absent.Cases[i].Result = record.Result{Outcome: record.Unavailable, Error: "no model"}
	}
	for want, runs := range map[string][]inputs.Run{
		"tool/a and tool/b have the same options":          {a, run("b", "s", 2, 0)},
		"tool/b extracted nothing (unavailable: no model)": {a, absent},
		"two presets are needed":                           {a, a},
		"--presets A,B":                                    {a, absent, run("c", "m", 1, 0)},
	} {
		_, err := Compare(runs, nil)
		assert.ErrorContains(t, err, want)
	}
	_, err := Compare([]inputs.Run{a, absent}, []string{"a", "z"})
	assert.ErrorContains(t, err, "tool/a, tool/b")
}
