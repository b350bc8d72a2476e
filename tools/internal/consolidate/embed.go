package consolidate

import (
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/inputs"
	"github.com/extractbench/extractbench/tools/internal/pool"
	"github.com/extractbench/extractbench/tools/internal/table"
)

func setupEmbed(flags *flag.FlagSet) action {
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
}

func printEmbeddings(c console, set *inputs.Set) error {
	var t table.Table
	var notes []string
	for _, x := range pool.New(set.Runs).Of(record.Embed) {
		model := x.Framework + "/" + x.Preset
		if x.Outcome != record.OK {
			notes = append(notes, model+": "+x.Failure())
		}
		if x.Outcome == record.Unavailable || x.Embedding == nil {
			continue
		}
		cell := func(key string) table.Cell {
			m := record.FindMeasure(key)
			return table.Value(m, x.Value(m))
		}
		rate, load, dimensions := cell("texts_per_sec"), cell("load_ms"), fmt.Sprint(x.Embedding.Dimensions)
		if x.Outcome != record.OK {
			rate.Text, load.Text, dimensions = string(x.Outcome), display.Absent, display.Absent
		}
		t.Add(table.Text("model", model), table.Text("version", x.Version), table.Text("batch", fmt.Sprint(x.Embedding.BatchSize)),
			rate, load, cell("memory_mb").Below("peak memory"), table.Text("dimensions", dimensions))
	}
	if t != nil {
		fmt.Fprintln(c.out, t)
	}
	for _, note := range slices.Compact(notes) {
		fmt.Fprintln(c.out, display.Line(note))
	}
	if t == nil {
		return errors.New("no embedding model was measured")
	}
	return nil
}
