package bench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/scoring"
)

// mixedName stands for the document in a format's mixed batch. Every real
// document's name has an extension.
const mixedName = "mixed"

// A task is a case that is yet to run.
type task struct {
	// name is the case's name below its benchmark or test function.
	name    string
	kind    record.Kind
	subject *subject
	mode    string
	// docs has one document, unless the task is a mixed batch.
	docs  []*document
	mixed bool
	// batchSize is that of an embedding task, which has no documents.
	batchSize int
	// output is what a quality task scored, until its guardrails are checked.
	output scoring.Output
}

// excuse returns the outcome of a task that cannot be attempted, or "".
func (t *task) excuse() (record.Outcome, string) {
	if t.kind != record.Embed && !t.subject.reads(t.docs[0].Format) {
		return record.Unsupported, ""
	}
	if _, err := t.subject.status(); err != nil {
		return record.Unavailable, err.Error()
	}
	return "", ""
}

// tasks names this shard's cases, for benchmarks and quality tests alike. The
// shards of a run together hold each case once.
func (s *Suite) tasks(kind record.Kind, subjects []*subject, docs []*document) (tasks []*task) {
	byFormat := map[string][]*document{}
	for _, d := range docs {
		byFormat[d.Format] = append(byFormat[d.Format], d)
	}
	modes := []string{record.SingleFile}
	if kind == record.Extract {
		modes = s.options.modes
	}
	for _, sub := range subjects {
		if !sub.runs() || (sub.replays && kind == record.ColdStart) {
			continue
		}
		if kind == record.ColdStart {
			if d := coldStartDocument(sub, docs); d != nil && s.options.inShard(0) && s.options.modes[0] == record.SingleFile {
				tasks = append(tasks, newTask(kind, sub, record.SingleFile, d.Name, d))
			}
			continue
		}
		for _, mode := range modes {
			if sub.replays && mode == record.Batch {
				continue
			}
			for i, d := range docs {
				if s.options.inShard(i) {
					tasks = append(tasks, newTask(kind, sub, mode, d.Name, d))
				}
			}
			for i, format := range slices.Sorted(maps.Keys(byFormat)) {
				if mode == record.Batch && sub.reads(format) && s.options.inShard(i) {
					tasks = append(tasks, newTask(kind, sub, mode, mixedName, byFormat[format]...))
				}
			}
		}
	}
	return tasks
}

func newTask(kind record.Kind, sub *subject, mode, name string, docs ...*document) *task {
	return &task{
		name: caseName(sub.framework.Name, sub.config.Preset, mode, docs[0].Format, name),
		kind: kind, subject: sub, mode: mode, docs: docs, mixed: name == mixedName,
	}
}

func caseName(framework, preset, mode, format, doc string) string {
	return fmt.Sprintf("framework=%s/preset=%s/mode=%s/format=%s/doc=%s", framework, preset, mode, format, doc)
}

// coldStartDocument picks a small document, so that the start dominates, and
// the same one for as many frameworks as it can: a PDF. It avoids scans and
// stubs, on which a framework may rightly fail.
func coldStartDocument(sub *subject, docs []*document) *document {
	penalty := func(d *document) (n int) {
		for weight, fault := range map[int]bool{4: d.NeedsOCR, 2: d.Size < 1000, 1: d.Format != "pdf"} {
			if fault {
				n += weight
			}
		}
		return n
	}
	docs = slices.DeleteFunc(slices.Clone(docs), func(d *document) bool { return !sub.reads(d.Format) })
	if len(docs) == 0 {
		return nil
	}
	return slices.MinFunc(docs, func(a, b *document) int { return cmp.Or(penalty(a)-penalty(b), cmp.Compare(a.Size, b.Size)) })
}

// plan keeps the tasks that go test's patterns select below tb, and records them.
func (s *Suite) plan(tb testing.TB, tasks []*task) (selected []*task) {
	var names []string
	work := 0
	for _, t := range tasks {
		if name := tb.Name() + "/" + t.name; session.Selected(name) {
			selected, names = append(selected, t), append(names, name)
			if outcome, _ := t.excuse(); outcome == "" {
				work++
			}
		}
	}
	s.session.Plan(tb, names, work)
	return selected
}
