package bench

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/replay"
	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
)

// vendoredDir returns -vendored, or else the folder "vendored" nearest above the
// corpus, or else the module's.
func (s *Suite) vendoredDir() string {
	if s.options.vendored != "" {
		return session.Resolve(s.options.vendored)
	}
	dir, _ := filepath.Abs(cmp.Or(session.Resolve(s.options.fixtures), s.Fixtures, session.Root()))
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if saved, _ := fs.Glob(os.DirFS(dir), "vendored/*/md"); saved != nil {
			return filepath.Join(dir, "vendored")
		}
	}
	return filepath.Join(session.Root(), "vendored")
}

// replaySubject returns the subject that replays the outputs saved under name.
func (s *Suite) replaySubject(name string) (*subject, error) {
	dir := filepath.Join(s.vendoredDir(), name)
	sub := &subject{framework: adapters.Framework{Name: record.ReplayPrefix + name}, config: adapters.Config{Preset: adapters.DefaultPreset}, replays: true}
	saved, err := replay.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		sub.status = func() (string, error) {
			return "", fmt.Errorf("%s has no saved outputs; run: make vendor FRAMEWORKS=%s", dir, name)
		}
		return sub, nil
	} else if err != nil {
		return nil, err
	}
	sub.framework.Engine, sub.framework.Licence = cmp.Or(saved.Engine, name), saved.Licence
	sub.saved, sub.config.Preset = saved, saved.Preset
	sub.preset = adapters.Preset{Options: saved.Options, Output: saved.Output}
	sub.status = func() (string, error) { return saved.Version, nil }
	return sub, nil
}

// replay fills in result from saved outputs, as attempt does from a framework.
func (s *Suite) replay(t *task, loop func() bool, result *record.Case) error {
	corpus, _ := s.corpus()
	out, err := t.subject.saved.Find(corpus, t.docs[0].record)
	switch {
	case errors.Is(err, replay.ErrNotSaved):
		result.Outcome, result.Error = record.Unsupported, err.Error()
		return nil
	case errors.Is(err, replay.ErrStale):
		s.session.Problem(fmt.Sprintf("%s: %s", t.subject, err))
		return fmt.Errorf("%w: %w", adapters.ErrUnavailable, err)
	case err != nil:
		return fmt.Errorf("%w: %w", adapters.ErrHarness, err)
	}
	tally := newTally(t)
	if out.Outcome == record.OK {
		tally.fates[0].add(adapters.Result{Content: out.Content, OCR: out.OCR}, t.docs[0])
	} else {
		tally.fates[0].fail(out.Outcome, out.Error)
	}
	for loop() { //nolint:revive // A benchmark must run its loop out.
	}
	if s.judge(tally, result); result.Outcome == record.OK && out.Time > 0 {
		result.Samples = []time.Duration{out.Time}
	}
	return nil
}

// A vendor gathers outputs for -save-vendored, by subject and document.
type vendor map[*subject]map[string]replay.Output

func (v vendor) add(t *task, c record.Case) {
	if !c.Outcome.Attempted() || t.subject.replays {
		return
	}
	out := replay.Output{Entry: replay.Entry{SHA256: t.docs[0].record.SHA256, Outcome: c.Outcome, Error: c.Error, OCR: c.OCR}}
	if c.Outcome == record.OK {
		out.Content, out.Time = t.output.Content, c.Samples[0]
	}
	if v[t.subject] == nil {
		v[t.subject] = map[string]replay.Output{}
	}
	v[t.subject][t.docs[0].Name] = out
}

func (v vendor) save(dir string) (err error) {
	taken := map[string]bool{}
	for sub := range v {
		if name := sub.framework.Name; taken[name] {
			return fmt.Errorf("a folder holds one preset, and several of %s ran; name one", name)
		}
		taken[sub.framework.Name] = true
	}
	for sub, outputs := range v {
		f := sub.framework
		version, _ := sub.status()
		err = errors.Join(err, replay.Save(filepath.Join(dir, f.Name), replay.Index{
			Framework: f.Name, Version: version, Preset: sub.config.Preset, Options: sub.preset.Options,
			Output: sub.preset.Output, Engine: f.Engine, Licence: f.Licence, Host: session.Host(),
		}, outputs))
	}
	return err
}
