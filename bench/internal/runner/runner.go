// Package runner runs one case: it calls a framework on documents, measures the
// calls, and scores and saves the outputs. Its caller decides which cases run,
// and how often each one's loop turns.
package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/store"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/scoring"
)

// Options hold for every case of a run.
type Options struct {
	Modes []string
	Shard Shard
	// Concurrent is how many documents a batch works on at once.
	Concurrent int
	// Deadline is the time allowed for one document.
	Deadline time.Duration
	// MemoryLimit is the most that one pool of workers may hold, in bytes, or 0 for no limit.
	MemoryLimit int64
	// Quality says whether to score outputs, and Profile how.
	Quality bool
	Profile scoring.Profile
	Outputs store.Outputs
}

// A Runner runs tasks one at a time. One candidate's processes are alive at a
// time, and each mode gets new ones. Call [Runner.Close] after the last task.
type Runner struct {
	Options
	pool *pool
	mode string
	// scores has the present candidate's scores, by output. Keeping more would slow
	// the garbage collection that go test makes before each case.
	scores map[scoreKey]*scoring.Result
}

// Close ends the processes of the last task.
func (r *Runner) Close() {
	if r.pool != nil {
		r.pool.close()
	}
}

// Run makes warmup untimed calls, then a timed one for as long as loop says. It
// stops at the first failure, except in a mixed batch. It returns the case, and
// for a single document the output that was scored.
func (r *Runner) Run(ctx context.Context, t *Task, warmup int, loop func() bool) (record.Case, scoring.Output) {
	newCandidate := r.pool == nil || r.pool.candidate != t.Candidate
	if newCandidate {
		r.scores = map[scoreKey]*scoring.Result{}
	}
	if newCandidate || r.mode != t.mode || t.Kind == record.Embed { // A model's memory must be of its own batch size.
		r.Close()
		r.pool, r.mode = &pool{candidate: t.Candidate, deadline: r.Deadline, limit: r.MemoryLimit}, t.mode
	}
	var output scoring.Output
	var err error
	result := newCase(t)
	switch {
	case result.Outcome != "":
	case t.Kind == record.Embed:
		err = r.embed(ctx, t, warmup, loop, &result)
	default:
		output, err = r.extract(ctx, t, warmup, loop, &result)
	}
	if err != nil {
		result.Outcome, result.Error = outcomeOf(err), shorten(err.Error())
	}
	return result, output
}

// newCase has what is known before the first call.
func newCase(t *Task) record.Case {
	c := t.Candidate
	version, _ := c.Status()
	result := record.Case{Kind: t.Kind, Framework: c.Framework.Name, Version: version, Preset: c.Config.Preset, Options: c.Preset.Options}
	result.Outcome, result.Error = t.Skipped()
	if t.Kind == record.Embed {
		result.Embedding = &record.Embedding{BatchSize: t.batchSize}
		return result
	}
	result.Mode, result.Format = t.mode, t.Docs[0].Format
	result.OCR, result.Profiled = c.Framework.UsesOCR(c.Config), c.Config.ProfileDir != ""
	if !t.mixed {
		result.Fixture = t.Docs[0].ID
	}
	return result
}

// extract fills in result. Its error says that there was nothing to score.
func (r *Runner) extract(ctx context.Context, t *Task, warmup int, loop func() bool, result *record.Case) (scoring.Output, error) {
	paths, remove, err := r.paths(t)
	if err != nil {
		return scoring.Output{}, fmt.Errorf("%w: %w", adapters.ErrHarness, err)
	}
	defer remove()
	var requests []adapters.Request
	for _, path := range paths {
		requests = append(requests, adapters.Request{Path: path, Fixture: result.Fixture})
	}
	if t.mode == record.Batch {
		result.BatchMethod = "pool"
		if t.Candidate.Framework.Batch {
			result.BatchMethod, requests = "native", []adapters.Request{{Paths: paths, BatchSize: r.Concurrent}}
		}
	}
	if err := r.pool.resize(min(len(requests), r.Concurrent)); err != nil {
		return scoring.Output{}, err
	}
	measure := steady
	switch {
	case t.Candidate.Replays:
		measure = replayed
	case t.Kind == record.ColdStart:
		measure = cold
	}
	seen := r.newAnswers(t)
	spent := measure(ctx, r.pool, requests, warmup, loop, seen.add)
	if ctx.Err() != nil {
		return scoring.Output{}, ctx.Err()
	}
	output := r.conclude(t, seen, result)
	if result.Outcome == record.OK {
		spent.fill(result)
	}
	return output, nil
}

// paths returns the files of one call. A fixture's batch is real copies, so that
// no framework gains by seeing one path twice.
func (r *Runner) paths(t *Task) (paths []string, remove func(), err error) {
	if t.mode != record.Batch || t.mixed {
		for _, d := range t.Docs {
			paths = append(paths, d.Document)
		}
		return paths, func() {}, nil
	}
	dir, err := os.MkdirTemp("", "extractbench-")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { os.RemoveAll(dir) }
	for i := range r.Concurrent {
		paths = append(paths, filepath.Join(dir, strconv.Itoa(i), filepath.Base(t.Docs[0].Document)))
		if err := copyFile(t.Docs[0].Document, paths[i]); err != nil {
			remove()
			return nil, nil, err
		}
	}
	return paths, remove, nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.Mkdir(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	defer target.Close()
	if _, err := io.Copy(target, source); err != nil {
		return err
	}
	return target.Close()
}
