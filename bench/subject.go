package bench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
)

// A subject is a framework with one of its presets.
type subject struct {
	framework adapters.Framework
	config    adapters.Config
	preset    adapters.Preset
	// named says that the user asked for it, so it must be available.
	named bool
	// status gives the version, or why it is unavailable. It looks once.
	status func() (string, error)
}

func (s *subject) String() string {
	return strings.TrimSuffix(s.framework.Name+"/"+s.config.Preset, "/"+adapters.DefaultPreset)
}

func (s *subject) reads(format string) bool { return slices.Contains(s.preset.Formats, format) }

func (s *subject) oneShot() bool { return len(s.framework.Command) > 0 }

// runs reports whether the subject has cases. One that is not installed has
// them only if it was named.
func (s *subject) runs() bool {
	_, err := s.status()
	return err == nil || s.named
}

// loadCatalog returns every framework, sorted by name.
func (s *Suite) loadCatalog() ([]adapters.Framework, error) {
	found, err := adapters.Catalog(session.Resolve(s.options.adapters))
	if err != nil {
		return nil, err
	}
	byName := map[string]adapters.Framework{}
	for _, f := range found {
		byName[f.Name] = f
	}
	for i, f := range s.Frameworks {
		if err := f.Validate(); err != nil {
			return nil, fmt.Errorf("Suite.Frameworks[%d] (%s): %w", i, f.Name, err)
		}
		if slices.ContainsFunc(s.Frameworks[:i], func(g adapters.Framework) bool { return g.Name == f.Name }) {
			return nil, fmt.Errorf("Suite.Frameworks[%d]: the name %s is taken; give each framework its own", i, f.Name)
		}
		byName[f.Name] = f
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b adapters.Framework) int { return cmp.Compare(a.Name, b.Name) }), nil
}

// chooseSubjects returns the frameworks that were named, or else all that extract.
func (s *Suite) chooseSubjects() (subjects []*subject, err error) {
	names := list(s.options.frameworks)
	for _, name := range names {
		sub, err := s.findSubject(name)
		if err != nil {
			return nil, fmt.Errorf("-frameworks: %w", err)
		}
		if !slices.ContainsFunc(subjects, func(other *subject) bool { return other.String() == sub.String() }) {
			subjects = append(subjects, sub)
		}
	}
	for _, f := range s.catalog {
		if len(names) == 0 && len(f.Formats) > 0 && (f.OCR != "only" || s.options.ocr) {
			subjects = append(subjects, s.usualSubject(f))
		}
	}
	return subjects, nil
}

// findSubject looks up "framework" or "framework/preset".
func (s *Suite) findSubject(name string) (*subject, error) {
	name, preset, exact := strings.Cut(name, "/")
	var names []string
	for _, f := range s.catalog {
		if names = append(names, f.Name); !strings.EqualFold(f.Name, name) {
			continue
		}
		presets := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq([]string{adapters.DefaultPreset}, maps.Keys(f.Presets)))))
		i := slices.IndexFunc(presets, func(p string) bool { return strings.EqualFold(p, preset) })
		var sub *subject
		switch {
		case !exact:
			sub = s.usualSubject(f)
		case i >= 0:
			sub = s.newSubject(f, presets[i])
		default:
			return nil, fmt.Errorf("%s has no preset %q; its presets are %s", f.Name, preset, strings.Join(presets, ", "))
		}
		sub.named = true
		return sub, nil
	}
	return nil, fmt.Errorf("unknown framework %q; the frameworks are %s", name, strings.Join(names, ", "))
}

// usualSubject gives f its default preset or, where only that one's models are
// missing, its model-free preset, which then runs under its own name.
func (s *Suite) usualSubject(f adapters.Framework) *subject {
	usual := s.newSubject(f, adapters.DefaultPreset)
	if f.Fallback == "" {
		return usual
	}
	fallback := s.newSubject(f, f.Fallback)
	if !usual.runs() && fallback.runs() {
		return fallback
	}
	return usual
}

func (s *Suite) newSubject(f adapters.Framework, name string) *subject {
	preset, _ := f.Preset(name)
	return &subject{
		framework: f, preset: preset, config: adapters.Config{Preset: name, OCR: s.options.ocr},
		status: sync.OnceValues(func() (string, error) { return f.Status(context.Background(), name) }),
	}
}

// describeSubjects has a record for each subject's framework. It is unavailable
// if none of its subjects is available.
func (s *Suite) describeSubjects() (described []record.Framework) {
	for _, sub := range s.subjects {
		f := sub.framework
		version, err := sub.status()
		r := record.Framework{
			Name: f.Name, Version: version, Engine: cmp.Or(f.Engine, f.Name), Licence: f.Licence,
			Formats: sub.preset.Formats, Adapter: "function", OCR: f.OCR != "", Batch: f.Batch,
		}
		if sub.oneShot() {
			r.Adapter = "command"
		} else if len(f.Driver) > 0 {
			r.Adapter = "driver"
		}
		if err != nil {
			r.Unavailable = err.Error()
		}
		if i := slices.IndexFunc(described, func(d record.Framework) bool { return d.Name == f.Name }); i < 0 {
			described = append(described, r)
		} else if err == nil {
			described[i] = r
		}
	}
	return described
}

// listAbsent says what is left out for not being installed.
func (s *Suite) listAbsent() {
	var installable []string
	for _, sub := range s.subjects {
		switch _, err := sub.status(); {
		case sub.runs():
		case strings.Contains(err.Error(), "make setup"):
			installable = append(installable, sub.framework.Name)
		default:
			fmt.Fprintf(os.Stderr, "Left out %s: %s\n", sub, session.Printable(err.Error()))
		}
	}
	if len(installable) > 0 {
		fmt.Fprintf(os.Stderr, "Not installed; add any of them with: make setup FRAMEWORKS=%s\n", strings.Join(installable, ","))
	}
}
