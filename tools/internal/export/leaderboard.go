package export

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/stats"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/report"
)

// A line is a row of the leaderboard, as a JSON object or a CSV record. Every
// line has the same fields in the same order.
type line []field

// A field's value is a string, int, bool or []string, or a *float64 that is nil
// where nothing was measured.
type field struct {
	name  string
	value any
}

func (l *line) add(name string, value any) { *l = append(*l, field{name, value}) }

// addIf adds a number that exists only if ok.
func (l *line) addIf(ok bool, name string, value float64) {
	if ok {
		l.add(name, &value)
	} else {
		l.add(name, (*float64)(nil))
	}
}

// addFigure adds a value, the ends of its interval, and its rank.
func (l *line) addFigure(name, rank string, f *report.Figure, unit float64) {
	var v report.Figure
	if f != nil {
		v = *f
	}
	l.addIf(f != nil, name, v.Value/unit)
	l.addIf(f.HasInterval(), name+"_low", v.Low/unit)
	l.addIf(f.HasInterval(), name+"_high", v.High/unit)
	l.addIf(f.Ranked(), rank, float64(v.Rank))
}

// MarshalJSON keeps the order of the fields.
func (l line) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, f := range l {
		value, err := json.Marshal(f.value)
		if err != nil {
			return nil, err
		}
		members = append(members, fmt.Appendf(nil, "%q:%s", f.name, value))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

func lines(r *report.Report) []line {
	all := []line{}
	for _, b := range r.Boards {
		for _, row := range b.Rows {
			l := line{
				{"format", b.Format}, {"framework", row.Subject.Framework}, {"preset", row.Subject.Preset}, {"mode", b.Mode},
				{"ocr_asked", row.Subject.OCR}, {"version", row.Tool.Version}, {"licence", row.Tool.Licence},
				{"attempted", row.Attempted}, {"succeeded", row.Succeeded},
				{"errors", row.Errors}, {"empty", row.Empty}, {"timeouts", row.Timeouts}, {"harness_errors", row.Harness},
			}
			l.addFigure("quality_score", "rank", row.Quality, 1)
			l.addFigure("f1_score_text", "text_rank", row.Text, 1)
			l.addFigure("f1_score_layout", "layout_rank", row.Layout, 1)
			l.addFigure("teds", "teds_rank", row.Tables, 1)
			l.addFigure("order_score", "order_rank", row.Order, 1)
			l.addFigure("agreement", "agreement_rank", row.Agreement, 1)
			l.addCosts(r, b, row)
			l.addRemarks(r, row)
			all = append(all, l)
		}
	}
	return all
}

func (l *line) addCosts(r *report.Report, b *report.Board, row *report.Row) {
	l.add("ocr", row.OCR)
	timed := 0
	if row.Speed() != nil {
		timed = row.Speed().Documents
	}
	l.add("timed_documents", timed)
	l.addFigure("time_ms", "speed_rank", row.Time, perMS)
	l.addFigure("documents_per_sec", "batch_rank", row.Rate, 1)
	l.addFigure("throughput_mbps", "throughput_rank", row.Throughput, perMB)
	l.addFigure("cpu_ms", "cpu_rank", row.CPU, perMS)
	l.addFigure("memory_mb", "memory_rank", row.Memory, perMB)
	c := row.Cost
	latency := c.Latency.N > 0 && b.Mode != record.Batch
	l.addIf(latency, "p50_ms", c.Latency.P50/perMS)
	l.addIf(latency, "p95_ms", c.Latency.P95/perMS)
	l.addIf(latency, "p99_ms", c.Latency.P99/perMS)
	l.addIf(c.Peak.N > 0, "max_memory_mb", c.Peak.Max/perMB)
	l.addIf(c.Idle.N > 0, "idle_memory_mb", c.Idle.P50/perMB)
	var cold stats.Summary
	if x := r.ColdStarts[row.Subject]; x != nil && x.Comparable() {
		cold = stats.Summarize(x.Samples)
	}
	l.addIf(cold.N > 0, "cold_start_ms", cold.P50/perMS)
	size, sized := r.Sizes[row.Subject.Framework]
	l.addIf(sized, "install_size_mb", float64(size.Bytes)/perMB)
	var mixed report.MixedBatch
	if row.Mixed != nil {
		mixed = *row.Mixed
	}
	l.add("batch_method", row.BatchMethod)
	l.addIf(row.Mixed != nil, "mixed_batch_attempted", float64(mixed.Attempted))
	l.addIf(row.Mixed != nil, "mixed_batch_succeeded", float64(mixed.Succeeded))
	l.addIf(mixed.Rate > 0, "mixed_batch_documents_per_sec", mixed.Rate)
	l.addIf(mixed.Throughput > 0, "mixed_batch_throughput_mbps", mixed.Throughput/perMB)
}

func (l *line) addRemarks(r *report.Report, row *report.Row) {
	marks, breaches := []string{}, []string{}
	for _, m := range row.Marks {
		marks = append(marks, m.Name)
	}
	for _, b := range row.RuledOut {
		breaches = append(breaches, b.Constraint+": "+b.Reason)
	}
	*l = append(*l, line{{"damage", append([]string{}, row.Damage()...)}, {"unranked", row.Unranked}, {"marks", marks}, {"ruled_out", breaches}, {"partial", r.Partial()}}...)
}

// CSV writes the leaderboard of aggregated.json as leaderboard.csv.
func CSV(w io.Writer, r *report.Report) error {
	var records [][]string
	for i, l := range lines(r) {
		var names, cells []string
		for _, f := range l {
			names, cells = append(names, f.name), append(cells, cell(f.value))
		}
		if i == 0 {
			records = append(records, names)
		}
		records = append(records, cells)
	}
	return csv.NewWriter(w).WriteAll(records)
}

func cell(value any) string {
	switch v := value.(type) {
	case *float64:
		if v == nil {
			return ""
		}
		return strconv.FormatFloat(*v, 'g', 7, 64)
	case []string:
		return display.Cell(strings.Join(v, "; "))
	}
	return display.Cell(fmt.Sprint(value))
}

// An answer names the leaders of a board. Several names are a tie.
type answer struct {
	Format      string   `json:"format"`
	Mode        string   `json:"mode"`
	Best        []string `json:"best"`
	Tables      []string `json:"tables"`
	Fastest     []string `json:"fastest"`
	Lightest    []string `json:"lightest"`
	FastestOCR  []string `json:"fastest_with_ocr,omitempty"`
	LightestOCR []string `json:"lightest_with_ocr,omitempty"`
	Agreeing    []string `json:"highest_agreement,omitempty"`
	Notes       []string `json:"notes,omitempty"`
}

func answers(r *report.Report) []answer {
	all := []answer{}
	for _, b := range r.Boards {
		a := answer{b.Format, b.Mode, report.Labels(b.Best), report.Labels(b.Tables), []string{}, []string{}, nil, nil, report.Labels(b.Agreeing), b.Notes}
		for _, race := range b.Races {
			if race.OCR {
				a.FastestOCR, a.LightestOCR = report.Labels(race.Fastest), report.Labels(race.Lightest)
			} else {
				a.Fastest, a.Lightest = report.Labels(race.Fastest), report.Labels(race.Lightest)
			}
		}
		all = append(all, a)
	}
	return all
}
