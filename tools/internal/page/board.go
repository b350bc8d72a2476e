package page

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/report"
	"github.com/extractbench/extractbench/tools/internal/summary"
)

// A board is the section of one format and mode.
type board struct {
	Title, Size         string
	Leaderboard, Groups table
	Notes               []string
	Charts              []chart
	Latencies           []latency
	Ticks               []tick
}

// A latency is a bar on a logarithmic scale. Its places are percentages.
type latency struct {
	Name, Text               string
	Min, P50, P95, P99, Last float64
}

type tick struct {
	Text  string
	Place float64
}

func newBoard(r *report.Report, n int) (v board, err error) {
	b := r.Boards[n]
	v = board{
		Title: summary.Title(b), Size: display.Count(len(b.Documents), "document"),
		Leaderboard: leaderboard(r, n), Notes: slices.Concat(b.Notes, summary.Legend(b.Rows)),
	}
	if b.Mode != record.Batch {
		v.Groups = groupMap(b, n)
		v.Latencies, v.Ticks = latencies(b)
	}
	v.Charts, err = charts(b)
	return v, err
}

func speedFormat(b *report.Board) func(float64) string {
	if b.Mode == record.Batch {
		return func(v float64) string { return display.Number(v) + " docs/s" }
	}
	return display.Duration
}

func leaderboard(r *report.Report, n int) (t table) {
	b := r.Boards[n]
	t.Head = []string{"framework", "ok", "quality", "text", "structure", "tables", "order", "agreement", "speed", "p95", "memory", "cold start", "install size", "failures and damage"}
	for i, row := range b.Rows {
		// sign is -1 where more is better.
		figure := func(f *report.Figure, measure string, format func(float64) string, sign float64) cell {
			if f == nil {
				return cell{}
			}
			c := cell{Text: format(f.Value), Sort: sortKey(sign * f.Value), Link: listLink(n, i, measure), Title: "on " + display.Count(f.Documents, "document")}
			if f.HasInterval() {
				c.Title = "95% interval " + format(f.Low) + " to " + format(f.High) + ", " + c.Title
			}
			if f.Ranked() {
				c.Sub = "#" + summary.Rank(f)
			}
			if f.HasInterval() && (measure == "quality" || measure == "agreement") {
				c.Sub += fmt.Sprintf(" · %.2f–%.2f", f.Low, f.High)
			}
			if f.Rank == 1 && f.Value > 0 && len(b.Rows) > 1 {
				c.Class = "lead"
			}
			return c
		}
		amount := func(measured bool, v float64, format func(float64) string) cell {
			if !measured {
				return cell{}
			}
			return cell{Text: format(v), Sort: sortKey(v)}
		}
		var cold cell
		if x := r.ColdStarts[row.Subject]; x != nil {
			cold = amount(x.Comparable(), x.Median(), display.Duration)
		}
		size, sized := r.Sizes[row.Subject.Framework]
		t.add(
			cell{Text: summary.Name(row), Class: "name"},
			cell{Text: fmt.Sprintf("%d/%d", row.Succeeded, row.Attempted), Sort: sortKey(-float64(row.Succeeded)), Link: listLink(n, i, "quality")},
			figure(row.Quality, "quality", score, -1), figure(row.Text, "text", score, -1), figure(row.Layout, "structure", score, -1),
			figure(row.Tables, "tables", score, -1), figure(row.Order, "order", score, -1), figure(row.Agreement, "agreement", score, -1),
			figure(row.Speed(), "time", speedFormat(b), map[bool]float64{false: 1, true: -1}[b.Mode == record.Batch]),
			amount(row.Cost.Latency.N > 0 && b.Mode != record.Batch, row.Cost.Latency.P95, display.Duration),
			figure(row.Memory, "memory", display.Bytes, 1), cold, amount(sized, float64(size.Bytes), display.Bytes),
			cell{Text: troubles(row), Class: "prose small"},
		)
	}
	return t.trimmed()
}

func troubles(row *report.Row) string {
	var parts []string
	for i, n := range []int{row.Errors, row.Timeouts, row.Harness} {
		if n > 0 {
			parts = append(parts, display.Count(n, []string{"error", "timeout", "harness fault"}[i]))
		}
	}
	return strings.Join(append(parts, row.Damage()...), ", ")
}

func groupMap(b *report.Board, n int) (t table) {
	var groups []string
	for _, d := range b.Documents {
		groups = append(groups, d.Groups...)
	}
	groups = slices.Compact(slices.Sorted(slices.Values(groups)))
	t.Head = append([]string{"framework"}, groups...)
	for i, row := range b.Rows {
		cells := []cell{{Text: row.Subject.String(), Class: "name"}}
		for _, group := range groups {
			members := slices.DeleteFunc(row.Attempts(), func(x *report.Result) bool { return !slices.Contains(x.Document.Groups, group) })
			cells = append(cells, heat(members, listLink(n, i, "quality")+"/"+url.PathEscape(group)))
		}
		t.add(cells...)
	}
	return t.trimmed()
}

// latencies has a bar for each row with a rank on time, on its race's documents.
func latencies(b *report.Board) (bars []latency, ticks []tick) {
	rows := slices.DeleteFunc(slices.Clone(b.Rows), func(row *report.Row) bool { return !row.Time.Ranked() || row.Cost.Latency.Min <= 0 })
	slices.SortStableFunc(rows, func(x, y *report.Row) int { return x.Time.Compare(y.Time) })
	low, high := math.Inf(1), math.Inf(-1)
	for _, row := range rows {
		low, high = min(low, math.Floor(math.Log10(row.Cost.Latency.Min))), max(high, math.Floor(math.Log10(row.Cost.Latency.Max))+1)
	}
	place := func(ns float64) float64 { return math.Round(1000*(math.Log10(ns)-low)/(high-low)) / 10 }
	for _, row := range rows {
		s := row.Cost.Latency
		bars = append(bars, latency{
			summary.Name(row), fmt.Sprintf("p50 %s, p95 %s, p99 %s, of %d calls", display.Duration(s.P50), display.Duration(s.P95), display.Duration(s.P99), s.N),
			place(s.Min), place(s.P50), place(s.P95), place(s.P99), place(s.Max),
		})
	}
	for power := low; power <= high; power++ {
		ticks = append(ticks, tick{round(display.Duration)(math.Pow(10, power)), place(math.Pow(10, power))})
	}
	return bars, ticks
}

// round drops the zero decimals of a format's text.
func round(format func(float64) string) func(float64) string {
	return func(v float64) string { return strings.NewReplacer(".00 ", " ", ".0 ", " ").Replace(format(v)) }
}
