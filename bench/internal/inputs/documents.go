package inputs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/internal/schedule"
	"github.com/extractbench/extractbench/bench/internal/store"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/fixtures/pages"
)

// builtinCopy names the copy of the built-in corpus in the scratch folder.
const builtinCopy = "quick"

// loadCorpus falls back on the built-in corpus. Outside this module that is a
// temporary copy of the quick group, which the binary carries.
func (in *Inputs) loadCorpus() (*fixtures.Corpus, error) {
	if source := in.Source(); source != "" {
		return fixtures.Load(source)
	}
	scratch, err := in.Scratch()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(scratch, builtinCopy)
	groups := []byte(`{"quick": ["quick-"]}`)
	if err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, fixtures.Quick()), os.WriteFile(filepath.Join(dir, "groups.json"), groups, 0o644),
		os.WriteFile(filepath.Join(dir, "questions.jsonl"), fixtures.QuickQuestions(), 0o644)); err != nil {
		return nil, err
	}
	return fixtures.Load(dir)
}

// KeepsFiles reports whether a file written at the corpus's root is found again.
func (in *Inputs) KeepsFiles(corpus *fixtures.Corpus) bool {
	info, err := os.Stat(cmp.Or(in.source, corpus.Root))
	return err == nil && info.IsDir() && (in.source != "" || filepath.Base(corpus.Root) != builtinCopy)
}

// Selection is what the flags select of the corpus.
func (o Options) Selection() fixtures.Selection {
	return fixtures.Selection{Filter: display.Items(o.Filter), Groups: display.Items(o.Group), Types: display.Items(o.Types)}
}

// A Choice says which of the selected documents to take, and in which order. The
// zero value takes all, in order of id.
type Choice struct {
	// Shuffle gives the order of a seeded sample of the documents that a candidate reads.
	Shuffle    bool
	Seed       uint64
	Candidates []*runner.Candidate
	// Most, if above 0, is how many to take. Until, if set, is when to take no more.
	Most  int
	Until time.Time
}

// Documents reads the chosen documents and their truth, so that a broken one stops
// the run before it begins. It also returns how many were selected. From then on
// the truth comes from a private copy.
func (in *Inputs) Documents(choice Choice) (docs []*runner.Document, selected int, err error) {
	corpus, err := in.Corpus()
	if err != nil {
		return nil, 0, err
	}
	for _, warning := range corpus.Warnings {
		fmt.Fprintln(os.Stderr, "Warning:", display.Line(warning))
	}
	chosen, err := corpus.Select(in.Selection())
	if err != nil {
		return nil, 0, err
	}
	chosen = in.withoutQuestions(chosen)
	scratch, err := in.Scratch()
	if err != nil {
		return nil, 0, err
	}
	stems, problems := store.Stems(corpus.Fixtures), []error{}
	var unknown []string
	var reader pages.Reader
	defer reader.Close()
	for i, f := range choice.order(chosen) {
		if i > 0 && (i == choice.Most || !choice.Until.IsZero() && time.Now().After(choice.Until)) {
			break
		}
		docs = append(docs, &runner.Document{Fixture: f, Stem: stems[f.ID]})
		if docs[i].Languages, err = in.languages(f); err != nil {
			unknown = append(unknown, fmt.Sprintf("%s (%v)", f.File, f.Metadata["language"]))
		}
		problems = append(problems, describe(docs[i], scratch))
		starting, counting := f.Format == "pdf" && reader.Engine == nil, time.Now()
		docs[i].Record.Pages, _ = reader.CountFile(f.Format, f.Document) // A broken document is for the frameworks to fail on.
		if starting && !choice.Until.IsZero() {                          // On a new machine that takes seconds.
			choice.Until = choice.Until.Add(time.Since(counting))
		}
	}
	if unknown != nil && slices.ContainsFunc(choice.Candidates, (*runner.Candidate).UsesOCR) {
		fmt.Fprintln(os.Stderr, "Warning: OCR uses its default language where metadata.language is no code such as de or deu:", display.Line(display.Few(unknown)))
	}
	return docs, len(chosen), errors.Join(problems...)
}

// Planned is [Inputs.Documents] for a shard's entries, of which it opens no others.
func (in *Inputs) Planned(entries []schedule.Entry) (docs []*runner.Document, err error) {
	corpus, err := in.Corpus()
	if err != nil {
		return nil, err
	}
	scratch, err := in.Scratch()
	if err != nil {
		return nil, err
	}
	var missing []string
	var problems []error
	for _, e := range entries {
		i, found := slices.BinarySearchFunc(corpus.Fixtures, e.ID, func(f fixtures.Fixture, id string) int { return cmp.Compare(f.ID, id) })
		if !found {
			missing = append(missing, e.ID)
			continue
		}
		d := &runner.Document{Fixture: corpus.Fixtures[i], Stem: e.Stem}
		d.Languages, _ = in.languages(d.Fixture) // The planning machine has warned.
		d.Name = e.Name                          // A file that came since may have changed it.
		docs, problems = append(docs, d), append(problems, describe(d, scratch))
		d.Record.Pages = e.Pages
	}
	if missing != nil {
		return nil, fmt.Errorf("this machine lacks documents of the plan in %s: %s; mend its copy, or give the cluster command again to plan anew", corpus.Root, display.Few(missing))
	}
	return docs, errors.Join(problems...)
}

func (in *Inputs) languages(f fixtures.Fixture) ([]string, error) {
	if in.Languages != nil {
		return in.Languages, nil
	}
	return f.Languages()
}

func (c Choice) order(all []fixtures.Fixture) []fixtures.Fixture {
	if !c.Shuffle {
		return all
	}
	unread := func(f fixtures.Fixture) bool {
		return !slices.ContainsFunc(c.Candidates, func(candidate *runner.Candidate) bool { return candidate.Reads(f.Format) && candidate.Runs() })
	}
	return schedule.Shuffle(slices.DeleteFunc(slices.Clone(all), unread), c.Seed)
}

// describe fills in d's record, and points d at a copy of its truth in scratch.
func describe(d *runner.Document, scratch string) error {
	info, err := os.Stat(d.Document)
	if err != nil {
		return err
	}
	hash, err := d.SHA256()
	d.Metadata, d.Modified = nil, info.ModTime()
	d.Record = record.Document{
		ID: d.ID, Name: d.Name, Path: d.Document, Format: d.Format, Size: d.Size, SHA256: hash,
		Expected: d.Expected, Groups: d.Groups, Source: d.Source, MadeBy: d.MadeBy, NeedsOCR: d.NeedsOCR, Draft: d.Draft,
	}
	if err != nil || !d.HasTruth() {
		return err
	}
	truth, err := d.Truth()
	if err != nil {
		return err
	}
	text, markdown := store.TruthNames(d.Stem)
	if truth.Text != nil {
		d.TextFile = filepath.Join(scratch, text)
	}
	if truth.Markdown != nil {
		d.MarkdownFile = filepath.Join(scratch, markdown)
	}
	d.Record.Truth, d.Record.TruthSHA256, err = store.Outputs(scratch).SaveTruth(d.Stem, truth)
	return err
}

// Within reports whether the documents' folder is dir or, with below, lies anywhere in it.
func (in *Inputs) Within(dir string, below bool) bool {
	target, err := os.Stat(dir)
	source, _ := filepath.Abs(in.source)
	for ; err == nil && in.source != "" && source != filepath.Dir(source); source = filepath.Dir(source) {
		if info, err := os.Stat(source); err == nil && os.SameFile(info, target) {
			return true
		}
		if !below {
			break
		}
	}
	return false
}
