//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The tool logs each call, and waits at the document that the file "hold" names.
const holdingTool = `formats = ["html"]
output = "text"
command = ["sh", "-c", 'basename "$0" >> "$WORK/calls"; grep -q "$(basename "$0")" "$WORK/hold" && sleep 60; cat "$0"', "{document}"]`

func TestAKilledRunKeepsItsWork(t *testing.T) {
	t.Parallel()
	dir, temp := t.TempDir(), t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	calls := func() []string {
		text, _ := os.ReadFile(filepath.Join(dir, "calls"))
		return strings.Fields(string(text))
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command("extractbench", args...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, append(os.Environ(), "WORK="+dir, "TMPDIR="+temp), &syscall.SysProcAttr{Setpgid: true}
		return cmd
	}
	run := func(more ...string) *exec.Cmd {
		return command(append(strings.Fields("run docs --adapters tools -F tool -m single-file -i 1 -w 0 --bench Extract"), more...)...)
	}
	printed := func(cmd *exec.Cmd, status int) string {
		out, _ := cmd.CombinedOutput()
		require.Equal(t, status, cmd.ProcessState.ExitCode(), "%s", out)
		return string(out)
	}
	write("tools/tool/adapter.toml", holdingTool)
	write("hold", "")
	write("docs/first.html", "the run before")
	printed(run(), 0)
	require.NoError(t, os.Remove(filepath.Join(dir, "docs/first.html")))
	for i := range 4 {
		write(fmt.Sprintf("docs/%d.html", i), fmt.Sprint("document ", i))
	}
	write("hold", "2.html")
	write("calls", "")

	killed := run()
	require.NoError(t, killed.Start())
	require.Eventually(t, func() bool { return len(calls()) == 3 }, time.Minute, 10*time.Millisecond)
	assert.Contains(t, printed(run(), 2), "another run is writing to")
	require.NoError(t, syscall.Kill(-killed.Process.Pid, syscall.SIGKILL))
	require.Error(t, killed.Wait())

	assert.Contains(t, printed(command("consolidate", "--inputs", "results"), 2), "--partial")
	assert.Regexp(t, `(?s)PARTIAL.* 2/2 `, printed(command("consolidate", "--inputs", "results", "--partial"), 0))
	left, _ := os.ReadDir(temp)
	require.NotEmpty(t, left)

	write("hold", "")
	assert.Regexp(t, ` 4/4 `, printed(run("--resume"), 0))
	assert.Equal(t, []string{"0.html", "1.html", "2.html", "2.html", "3.html"}, calls())
	left, _ = os.ReadDir(temp)
	assert.Empty(t, left, "the next run clears the copies")
}
