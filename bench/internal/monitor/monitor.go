// Package monitor measures the memory and CPU time of the processes that this
// one starts, and of all that they start.
package monitor

import (
	"os"
	"time"

	"github.com/extractbench/extractbench/bench/record"
)

// maxSamples bounds a case's memory readings. A longer case keeps every second
// one, then every fourth, and so on.
const maxSamples = 32

// A process is one reading of one process. Sizes are bytes.
type process struct {
	parent int
	// peak is the most that it held since its last reset, or 0 if unknown.
	resident, peak int64
	// cpu includes the children that it has waited for, where the system tells.
	cpu time.Duration
	// forked says that it still runs its parent's program.
	forked bool
}

// A Tree is the descendants of this process that began after [NewTree]. It is
// not safe for concurrent use.
type Tree struct {
	// branch gives, for each process seen, the child of ours that it descends
	// from, or 0 if it is not of the tree.
	branch map[int]int
}

// NewTree returns a tree that holds no process yet.
func NewTree() *Tree {
	t := &Tree{branch: map[int]int{}}
	for _, pid := range pids() {
		t.branch[pid] = 0
	}
	return t
}

// members reads the tree's processes.
func (t *Tree) members() map[int]process {
	before, members := t.branch, map[int]process{}
	t.branch = make(map[int]int, len(before))
	var visit func(pid int) int
	visit = func(pid int) int {
		if branch, done := t.branch[pid]; done {
			return branch
		}
		t.branch[pid] = 0
		branch, known := before[pid]
		if known && branch == 0 {
			return 0
		}
		p, ok := read(pid)
		switch {
		case !ok:
			return 0
		case known:
		case p.parent == os.Getpid():
			branch = pid
		default:
			branch = visit(p.parent)
		}
		t.branch[pid] = branch
		if branch != 0 {
			members[pid] = p
		}
		return branch
	}
	for _, pid := range pids() {
		visit(pid)
	}
	return members
}

// A reading is the whole tree at one moment.
type reading struct {
	resident, peak int64
	cpu            time.Duration
}

// read sums the tree. A branch's peak is the greater of what it holds now and
// the peak of any one process, so a spike between two readings is not lost.
func (t *Tree) read() (r reading) {
	members := t.members()
	resident, peak := map[int]int64{}, map[int]int64{}
	for pid, p := range members {
		// Between vfork and exec, a child shows its parent's memory as its own.
		if p.forked && (p.parent == os.Getpid() || p.resident == members[p.parent].resident) {
			continue
		}
		branch := t.branch[pid]
		resident[branch] += p.resident
		peak[branch] = max(peak[branch], p.peak)
		r.cpu += p.cpu
	}
	for branch, size := range resident {
		r.resident += size
		r.peak += max(size, peak[branch])
	}
	return r
}

// Resident returns the tree's resident memory in bytes.
func (t *Tree) Resident() int64 { return t.read().resident }

// Watch measures the tree until stop is called, and owns it until then. The CPU
// time leaves out processes that this one has waited for.
func (t *Tree) Watch() (stop func() (record.Memory, time.Duration)) {
	for pid := range t.members() {
		resetPeak(pid)
	}
	first := t.read()
	var memory record.Memory
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for tick, every := 1, 1; ; tick++ {
			select {
			case <-quit:
				return
			case <-ticker.C:
			}
			r := t.read()
			memory.Peak = max(memory.Peak, r.peak)
			if tick%every == 0 && r.resident > 0 {
				memory.Samples = append(memory.Samples, r.resident)
			}
			if len(memory.Samples) == maxSamples {
				memory.Samples, every = thin(memory.Samples), every*2
			}
		}
	}()
	return func() (record.Memory, time.Duration) {
		close(quit)
		<-done
		last := t.read()
		memory.Peak = max(memory.Peak, last.peak)
		return memory, max(last.cpu-first.cpu, 0)
	}
}

func thin(samples []int64) []int64 {
	for i := range len(samples) / 2 {
		samples[i] = samples[2*i+1]
	}
	return samples[:len(samples)/2]
}
