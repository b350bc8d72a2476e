package consolidate

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/search/results"
	"github.com/extractbench/extractbench/tools/internal/inputs"
	"github.com/extractbench/extractbench/tools/internal/searchview"
)

func init() {
	commands["search"] = command{
		usage:   "--inputs a,b [--output FILE]",
		summary: "Write the results document of a search benchmark, and fail on a missed target.",
		setup: func(flags *flag.FlagSet) func(console, []string) error {
			list := flags.String("inputs", "", "streams of BenchmarkSearch, or folders of them, as `a,b` (default stdin)")
			output := flags.String("output", "", "the JSON `file` to write (default none)")
			return func(c console, args []string) error {
				return searchResults(c, strings.Trim(strings.Join(append(args, *list), ","), ","), *output)
			}
		},
	}
}

func searchResults(c console, list, output string) error {
	set, err := inputs.Load(list, inputs.Options{Stdin: c.in, Kinds: []record.Kind{record.Search}})
	if errors.Is(err, inputs.ErrIncomplete) {
		return fmt.Errorf("%w: %w", errVerdict, err)
	} else if err != nil {
		return err
	}
	var runs []*record.Run
	for _, run := range set.Runs {
		runs = append(runs, run.Run)
	}
	doc, err := results.Build(runs...)
	if err != nil {
		return err
	}
	doc.Warnings = append(doc.Warnings, inputs.Differences(set.Runs)...)
	failed := searchview.Print(c.out, doc)
	if output != "" {
		if err := saveJSON("--output", output, doc); err != nil {
			return err
		}
		fmt.Fprintln(c.out, "Wrote", output)
	}
	if len(failed) > 0 {
		return fmt.Errorf("%w: %s", errVerdict, strings.Join(failed, ", "))
	}
	return nil
}
