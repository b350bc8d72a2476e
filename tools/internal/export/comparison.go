package export

import (
	"cmp"
	"slices"

	"github.com/extractbench/extractbench/tools/internal/report"
)

// A place is a row of one of the original's rankings. As ranks hold within one
// format and mode, and costs with OCR are apart, it says which it belongs to.
type place struct {
	FrameworkMode string  `json:"framework_mode"`
	Rank          int     `json:"rank"`
	Value         float64 `json:"value"`
	// Relative is Value over that of the first place.
	Relative *float64 `json:"relative"`
	Format   string   `json:"format"`
	OCR      bool     `json:"ocr"`
}

// rankings defines the original's rankings.
var rankings = map[string]struct {
	figure func(*report.Row) *report.Figure
	unit   float64
	cost   bool
	// format, if set, is the only one that is ranked.
	format string
}{
	"performance_ranking": {func(r *report.Row) *report.Figure { return r.Time }, perMS, true, ""},
	"throughput_ranking":  {func(r *report.Row) *report.Figure { return r.Throughput }, perMB, true, ""},
	"memory_ranking":      {func(r *report.Row) *report.Figure { return r.Memory }, perMB, true, ""},
	"cpu_ranking":         {func(r *report.Row) *report.Figure { return r.CPU }, perMS, true, ""},
	"quality_ranking":     {func(r *report.Row) *report.Figure { return r.Quality }, 1, false, ""},
	"pdf_quality_ranking": {func(r *report.Row) *report.Figure { return r.Quality }, 1, false, "pdf"},
	"pdf_tf1_ranking":     {func(r *report.Row) *report.Figure { return r.Text }, 1, false, "pdf"},
	"pdf_sf1_ranking":     {func(r *report.Row) *report.Figure { return r.Layout }, 1, false, "pdf"},
}

func comparison(r *report.Report) map[string]any {
	all := map[string]any{"deltas_vs_baseline": deltas(r)}
	for name, ranking := range rankings {
		list := []place{}
		for _, b := range r.Boards {
			switch {
			case ranking.cost:
				for _, race := range b.Races {
					list = append(list, places(b, race.Rows, ranking.figure, ranking.unit)...)
				}
			case cmp.Or(ranking.format, b.Format) == b.Format:
				list = append(list, places(b, b.Rows, ranking.figure, ranking.unit)...)
			}
		}
		all[name] = list
	}
	return all
}

// ranked returns the rows that have a rank on a figure, the best first.
func ranked(rows []*report.Row, figure func(*report.Row) *report.Figure) []*report.Row {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *report.Row) bool { return !figure(r).Ranked() })
	slices.SortStableFunc(rows, func(a, b *report.Row) int { return figure(a).Compare(figure(b)) })
	return rows
}

func places(b *report.Board, rows []*report.Row, figure func(*report.Row) *report.Figure, unit float64) (list []place) {
	rows = ranked(rows, figure)
	for _, row := range rows {
		f := figure(row)
		p := place{key(row.Subject, b.Mode), f.Rank, f.Value / unit, nil, b.Format, row.OCR}
		if first := figure(rows[0]).Value; first > 0 {
			p.Relative = new(f.Value / first)
		}
		list = append(list, p)
	}
	return list
}

// deltas compares each framework with the fastest, on the first board where it
// is ranked: that of its format with the most documents.
func deltas(r *report.Report) map[string]map[string]any {
	all := map[string]map[string]any{}
	for _, b := range r.Boards {
		for _, race := range b.Races {
			rows := ranked(race.Rows, (*report.Row).Speed)
			for _, row := range rows {
				if name := key(row.Subject, b.Mode); all[name] == nil {
					all[name] = delta(row, rows[0])
					all[name]["format"], all[name]["baseline"] = b.Format, key(rows[0].Subject, b.Mode)
				}
			}
		}
	}
	return all
}

func delta(row, base *report.Row) map[string]any {
	d := map[string]any{}
	add := func(name, suffix string, unit float64, f, g *report.Figure) {
		d[name+"_delta_"+suffix], d[name+"_delta_percent"] = nil, nil
		if f != nil && g != nil && g.Value > 0 {
			d[name+"_delta_"+suffix], d[name+"_delta_percent"] = (f.Value-g.Value)/unit, 100*(f.Value/g.Value-1)
		}
	}
	load := func(r *report.Row) *report.Figure {
		if r.Cost.CPUPercent.N == 0 {
			return nil
		}
		return &report.Figure{Value: r.Cost.CPUPercent.P50}
	}
	add("duration", "ms", perMS, row.Time, base.Time)
	add("throughput", "mbs", perMB, row.Throughput, base.Throughput)
	add("memory", "mb", perMB, row.Memory, base.Memory)
	add("cpu", "pp", 1, load(row), load(base))
	return d
}
