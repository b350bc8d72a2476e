package adapters

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Footprint is the size of an installed framework's files, in bytes.
type Footprint struct {
	// Package is the framework itself.
	Package int64
	// Dependencies are libraries in its own language.
	Dependencies int64
	// System is native libraries and programs from conda-forge.
	System int64
	// Runtime is the interpreter or virtual machine.
	Runtime int64
	Models  int64
	// Missing names the presets that are unavailable, whose models it lacks.
	Missing []string
}

// Total is the sum of the parts.
func (p Footprint) Total() int64 {
	return p.Package + p.Dependencies + p.System + p.Runtime + p.Models
}

// Footprint measures f's environment, and the Python under it. It fails for a
// framework that [Setup] did not install, whose files it cannot know.
func (f Framework) Footprint(ctx context.Context) (Footprint, error) {
	var size Footprint
	if f.Install == nil {
		return size, errors.New("it has no environment of its own")
	}
	env, err := f.envDir()
	if err != nil {
		return size, err
	}
	presets := append(slices.Collect(maps.Keys(f.Presets)), DefaultPreset)
	slices.Sort(presets)
	for _, preset := range slices.Compact(presets) {
		if _, err = f.Status(ctx, preset); err != nil {
			size.Missing = append(size.Missing, preset)
		}
	}
	if r := readReceipt(env); !r.Complete || r.damaged() {
		return Footprint{}, err
	}
	partOf := f.Install.parts(env, &size)
	if err := eachFile(os.DirFS(env), func(name string, bytes int64) { *partOf(name) += bytes }); err != nil {
		return Footprint{}, err
	}
	if exists(filepath.Join(env, "venv")) && !below("venv", f.Install.Build...) {
		python, err := pythonBytes(ctx, places{env: env})
		if err != nil {
			return Footprint{}, fmt.Errorf("measuring Python: %w", err)
		}
		size.Runtime += python
	}
	return size, nil
}

// parts returns a function that gives the part of size to which a file counts.
func (in Install) parts(env string, size *Footprint) func(name string) *int64 {
	listed := map[string]*int64{}
	for _, file := range slices.Concat(condaPackage(os.DirFS(env), "python").files, condaPackage(os.DirFS(env), "libpython").files) {
		listed[file] = &size.Runtime
	}
	if in.Package == nil {
		for _, file := range in.ownPackage(env).files {
			listed[file] = &size.Package
		}
	}
	// The Python in {env}/python is measured as any other under a venv.
	uncounted := slices.Concat(in.Build, []string{receiptName, constraintsName, "conda/conda-meta", "python"})
	return func(name string) *int64 {
		switch {
		case below(name, "models") || below(name, in.Models...):
			return &size.Models
		case below(name, in.Package...):
			return &size.Package
		case below(name, in.Runtime...):
			return &size.Runtime
		case listed[name] != nil:
			return listed[name]
		case below(name, uncounted...):
			return new(int64)
		case below(name, "conda") && !strings.Contains(name, "/site-packages/"):
			return &size.System
		}
		return &size.Dependencies
	}
}

// below reports whether name, or a folder above it, matches one of the patterns.
func below(name string, patterns ...string) bool {
	for ; name != "." && len(patterns) > 0; name = path.Dir(name) {
		for _, pattern := range patterns {
			if ok, _ := path.Match(pattern, name); ok {
				return true
			}
		}
	}
	return false
}

// eachFile visits the regular files, and follows no link.
func eachFile(files fs.FS, visit func(name string, bytes int64)) error {
	return fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		info, err := d.Info()
		if err == nil {
			visit(name, info.Size())
		}
		return err
	})
}

// measurePython prints the bytes of the interpreter, its shared library and its
// standard library, less what only some builds ship: tests, headers and bytecode.
const measurePython = `
import os, sys, sysconfig
var = lambda name: sysconfig.get_config_var(name) or ""
files = {sys._base_executable, os.path.join(var("LIBDIR"), var("INSTSONAME") if var("Py_ENABLE_SHARED") else "")}
for folder, folders, names in os.walk(sysconfig.get_path("stdlib")):
    folders[:] = [f for f in folders if f not in ("site-packages", "test", "__pycache__") and not f.startswith("config-")]
    files.update(os.path.join(folder, name) for name in names)
print(sum(map(os.path.getsize, filter(os.path.isfile, set(map(os.path.realpath, files))))))
`

func pythonBytes(ctx context.Context, p places) (bytes int64, err error) {
	python, err := p.find("python")
	if err != nil {
		return 0, err
	}
	out, err := exec.CommandContext(ctx, python, "-I", "-c", measurePython).Output()
	if err == nil {
		_, err = fmt.Sscan(string(out), &bytes)
	}
	return bytes, err
}
