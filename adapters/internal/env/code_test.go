package env_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/adapters/internal/env"
)

// fakeUV installs the file lib.txt of its last argument, as a copy or with -e as a
// link. Like uv, it keeps what is installed unless it is told otherwise.
const fakeUV = `#!/bin/sh
[ "$1" = venv ] && exec mkdir -p venv
for source; do :; done
case "$*" in *--reinstall*) rm -f lib.txt ;; esac
[ -e lib.txt ] && exit
case "$*" in *" -e "*) ln -s "$source/lib.txt" . ;; *) cp "$source/lib.txt" . ;; esac
`

func TestEachCheckoutInstallsItsOwnPresentCode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	emptyCache(t)
	bin := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "uv"), []byte(fakeUV), 0o777))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	for _, pip := range []string{`["{dir}/../.."]`, `["-e", "{dir}/../.."]`} {
		checkout := func(code string) (adapters.Framework, string) {
			dir := t.TempDir()
			manifest := "formats = ['pdf']\noutput = 'text'\ncommand = ['sh', '-c', 'cat {env}/lib.txt', '{document}']\ninstall.pip = " + pip
			require.NoError(t, os.CopyFS(dir, files("adapters/tool/adapter.toml", manifest, "lib.txt", code)))
			all, err := adapters.Load(filepath.Join(dir, "adapters"))
			require.NoError(t, err)
			install(t, all[0])
			return all[0], filepath.Join(dir, "lib.txt")
		}
		base, lib := checkout("old")
		head, _ := checkout("new")
		assert.Equal(t, "old new", extract(t, base, lib)+" "+extract(t, head, lib), pip)
		assert.NotContains(t, install(t, base), "pip:", "nothing has changed")

		before, _ := base.Status(t.Context(), "default")
		require.NoError(t, os.WriteFile(lib, []byte("fix"), 0o666))
		assert.True(t, base.Outdated(t.Context()))
		install(t, base)
		after, _ := base.Status(t.Context(), "default")
		assert.Equal(t, "fix", extract(t, base, lib), pip)
		assert.NotEqual(t, before, after, "a resumed run must not keep the old code's results")
		assert.False(t, base.Outdated(t.Context()))
	}
}

func extract(t *testing.T, f adapters.Framework, document string) string {
	extractor, err := f.Open(adapters.Config{})
	require.NoError(t, err)
	defer extractor.Close()
	_, err = extractor.Prepare(t.Context(), adapters.Request{Path: document})
	require.NoError(t, err)
	reply, err := extractor.Extract(t.Context())
	require.NoError(t, err)
	return reply.Results[0].Content
}

func TestAManifestsPythonPathKeepsTheDriverLoop(t *testing.T) {
	emptyCache(t)
	dir := t.TempDir()
	l, err := env.Env{Program: []string{"go"}, Variables: map[string]string{"PYTHONPATH": "{dir}"}, Dir: dir, Lib: files("python/extractbench.py", "")}.Launch()
	require.NoError(t, err)
	var paths []string
	for _, entry := range l.Env {
		if value, ok := strings.CutPrefix(entry, "PYTHONPATH="); ok {
			paths = filepath.SplitList(value)
		}
	}
	require.GreaterOrEqual(t, len(paths), 2)
	assert.Equal(t, dir, paths[0])
	assert.FileExists(t, filepath.Join(paths[1], "extractbench.py"))
}

func TestAReleaseMovesItsOwnPins(t *testing.T) {
	f := tool(t, minimal+`install.pip = ["tool[a]==1.0", "tool-core==1.0", "other==1.01"]`, "", "")
	dir := filepath.Join(t.TempDir(), "tool")
	require.ErrorContains(t, f.SaveRelease(dir, "2 --index-url x"), "not a version")
	require.NoError(t, f.SaveRelease(dir, "2.0"))
	all, err := adapters.Load(dir)
	require.NoError(t, err)
	assert.Equal(t, []string{"tool[a]==2.0", "tool-core==2.0", "other==1.01"}, all[0].Install.Pip)
}
