package bench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
)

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

// chooseSubjects returns the frameworks and pipelines that were named, or else
// all frameworks that extract.
func (s *Suite) chooseSubjects() (subjects []*subject, err error) {
	add := func(sub *subject, named bool) {
		if !holds(subjects, sub) {
			sub.named, sub.listed = named, true
			subjects = append(subjects, sub)
		}
	}
	for _, name := range list(s.options.frameworks) {
		sub, err := s.findSubject(name, s.usualSubject)
		if err != nil {
			return nil, fmt.Errorf("-frameworks: %w", err)
		}
		add(sub, true)
	}
	for _, name := range list(s.options.pipelines) {
		set := pipelineSet(name)
		for _, member := range set {
			sub, err := s.findPipeline(member)
			if err != nil {
				return nil, fmt.Errorf("-pipelines: %w", err)
			}
			add(sub, len(set) == 1)
		}
	}
	if subjects != nil {
		return subjects, nil
	}
	for _, f := range s.catalog {
		if len(f.Formats) > 0 && (f.OCR != "only" || s.options.ocr) {
			subjects = append(subjects, s.usualSubject(f))
		}
	}
	return subjects, nil
}

// pipelineSet returns the pipelines that "default" or "all" stands for, or else name.
func pipelineSet(name string) (set []string) {
	for _, p := range record.Pipelines() {
		if strings.EqualFold(name, "all") || (p.Default && strings.EqualFold(name, "default")) {
			set = append(set, p.Name)
		}
	}
	if set == nil {
		return []string{name}
	}
	return set
}

// findPipeline looks up a pipeline, or else a framework. No other preset ever
// stands in for the one that it means.
func (s *Suite) findPipeline(name string) (*subject, error) {
	if p, ok := record.FindPipeline(name); ok {
		name = strings.TrimSuffix(p.Framework+"/"+p.Preset, "/")
	}
	sub, err := s.findSubject(strings.TrimSpace(name), func(f adapters.Framework) *subject { return s.newSubject(f, adapters.DefaultPreset) })
	if err != nil {
		return nil, fmt.Errorf("%w; the pipelines are %s", err, strings.Join(pipelineSet("all"), ", "))
	}
	return sub, nil
}

// findSubject looks up "framework/preset", or "framework" with the preset that
// usual gives it.
func (s *Suite) findSubject(name string, usual func(adapters.Framework) *subject) (*subject, error) {
	name, preset, exact := strings.Cut(name, "/")
	var names []string
	for _, f := range s.catalog {
		if names = append(names, f.Name); !strings.EqualFold(f.Name, name) {
			continue
		}
		presets := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq([]string{adapters.DefaultPreset}, maps.Keys(f.Presets)))))
		switch i := slices.IndexFunc(presets, func(p string) bool { return strings.EqualFold(p, preset) }); {
		case !exact:
			return usual(f), nil
		case i >= 0:
			return s.newSubject(f, presets[i]), nil
		}
		return nil, fmt.Errorf("%s has no preset %q; its presets are %s", f.Name, preset, strings.Join(presets, ", "))
	}
	if saved, ok := strings.CutPrefix(strings.ToLower(name), record.ReplayPrefix); ok {
		sub, err := s.replaySubject(saved)
		if err == nil && exact && sub.saved != nil && !strings.EqualFold(preset, sub.config.Preset) {
			return nil, fmt.Errorf("%s has no preset %q; its outputs are those of %s", name, preset, sub.config.Preset)
		}
		return sub, err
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
