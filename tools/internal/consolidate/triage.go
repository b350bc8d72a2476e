package consolidate

import (
	"errors"
	"flag"
	"fmt"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/tools/internal/leaderboard"
	"github.com/extractbench/extractbench/tools/internal/triage"
)

func init() {
	commands["triage"] = command{
		usage:   "--inputs a,b [--paths a,b] [--sort-by sf1|tf1|time] [--bottom-n N] [--triage-blocks]",
		summary: "Sets pipelines side by side on each document, the worst documents first.",
		setup: func(flags *flag.FlagSet) func(console, []string) error {
			var o triageOptions
			o.declare(flags)
			flags.Func("paths", "show only these comma-separated `pipelines` or frameworks", listFlag(&o.Paths))
			flags.Func("doc", "show only documents whose id holds one of these comma-separated `texts`", listFlag(&o.Docs))
			flags.Func("group", "show only documents in these comma-separated `groups`", listFlag(&o.Groups))
			flags.StringVar(&o.sortBy, "sort-by", "sf1", "the `measure` whose mean over the paths orders the documents, such as sf1, tf1 or time")
			flags.IntVar(&o.Bottom, "bottom-n", 0, "show only the `N` worst documents")
			flags.BoolVar(&o.blocks, "triage-blocks", false, "show the F1 of each kind of block")
			flags.StringVar(&o.json, "json-output", "", "also write the table to this `file`")
			return o.run
		},
	}
}

type triageOptions struct {
	source
	triage.Options
	blocks       bool
	json, sortBy string
}

func (o *triageOptions) run(c console, args []string) error {
	o.SortBy = record.FindMeasure(o.sortBy)
	if o.SortBy == nil {
		return fmt.Errorf("--sort-by %s: give sf1, tf1, time or another measure of the leaderboard", o.sortBy)
	}
	if o.Bottom < 0 {
		return errors.New("--bottom-n: give a number above 0")
	}
	r, err := o.report(c, args, leaderboard.Constraints{})
	if err != nil {
		return err
	}
	t, err := triage.New(r, o.Options)
	if err != nil {
		return err
	}
	if o.json != "" {
		if err := saveJSON("--json-output", o.json, t); err != nil {
			return err
		}
	}
	warn(c, r.Set)
	t.Print(c.out, o.blocks)
	return verdict(r.Set)
}
