//go:build !linux

package adaptertest

func fork() { panic("!forks needs Linux") }
