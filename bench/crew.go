package bench

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/monitor"
)

// startAllowance is the least time that a driver gets to become ready, so that
// a short -doc-timeout does not fail a framework for loading its libraries.
const startAllowance = 30 * time.Second

// A crew is one subject's running extractors: one, or a pool for batch mode.
type crew struct {
	subject  *subject
	deadline time.Duration
	workers  []adapters.Extractor
	tree     *monitor.Tree
	// stalled holds the error of a start that timed out, which is not tried again.
	stalled atomic.Pointer[error]
}

// An observation is one call, or one round of a pool.
type observation struct {
	wall time.Duration
	// replies and errs have an entry per request.
	replies []adapters.Reply
	errs    []error
	// exitPeak is the sum of each worker's largest one-shot process.
	exitPeak int64
}

func newCrew(sub *subject, deadline time.Duration) *crew {
	return &crew{subject: sub, deadline: deadline}
}

// hire makes sure that there are n workers. It starts no process.
func (c *crew) hire(n int) error {
	if c.tree == nil {
		c.tree = monitor.NewTree()
	}
	for len(c.workers) > n { // An idle worker's memory would count.
		c.workers[n].Close()
		c.workers = append(c.workers[:n], c.workers[n+1:]...)
	}
	for len(c.workers) < n {
		worker, err := c.subject.framework.Open(c.subject.config)
		if err != nil {
			return err
		}
		c.workers = append(c.workers, worker)
	}
	return nil
}

func (c *crew) close() {
	for _, worker := range c.workers {
		worker.Close()
	}
	c.workers = nil
}

// prepare readies each worker for its first request, and returns their errors.
func (c *crew) prepare(ctx context.Context, requests []adapters.Request) []error {
	errs := make([]error, len(c.workers))
	for i, worker := range c.workers {
		errs[i] = c.prepareOne(ctx, worker, requests[i])
	}
	return errs
}

func (c *crew) prepareOne(ctx context.Context, worker adapters.Extractor, req adapters.Request) error {
	if err := c.stalled.Load(); err != nil {
		return *err
	}
	allowed := max(c.deadline, startAllowance)
	ctx, cancel := context.WithTimeout(ctx, allowed)
	defer cancel()
	_, err := worker.Prepare(ctx, req)
	if errors.Is(err, context.DeadlineExceeded) {
		err = late("the driver did not print READY within " + allowed.String())
		c.stalled.Store(&err)
	}
	return err
}

// call has the workers answer the requests, of which there are at least as many.
// The clock runs from the first request's sending to the last reply's arrival.
func (c *crew) call(ctx context.Context, requests []adapters.Request) observation {
	o := observation{replies: make([]adapters.Reply, len(requests)), errs: make([]error, len(requests))}
	copy(o.errs, c.prepare(ctx, requests))
	peaks := make([]int64, len(c.workers))
	var next atomic.Int64
	next.Store(int64(len(c.workers)))
	work := func(w int) {
		for i := w; i < len(requests); i = int(next.Add(1) - 1) {
			if i != w {
				o.errs[i] = c.prepareOne(ctx, c.workers[w], requests[i])
			}
			if o.errs[i] == nil {
				o.replies[i], o.errs[i] = c.extract(ctx, c.workers[w], requests[i])
			}
			if o.errs[i] != nil {
				o.replies[i].Arrived = time.Now()
			}
			peaks[w] = max(peaks[w], o.replies[i].ExitPeak)
		}
	}
	var others sync.WaitGroup
	start := time.Now()
	for w := 1; w < len(c.workers); w++ {
		others.Go(func() { work(w) })
	}
	work(0)
	others.Wait()
	for _, reply := range o.replies {
		o.wall = max(o.wall, reply.Arrived.Sub(start))
	}
	for _, peak := range peaks {
		o.exitPeak += peak
	}
	return o
}

// extract makes one call. A batch gets the time that a pool of its size would.
func (c *crew) extract(ctx context.Context, worker adapters.Extractor, req adapters.Request) (adapters.Reply, error) {
	allowed := c.deadline
	if len(req.Paths) > 0 {
		allowed *= time.Duration((len(req.Paths) + req.BatchSize - 1) / req.BatchSize)
	}
	ctx, cancel := context.WithTimeout(ctx, allowed)
	defer cancel()
	reply, err := worker.Extract(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = late(fmt.Sprintf("no answer within %s (-doc-timeout)", allowed))
	}
	return reply, err
}

// late is the error of a missed deadline.
type late string

func (l late) Error() string { return string(l) }
