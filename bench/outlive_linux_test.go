package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
)

// A hungRun is a suite whose framework hangs, with two descendants: one that left
// its process group, and one that cleared its environment.
type hungRun struct {
	suite *exec.Cmd
	file  string
}

func newHungRun(t *testing.T) hungRun {
	file := filepath.Join(t.TempDir(), "pids")
	script := `setsid sleep 60 & a=$!; env -i sleep 60 & echo $PPID $$ $a $! >"$0.new"; mv "$0.new" "$0"; wait`
	f := adapters.Framework{Name: "hangs", Formats: []string{"txt"}, Output: "text", Driver: []string{"sh", "-c", script, file}}
	return hungRun{suiteCommand(append(using(t, f), "-mode=single-file", "-fixtures", scripted(t, map[string]string{"a": "text"}))...), file}
}

// processes waits for the suite, the framework and its descendants, and returns them.
func (r hungRun) processes(t *testing.T) (pids []int) {
	require.Eventually(t, func() bool { _, err := os.Stat(r.file); return err == nil }, 30*time.Second, 10*time.Millisecond)
	text, err := os.ReadFile(r.file)
	require.NoError(t, err)
	for word := range strings.FieldsSeq(string(text)) {
		pid, err := strconv.Atoi(word)
		require.NoError(t, err)
		pids = append(pids, pid)
	}
	require.Len(t, pids, 4)
	return pids
}

func stillRuns(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func assertAllEnd(t *testing.T, pids []int) {
	for i, pid := range pids {
		assert.Eventually(t, func() bool { return !stillRuns(pid) }, 10*time.Second, 10*time.Millisecond, "process %d", i)
	}
}

// under returns a shell that starts the suite as script says.
func (r hungRun) under(shell, script string) *exec.Cmd {
	return exec.Command(shell, append([]string{"-c", script, "sh"}, r.suite.Args...)...)
}

func TestNoProcessOutlivesTheRun(t *testing.T) {
	goCommand := filepath.Join(t.TempDir(), "go")
	require.NoError(t, os.Symlink("/bin/sh", goCommand))
	for name, victim := range map[string]func(hungRun) *exec.Cmd{
		"the suite":      func(r hungRun) *exec.Cmd { return r.suite },
		"the go command": func(r hungRun) *exec.Cmd { return r.under(goCommand, `"$@" & wait`) },
		"its owner":      func(r hungRun) *exec.Cmd { return r.under("/bin/sh", `(EXTRACTBENCH_OWNER=$$ "$@" & wait) & wait`) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newHungRun(t)
			cmd := victim(r)
			require.NoError(t, cmd.Start())
			pids := r.processes(t)
			require.NoError(t, cmd.Process.Kill())
			require.Error(t, cmd.Wait())
			assertAllEnd(t, pids)
		})
	}
}

func TestARunUnderNohupOutlivesItsShell(t *testing.T) {
	r := newHungRun(t)
	shell := r.under("/bin/sh", `nohup "$@" & wait`)
	require.NoError(t, shell.Start())
	pids := r.processes(t)
	require.NoError(t, shell.Process.Kill())
	require.Error(t, shell.Wait())
	require.NoError(t, syscall.Kill(pids[0], syscall.SIGHUP))
	assert.Never(t, func() bool { return !stillRuns(pids[1]) }, 700*time.Millisecond, 50*time.Millisecond)
	require.NoError(t, syscall.Kill(pids[0], syscall.SIGTERM))
	assertAllEnd(t, pids)
}
