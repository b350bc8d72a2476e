package adapters

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const (
	defaultPython = "3.11"
	// heartbeat is how often a long command shows that it is alive.
	heartbeat = 20 * time.Second
)

// Setup installs the named frameworks, or with no names the light default set,
// and writes its progress to w. It keeps what is installed, takes up what was
// interrupted, and goes on after a failure. The error names every framework that
// failed. A preset whose model cannot be had is reported, but is no error.
// A name of the form framework/preset also runs that preset's steps on request.
func Setup(ctx context.Context, frameworks []Framework, names []string, w io.Writer) error {
	chosen, err := choose(frameworks, names)
	if err != nil {
		return err
	}
	var failed []string
	for i, f := range chosen {
		fmt.Fprintf(w, "[%d/%d] %s\n", i+1, len(chosen), f.Name)
		version, err := f.setup(ctx, w, names)
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("%w; run the same command to go on", context.Cause(ctx))
		case err != nil:
			fmt.Fprintf(w, "  FAILED: %v\n", err)
			failed = append(failed, f.Name)
		default:
			fmt.Fprintln(w, strings.TrimRight("  ready "+version, " "))
		}
	}
	if failed != nil {
		return fmt.Errorf("%d of %d could not be installed: %s", len(failed), len(chosen), strings.Join(failed, ", "))
	}
	return nil
}

func choose(frameworks []Framework, names []string) ([]Framework, error) {
	var chosen []Framework
	var valid []string
	for _, f := range frameworks {
		valid = append(valid, f.Name)
		named := slices.Contains(names, f.Name) || f.anyNamed(names, slices.Collect(maps.Keys(f.Presets)))
		if named || len(names) == 0 && f.Install != nil && f.Install.Default {
			chosen = append(chosen, f)
		}
	}
	for _, name := range names {
		name, preset, hasPreset := strings.Cut(name, "/")
		i := slices.Index(valid, name)
		if i < 0 {
			return nil, fmt.Errorf("unknown framework %q; use one of %s", name, strings.Join(valid, ", "))
		}
		if _, ok := frameworks[i].Presets[preset]; hasPreset && !ok {
			choices := append([]string{name}, slices.Sorted(maps.Keys(frameworks[i].Presets))...)
			return nil, fmt.Errorf("unknown preset %q; use %s", preset, strings.Join(choices, " or "+name+"/"))
		}
	}
	return chosen, nil
}

// anyNamed reports whether names holds one of f's presets, as framework/preset.
func (f Framework) anyNamed(names, presets []string) bool {
	return slices.ContainsFunc(presets, func(preset string) bool { return slices.Contains(names, f.Name+"/"+preset) })
}

// An installation is the building of one environment.
type installation struct {
	Framework
	places
	progress io.Writer
	log      *os.File
}

// setup installs f if it has a recipe, and returns its version.
func (f Framework) setup(ctx context.Context, w io.Writer, names []string) (string, error) {
	if f.Install == nil {
		return f.Status(ctx, DefaultPreset)
	}
	p, err := f.places()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(p.env), 0o777); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(p.env + ".lock").Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	log, err := os.OpenFile(p.env+".log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return "", err
	}
	defer log.Close()
	return installation{f, p, w, log}.build(ctx, names)
}

// build does what the receipt lacks, and notes each part as it is done.
func (in installation) build(ctx context.Context, names []string) (string, error) {
	r := readReceipt(in.env)
	if _, err := in.Framework.launch(); !r.Packages || r.Complete && err != nil {
		if err := in.installPackages(ctx); err != nil {
			return "", err
		}
		r = receipt{Packages: true}
	}
	done := r.Steps
	r.Steps = map[string]string{}
	for _, step := range in.steps() {
		if failure, ran := done[step.id]; ran && failure == "" {
			r.Steps[step.id] = ""
			continue
		}
		if step.OnRequest && !in.anyNamed(names, step.Presets) {
			fmt.Fprintf(in.progress, "  on request: %s/%s\n", in.Name, step.Presets[0])
			continue
		}
		if err := r.write(in.env); err != nil {
			return "", err
		}
		switch err := in.runStep(ctx, step.Step); {
		case err == nil:
			r.Steps[step.id] = ""
		case step.Presets == nil || ctx.Err() != nil:
			return "", err
		default:
			r.Steps[step.id] = err.Error()
			fmt.Fprintf(in.progress, "  unavailable: preset %s: %v\n", strings.Join(step.Presets, ", "), err)
		}
	}
	_, err := in.Framework.launch()
	if err == nil {
		r.Version, err = in.installedVersion(ctx)
	}
	r.Complete = err == nil
	return r.Version, cmp.Or(err, r.write(in.env))
}

// installPackages starts the environment afresh. The package managers' own caches
// keep what an earlier try downloaded.
func (in installation) installPackages(ctx context.Context) error {
	if err := cmp.Or(os.RemoveAll(in.env), os.MkdirAll(filepath.Join(in.env, "bin"), 0o777)); err != nil {
		return err
	}
	if err := in.copyFiles(append([]string{constraintsName}, in.Install.Files...)); err != nil {
		return err
	}
	if packages := in.Install.condaPackages(); len(packages) > 0 {
		if err := in.conda(ctx, "{env}/conda", packages...); err != nil {
			return err
		}
	}
	if len(in.Install.Pip) == 0 {
		return nil
	}
	if slices.ContainsFunc(in.Install.Conda, func(spec string) bool { return packageName.FindString(spec) == "python" }) {
		return in.pip(ctx, "{env}/conda")
	}
	if err := in.venv(ctx); err != nil {
		return err
	}
	return in.pip(ctx, "{env}/venv")
}

func (in installation) conda(ctx context.Context, prefix string, packages ...string) error {
	argv := []string{"micromamba", "create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix", prefix}
	return in.run(ctx, "conda-forge: "+strings.Join(packages, " "), append(argv, packages...), nil)
}

// venv makes a virtual environment on a Python that is found, or else on
// conda-forge's, or else on one that uv downloads.
func (in installation) venv(ctx context.Context) error {
	python := cmp.Or(in.Install.Python, defaultPython)
	create := func(on string, more ...string) error {
		return in.run(ctx, "Python "+python, append([]string{"uv", "venv", "--no-project", "--python", on, "{env}/venv"}, more...), nil)
	}
	err := create(python, "--no-python-downloads")
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		return err
	}
	if _, err := in.find("micromamba"); err != nil {
		return create(python)
	}
	if err := in.conda(ctx, "{env}/python", "python="+python); err != nil {
		return err
	}
	return create("{env}/python")
}

// pip compiles bytecode now, or the first cold start would pay for it.
func (in installation) pip(ctx context.Context, prefix string) error {
	argv := []string{"uv", "pip", "install", "--python", prefix, "--compile-bytecode"}
	if exists(filepath.Join(in.env, constraintsName)) {
		argv = append(argv, "--constraints", constraintsName)
	}
	return in.run(ctx, "pip: "+strings.Join(in.Install.Pip, " "), append(argv, in.Install.Pip...), nil)
}

func (in installation) runStep(ctx context.Context, step Step) error {
	if err := in.copyFiles(step.Sources); err != nil {
		return err
	}
	return in.run(ctx, strings.Join(step.Run, " "), step.Run, step.Env)
}

func (in installation) copyFiles(names []string) error {
	for name, data := range in.contents(names) {
		path := filepath.Join(in.env, strings.TrimPrefix(name, "{lib}/"))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// installers says how to get the two programs that fetch all the others.
var installers = map[string]string{
	"uv":         `install it with "pip install uv" or "brew install uv", or see https://docs.astral.sh/uv`,
	"micromamba": `install it with "brew install micromamba", or see https://mamba.readthedocs.io`,
}

// run runs a command in the environment's folder. Its output goes to the log.
func (in installation) run(ctx context.Context, title string, argv []string, env map[string]string) error {
	l, err := in.places.launch(argv, in.Env, env)
	if err != nil {
		return fmt.Errorf("%w; %s", err, cmp.Or(installers[argv[0]], "install it and try again"))
	}
	fmt.Fprintf(in.progress, "  %.96s\n", strings.Join(strings.Fields(title), " "))
	fmt.Fprintf(in.log, "$ %q\n", l.argv)
	var out bytes.Buffer
	cmd := exec.CommandContext(ctx, l.argv[0], l.argv[1:]...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = l.env, in.env, 5*time.Second
	cmd.Stdout = io.MultiWriter(&out, in.log)
	cmd.Stderr = cmd.Stdout
	ended := make(chan error)
	go func() { ended <- cmd.Run() }()
	for start := time.Now(); ; {
		select {
		case <-time.After(heartbeat):
			fmt.Fprintf(in.progress, "    still working after %s\n", time.Since(start).Round(time.Second))
		case err := <-ended:
			if err == nil || errors.Is(err, exec.ErrWaitDelay) { // a build tool may leave a server behind
				return nil
			}
			return fmt.Errorf("%s: %w: %s; see %s", filepath.Base(argv[0]), err, lastLine(out.Bytes()), in.log.Name())
		}
	}
}

// lastLine returns the last line of a program's output that speaks of an error,
// or else just the last.
func lastLine(out []byte) string {
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(out), "?")), "\n")
	line := lines[len(lines)-1]
	for _, l := range lines {
		if strings.Contains(strings.ToLower(l), "error") {
			line = l
		}
	}
	return fmt.Sprintf("%.300s", strings.TrimSpace(line))
}

func (in installation) installedVersion(ctx context.Context) (string, error) {
	if len(in.VersionCommand) > 0 {
		return in.askVersion(ctx)
	}
	if in.Version != "" {
		return in.Version, nil
	}
	return in.Install.ownPackage(in.env).version, nil
}
