package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInstallThenList(t *testing.T) {
	t.Setenv("EXTRACTBENCH_CACHE", t.TempDir())
	dir := filepath.Join(t.TempDir(), "mine")
	require.NoError(t, os.Mkdir(dir, 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "adapter.toml"), []byte(`
formats = ["pdf", "docx"]
output = "text"
command = ["go", "{document}"]
version = "1.2"
licence = "MIT"
presets.large = {}
install.steps = [{ run = ["go", "version"] }, { run = ["go", "fail"], presets = ["large"] }]
`), 0o666))
	install := func(want int, args ...string) string {
		var out strings.Builder
		assert.Equal(t, want, run(t.Context(), &out, &out, append([]string{"-adapters", dir}, args...)), &out)
		return out.String()
	}

	assert.Contains(t, install(0, "-list"), "mine: unavailable")
	assert.Contains(t, install(0, " mine, "), "ready 1.2")
	list := install(0, "-list")
	assert.Contains(t, list, `mine: installed 1.2
  licence   MIT
  formats   pdf docx
  modes     single-file, batch (pool of workers)
  presets   default, large (unavailable)
  why not   the set-up of preset large failed`)
	assert.Contains(t, list, "not installed; run: make setup FRAMEWORKS=pypdf")
	for line := range strings.Lines(list) {
		assert.LessOrEqual(t, len(line), 101, line)
	}

	assert.Contains(t, install(1, "mien"), `unknown framework "mien"`)
	assert.Contains(t, install(2, "-adapters", filepath.Join(dir, "absent")), "name a folder that holds")
}
