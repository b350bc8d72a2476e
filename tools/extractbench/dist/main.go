// Dist builds the extractbench command for other systems, each as a binary and
// as a Python wheel that holds it. Run it from the module's root.
//
// Usage:
//
//	dist FOLDER OS/ARCH...
package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// platformTags gives the wheel's tags for each platform. The binary is static, so
// any C library will do, and Go 1.26 needs macOS 12.
var platformTags = map[string][]string{
	"linux/amd64":  {"manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"},
	"linux/arm64":  {"manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"},
	"darwin/amd64": {"macosx_12_0_x86_64"},
	"darwin/arm64": {"macosx_12_0_arm64"},
}

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: dist FOLDER OS/ARCH...")
		os.Exit(2)
	}
	for _, platform := range os.Args[2:] {
		if err := build(os.Args[1], platform); err != nil {
			fmt.Fprintf(os.Stderr, "dist: %s: %v\n", platform, err)
			os.Exit(1)
		}
	}
}

func build(folder, platform string) error {
	if platformTags[platform] == nil {
		return fmt.Errorf("give one of %s", strings.Join(slices.Sorted(maps.Keys(platformTags)), ", "))
	}
	system, arch, _ := strings.Cut(platform, "/")
	binary := filepath.Join(folder, system+"-"+arch, "extractbench")
	compile := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "./tools/extractbench")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return err
	}
	wheel, err := writeWheel(folder, binary, platformTags[platform])
	if err == nil {
		fmt.Printf("%s\n%s\n", binary, wheel)
	}
	return err
}
