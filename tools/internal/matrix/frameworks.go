package matrix

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/textfile"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

// Manifests returns the engine of each framework in dir that extracts documents.
// It reads only the keys that it needs: the suite validates the rest.
func Manifests(dir string) (engines map[string]string, err error) {
	folders, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	engines = map[string]string{}
	for _, folder := range folders {
		name := folder.Name()
		path := filepath.Join(dir, name, "adapter.toml")
		if _, err := os.Stat(path); err != nil || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var manifest struct {
			Formats []string
			Engine  string
		}
		if err := toml.NewDecoder(textfile.NewReader(bytes.NewReader(text))).Decode(&manifest); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if len(manifest.Formats) > 0 {
			engines[name] = cmp.Or(manifest.Engine, name)
		}
	}
	return engines, nil
}

// Measure sets w's time and documents from earlier runs. A call that timed out
// took as long as it was allowed.
func (w *Work) Measure(runs []inputs.Run) {
	documents := map[string]bool{}
	for _, run := range runs {
		for i := range run.Cases {
			c := &run.Cases[i]
			if c.Framework != w.Framework || w.Mode != "" && c.Mode != w.Mode || !c.Outcome.Attempted() {
				continue
			}
			if c.Fixture != "" {
				documents[c.Fixture] = true
			}
			if c.Outcome == record.Timeout {
				w.Time += deadline(run)
			}
			for _, sample := range c.Samples {
				w.Time += sample
			}
		}
	}
	w.Documents = len(documents)
}

// deadline returns a run's -doc-timeout, which is a duration or seconds, or else 0.
func deadline(run inputs.Run) time.Duration {
	d, err := time.ParseDuration(run.Options["doc-timeout"])
	if err != nil {
		d, _ = time.ParseDuration(run.Options["doc-timeout"] + "s")
	}
	return d
}
