//go:build !linux

package monitor

import (
	"time"

	ps "github.com/shirou/gopsutil/v3/process"
)

// interval is long because a reading costs milliseconds here.
const interval = 100 * time.Millisecond

func pids() (all []int) {
	found, _ := ps.Pids()
	for _, pid := range found {
		all = append(all, int(pid))
	}
	return all
}

func read(pid int) (process, bool) {
	found := ps.Process{Pid: int32(pid)}
	parent, err := found.Ppid()
	if err != nil {
		return process{}, false
	}
	p := process{parent: int(parent)}
	if memory, err := found.MemoryInfo(); err == nil {
		p.resident = int64(memory.RSS)
	}
	if times, err := found.Times(); err == nil {
		p.cpu = time.Duration((times.User + times.System) * float64(time.Second))
	}
	return p, true
}

func resetPeak(int) {}
