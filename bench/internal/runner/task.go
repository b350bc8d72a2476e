package runner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures"
)

// mixedName stands for the document in a format's mixed batch. Every real
// document's name has an extension.
const mixedName = "mixed"

// A Document is a selected fixture.
type Document struct {
	fixtures.Fixture
	Record record.Document
	// Stem is the path, without extension, under which its outputs and truth are saved.
	Stem string
}

// A Task is a case that is yet to run.
type Task struct {
	// Name is the case's name below its benchmark or test function.
	Name      string
	Kind      record.Kind
	Candidate *Candidate
	// Docs has one document, unless the task is a mixed batch.
	Docs  []*Document
	mode  string
	mixed bool
	// An embedding task has texts and a batch size in place of documents.
	texts     []string
	batchSize int
}

// Skipped returns the outcome of a task that cannot be attempted, or "".
func (t *Task) Skipped() (outcome record.Outcome, reason string) {
	if t.Kind != record.Embed && !t.Candidate.reads(t.Docs[0].Format) {
		return record.Unsupported, ""
	}
	if _, err := t.Candidate.Status(); err != nil {
		return record.Unavailable, err.Error()
	}
	return "", ""
}

// A Shard is part Index, from 1, of Total.
type Shard struct{ Index, Total int }

// Has reports whether the i-th of some things, from 0, is this shard's.
func (s Shard) Has(i int) bool { return i%s.Total == s.Index-1 }

// Tasks names this shard's cases, for benchmarks and quality tests alike. The
// shards of a run together hold each case once.
func (o Options) Tasks(kind record.Kind, candidates []*Candidate, docs []*Document) (tasks []*Task) {
	byFormat := map[string][]*Document{}
	for _, d := range docs {
		byFormat[d.Format] = append(byFormat[d.Format], d)
	}
	modes := []string{record.SingleFile}
	if kind == record.Extract {
		modes = o.Modes
	}
	for _, c := range candidates {
		if !c.Runs() || (c.Replays && kind == record.ColdStart) {
			continue
		}
		if kind == record.ColdStart {
			if d := coldStartDocument(c, docs); d != nil && o.Shard.Has(0) && o.Modes[0] == record.SingleFile {
				tasks = append(tasks, newTask(kind, c, record.SingleFile, d.Name, d))
			}
			continue
		}
		for _, mode := range modes {
			if c.Replays && mode == record.Batch {
				continue
			}
			for i, d := range docs {
				if o.Shard.Has(i) {
					tasks = append(tasks, newTask(kind, c, mode, d.Name, d))
				}
			}
			for i, format := range slices.Sorted(maps.Keys(byFormat)) {
				if mode == record.Batch && c.reads(format) && o.Shard.Has(i) {
					tasks = append(tasks, newTask(kind, c, mode, mixedName, byFormat[format]...))
				}
			}
		}
	}
	return tasks
}

func newTask(kind record.Kind, c *Candidate, mode, name string, docs ...*Document) *Task {
	return &Task{
		Name: CaseName(c.Framework.Name, c.Config.Preset, mode, docs[0].Format, name),
		Kind: kind, Candidate: c, Docs: docs, mode: mode, mixed: name == mixedName,
	}
}

// CaseName is the name of a case of extraction below its function.
func CaseName(framework, preset, mode, format, doc string) string {
	return fmt.Sprintf("framework=%s/preset=%s/mode=%s/format=%s/doc=%s", framework, preset, mode, format, doc)
}

// coldStartDocument picks a small document, so that the start dominates, and
// the same one for as many frameworks as it can: a PDF. It avoids scans and
// stubs, on which a framework may rightly fail.
func coldStartDocument(c *Candidate, docs []*Document) *Document {
	penalty := func(d *Document) (n int) {
		if d.NeedsOCR {
			n += 4
		}
		if d.Size < 1000 {
			n += 2
		}
		if d.Format != "pdf" {
			n++
		}
		return n
	}
	docs = slices.DeleteFunc(slices.Clone(docs), func(d *Document) bool { return !c.reads(d.Format) })
	if len(docs) == 0 {
		return nil
	}
	return slices.MinFunc(docs, func(a, b *Document) int { return cmp.Or(penalty(a)-penalty(b), cmp.Compare(a.Size, b.Size)) })
}
