package adaptertest

import "os/exec"

// detach has nothing to do: a child here outlives its parent anyway.
func detach(*exec.Cmd) {}
