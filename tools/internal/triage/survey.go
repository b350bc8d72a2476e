package triage

import (
	"fmt"
	"io"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/leaderboard"
	"github.com/extractbench/extractbench/tools/internal/pool"
	"github.com/extractbench/extractbench/tools/internal/table"
)

// Survey writes what each path found in each document, and the totals by format.
func Survey(w io.Writer, r *leaderboard.Report) {
	var totals table.Table
	for _, b := range pool.Filter(r.Boards, func(b *leaderboard.Board) bool { return b.Mode == record.SingleFile }) {
		var t table.Table
		for i, d := range b.Documents {
			for _, x := range b.Attempts(i) {
				row := append([]table.Cell{table.Text("document", d.ID), table.Text("path", name(x))}, sums([]*pool.Result{x})...)
				t.Add(append(row, table.Text("error", fmt.Sprintf("%.90s", x.Failure())))...)
			}
		}
		fmt.Fprintf(w, "%s: %s\n%s\n\n", display.Line(b.Format), display.Count(len(b.Documents), "document"), t)
		for _, row := range pool.Filter(b.Rows, func(row *leaderboard.Row) bool { return row.Attempted > 0 }) {
			attempts := row.Attempts()
			cells := []table.Cell{table.Text("format", b.Format), table.Text("path", name(attempts[0])), table.Text("documents", fmt.Sprint(row.Attempted))}
			totals.Add(append(append(cells, sums(attempts)...), table.Text("errors", fmt.Sprint(row.Failed())))...)
		}
	}
	fmt.Fprintf(w, "Totals by format. Plain text has no headings, tables or list items.\n%s\n", totals)
	for _, note := range r.Notes {
		fmt.Fprintln(w, display.Line(note))
	}
}

// sums adds up the sizes, times and shapes of results.
func sums(results []*pool.Result) []table.Cell {
	size := pool.Describe(results, func(x *pool.Result) float64 { return float64(x.Document.Size) })
	times := pool.Over(results, pool.Time)
	shaped := pool.Filter(results, func(x *pool.Result) bool { return x.Shape != nil })
	count := func(head string, field func(*record.Shape) int) table.Cell {
		if shaped == nil {
			return table.Text(head, display.Absent)
		}
		total := 0
		for _, x := range shaped {
			total += field(x.Shape)
		}
		return table.Text(head, fmt.Sprint(total))
	}
	return []table.Cell{
		table.Bytes("size", size.Mean*float64(size.N)), table.Text("time", compact(pool.Time, times.Mean*float64(times.N))),
		count("characters", func(s *record.Shape) int { return s.Characters }), count("headings", func(s *record.Shape) int { return s.Headings }),
		count("tables", func(s *record.Shape) int { return s.Tables }), count("list items", func(s *record.Shape) int { return s.ListItems }),
	}
}
