package export

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/inputs"
	"github.com/extractbench/extractbench/tools/internal/report"
)

// BenchText writes bench.txt: a benchmark line for each repetition whose cost
// may be compared, and a comment for each case that failed.
func BenchText(w io.Writer, r *report.Report) error {
	out := bufio.NewWriter(w)
	for _, gap := range r.Gaps {
		fmt.Fprintf(out, "# PARTIAL: %s\n", display.Line(gap))
	}
	out.WriteString(record.Units)
	measured := map[*inputs.Run][]*record.Case{}
	for _, x := range slices.Concat(r.Results, r.SortedColdStarts()) {
		if x.Outcome.Failed() {
			fmt.Fprintf(out, "# %s %s\n", x.Outcome, display.Line(x.Name))
		} else if x.Comparable() {
			for _, rep := range x.Measurements() {
				measured[rep.Run] = append(measured[rep.Run], rep.Case)
			}
		}
	}
	config := map[string]string{}
	for i := range r.Runs {
		run := &r.Runs[i]
		// benchstat keeps apart what differs in these.
		for _, kv := range [][2]string{{"goos", run.Host.OS}, {"goarch", run.Host.Arch}, {"cpu", run.Host.CPU}, {"ocr", strings.TrimPrefix(run.Options["ocr"], "false")}} {
			if key, value := kv[0], display.Line(kv[1]); value != config[key] {
				config[key] = value
				fmt.Fprintln(out, strings.TrimSpace(key+": "+value))
			}
		}
		for _, c := range measured[run] {
			text := fmt.Appendf(out.AvailableBuffer(), "%s\t%d", strings.ReplaceAll(display.Line(c.Name), " ", "_"), len(c.Samples))
			for _, m := range c.Metrics() {
				text = strconv.AppendFloat(append(text, '\t'), m.Value, 'f', -1, 64)
				text = append(append(text, ' '), m.Unit...)
			}
			out.Write(append(text, '\n'))
		}
	}
	return out.Flush()
}
