package child

import (
	"os"
	"syscall"
)

// ownGroup keeps Ctrl-C from the child, so that it is not taken for a crash.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Windows has no group to kill or reap: KillAll finds the descendants.
func killGroup(int) {}
func reapGroup(int) {}

func inGroup(int, int) bool { return false }

func peak(*os.ProcessState) int64 { return 0 }

// Discard does nothing, since these pipes cannot be read without waiting.
func (p *Process) Discard() {}
