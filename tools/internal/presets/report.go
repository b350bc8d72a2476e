package presets

import (
	"fmt"
	"math"
	"strings"

	"github.com/extractbench/extractbench/bench/stats"
	"github.com/extractbench/extractbench/fixtures/display"
)

// A column is something that is measured of each document.
type column struct {
	title string
	// key is a score's JSON key, and empty for the time.
	key string
}

var columns = []column{{"time", ""}, {"TF1", "f1_score_text"}, {"SF1", "f1_score_layout"}, {"TEDS", "teds"}, {"quality", "quality_score"}}

// value returns a document's median time or mean score, or else NaN. A failure
// in any repetition has no time and scores 0.
func (col column) value(d *document) float64 {
	switch {
	case col.key == "" && d.failure == "" && len(d.samples) > 0:
		return max(stats.Summarize(d.samples).P50, 1)
	case d.scores[col.key] == nil:
		return math.NaN()
	case d.failure != "":
		return 0
	}
	return stats.Summarize(d.scores[col.key]).Mean
}

func (col column) format(value float64) string {
	if col.key == "" {
		return display.Duration(value)
	}
	return fmt.Sprintf("%.3f", value)
}

// Report returns a row for each document, and then the mean differences.
func (c *Comparison) Report(markdown bool) string {
	var b strings.Builder
	escape := display.Line
	if markdown {
		escape = display.Markdown
	}
	say := func(format string, args ...any) { fmt.Fprintf(&b, "%s\n\n", escape(fmt.Sprintf(format, args...))) }
	draw := func(rows [][]string) { fmt.Fprintf(&b, "%s\n\n", display.Table(rows, markdown)) }
	say("A is %s, and B is %s. Each cell is A → B.", c.a.name, c.b.name)
	draw(c.documentRows())
	draw(c.summaryRows())
	say("Time is the geometric mean over the documents that both extracted. A failure scores 0. An interval covers the choice of documents; one that holds 0 shows no difference.")
	for _, p := range []*preset{c.a, c.b} {
		failed := 0
		for _, id := range c.shared {
			if p.documents[id].failure != "" {
				failed++
			}
		}
		if alone := len(p.documents) - len(c.shared); failed+alone > 0 {
			say("%s failed on %d of the %d paired documents, and attempted %d more that are left out.", p.name, failed, len(c.shared), alone)
		}
	}
	if c.a.ocr != c.b.ocr {
		say("Only one of the two used OCR.")
	}
	for _, difference := range c.differences {
		say("Differs: %s", difference)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func (c *Comparison) documentRows() [][]string {
	rows := [][]string{{"document"}}
	for _, col := range columns {
		rows[0] = append(rows[0], col.title)
	}
	for _, id := range c.shared {
		row := []string{id}
		for _, col := range columns {
			row = append(row, col.cell(c.a.documents[id])+" → "+col.cell(c.b.documents[id]))
		}
		rows = append(rows, row)
	}
	return rows
}

func (col column) cell(d *document) string {
	switch value := col.value(d); {
	case !math.IsNaN(value):
		return col.format(value)
	case col.key == "" && d.failure != "":
		return string(d.failure)
	}
	return "-"
}

func (c *Comparison) summaryRows() [][]string {
	rows := [][]string{{"measure", "documents", "A", "B", "B against A", "95% interval"}}
	bootstrap := stats.NewBootstrap(c.sources, 1)
	for _, col := range columns {
		// Times are averaged as logarithms, so that each document counts alike.
		into, show := func(v float64) float64 { return v }, col.format
		change := func(d float64) string { return fmt.Sprintf("%+.3f", d) }
		if col.key == "" {
			into, show = math.Log, func(v float64) string { return col.format(math.Exp(v)) }
			change = func(d float64) string { return fmt.Sprintf("%+.1f%%", 100*math.Expm1(d)) }
		}
		var as, bs, differences []float64
		for _, id := range c.shared {
			a, b := into(col.value(c.a.documents[id])), into(col.value(c.b.documents[id]))
			if differences = append(differences, b-a); !math.IsNaN(b - a) {
				as, bs = append(as, a), append(bs, b)
			}
		}
		if as == nil {
			continue
		}
		d, interval := bootstrap.Mean(differences), "too few documents"
		if d.Sources > 1 {
			interval = change(d.Low) + " to " + change(d.High)
		}
		rows = append(rows, []string{col.title, fmt.Sprint(len(as)), show(stats.Summarize(as).Mean), show(stats.Summarize(bs).Mean), change(d.Mean), interval})
	}
	return rows
}
