package schedule

import (
	"slices"
	"time"

	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/record"
)

// Progress follows which documents every framework has finished. Mixed batches,
// cold starts and embeddings belong to no document.
type Progress struct {
	// Missed says that some task was not run.
	Missed bool
	// Patience, if above 0, is the time after which the rest of a document's tasks is
	// put off, so that one long document cannot use up a budget.
	Patience time.Duration

	spent map[*runner.Document]time.Duration
	// putOff has the jobs that wait for the end, and slow their documents.
	putOff []Job
	slow   []*runner.Document

	begun int
	// round has the tasks of the present round and of slow documents, and unfinished
	// those of earlier rounds whose documents are in missed.
	round, unfinished []*runner.Task
	missed            map[*runner.Document]bool
}

func ofDocument(t *runner.Task) bool {
	return (t.Kind == record.Extract || t.Kind == record.Quality) && !t.Mixed()
}

// Begin starts a round, and returns its documents.
func (p *Progress) Begin(round []Job) (docs []*runner.Document) {
	p.close(p.slow)
	p.spent = map[*runner.Document]time.Duration{}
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

// Do calls run, unless the job's document has been too slow in this round.
func (p *Progress) Do(job Job, run func(Job)) {
	if p.Patience == 0 || !ofDocument(job.Task) {
		run(job)
		return
	}
	d := job.Docs[0]
	if outcome, _ := job.Skipped(); outcome == "" && p.spent[d] > p.Patience {
		if !slices.Contains(p.slow, d) {
			p.slow = append(p.slow, d)
		}
		p.putOff = append(p.putOff, job)
		return
	}
	start := time.Now()
	run(job)
	p.spent[d] += time.Since(start)
}

// PutOff returns the jobs that [Progress.Do] left for the end, document by document.
func (p *Progress) PutOff() []Job {
	slices.SortStableFunc(p.putOff, func(a, b Job) int { return slices.Index(p.slow, a.Docs[0]) - slices.Index(p.slow, b.Docs[0]) })
	return p.putOff
}

// Slow returns the IDs of the documents that were put off, and then not finished.
func (p *Progress) Slow() (ids []string) {
	for _, d := range p.slow {
		if p.missed[d] {
			ids = append(ids, d.ID)
		}
	}
	return ids
}

// Miss notes a task that was not run to its end.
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
	p.close(nil)
	return p.begun - len(p.missed), p.unfinished
}

// close ends the round for all documents but those that stay open.
func (p *Progress) close(open []*runner.Document) {
	p.round = slices.DeleteFunc(p.round, func(t *runner.Task) bool {
		closed := !slices.Contains(open, t.Docs[0])
		if closed && p.missed[t.Docs[0]] {
			p.unfinished = append(p.unfinished, t)
		}
		return closed
	})
}
