package adapters

import (
	"context"
	"io/fs"
	"slices"
)

// DefaultPreset names the preset that runs unless another is asked for. Every
// framework has it, with no options unless its manifest gives some.
const DefaultPreset = "default"

// A Framework describes an extractor. Its tagged fields are the keys of
// adapter.toml. Exactly one of Command and Driver is set, unless it comes from
// [Func].
//
// In Command, Driver and Env, {dir} is the framework's folder, {env} the folder
// of its installed environment, and {ocr} is --ocr or --no-ocr.
type Framework struct {
	// Name is the name of the manifest's folder.
	Name string `toml:"-"`
	// Formats are the lower-case file types that it reads.
	Formats []string `toml:"formats"`
	// Output is "markdown" or "text".
	Output string `toml:"output"`
	// Command is run once per {document}, and prints the text.
	Command []string `toml:"command"`
	// Driver is a persistent process that speaks the driver protocol.
	Driver []string `toml:"driver"`
	// Env is added to the process's environment.
	Env map[string]string `toml:"env"`
	// Batch and Embed say that the driver answers such requests.
	Batch bool `toml:"batch"`
	Embed bool `toml:"embed"`
	// OCR is "optional" where -ocr switches it on, "only" where the framework
	// does nothing else, and empty where it has none.
	OCR string `toml:"ocr"`
	// Engine is shared by the bindings and wrappers of one extractor. It
	// defaults to Name.
	Engine  string `toml:"engine"`
	Licence string `toml:"licence"`
	// Presets are the framework's named variations.
	Presets map[string]Preset `toml:"presets"`

	// Version is the version of a framework made in Go. An installed one tells
	// its own: see [Framework.Status].
	Version string `toml:"-"`

	// files is the manifest's folder, and dir its path if it lies on disk.
	files fs.FS
	dir   string
	// extract is the function of a framework made by Func.
	extract func(ctx context.Context, path string) (string, error)
}

// A Preset is a named variation of a framework, such as a pipeline or a model.
type Preset struct {
	// Options go to the driver, unread, with every request.
	Options map[string]any `toml:"options"`
	// OCR is "force" to read every page by OCR, "on" to allow it, and "off" to
	// forbid it. Where it is empty, -ocr decides.
	OCR string `toml:"ocr"`
	// Embed marks an embedding model, which extracts nothing.
	Embed bool `toml:"embed"`
	// Formats and Output, where set, replace the framework's.
	Formats []string `toml:"formats"`
	Output  string   `toml:"output"`
}

// Preset returns the named preset, with the framework's formats and output
// where it has none of its own.
func (f Framework) Preset(name string) (Preset, bool) {
	p, ok := f.Presets[name]
	if p.Formats == nil {
		p.Formats = slices.Clone(f.Formats)
	}
	if p.Output == "" {
		p.Output = f.Output
	}
	return p, ok || name == DefaultPreset
}
