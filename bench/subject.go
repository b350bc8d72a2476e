package bench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/replay"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
)

// A subject is a framework with one of its presets.
type subject struct {
	framework adapters.Framework
	config    adapters.Config
	preset    adapters.Preset
	// named says that the user asked for it, so it must be available.
	named bool
	// listed says that it has cases even when it is unavailable.
	listed bool
	// replays marks a subject of saved outputs. saved is nil if there are none.
	replays bool
	saved   *replay.Folder
	// status gives the version, or why it is unavailable. It looks once.
	status func() (string, error)
}

func (s *subject) String() string {
	return strings.TrimSuffix(s.framework.Name+"/"+s.config.Preset, "/"+adapters.DefaultPreset)
}

func (s *subject) reads(format string) bool {
	return s.replays || (!s.preset.Embed && slices.Contains(s.preset.Formats, format))
}

func (s *subject) oneShot() bool { return len(s.framework.Command) > 0 }

// runs reports whether the subject has cases. One that is not installed has
// them only if it was named.
func (s *subject) runs() bool {
	_, err := s.status()
	return err == nil || s.named || s.listed
}

func (s *subject) newCase(kind record.Kind) record.Case {
	version, _ := s.status()
	return record.Case{Kind: kind, Framework: s.framework.Name, Version: version, Preset: s.config.Preset, Options: s.preset.Options}
}

func holds(subjects []*subject, sub *subject) bool {
	return slices.ContainsFunc(subjects, func(other *subject) bool { return other.String() == sub.String() })
}

// owns reports whether sub's framework is one of [Suite.Frameworks].
func (s *Suite) owns(sub *subject) bool {
	return slices.ContainsFunc(s.Frameworks, func(f adapters.Framework) bool { return f.Name == sub.framework.Name })
}

// describeSubjects has a record for each subject's framework. It is unavailable
// if none of its subjects is available.
func describeSubjects(subjects []*subject) (described []record.Framework) {
	for _, sub := range subjects {
		f := sub.framework
		version, err := sub.status()
		r := record.Framework{
			Name: f.Name, Version: version, Engine: cmp.Or(f.Engine, f.Name), Licence: f.Licence,
			Formats: sub.preset.Formats, Adapter: "function", OCR: f.OCR != "", Batch: f.Batch,
		}
		switch {
		case sub.replays:
			r.Adapter = "replay"
		case sub.oneShot():
			r.Adapter = "command"
		case len(f.Driver) > 0:
			r.Adapter = "driver"
		}
		if err != nil {
			r.Unavailable, r.Installable = err.Error(), errors.Is(err, adapters.ErrNotInstalled)
		}
		if i := slices.IndexFunc(described, func(d record.Framework) bool { return d.Name == f.Name }); i < 0 {
			described = append(described, r)
		} else if err == nil {
			if described[i].Unavailable == "" {
				r.Formats = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Formats, described[i].Formats))))
			}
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
		case errors.Is(err, adapters.ErrNotInstalled):
			installable = append(installable, sub.framework.Name)
		default:
			fmt.Fprintf(os.Stderr, "Left out %s: %s\n", sub, display.Line(err.Error()))
		}
	}
	if len(installable) > 0 {
		fmt.Fprintf(os.Stderr, "Not installed; add any of them with: %s\n", display.Command("setup", installable...))
	}
}
