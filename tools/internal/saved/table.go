package saved

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/scoring"
)

var columns = []struct{ title, key string }{
	{"quality", "quality_score"}, {"text", "f1_score_text"}, {"numbers", "f1_score_numeric"},
	{"layout", "f1_score_layout"}, {"order", "order_score"}, {"sequence", "f1_score_sequence"}, {"teds", "teds"},
}

// Table shows a row for each line, and the mean of each score where it applies.
func Table(lines []Line) string {
	t := table.NewWriter()
	t.Style().Options = table.OptionsNoBordersAndSeparators
	t.Style().Format.Header = text.FormatDefault
	t.SuppressTrailingSpaces()
	header := table.Row{"document"}
	for _, column := range columns {
		header = append(header, column.title)
	}
	t.AppendHeader(append(header, "notes"))
	values, missing, approximate := map[string][]float64{}, 0, []string(nil)
	for _, l := range lines {
		own := map[string][]float64{}
		for key, value := range l.Values() {
			own[key], values[key] = []float64{value}, append(values[key], value)
		}
		if l.NoOutput {
			missing++
		}
		approximate = append(approximate, l.Approximate...)
		t.AppendRow(row(display.Line(l.Document), own, l.Approximate, l.note()))
	}
	t.AppendRow(row(fmt.Sprintf("mean of %d", len(lines)), values, approximate,
		fmt.Sprintf("%s profile; %d without output", lines[0].Profile, missing)))
	if len(approximate) > 0 {
		t.SetCaption("~ approximate: a size limit touched this score")
	}
	return t.Render()
}

func row(name string, values map[string][]float64, approximate []string, note string) table.Row {
	cells := table.Row{name}
	for _, column := range columns {
		cell, sum := "-", 0.0
		for _, value := range values[column.key] {
			sum += value
		}
		if n := len(values[column.key]); n > 0 {
			cell = figure(sum / float64(n))
		}
		if slices.Contains(approximate, column.key) {
			cell += "~"
		}
		cells = append(cells, cell)
	}
	return append(cells, note)
}

// figure never rounds a score up to a perfect one.
func figure(score float64) string {
	if score < 1 {
		score = min(score, 0.999)
	}
	return fmt.Sprintf("%.3f", score)
}

func (l Line) note() string {
	if l.NoOutput {
		return "output missing"
	}
	var notes []string
	add := func(title string, tokens []scoring.TokenCount) {
		for _, t := range tokens[:min(3, len(tokens))] {
			title += " " + text.Snip(display.Line(t.Token), 16, "…")
		}
		if len(tokens) > 0 {
			notes = append(notes, title)
		}
	}
	add("lost:", l.Missing)
	add("invented:", l.Extra)
	return strings.Join(notes, "; ")
}
