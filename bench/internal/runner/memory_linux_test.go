package runner

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/record"
)

// peakMiB measures one call in this process, whose own memory must not show.
func peakMiB(t *testing.T, f adapters.Framework, text string) float64 {
	r, d := newRunner(t), script(t, "text\n"+text)
	defer r.Close()
	result, _ := r.Run(t.Context(), NewTask(record.Extract, NewCandidate(f, adapters.DefaultPreset, false), record.SingleFile, d), 0, Times(1))
	require.Equal(t, record.OK, result.Outcome, result.Error)
	return float64(result.Memory.Peak) / (1 << 20)
}

func TestMemoryIsTheFrameworksAlone(t *testing.T) {
	ballast := make([]byte, 400<<20)
	for i := 0; i < len(ballast); i += 4096 {
		ballast[i] = 1
	}
	defer runtime.KeepAlive(ballast)

	for _, f := range fakes {
		bare := peakMiB(t, f, "") // The fake is this whole test binary.
		assert.Less(t, bare, 80.0)
		for _, c := range []struct {
			script string
			want   float64
		}{
			{"!hold 300", 300 + bare},
			{"!hold 10", 10 + bare},
			{"!threads 32\n!hold 50", 50 + bare},
			{"!workers 100", 200 + 2*bare},
		} {
			assert.InDelta(t, c.want, peakMiB(t, f, c.script), 6+0.1*c.want, "%s: %q", f.Name, c.script)
		}
	}
	cat := adapters.Framework{Name: "cat", Formats: []string{"txt"}, Output: "text", Command: []string{"cat", "{document}"}}
	assert.Less(t, peakMiB(t, cat, ""), 12.0)
}
