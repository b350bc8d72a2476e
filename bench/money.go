package bench

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/internal/store"
)

func priced(c *runner.Candidate) bool { return c.Preset.Price != nil }

// checkLimit refuses a -max-cost that could not be kept.
func checkLimit(candidates []*runner.Candidate) error {
	if !session.Given("max-cost") {
		return nil
	}
	for _, c := range candidates {
		switch {
		case priced(c) && !c.Preset.Price.Known():
			return fmt.Errorf("-max-cost: the price of %s is not known; write it under [price] in %s/adapter.toml, in the folder of -adapters", c, c.Framework.Name)
		case !priced(c) && c.Remote():
			fmt.Fprintf(os.Stderr, "Warning: -max-cost does not limit %s, whose manifest has no [price].\n", c)
		}
	}
	return nil
}

// keepsPaid reports whether the cases that were paid for count without -resume.
func (s *Suite) keepsPaid() bool {
	return s.options.output != "" && slices.ContainsFunc(s.candidates, priced) && (s.options.run.Resume || !session.Given("resume"))
}

func (o *options) openAccount() (err error) {
	limit := math.Inf(1)
	if session.Given("max-cost") {
		limit = o.maxCost
	}
	o.run.Account, err = store.OpenAccount(session.Resolve(o.output), limit, o.run.Resume)
	return err
}

// coldStartsAsked reports whether -bench names the cold starts, and them alone.
func coldStartsAsked() bool {
	pattern := strings.ToLower(flag.Lookup("test.bench").Value.String())
	return strings.Contains(pattern, "cold") && !strings.Contains(pattern, "extract")
}
