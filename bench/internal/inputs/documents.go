package inputs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/internal/store"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/fixtures/display"
)

// loadCorpus falls back on the built-in corpus. Outside this module that is a
// temporary copy of the quick group, which the binary carries.
func (in *Inputs) loadCorpus() (*fixtures.Corpus, error) {
	if in.source != "" {
		return fixtures.Load(in.source)
	}
	root := session.Root()
	if mod, _ := os.ReadFile(filepath.Join(root, "go.mod")); modfile.ModulePath(mod) == session.Module {
		return fixtures.Load(filepath.Join(root, "fixtures"))
	}
	dir, err := os.MkdirTemp("", "extractbench-")
	if err != nil {
		return nil, err
	}
	in.scratch = dir
	groups := []byte(`{"quick": ["quick-"]}`)
	if err := errors.Join(os.CopyFS(dir, fixtures.Quick()), os.WriteFile(filepath.Join(dir, "groups.json"), groups, 0o644)); err != nil {
		return nil, err
	}
	return fixtures.Load(dir)
}

// KeepsFiles reports whether a file written at the corpus's root is found again.
func (in *Inputs) KeepsFiles(corpus *fixtures.Corpus) bool {
	info, err := os.Stat(cmp.Or(in.source, corpus.Root))
	return err == nil && info.IsDir() && corpus.Root != in.scratch
}

// Selection is what the flags select of the corpus.
func (o Options) Selection() fixtures.Selection {
	return fixtures.Selection{Filter: display.Items(o.Filter), Groups: display.Items(o.Group), Types: display.Items(o.Types)}
}

// Documents reads every selected document, and saves its truth, so that a broken
// one stops the run before it begins.
func (in *Inputs) Documents(outputs store.Outputs) ([]*runner.Document, error) {
	corpus, err := in.Corpus()
	if err != nil {
		return nil, err
	}
	for _, warning := range corpus.Warnings {
		fmt.Fprintln(os.Stderr, "Warning:", display.Line(warning))
	}
	selected, err := corpus.Select(in.Selection())
	if err != nil {
		return nil, err
	}
	stems := store.Stems(corpus.Fixtures)
	docs := make([]*runner.Document, len(selected))
	var problems []error
	for i, f := range selected {
		docs[i] = &runner.Document{Fixture: f, Stem: stems[f.ID]}
		problems = append(problems, describe(docs[i], outputs))
	}
	return docs, errors.Join(problems...)
}

// describe fills in d's record, and saves its truth.
func describe(d *runner.Document, outputs store.Outputs) error {
	hash, err := d.SHA256()
	d.Record = record.Document{
		ID: d.ID, Name: d.Name, Path: d.Document, Format: d.Format, Size: d.Size, SHA256: hash,
		Expected: d.Expected, Groups: d.Groups, Source: d.Source, MadeBy: d.MadeBy, NeedsOCR: d.NeedsOCR, Draft: d.Draft,
	}
	if err != nil || !d.HasTruth() {
		return err
	}
	truth, err := d.Truth()
	if err == nil {
		d.Record.Truth, d.Record.TruthSHA256, err = outputs.SaveTruth(d.Stem, truth)
	}
	return err
}
