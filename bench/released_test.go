package bench

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/bench/record"
)

func released(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", "released", name))
	require.NoError(t, err)
	return path
}

func TestReleasedGuardrailsHold(t *testing.T) {
	run := runQuality(t, "-fixtures", released(t, "fixtures"), "-frameworks=html-to-markdown")
	require.Zero(t, run.status, run.stderr)
	assert.Equal(t, 2, run.End.Guardrails.Passed)
}

func TestReleasedOutputsReplay(t *testing.T) {
	run := runQuality(t, "-fixtures", released(t, "fixtures"), "-vendored", released(t, "vendored"), "-frameworks=vendored-html-to-markdown")
	require.Zero(t, run.status, run.stderr)
	require.Len(t, run.Cases, 2)
	for _, c := range run.Cases {
		assert.Equal(t, record.OK, c.Outcome)
		assert.Len(t, c.Samples, 1)
		assert.Greater(t, c.Quality.Text, 0.9)
	}
}
