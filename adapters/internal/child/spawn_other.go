//go:build !linux

package child

import (
	"os"
	"os/exec"
)

func spawn(cmd *exec.Cmd) error { return cmd.Start() }

// Hold makes a process that runs argv once it is released.
func (t *Tree) Hold(argv []string) (*Held, error) {
	release := func() (*Process, error) {
		p, err := t.run(exec.Command(argv[0], argv[1:]...))
		if err == nil {
			go p.watch()
		}
		return p, err
	}
	return &Held{Release: release, Drop: func() {}}, nil
}

// reapOrphan leaves a killed descendant to the system, which adopts orphans here.
func reapOrphan(p *os.Process) { _ = p.Release() }

// These systems have no reaper.
func startReaper()   {}
func tellReaper(int) {}
