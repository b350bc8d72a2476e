package adapters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const (
	// heartbeat is how often a long wait shows that it is alive.
	heartbeat = 20 * time.Second
	// startTimeout is the time that a new driver has to print READY.
	startTimeout = 10 * time.Minute
)

// Setup installs the named frameworks, or with no names the light default set,
// and writes its progress to w. It keeps what is installed, takes up what was
// interrupted, and goes on after a failure. The error names every framework that
// failed. A preset whose model cannot be had is reported, but is no error
// as long as another can run.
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
	unlock, err := lock(ctx, p.env+".lock", w)
	if err != nil {
		return "", err
	}
	defer unlock()
	log, err := os.OpenFile(p.env+".log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return "", err
	}
	defer log.Close()
	version, err := installation{f, p, w, log}.build(ctx, names)
	runs := func(preset string) bool {
		_, err := f.installedStatus(preset)
		return err == nil
	}
	if err == nil && !runs(DefaultPreset) && !slices.ContainsFunc(slices.Collect(maps.Keys(f.Presets)), runs) {
		return "", errors.New("none of its presets can run")
	}
	return version, err
}

// lock waits until no other set-up works on the same environment.
func lock(ctx context.Context, file string, w io.Writer) (unlock func(), err error) {
	type attempt struct {
		unlock func()
		err    error
	}
	locked := make(chan attempt)
	go func() {
		unlock, err := lockedfile.MutexAt(file).Lock()
		select {
		case locked <- attempt{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	for {
		select {
		case a := <-locked:
			return a.unlock, a.err
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(heartbeat):
			fmt.Fprintln(w, "    waiting for another set-up of it")
		}
	}
}

// build does what the receipt lacks, and notes each part as it is done.
func (in installation) build(ctx context.Context, names []string) (string, error) {
	r := readReceipt(in.env)
	if !r.Packages || r.damaged() {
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
		r.Complete = r.Complete && step.Presets != nil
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
	evictFolder(in.env) // Or its memory would depend on how the installer wrote it.
	l, err := in.Framework.launch()
	if err == nil {
		if strings.HasPrefix(l.argv[0], in.env) {
			r.Program = l.argv[0]
		}
		r.Version, err = in.installedVersion(ctx)
	}
	if err == nil && !r.Complete {
		err = in.tryDriver(ctx, r)
	}
	r.Complete = err == nil
	return r.Version, cmp.Or(err, r.write(in.env))
}

// tryDriver starts a new driver once, since a package may install and yet not
// load. A driver whose default preset lacks a model is not expected to start.
func (in installation) tryDriver(ctx context.Context, r receipt) error {
	lacksModel := slices.ContainsFunc(in.steps(), func(s plannedStep) bool {
		return slices.Contains(s.Presets, DefaultPreset) && r.Steps[s.id] != ""
	})
	if len(in.Driver) == 0 || lacksModel && in.Fallback == "" {
		return nil
	}
	fmt.Fprintln(in.progress, "  starting the driver")
	extractor, err := in.Open(Config{Preset: in.Fallback})
	if err != nil {
		return err
	}
	defer extractor.Close()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	_, err = extractor.Prepare(ctx, Request{})
	return err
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
