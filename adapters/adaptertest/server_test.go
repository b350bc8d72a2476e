package adaptertest_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/scoring"
)

// TestSameText takes two -frameworks, such as a server and its library. They must give
// the same words, but for one in 20, for each document of the quick group that both read.
// That allows for two versions of a library. The log counts the texts that are identical.
func TestSameText(t *testing.T) {
	pair := wanted()
	if len(pair) != 2 {
		t.Skip("name two with -frameworks")
	}
	paths, err := filepath.Glob("../../fixtures/*/quick-*")
	require.NoError(t, err)
	texts := [2]map[string]string{{}, {}}
	for i, name := range pair {
		f, config, _ := subject(t, name)
		preset, _ := f.Preset(config.Preset)
		extractor, err := f.Open(config)
		require.NoError(t, err)
		t.Cleanup(func() { extractor.Close() })
		for _, path := range paths {
			format := filepath.Base(filepath.Dir(path))
			if filepath.Ext(path) != "."+format || !slices.Contains(preset.Formats, format) {
				continue
			}
			path, _ = filepath.Abs(path)
			_, err := extractor.Prepare(t.Context(), adapters.Request{Path: path})
			require.NoError(t, err)
			reply, err := extractor.Extract(t.Context())
			require.NoError(t, err, path)
			texts[i][path] = strings.TrimSpace(reply.Results[0].Content)
		}
	}
	compared, identical, lowest := 0, 0, 1.0
	for path, text := range texts[0] {
		if other, both := texts[1][path]; both {
			assert.NotEmpty(t, text, path)
			scores, err := scoring.Score(scoring.Normalized, scoring.Truth{Markdown: &text}, scoring.Output{Content: other})
			require.NoError(t, err)
			assert.GreaterOrEqual(t, scores.Text, 0.95, path)
			if compared, lowest = compared+1, min(lowest, scores.Text); text == other {
				identical++
			}
		}
	}
	t.Logf("%d of %d texts are identical, and the lowest TF1 is %.3f", identical, compared, lowest)
	assert.NotZero(t, compared)
}
