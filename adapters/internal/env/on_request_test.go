package env_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
)

func TestStepOnRequestWaitsForItsPresetToBeNamed(t *testing.T) {
	t.Setenv("EXTRACTBENCH_CACHE", t.TempDir())
	dir := filepath.Join(t.TempDir(), "tool")
	require.NoError(t, os.Mkdir(dir, 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "adapter.toml"), []byte(`
formats = ["pdf"]
output = "text"
command = ["go", "{document}"]
version = "1.0"
presets.large.options.model = "large"
[[install.steps]]
presets = ["large"]
on_request = true
run = ["go", "version"]
`), 0o666))
	frameworks, err := adapters.Load(filepath.Dir(dir))
	require.NoError(t, err)
	setup := func(name string) error { return adapters.Setup(t.Context(), frameworks, []string{name}, io.Discard) }
	status := func(preset string) error {
		_, err := frameworks[0].Status(t.Context(), preset)
		return err
	}

	require.NoError(t, setup("tool"))
	require.NoError(t, status(adapters.DefaultPreset))
	require.ErrorContains(t, status("large"), "make setup FRAMEWORKS=tool/large")

	require.NoError(t, setup("tool/large"))
	require.NoError(t, status("large"))

	require.NoError(t, setup("tool"))
	assert.NoError(t, status("large"), "a later set-up keeps what was fetched")
	assert.ErrorContains(t, setup("tool/huge"), "tool or tool/large")
}
