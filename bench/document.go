package bench

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/fixtures/display"
)

// A document is a selected fixture.
type document struct {
	fixtures.Fixture
	record record.Document
	// stem is the path, without extension, under which its outputs and truth are saved.
	stem string
}

func (s *Suite) loadCorpus() (*fixtures.Corpus, error) {
	switch {
	case s.options.fixtures != "":
		return fixtures.Load(session.Resolve(s.options.fixtures))
	case s.Fixtures != "":
		return fixtures.Load(s.Fixtures)
	}
	root, err := s.builtinCorpus()
	if err != nil {
		return nil, err
	}
	return fixtures.Load(root)
}

// loadDocuments reads every selected document and truth once, so that a broken
// one stops the run before it begins.
func (s *Suite) loadDocuments() ([]*document, error) {
	corpus, err := s.corpus()
	if err != nil {
		return nil, err
	}
	for _, warning := range corpus.Warnings {
		fmt.Fprintln(os.Stderr, "Warning:", display.Line(warning))
	}
	o := &s.options
	selected, err := corpus.Select(fixtures.Selection{Filter: list(o.filter), Groups: list(o.group), Types: list(o.types)})
	if err != nil {
		return nil, err
	}
	taken := map[string]int{}
	for _, f := range corpus.Fixtures {
		taken[strings.ToLower(stem(f))]++
	}
	docs := make([]*document, len(selected))
	var problems []error
	for i, f := range selected {
		docs[i] = &document{Fixture: f, stem: stem(f)}
		if taken[strings.ToLower(docs[i].stem)] > 1 {
			docs[i].stem = path.Join(f.Format, f.Name)
		}
		problems = append(problems, s.describe(docs[i]))
	}
	return docs, errors.Join(problems...)
}

// stem keeps a fixture's own name, which is what pairs an output with its truth.
func stem(f fixtures.Fixture) string {
	id := strings.TrimPrefix(f.ID, f.Format+"/")
	if path.Base(id) == filepath.Base(f.Document) {
		id = strings.TrimSuffix(id, path.Ext(id))
	}
	return path.Join(f.Format, id)
}

// describe fills in d's record, and saves its truth.
func (s *Suite) describe(d *document) error {
	file, err := os.Open(d.Document)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	d.record = record.Document{
		ID: d.ID, Name: d.Name, Path: d.Document, Format: d.Format, Size: d.Size, SHA256: hex.EncodeToString(hash.Sum(nil)),
		Expected: d.Expected, Groups: d.Groups, Source: d.Source, MadeBy: d.MadeBy, NeedsOCR: d.NeedsOCR, Draft: d.Draft,
	}
	if !d.HasTruth() {
		return nil
	}
	truth, err := d.Truth()
	if err != nil {
		return err
	}
	hash.Reset()
	for _, form := range []struct {
		text      *string
		extension string
	}{{truth.Text, ".txt"}, {truth.Markdown, ".md"}} {
		if form.text == nil {
			continue
		}
		fmt.Fprintf(hash, "%s %d\n%s", form.extension, len(*form.text), *form.text)
		if d.record.Truth, err = s.save(path.Join("truth", d.stem+form.extension), *form.text); err != nil {
			return fmt.Errorf("-dump-outputs: %w", err)
		}
	}
	d.record.TruthSHA256 = hex.EncodeToString(hash.Sum(nil))
	return nil
}

// outputPath is where sub's output for d is saved, below the outputs folder.
func (d *document) outputPath(sub *subject) string {
	extension := ".md"
	if sub.preset.Output == "text" {
		extension = ".txt"
	}
	return path.Join(sub.framework.Name, sub.config.Preset, d.stem+extension)
}

// save writes text below the outputs folder and returns name, or "" if there is
// no such folder.
func (s *Suite) save(name, text string) (string, error) {
	if s.options.outputs == "" {
		return "", nil
	}
	file := filepath.Join(session.Resolve(s.options.outputs), filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return "", err
	}
	return name, atomicwriter.WriteFile(file, []byte(text), 0o644)
}

// unsave removes an earlier run's output, which would otherwise be scored in
// place of a failure.
func (s *Suite) unsave(name string) error {
	if s.options.outputs == "" {
		return nil
	}
	err := os.Remove(filepath.Join(session.Resolve(s.options.outputs), filepath.FromSlash(name)))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}
