// Package child starts a framework's processes, and leaves none of them behind.
package child

import (
	"crypto/rand"
	"os"
	"os/exec"
	"slices"

	"github.com/shirou/gopsutil/v3/process"
)

// A Tree is the processes that one extractor starts, and all that they start.
// Each inherits a mark in its environment, by which one that has left its
// process group is still found.
type Tree struct {
	env  []string
	mark string
}

// NewTree returns a tree whose processes get the environment env.
func NewTree(env []string) *Tree {
	mark := "EXTRACTBENCH_CHILD_" + rand.Text() + "=1"
	return &Tree{env: append(slices.Clone(env), mark), mark: mark}
}

// KillAll kills every process of the tree.
func (t *Tree) KillAll() {
	pids, _ := process.Pids()
	for _, pid := range pids {
		env, _ := (&process.Process{Pid: pid}).Environ() // Others' processes may be unreadable.
		if !slices.Contains(env, t.mark) {
			continue
		}
		if p, err := os.FindProcess(int(pid)); err == nil && p.Kill() == nil {
			reapOrphan(p)
		}
	}
}

// Start starts a process that reads Stdin.
func (t *Tree) Start(argv []string) (*Process, error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin = stdin
	p, err := t.run(cmd)
	if err != nil {
		requests.Close()
		return nil, err
	}
	p.Stdin = requests
	go p.watch()
	return p, nil
}

// A Held process is about to run its command. Release runs it, and Drop gives it up.
type Held struct {
	Release func() (*Process, error)
	Drop    func()
}

// run starts cmd in a process group of its own. The caller starts its watch.
func (t *Tree) run(cmd *exec.Cmd) (*Process, error) {
	stdout, stdoutEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdoutEnd.Close()
	stderr, stderrEnd, err := os.Pipe()
	if err != nil {
		stdout.Close()
		return nil, err
	}
	defer stderrEnd.Close()
	cmd.Env, cmd.Stdout, cmd.Stderr = t.env, stdoutEnd, stderrEnd
	cmd.SysProcAttr = ownGroup()
	if err := spawn(cmd); err != nil {
		stdout.Close()
		stderr.Close()
		return nil, err
	}
	return newProcess(t, cmd.Process, stdout, stderr), nil
}
