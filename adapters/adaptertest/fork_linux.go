package adaptertest

import (
	"syscall"
	"unsafe"
)

// fork starts a copy of this process that shares its memory and sleeps for an
// hour. The copy has no Go runtime, so it makes only raw system calls.
func fork() {
	hour := syscall.Timespec{Sec: 3600}
	if pid, _, errno := syscall.RawSyscall6(syscall.SYS_CLONE, uintptr(syscall.SIGCHLD), 0, 0, 0, 0, 0); errno != 0 {
		panic(errno)
	} else if pid == 0 {
		_, _, _ = syscall.RawSyscall(syscall.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&hour)), 0, 0)
		_, _, _ = syscall.RawSyscall(syscall.SYS_EXIT_GROUP, 0, 0, 0)
	}
}
