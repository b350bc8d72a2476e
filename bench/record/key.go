package record

import (
	"cmp"
	"strings"
)

// A Contender is a framework, set up in one way. It gets a row in a leaderboard.
type Contender struct {
	Framework, Preset string
	// OCR says that the run had -ocr, and that the framework has OCR.
	OCR bool
}

// Name is the framework, with its preset unless that is the default.
func (c Contender) Name() string {
	if c.Preset == "" || c.Preset == "default" {
		return c.Framework
	}
	return c.Framework + "/" + c.Preset
}

// String is the name, with "+ocr" where that applies.
func (c Contender) String() string {
	if c.OCR {
		return c.Name() + "+ocr"
	}
	return c.Name()
}

// A Key identifies a case. Its repetitions share it, in whichever run they were made.
type Key struct {
	Contender
	// Kind is never [Quality]: a call that is made to be scored repeats the
	// [Extract] case of its document.
	Kind Kind
	// Mode, Format and Fixture are set for an extraction.
	Mode, Format, Fixture string
	// Variant parts the cases that the other fields do not: it has the documents
	// of a mixed batch, and the name of an embedding or a search.
	Variant string
}

// Keys returns the key of each of the run's Cases.
func (r *Run) Keys() []Key {
	ocr := r.tookOCR()
	keys := make([]Key, len(r.Cases))
	for i := range r.Cases {
		c := &r.Cases[i]
		key := Key{Contender: Contender{c.Framework, cmp.Or(c.Preset, "default"), ocr[c.Framework]}, Kind: c.Kind}
		switch c.Kind {
		case ColdStart:
		case Extract, Quality:
			var items []string
			for _, item := range c.Items {
				items = append(items, item.Fixture)
			}
			key.Kind, key.Variant = Extract, strings.Join(items, "\x00")
			key.Mode, key.Format, key.Fixture = cmp.Or(c.Mode, SingleFile), c.Format, c.Fixture
		default:
			key.Variant = c.Name
		}
		keys[i] = key
	}
	return keys
}

// tookOCR returns the frameworks for which the run's -ocr made a difference.
func (r *Run) tookOCR() map[string]bool {
	if r.Options["ocr"] != "true" {
		return nil
	}
	took := map[string]bool{}
	for _, f := range r.Frameworks {
		took[f.Name] = f.OCR
	}
	for i := range r.Cases {
		if c := &r.Cases[i]; c.OCR {
			took[c.Framework] = true
		}
	}
	return took
}
