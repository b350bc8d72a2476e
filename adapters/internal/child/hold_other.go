//go:build !linux

package child

import (
	"os"
	"os/exec"
)

// A Held process is about to run its command.
type Held struct {
	tree *Tree
	argv []string
}

// Hold makes a process that runs argv once it is released.
func (t *Tree) Hold(argv []string) (*Held, error) { return &Held{t, argv}, nil }

// Release runs the command.
func (h *Held) Release() (*Process, error) {
	p, err := h.tree.run(exec.Command(h.argv[0], h.argv[1:]...))
	if err == nil {
		go p.watch()
	}
	return p, err
}

// Drop gives up the command.
func (h *Held) Drop() {}

// reapOrphan leaves a killed descendant to the system, which adopts orphans here.
func reapOrphan(p *os.Process) { _ = p.Release() }
