package consolidate

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/stats"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

func init() {
	commands["embed"] = command{
		usage:   "--inputs a,b",
		summary: "Prints the throughput, load time and memory of embedding models.",
		setup: func(flags *flag.FlagSet) func(console, []string) error {
			var from source
			from.declare(flags)
			return func(c console, args []string) error {
				set, err := from.load(c, args, record.Embed)
				if err != nil {
					return err
				}
				warn(c, set)
				return errors.Join(printEmbeddings(c, set), verdict(set))
			}
		},
	}
}

func printEmbeddings(c console, set *inputs.Set) error {
	var names, notes []string
	repetitions := map[string][]record.Case{}
	for _, run := range set.Runs {
		for _, each := range run.Cases {
			if each.Embedding != nil {
				if repetitions[each.Name] = append(repetitions[each.Name], each); len(repetitions[each.Name]) == 1 {
					names = append(names, each.Name)
				}
			}
		}
	}
	rows := [][]string{{"model", "version", "batch", "texts/s", "load", "peak memory", "dimensions"}}
	for _, name := range names {
		cases := repetitions[name]
		model := cases[0].Framework + "/" + cases[0].Preset
		i := slices.IndexFunc(cases, func(each record.Case) bool { return each.Outcome != record.OK })
		if i < 0 {
			rows = append(rows, append([]string{model}, embeddingCells(cases)...))
			continue
		}
		if cases[i].Outcome != record.Unavailable {
			rows = append(rows, []string{model, cases[i].Version, fmt.Sprint(cases[i].Embedding.BatchSize), string(cases[i].Outcome)})
		}
		notes = append(notes, fmt.Sprintf("%s: %s: %s", model, cases[i].Outcome, cases[i].Error))
	}
	if len(rows) > 1 {
		fmt.Fprintln(c.out, display.Table(rows, false))
	}
	for _, note := range slices.Compact(notes) {
		fmt.Fprintln(c.out, display.Line(note))
	}
	if len(rows) == 1 {
		return errors.New("no embedding model was measured")
	}
	return nil
}

func embeddingCells(cases []record.Case) []string {
	var calls, loads []time.Duration
	peak := "-"
	var most int64
	for _, each := range cases {
		calls, loads = append(calls, each.Samples...), append(loads, each.Embedding.Load)
		if each.Memory != nil && each.Memory.Peak > most {
			most, peak = each.Memory.Peak, display.Bytes(float64(each.Memory.Peak))
		}
	}
	first := cases[0]
	return []string{
		first.Version, fmt.Sprint(first.Embedding.BatchSize), display.Number(float64(first.Documents) * 1e9 / stats.Summarize(calls).P50),
		display.Duration(stats.Summarize(loads).P50), peak, fmt.Sprint(first.Embedding.Dimensions),
	}
}
