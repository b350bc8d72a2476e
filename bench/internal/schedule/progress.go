package schedule

import (
	"slices"

	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/record"
)

// Progress follows which documents every framework has finished. Mixed batches,
// cold starts and embeddings belong to no document.
type Progress struct {
	// Missed says that some task was not run.
	Missed bool

	begun int
	// round has the present round's tasks, and unfinished those of earlier rounds
	// whose documents are in missed.
	round, unfinished []*runner.Task
	missed            map[*runner.Document]bool
}

func ofDocument(t *runner.Task) bool {
	return (t.Kind == record.Extract || t.Kind == record.Quality) && !t.Mixed()
}

// Begin starts a round, and returns its documents.
func (p *Progress) Begin(round []Job) (docs []*runner.Document) {
	p.End()
	for _, job := range round {
		if !ofDocument(job.Task) {
			continue
		}
		p.round = append(p.round, job.Task)
		if !slices.Contains(docs, job.Docs[0]) {
			docs = append(docs, job.Docs[0])
		}
	}
	p.begun += len(docs)
	return docs
}

// Miss notes a task of the present round that was not run to its end.
func (p *Progress) Miss(t *runner.Task) {
	if !p.Missed {
		p.Missed, p.missed = true, map[*runner.Document]bool{}
	}
	if ofDocument(t) {
		p.missed[t.Docs[0]] = true
	}
}

// End returns the number of finished documents, and every task on the others that began.
func (p *Progress) End() (finished int, unfinished []*runner.Task) {
	for _, t := range p.round {
		if p.missed[t.Docs[0]] {
			p.unfinished = append(p.unfinished, t)
		}
	}
	p.round = nil
	return p.begun - len(p.missed), p.unfinished
}
