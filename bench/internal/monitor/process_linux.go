package monitor

import (
	"bytes"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// gopsutil is not used here: it has no VmHWM, and counts CPU time in 10 ms steps.

const (
	interval = 20 * time.Millisecond
	// tick is USER_HZ, the unit of the times in /proc/PID/stat.
	tick = 10 * time.Millisecond
	// forkNoExec is PF_FORKNOEXEC, of the flags in /proc/PID/stat.
	forkNoExec = 0x40
)

func pids() (all []int) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(0)
	for _, name := range names {
		if name[0] <= '9' {
			all = append(all, int(number([]byte(name))))
		}
	}
	return all
}

// read reads stat before status: once the flag says that exec is done, the
// memory is the process's own.
func read(pid int) (process, bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	stat, _ := os.ReadFile(dir + "/stat")
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]) // From field 3 of proc_pid_stat(5).
	status, err := os.ReadFile(dir + "/status")
	if err != nil || len(fields) < 15 {
		return process{}, false
	}
	p := process{
		parent: int(number(fields[1])), forked: number(fields[6])&forkNoExec != 0,
		resident: size(status, "\nVmRSS:"), peak: size(status, "\nVmHWM:"),
		cpu: time.Duration(number(fields[13])+number(fields[14])) * tick,
	}
	var clock unix.Timespec
	if unix.ClockGettime(int32(^pid<<3|2), &clock) == nil { // The id that clock_getcpuclockid(3) gives.
		p.cpu += time.Duration(clock.Nano())
	}
	return p, true
}

func size(status []byte, key string) int64 {
	_, rest, _ := bytes.Cut(status, []byte(key))
	kB, _, _ := bytes.Cut(rest, []byte("kB"))
	return number(bytes.TrimSpace(kB)) << 10
}

func number(digits []byte) int64 {
	n, _ := strconv.ParseInt(string(digits), 10, 64)
	return n
}

// resetPeak sets VmHWM back to the present size. Where that is refused the peak
// is the process's highest ever, which errs on the high side.
func resetPeak(pid int) {
	_ = os.WriteFile("/proc/"+strconv.Itoa(pid)+"/clear_refs", []byte("5"), 0)
}
