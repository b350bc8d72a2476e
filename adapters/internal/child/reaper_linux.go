package child

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// The reaper is a copy of this program that outlives it for a moment, to kill what
// it left running: after SIGKILL nothing else could, and the kernel ends only direct
// children. It reads a pipe, on which a line "N" announces a process group and "-N"
// withdraws it, and which ends when this process does.

// reaperVariable gives the reaper the start of every mark.
const reaperVariable = "EXTRACTBENCH_REAP"

// init takes over before main, so that a program need not know about the reaper.
func init() {
	if prefix := os.Getenv(reaperVariable); strings.HasPrefix(prefix, markPrefix) {
		reap(prefix)
		syscall.Exit(0)
	}
}

func reap(prefix string) {
	os.Stdout.Close() // It is ready.
	groups := map[int]bool{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if group, _ := strconv.Atoi(lines.Text()); group > 1 {
			groups[group] = true
		} else {
			delete(groups, -group)
		}
	}
	for group := range groups {
		killGroup(group)
	}
	killMarked(prefix)
}

// reaper starts the reaper once, and returns its pipe. It waits for the start, which
// would otherwise slow a timed call. Where it fails, there is no pipe and no reaper.
var reaper = sync.OnceValue(func() *os.File {
	groupsEnd, groups, err := os.Pipe()
	if err != nil {
		return nil
	}
	defer groupsEnd.Close()
	cmd := exec.Command("/proc/self/exe")
	cmd.Args, cmd.Env = []string{"reaper", "-extractbench.reap"}, append(os.Environ(), reaperVariable+"="+ownMarks)
	cmd.Stdin, cmd.SysProcAttr = groupsEnd, &syscall.SysProcAttr{Setsid: true}
	ready, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		groups.Close()
		return nil
	}
	defer ready.Close()
	_, _ = bufio.NewReader(ready).ReadString(0)
	return groups
})

func startReaper() { reaper() }

// tellReaper announces a process group, or with a negative id withdraws it.
func tellReaper(group int) { _, _ = fmt.Fprintln(reaper(), group) }
