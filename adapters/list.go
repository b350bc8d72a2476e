package adapters

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
)

// List describes each framework in a few lines of at most 100 columns.
func List(ctx context.Context, w io.Writer, frameworks []Framework) {
	field := func(label, value string) {
		for line := range strings.Lines(text.WrapSoft(value, 88)) {
			fmt.Fprintf(w, "  %-9s %s\n", label, strings.TrimSpace(line))
			label = ""
		}
	}
	for _, f := range frameworks {
		s := listingOf(ctx, f)
		fmt.Fprintf(w, "%s: %s\n", f.Name, s.summary)
		field("licence", f.Licence)
		field("formats", strings.Join(f.Formats, " "))
		field("modes", strings.Join(modes(f), ", "))
		field("presets", strings.Join(s.presets, ", "))
		field("why not", s.reason)
	}
}

type listing struct {
	summary string
	presets []string
	// reason is why the first of the unavailable presets is so.
	reason string
}

// listingOf calls a framework installed if any of its presets can run.
func listingOf(ctx context.Context, f Framework) listing {
	names := f.presetNames()
	var s listing
	for _, name := range names {
		version, err := f.Status(ctx, name)
		if err != nil {
			name, s.reason = name+" (unavailable)", cmp.Or(s.reason, err.Error())
		} else {
			s.summary = strings.TrimSpace("installed " + version)
		}
		s.presets = append(s.presets, name)
	}
	if s.summary == "" {
		return listing{"unavailable", names, s.reason}
	}
	return s
}

func modes(f Framework) []string {
	var modes []string
	add := func(mode string, has bool) {
		if has {
			modes = append(modes, mode)
		}
	}
	add("single-file", len(f.Formats) > 0)
	add("batch", len(f.Formats) > 0 && f.Batch)
	add("batch (pool of workers)", len(f.Formats) > 0 && !f.Batch)
	add("embed", f.Embed)
	add("OCR "+f.OCR, f.OCR != "")
	return modes
}
