package bench

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
)

// measure runs a task: warmup untimed calls, then a timed one for as long as
// loop says. It stops at the first failure, except in a mixed batch.
func (s *Suite) measure(ctx context.Context, t *task, c *crew, warmup int, loop func() bool) record.Case {
	sub := t.subject
	result := sub.newCase(t.kind)
	result.Mode, result.Format = t.mode, t.docs[0].Format
	result.OCR, result.Profiled = sub.framework.UsesOCR(sub.config), sub.config.ProfileDir != ""
	if !t.mixed {
		result.Fixture = t.docs[0].ID
	}
	var err error
	switch result.Outcome, result.Error = t.excuse(); {
	case result.Outcome != "":
	case sub.replays:
		err = s.replay(t, loop, &result)
	default:
		err = s.attempt(ctx, t, c, warmup, loop, &result)
	}
	if err != nil {
		result.Outcome, result.Error = outcomeOf(err), err.Error()
	}
	s.note(ctx, t, result)
	return result
}

// note keeps a case that went wrong for the end of the run.
func (s *Suite) note(ctx context.Context, t *task, result record.Case) {
	switch {
	case result.Outcome == record.OK || result.Outcome == record.Unsupported || ctx.Err() != nil:
	case result.Outcome == record.Unavailable && t.subject.named && t.subject.saved == nil:
		s.session.Problem(fmt.Sprintf("%s is unavailable: %s", t.subject, result.Error))
	case t.kind != record.Quality:
		s.failures = append(s.failures, display.Line(fmt.Sprintf("%s: %s: %.200s", t.name, result.Outcome, result.Error)))
	}
}

// attempt fills in result. Its error says that there was nothing to judge.
func (s *Suite) attempt(ctx context.Context, t *task, c *crew, warmup int, loop func() bool, result *record.Case) error {
	paths, remove, err := s.paths(t)
	if err != nil {
		return fmt.Errorf("%w: %w", adapters.ErrHarness, err)
	}
	defer remove()
	var requests []adapters.Request
	for _, path := range paths {
		requests = append(requests, adapters.Request{Path: path})
	}
	if t.mode == record.Batch {
		if result.BatchMethod = "pool"; t.subject.framework.Batch {
			result.BatchMethod, requests = "native", []adapters.Request{{Paths: paths, BatchSize: s.options.concurrent}}
		}
	}
	workers := min(len(requests), s.options.concurrent)
	if err := c.hire(workers); err != nil {
		return err
	}
	tally := newTally(t)
	run := steady
	if t.kind == record.ColdStart {
		run = cold
	}
	spent := run(ctx, c, requests, warmup, loop, tally.add)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if s.judge(tally, result); result.Outcome == record.OK {
		spent.fill(result)
	}
	return nil
}

// paths returns the files of one call. A fixture's batch is real copies, so that
// no framework gains by seeing one path twice.
func (s *Suite) paths(t *task) (paths []string, remove func(), err error) {
	if t.mode != record.Batch || t.mixed {
		for _, d := range t.docs {
			paths = append(paths, d.Document)
		}
		return paths, func() {}, nil
	}
	dir, err := os.MkdirTemp("", "extractbench-")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { os.RemoveAll(dir) }
	for i := range s.options.concurrent {
		paths = append(paths, filepath.Join(dir, strconv.Itoa(i), filepath.Base(t.docs[0].Document)))
		if err := copyFile(t.docs[0].Document, paths[i]); err != nil {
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

// steady measures calls to processes that are already running. It gives every
// call to accept, and stops when that returns false.
func steady(ctx context.Context, c *crew, requests []adapters.Request, warmup int, loop func() bool, accept func(observation) bool) (spent cost) {
	if !c.subject.oneShot() {
		c.prepare(ctx, requests) // If this fails, so does the first call.
		spent.memory.Idle = c.tree.Resident()
	}
	for range warmup {
		if !accept(c.call(ctx, requests)) {
			return spent
		}
	}
	stop := c.tree.Watch()
	for loop() {
		o := c.call(ctx, requests)
		if spent.addCall(o); !accept(o) {
			break
		}
	}
	spent.addWatch(stop())
	return spent
}

// cold is like steady, with a new process for each call, timed from its launch.
func cold(ctx context.Context, c *crew, requests []adapters.Request, warmup int, loop func() bool, accept func(observation) bool) (spent cost) {
	for call := 0; call < warmup || loop(); call++ {
		stop := c.tree.Watch()
		start := time.Now()
		o := c.call(ctx, requests)
		if !c.subject.oneShot() {
			o.wall = o.replies[0].Arrived.Sub(start)
		}
		memory, cpu := stop()
		c.workers[0].Close()
		if call >= warmup {
			memory.Samples = nil // They would show the start, over and over.
			spent.addCall(o)
			spent.addWatch(memory, cpu)
		}
		if !accept(o) {
			break
		}
	}
	return spent
}

// cost adds up what the timed calls of one case used.
type cost struct {
	samples, reported []time.Duration
	cpu               time.Duration
	memory            record.Memory
}

func (c *cost) addCall(o observation) {
	c.samples = append(c.samples, o.wall)
	c.memory.Peak = max(c.memory.Peak, o.exitPeak)
	for _, reply := range o.replies {
		c.cpu += reply.ExitCPU
	}
	if reply := o.replies[0]; len(o.replies) == 1 {
		c.memory.Reported = max(c.memory.Reported, reply.ReportedPeak)
		if reply.ReportedTime > 0 {
			c.reported = append(c.reported, reply.ReportedTime)
		}
	}
}

func (c *cost) addWatch(memory record.Memory, cpu time.Duration) {
	c.memory.Peak, c.memory.Samples = max(c.memory.Peak, memory.Peak), memory.Samples
	c.cpu += cpu
}

func (c *cost) fill(result *record.Case) {
	result.Samples, result.Reported = c.samples, c.reported
	result.CPU = c.cpu / time.Duration(len(c.samples))
	if c.memory.Peak > 0 {
		result.Memory = &c.memory
	}
}
