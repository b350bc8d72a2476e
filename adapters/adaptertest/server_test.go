package adaptertest_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
)

// TestSameText takes two -frameworks, such as a server and its library. They must give
// the same text for each document of the quick group that both read.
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
	compared := 0
	for path, text := range texts[0] {
		if other, both := texts[1][path]; both {
			assert.NotEmpty(t, text, path)
			assert.Equal(t, text, other, path)
			compared++
		}
	}
	t.Logf("compared %d documents", compared)
	assert.NotZero(t, compared)
}
