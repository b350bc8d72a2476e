//go:build unix

package child

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killGroup(group int) { _ = syscall.Kill(-group, syscall.SIGKILL) }

func inGroup(pid, group int) bool {
	found, err := syscall.Getpgid(pid)
	return err == nil && group != 0 && found == group
}

// reapGroup collects the killed members of a group that this process has adopted.
func reapGroup(group int) {
	for {
		if _, err := syscall.Wait4(-group, nil, 0, nil); err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}

func peak(state *os.ProcessState) int64 {
	size := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // It has 32 bits on some systems.
	if runtime.GOOS == "darwin" {
		return size
	}
	return size << 10
}

// Discard drops the output that waits in the pipe.
func (p *Process) Discard() {
	conn, err := p.stdout.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Read(func(fd uintptr) bool {
		var waiting [4096]byte
		for range 256 { // A flood has no end to wait for.
			if n, _ := syscall.Read(int(fd), waiting[:]); n <= 0 {
				break
			}
		}
		return true
	})
}
