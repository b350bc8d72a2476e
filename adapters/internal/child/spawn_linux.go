package child

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// spawner runs functions on a thread that never ends, since Pdeathsig fires when
// the thread that started a child does. It also makes this process the parent of
// its orphaned descendants.
var spawner = sync.OnceValues(func() (chan<- func(), error) {
	jobs := make(chan func())
	go func() {
		runtime.LockOSThread()
		for job := range jobs {
			job()
		}
	}()
	return jobs, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
})

func spawn(cmd *exec.Cmd) error {
	jobs, err := spawner()
	if err != nil {
		return fmt.Errorf("adopting orphaned processes: %w", err)
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	started := make(chan error)
	jobs <- func() { started <- cmd.Start() }
	return <-started
}

// reapOrphan collects a killed descendant. One whose parent still lives is not
// ours to wait for, and the call fails at once. So does it for one that watch
// has collected.
func reapOrphan(p *os.Process) { _, _ = p.Wait() }

// holdScript never reads the command as shell text: it arrives as "$@".
const holdScript = `(read -r _ <&3 && exec "$@" 3<&-) 4>&- & echo $! >&4`

// Hold makes a process that runs argv once it is released.
//
// The peak memory that Linux reports for a child is at least that of the parent
// which forked it, and ours may be hundreds of MiB. So a tiny shell forks the
// command and exits, and we adopt it. It waits at a gate, which keeps the shell's
// start out of the command's time.
func (t *Tree) Hold(argv []string) (*Held, error) {
	gateEnd, gate, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer gateEnd.Close()
	p, err := t.adopt(argv, gateEnd)
	if err != nil {
		gate.Close()
		return nil, err
	}
	go p.watch()
	release := func() (*Process, error) {
		_, _ = gate.Write([]byte("\n")) // If the process has gone, its Exit says how.
		gate.Close()
		return p, nil
	}
	drop := func() {
		gate.Close()
		p.Close()
	}
	return &Held{Pid: p.Pid, Release: release, Drop: drop}, nil
}

func (t *Tree) adopt(argv []string, gate *os.File) (*Process, error) {
	pids, pidsEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer pids.Close()
	shell := exec.Command("/bin/sh", append([]string{"-c", holdScript, "extractbench"}, argv...)...)
	shell.ExtraFiles = []*os.File{gate, pidsEnd}
	p, err := t.run(shell)
	pidsEnd.Close()
	if err != nil {
		return nil, err
	}
	_, err = p.os.Wait()
	if err == nil {
		_, err = fmt.Fscan(pids, &p.Pid)
	}
	if err == nil {
		p.os, err = os.FindProcess(p.Pid)
	}
	if err != nil {
		tellReaper(-p.group)
		p.stdout.Close()
		p.stderr.Close()
		return nil, fmt.Errorf("starting %s: %w", argv[0], err)
	}
	t.pid.Store(int64(p.Pid))
	return p, nil
}
