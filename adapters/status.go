package adapters

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"

	"github.com/extractbench/extractbench/fixtures/display"
)

const (
	constraintsName = "constraints.txt"
	receiptName     = "extractbench.json"
	versionTimeout  = time.Minute
)

// ErrNotInstalled matches each error of [Framework.Status] that [Setup] would mend.
var ErrNotInstalled = errors.New("not installed")

// notInstalled is an [ErrNotInstalled] in its own words.
type notInstalled string

func (e notInstalled) Error() string { return string(e) }
func (notInstalled) Unwrap() error   { return ErrNotInstalled }

// Status returns the version that would run. An error means that the preset is
// unavailable, and says why and how to install it. It installs nothing.
func (f Framework) Status(ctx context.Context, preset string) (version string, err error) {
	if f.extract != nil {
		return f.Version, nil
	}
	if f.Install != nil {
		return f.installedStatus(preset)
	}
	if _, err := f.launch(); err != nil {
		return "", fmt.Errorf("%w; install it, or correct the manifest of %s", err, f.Name)
	}
	if len(f.VersionCommand) == 0 {
		return f.Version, nil
	}
	return f.askVersion(ctx)
}

func (f Framework) installedStatus(preset string) (string, error) {
	env, err := f.envDir()
	if err != nil {
		return "", err
	}
	name := f.Name
	if slices.ContainsFunc(f.steps(), func(s plannedStep) bool { return s.OnRequest && slices.Contains(s.Presets, preset) }) {
		name += "/" + preset
	}
	unavailable := func(why string) (string, error) {
		return "", notInstalled(why + "; run: " + f.setupCommand(name))
	}
	r := readReceipt(env)
	if !r.Complete {
		return unavailable("not installed")
	}
	if r.damaged() {
		return unavailable("its installation has lost " + r.Program)
	}
	for _, step := range f.steps() {
		if step.Presets != nil && !slices.Contains(step.Presets, preset) {
			continue
		}
		if failure, ran := r.Steps[step.id]; !ran && step.OnRequest {
			return unavailable("its model is large, and is fetched on request")
		} else if !ran {
			return unavailable("its installation is out of date")
		} else if failure != "" {
			return unavailable(fmt.Sprintf("the set-up of preset %s failed (%s)", preset, failure))
		}
	}
	if _, err := f.launch(); err != nil {
		return unavailable(err.Error())
	}
	return r.Version, nil
}

// setupCommand returns what the user types to install name, which is f or one of its presets.
func (f Framework) setupCommand(name string) string {
	command := display.Command("setup", name)
	switch {
	case f.dir == "":
		return command
	case display.Installed:
		return command + " --adapters '" + strings.ReplaceAll(f.dir, "'", `'\''`) + "'"
	}
	return command + fmt.Sprintf(` ARGS='-adapters "%s"'`, f.dir)
}

var dottedNumber = regexp.MustCompile(`\d+(\.\d+)+([-+]?[0-9A-Za-z]+(\.[0-9A-Za-z]+)*)*`)

// askVersion runs the version command.
func (f Framework) askVersion(ctx context.Context) (string, error) {
	p, err := f.places()
	if err != nil {
		return "", err
	}
	l, err := p.launch(f.VersionCommand, offline, f.Env)
	if err != nil {
		return "", fmt.Errorf("version_command: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, l.argv[0], l.argv[1:]...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = l.env, p.env, time.Second
	out, err := cmd.CombinedOutput()
	version := dottedNumber.Find(out)
	if err != nil {
		return "", fmt.Errorf("version_command: %w: %s", err, complaint(out))
	}
	if version == nil {
		return "", fmt.Errorf("version_command: printed no version such as 1.2, but %q; correct it, or set version", complaint(out))
	}
	return string(version), nil
}

// envDir names f's environment after all that pins its contents, so that two
// versions stand side by side, and an edited driver keeps its environment.
func (f Framework) envDir() (string, error) {
	in := f.Install
	var commands [][]string
	for _, step := range f.steps() {
		if step.Presets == nil {
			commands = append(commands, step.Run)
		}
	}
	pins := f.contents(append([]string{constraintsName}, in.Files...))
	return cacheDir("envs", f.Name+"-"+digest(in.Pip, in.Python, in.condaPackages(), pins, commands))
}

func (in Install) condaPackages() []string {
	if runtime.GOOS == "linux" {
		return slices.Concat(in.Conda, in.CondaLinux)
	}
	return in.Conda
}

// contents returns those of the named files that exist.
func (f Framework) contents(names []string) map[string][]byte {
	contents := map[string][]byte{}
	for _, name := range names {
		if data, err := f.readFile(name); err == nil {
			contents[name] = data
		}
	}
	return contents
}

// A plannedStep has an id that changes whenever the step must run again.
type plannedStep struct {
	Step
	id string
}

// steps returns the steps for this operating system.
func (f Framework) steps() []plannedStep {
	var steps []plannedStep
	var before string
	for _, step := range f.Install.Steps {
		if step.OS != nil && !slices.Contains(step.OS, runtime.GOOS) {
			continue
		}
		id := digest(before, step.Run, step.Env, f.contents(step.Sources))
		if step.Presets == nil {
			before = id
		}
		steps = append(steps, plannedStep{step, id})
	}
	return steps
}

// A receipt records how far an environment's installation came.
type receipt struct {
	// Packages says that Conda, Pip and Files are in place.
	Packages bool `json:"packages"`
	// Steps has the id of each step that ran, with its failure if any.
	Steps    map[string]string `json:"steps"`
	Version  string            `json:"version"`
	Complete bool              `json:"complete"`
	// Program is the framework's program, if it lies in the environment.
	Program string `json:"program,omitempty"`
}

// damaged reports whether the program is gone, as when the Python under a virtual
// environment was removed. One of the same name on PATH must not stand in for it.
func (r receipt) damaged() bool { return r.Program != "" && !exists(r.Program) }

// readReceipt takes a missing or damaged receipt to say that nothing is installed.
func readReceipt(env string) receipt {
	var r receipt
	if data, err := os.ReadFile(filepath.Join(env, receiptName)); err != nil || json.Unmarshal(data, &r) != nil {
		return receipt{}
	}
	return r
}

func (r receipt) write(env string) error {
	data, _ := json.MarshalIndent(r, "", "  ")
	return atomicwriter.WriteFile(filepath.Join(env, receiptName), data, 0o644)
}
