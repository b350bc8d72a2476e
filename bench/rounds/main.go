// Rounds runs a base and a head in alternating rounds on one machine, so that
// whatever disturbs the machine falls on both alike.
//
// Usage:
//
//	rounds -base main [flags] [-- suite flags]
//	rounds -base-flag -adapters=old -head-flag -adapters=new [flags] [-- suite flags]
//
// It builds the suite in -package twice: from the -base commit, in a temporary
// folder, and from the working tree, which it leaves untouched. Any module whose
// tests use bench.Suite will do. The -out folder gets base.log and head.log for
// "consolidate diff", and base.txt and head.txt for benchstat.
//
// A framework that then looks slower or larger in the head gets further rounds,
// until a small regression is told from noise.
//
// Rounds gives no verdict. It exits with 2 if a side cannot be built or run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// A comparison is what the flags ask for.
type comparison struct {
	base, head      side
	pkg, out        string
	bench           string
	fixtures, setup string
	rounds, further int
	warmup          bool
	progress        io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stderr, os.Args[1:])
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "rounds:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, stderr io.Writer, args []string) error {
	c := comparison{base: side{name: "base"}, head: side{name: "head"}, progress: stderr}
	flags := flag.NewFlagSet("rounds", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&c.base.ref, "base", "", "the git `ref` to compare the working tree with")
	flags.StringVar(&c.pkg, "package", "./bench", "the `folder` of the package whose tests hold the suite")
	flags.StringVar(&c.out, "out", filepath.Join("results", "diff"), "the `folder` for the results")
	flags.StringVar(&c.bench, "bench", "^BenchmarkExtract$", "the benchmarks to run, as a `pattern` for go test -bench")
	flags.StringVar(&c.fixtures, "fixtures", "", "one `folder` of documents for both sides (default: each side's own)")
	flags.StringVar(&c.setup, "setup", "", "have each side install this `list` of frameworks first, at its own versions")
	flags.IntVar(&c.rounds, "rounds", 20, "the `number` of samples of each case on each side")
	flags.IntVar(&c.further, "further", 7, "give a framework that looks worse up to this many `times` as many rounds again")
	flags.BoolVar(&c.warmup, "warmup", true, "start with a round that fills the caches and is not kept")
	for _, s := range []*side{&c.base, &c.head} {
		flags.StringVar(&s.binary, s.name+"-suite", "", "a suite `binary` to run as the "+s.name+", in place of building one")
		flags.Func(s.name+"-flag", "a suite `flag` for the "+s.name+" alone, as -name=value; may be repeated", func(value string) error {
			s.flags = append(s.flags, value)
			return nil
		})
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch {
	case c.rounds < 1:
		return fmt.Errorf("-rounds %d: give 1 or more", c.rounds)
	case c.further < 0:
		return fmt.Errorf("-further %d: give 0 or more", c.further)
	case c.base.ref != "" && c.base.binary != "":
		return errors.New("give -base or -base-suite, not both")
	case c.base.ref == "" && c.base.binary == "" && len(c.base.flags)+len(c.head.flags) == 0:
		return errors.New("nothing to compare with; give -base and a git ref, as in make diff BASE=main")
	}
	return c.run(ctx, flags.Args())
}

func (c *comparison) run(ctx context.Context, suiteFlags []string) error {
	if c.fixtures != "" {
		path, err := filepath.Abs(c.fixtures)
		if err != nil {
			return err
		}
		suiteFlags = append([]string{"-fixtures=" + path}, suiteFlags...)
	}
	temp, err := os.MkdirTemp("", "extractbench-rounds-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	sides := []*side{&c.base, &c.head}
	for _, s := range sides {
		if err := s.clear(c.out); err != nil {
			return err
		}
	}
	for _, s := range sides {
		s.flags = append(suiteFlags[:len(suiteFlags):len(suiteFlags)], s.flags...)
		if err := c.prepare(ctx, s, filepath.Join(temp, s.name)); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	if err := c.alternate(ctx, c.rounds, c.warmup); err != nil {
		return err
	}
	if err := c.settle(ctx); err != nil {
		return err
	}
	return errors.Join(c.base.save(c.out), c.head.save(c.out))
}

// settle doubles the samples of the unsettled frameworks, as often as -further allows.
func (c *comparison) settle(ctx context.Context) error {
	for done, most := c.rounds, (1+c.further)*c.rounds; done < most; done *= 2 {
		base, baseErr := c.base.costs()
		head, headErr := c.head.costs()
		again, skip := unsettledFrameworks(base, head)
		if err := errors.Join(baseErr, headErr); err != nil || again == nil {
			return err
		}
		rounds := min(done, most-done)
		fmt.Fprintf(c.progress, "%d further rounds for what looks worse: %s\n", rounds, strings.Join(again, ", "))
		c.base.skip, c.head.skip = skip, skip
		if err := c.alternate(ctx, rounds, false); err != nil {
			return err
		}
	}
	return nil
}

// alternate runs base, head, head, base and so on, in which a steady drift of
// the machine favours neither.
func (c *comparison) alternate(ctx context.Context, rounds int, warmup bool) error {
	order := [2]*side{&c.base, &c.head}
	for round := 0; round <= rounds; round++ {
		if round == 0 && !warmup {
			continue
		}
		start := time.Now()
		for _, s := range order {
			output, err := s.measure(ctx, c.bench, round == 0)
			if err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			if round > 0 {
				s.log = append(s.log, output...)
			}
		}
		order[0], order[1] = order[1], order[0]
		if round > 0 {
			took := time.Since(start)
			left := took * time.Duration(rounds-round)
			fmt.Fprintf(c.progress, "round %d of %d took %v; about %v left\n", round, rounds, took.Round(time.Millisecond), left.Round(time.Second))
		}
	}
	return nil
}
