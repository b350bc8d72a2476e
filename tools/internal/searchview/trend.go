package searchview

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/go-analyze/charts"
	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/extractbench/extractbench/bench/search/results"
	"github.com/extractbench/extractbench/fixtures/display"
)

// A Trend is results documents in the order of their time.
type Trend []point

// A point is what a trend keeps of one document.
type point struct {
	file     string
	time     time.Time
	variants map[string]measure
	// workload stands for the queries and the rate, which P95 depends on.
	workload string
}

type measure struct {
	// p95 means nothing unless measured.
	p95              float64
	measured, passes bool
}

// Add puts a document into the trend.
func (t *Trend) Add(file string, d *results.Document) error {
	when, err := d.Time()
	if err != nil {
		return err
	}
	p := point{file: display.Line(file), time: when, variants: map[string]measure{}}
	for name, s := range d.Summary {
		p.variants[display.Line(name)] = measure{float64(s.Latency.P95), s.TotalIterations > 0, s.PassesTarget}
	}
	queries := map[string]bool{}
	for _, r := range d.Results {
		queries[r.Query] = true
	}
	p.workload = fmt.Sprintf("%v %q", d.Config.Rate, slices.Sorted(maps.Keys(queries)))
	*t = append(*t, p)
	slices.SortStableFunc(*t, func(a, b point) int { return a.time.Compare(b.time) })
	return nil
}

func (t Trend) variants() []string {
	all := map[string]measure{}
	for _, p := range t {
		maps.Copy(all, p.variants)
	}
	return slices.Sorted(maps.Keys(all))
}

// Print writes each variant's P95, and its change since it was last measured.
func (t Trend) Print(w io.Writer) {
	variants, header := t.variants(), table.Row{"Time", "File"}
	for _, name := range variants {
		header = append(header, name+" P95 ms")
	}
	out, last := newTable(header, 2), map[string]float64{}
	for _, p := range t {
		row := table.Row{p.time.Format(time.DateTime), p.file}
		for _, name := range variants {
			m, ran := p.variants[name]
			row = append(row, m.cell(ran, last[name]))
			if m.measured {
				last[name] = m.p95
			}
		}
		out.AppendRow(row)
	}
	fmt.Fprintln(w, out.Render())
	for i := 1; i < len(t); i++ {
		if t[i].workload != t[i-1].workload {
			fmt.Fprintf(w, "Warning: %s has other queries or another rate than %s, so their P95 may not be comparable\n", t[i].file, t[i-1].file)
		}
	}
}

func (m measure) cell(ran bool, before float64) string {
	switch {
	case !ran:
		return "not run"
	case !m.measured:
		return "FAIL, no success"
	}
	cell := fmt.Sprintf("%.2f", m.p95)
	if before > 0 {
		cell += fmt.Sprintf(" (%+.0f%%)", 100*(m.p95/before-1))
	}
	if !m.passes {
		cell = "FAIL " + cell
	}
	return cell
}

// Chart draws a line for each variant, as "svg" or "png". A variant that was not
// run, or never succeeded, leaves a gap.
func (t Trend) Chart(format string) ([]byte, error) {
	if format != charts.ChartOutputSVG && format != charts.ChartOutputPNG {
		return nil, errors.New("the chart's name must end in .svg or .png")
	}
	variants := t.variants()
	lines := make([][]float64, len(variants))
	var labels []string
	for _, p := range t {
		labels = append(labels, p.time.Format("2006-01-02 15:04"))
		for i, name := range variants {
			value := charts.GetNullValue()
			if m := p.variants[name]; m.measured {
				value = m.p95
			}
			lines[i] = append(lines[i], value)
		}
	}
	chart := charts.NewLineChartOptionWithData(lines)
	chart.Title.Text = "Search latency by run"
	chart.Legend.SeriesNames = variants
	chart.XAxis.Labels, chart.XAxis.BoundaryGap = labels, charts.Ptr(true)
	chart.YAxis[0].Title, chart.YAxis[0].Min = "P95 (ms)", charts.Ptr(0.0)
	chart.Symbol.Shape = charts.SymbolDot
	painter := charts.NewPainter(charts.PainterOptions{OutputFormat: format, Width: 960, Height: 440})
	if err := painter.LineChart(chart); err != nil {
		return nil, err
	}
	return painter.Bytes()
}
