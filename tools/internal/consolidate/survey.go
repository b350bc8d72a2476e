package consolidate

import (
	"flag"

	"github.com/extractbench/extractbench/tools/internal/leaderboard"
	"github.com/extractbench/extractbench/tools/internal/triage"
)

func init() {
	commands["survey"] = command{
		usage:   "--inputs a,b",
		summary: "Lists the size, time, characters, headings, tables, list items and errors of each document and format.",
		setup: func(flags *flag.FlagSet) func(console, []string) error {
			var from source
			from.declare(flags)
			return func(c console, args []string) error {
				r, err := from.report(c, args, leaderboard.Constraints{})
				if err != nil {
					return err
				}
				warn(c, r.Set)
				triage.Survey(c.out, r)
				return verdict(r.Set)
			}
		},
	}
}
