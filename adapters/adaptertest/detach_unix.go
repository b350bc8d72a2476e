//go:build unix

package adaptertest

import (
	"os/exec"
	"syscall"
)

// detach takes cmd out of this process's group, as a daemon would.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
