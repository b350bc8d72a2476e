package runner

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/store"
	"github.com/extractbench/extractbench/bench/record"
)

// Unpaid is the outcome of a task that -max-cost has stopped. It is never recorded.
const Unpaid record.Outcome = "unpaid"

// Paying says how the candidates that are [Candidate.Spared] are called.
type Paying struct {
	Account *store.Account
	// AskedWarmup is the untimed calls that the user has asked for, and AskedRepeats
	// says that they asked for several timed ones.
	AskedWarmup  int
	AskedRepeats bool
}

// Spared reports whether it gets only the calls that were asked for: each is paid
// for or, with a chat model, would be answered from a cache when it is repeated.
func (c *Candidate) Spared() bool { return c.Preset.Price != nil || c.Framework.ByPage() }

// Calls returns the untimed and the timed calls that t gets, of those that others would.
func (r *Runner) Calls(t *Task, warmup, timed int) (int, int) {
	if !t.Candidate.Spared() {
		return warmup, timed
	} else if !r.AskedRepeats {
		timed = 1
	}
	return min(warmup, r.AskedWarmup), timed
}

// spare cuts a task's warm-up and loop down to its [Runner.Calls].
func (r *Runner) spare(t *Task, warmup int, loop func() bool) (int, func() bool) {
	warmup, left := r.Calls(t, warmup, math.MaxInt)
	ended := false
	return warmup, func() bool {
		if left--; left < 0 && !ended {
			RunOut(loop)
		}
		ended = ended || left < 0 || !loop()
		return !ended
	}
}

// once reports whether t is a spared candidate's one call on a document.
func (r *Runner) once(t *Task) bool {
	return t.Candidate.Spared() && t.mode == record.SingleFile && t.repetitions == 0 && r.AskedWarmup == 0 &&
		(t.Kind == record.Quality || t.Kind == record.Extract && !r.AskedRepeats)
}

// Most returns the most that one extraction of d can cost, or NaN if nothing bounds it.
// c must have a price.
func (c *Candidate) Most(d *Document) float64 {
	if c.Framework.ByPage() { // What cannot be counted cannot be drawn, and is not sent.
		return float64(d.Record.Pages) * c.Preset.Price.Most(1, c.maxTokens())
	}
	return c.Preset.Price.Most(d.Record.Pages, c.maxTokens())
}

// meter returns what stands before each call for docs, or nil. It keeps each page of a
// chat model's as it comes, since a long document is many paid calls.
func (r *Runner) meter(t *Task, docs []*Document) adapters.Meter {
	if !t.Candidate.Spared() {
		return nil
	}
	return func(page int, call func() (adapters.Part, error)) (adapters.Part, error) {
		whole, err := r.fingerprints(t)
		if page == 0 || whole == nil || err != nil || !r.once(t) {
			return r.pay(t.Candidate, docs, page, call)
		}
		fingerprint := store.Digest(fmt.Sprint(whole[0], " page ", page))
		if kept := r.Kept.Find(fingerprint); kept != nil && r.resumes(t) {
			return adapters.Part{Text: kept.Answers[0].Outputs[0], Took: kept.Samples[0], Usage: kept.Usage, Retries: kept.Retries}, nil
		}
		part, err := r.pay(t.Candidate, docs, page, call)
		if err != nil {
			return part, err
		}
		err = r.Kept.Add(store.KeptCase{
			Fingerprints: []string{fingerprint}, Measured: time.Now().UTC(), Host: r.Host, Samples: []time.Duration{part.Took},
			Usage: part.Usage, Retries: part.Retries, Answers: []store.KeptAnswer{{Outcome: record.OK, Outputs: []string{part.Text}}},
		})
		return part, ofHarness(err)
	}
}

// pay makes a call if the account allows it. One that does not say what it used is
// taken to have cost the most that it could.
func (r *Runner) pay(c *Candidate, docs []*Document, page int, call func() (adapters.Part, error)) (part adapters.Part, err error) {
	price := c.Preset.Price
	if price == nil {
		return call()
	}
	most, pages := 0.0, 0
	for _, d := range docs {
		most, pages = most+c.Most(d), pages+d.Record.Pages
	}
	if page > 0 {
		most = price.Most(1, c.maxTokens())
	}
	if math.IsNaN(most) && r.Account.Limited() {
		return part, fmt.Errorf("%w: not sent, as -max-cost cannot bound the price of a document whose pages cannot be counted; set price.max_pages", adapters.ErrUnavailable)
	}
	known := func(sum float64) float64 {
		if math.IsNaN(sum) {
			return 0
		}
		return sum
	}
	refusal := r.Account.Pay(known(most), func() float64 {
		if part, err = call(); part.Usage.Calls > 0 {
			part.Usage.Calls, part.Usage.Pages = len(docs), cmp.Or(part.Usage.Pages, pages)
		}
		if cost := price.Of(part.Usage); !math.IsNaN(cost) {
			return cost
		}
		return known(most)
	})
	if errors.Is(refusal, store.ErrOverLimit) {
		return part, refusal
	}
	return part, cmp.Or(ofHarness(refusal), err)
}

func ofHarness(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", adapters.ErrHarness, err)
}
