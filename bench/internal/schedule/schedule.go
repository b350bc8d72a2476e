// Package schedule decides which cases a run has, and in which order they run.
//
// The frameworks take turns. In each round all of them get the same few
// documents, so a drift of the machine falls on all alike, and a run that stops
// early is still a fair comparison. [New] fixes the documents, [Schedule.Rounds]
// makes the tasks, and [Lanes] run them.
package schedule

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"iter"
	"slices"

	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/record"
)

// packSize is how many documents are unpacked at a time, and so the most in a round.
const packSize = 128

// A Shard is part Index, from 1, of Total.
type Shard struct{ Index, Total int }

// Has reports whether the i-th of some things, from 0, is this shard's.
func (s Shard) Has(i int) bool { return i%s.Total == s.Index-1 }

// A Schedule is a shard's documents and mixed batches. The shards of a run together
// hold each case once.
type Schedule struct {
	// Documents counts the shard's own.
	Documents int
	// packs are lists of steps, encoded. Package testing collects the garbage before
	// every case, which would take longer with every document that is held as objects.
	packs [][]byte
}

// A step is a document, if it is the shard's, and the batch that it completes, if any.
type step struct {
	Doc   *runner.Document
	Batch *batch
}

// New takes the documents in the order in which they run, and the mixed batches
// of earlier runs that can be kept.
func New(docs []*runner.Document, shard Shard, earlier [][]string) (*Schedule, error) {
	place, steps := places(docs), make([]step, len(docs))
	for i, d := range slices.SortedFunc(slices.Values(docs), func(a, b *runner.Document) int { return cmp.Compare(a.ID, b.ID) }) {
		if shard.Has(i) {
			steps[place[d]].Doc = d
		}
	}
	if shard.Total > 1 { // All shards must agree, whatever each has kept.
		earlier = nil
	}
	for i, b := range mixedBatches(docs, earlier) {
		if shard.Has(i) {
			last := slices.MaxFunc(b.Docs, func(x, y *runner.Document) int { return place[x] - place[y] })
			steps[place[last]].Batch = b
		}
	}
	return pack(steps)
}

func places(docs []*runner.Document) map[*runner.Document]int {
	place := make(map[*runner.Document]int, len(docs))
	for i, d := range docs {
		place[d] = i
	}
	return place
}

// pack returns the schedule of those steps that hold anything.
func pack(steps []step) (*Schedule, error) {
	s := &Schedule{}
	for _, step := range steps {
		if step.Doc != nil {
			s.Documents++
		}
	}
	for some := range slices.Chunk(slices.DeleteFunc(steps, func(s step) bool { return s == step{} }), packSize) {
		var pack bytes.Buffer
		if err := gob.NewEncoder(&pack).Encode(some); err != nil {
			return nil, err
		}
		s.packs = append(s.packs, pack.Bytes())
	}
	return s, nil
}

func unpack(pack []byte) (steps []step) {
	if err := gob.NewDecoder(bytes.NewReader(pack)).Decode(&steps); err != nil {
		panic(err) // New wrote it.
	}
	return steps
}

// A Work is what a benchmark or test function does with each document.
type Work struct {
	Kind       record.Kind
	Modes      []string
	Candidates []*runner.Candidate
}

// Rounds yields the tasks of one round after another. Before each it asks size
// how many documents to take. The first turn passes on from round to round.
func (s *Schedule) Rounds(w Work, size func() int) iter.Seq[[]*runner.Task] {
	return func(yield func([]*runner.Task) bool) {
		order := slices.DeleteFunc(slices.Clone(w.Candidates), func(c *runner.Candidate) bool { return !c.Runs() })
		for _, pack := range s.packs {
			for steps := unpack(pack); len(steps) > 0 && len(order) > 0; {
				n := min(size(), len(steps))
				var round []*runner.Task
				for _, c := range order {
					round = append(round, w.turn(c, steps[:n])...)
				}
				if !yield(round) {
					return
				}
				steps, order = steps[n:], slices.Concat(order[1:], order[:1])
			}
		}
	}
}

// Has reports whether the work comes to any case whose framework reads its document.
func (s *Schedule) Has(w Work) bool {
	for round := range s.Rounds(w, func() int { return packSize }) {
		if slices.ContainsFunc(round, func(t *runner.Task) bool { return t.Candidate.Reads(t.Docs[0].Format) }) {
			return true
		}
	}
	return false
}

// runsIn reports whether c has cases in a mode. A spared one has batches only if those were asked for.
func (w Work) runsIn(c *runner.Candidate, mode string) bool {
	return mode != record.Batch || !c.Replays && (!c.Spared() || len(w.Modes) == 1)
}

// turn returns one candidate's tasks in a round.
func (w Work) turn(c *runner.Candidate, steps []step) (tasks []*runner.Task) {
	for _, mode := range w.Modes {
		if !w.runsIn(c, mode) {
			continue
		}
		for _, s := range steps {
			if s.Doc != nil {
				tasks = append(tasks, runner.NewTask(w.Kind, c, mode, s.Doc))
			}
			if s.Batch != nil && mode == record.Batch && c.Reads(s.Batch.Docs[0].Format) {
				tasks = append(tasks, runner.NewMixedTask(c, s.Batch.Name, s.Batch.Docs))
			}
		}
	}
	return tasks
}
