package summary

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/consensus"
	"github.com/extractbench/extractbench/tools/internal/report"
)

// maxFailures and maxError bound the list of failures, which results.json has whole.
const maxFailures, maxError = 100, 160

// maxDisputed bounds the list of disagreements, which aggregated.json has whole.
const maxDisputed = 10

const method = `A figure is followed by its 95% interval over documents, and its rank. "=" marks a
rank that is shared, as the documents cannot separate the frameworks. Scores run from 0 to 1,
and a failure scores 0. Quality is mostly text, so look at tables and order too. Time and
memory are geometric means, over the documents that all the ranked frameworks extracted, of
each one's median time and peak memory. Percentiles pool every call, on all the documents that
a framework extracted. Letters in brackets are explained below each format's tables.
`

// Markdown writes summary.md.
func Markdown(w io.Writer, r *report.Report) error {
	var p page
	what, where := Overview(r)
	p.WriteString("# Extraction benchmark\n\n" + display.Markdown(what+" "+where) + "\n")
	p.list(Warnings(r))
	if len(r.Problems) > 0 {
		p.heading("The run failed")
		p.list(r.Problems)
	}
	p.heading("Answer")
	p.table(answerHeader, answers(r.Boards, func(names []string) string { return strings.Join(names, ", ") + " (tied)" }))
	p.list(slices.Concat(r.RuledOut(), r.Notes))
	p.WriteString("\n" + method)
	for _, b := range r.Boards {
		p.board(b)
	}
	p.findings(r)
	p.frameworks(r)
	p.failures(r)
	p.runs(r)
	_, err := io.WriteString(w, p.String())
	return err
}

// A page gathers Markdown. Its methods escape what they are given.
type page struct{ strings.Builder }

func (p *page) heading(title string) {
	fmt.Fprintf(p, "\n## %s\n", display.Markdown(title))
}

func (p *page) list(items []string) {
	if len(items) > 0 {
		p.WriteString("\n")
	}
	for _, item := range items {
		fmt.Fprintf(p, "- %s\n", display.Markdown(item))
	}
}

func (p *page) table(header []string, lines [][]string) {
	if len(lines) == 0 {
		return
	}
	header, lines = withoutEmptyColumns(header, lines)
	for _, line := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, lines) {
		p.WriteString("\n|")
		for _, cell := range line {
			p.WriteString(" " + display.Markdown(cell) + " |")
		}
	}
	p.WriteString("\n")
}

// figure writes "0.912 (0.880–0.941), rank 1=".
func figure(f *report.Figure, format func(float64) string) string {
	cell := value(f, format)
	if f.HasInterval() {
		cell += " (" + interval(f, format) + ")"
	}
	if f.Ranked() {
		cell += ", rank " + Rank(f)
	}
	return cell
}

func (p *page) board(b *report.Board) {
	p.heading(Title(b) + ": " + display.Count(len(b.Documents), "document"))
	var scores, costs [][]string
	for _, row := range b.Rows {
		scores = append(scores, []string{
			Name(row), coverage(row), figure(row.Quality, score), figure(row.Text, score),
			figure(row.Layout, score), figure(row.Tables, score), figure(row.Order, score),
			figure(row.Agreement, score), strings.Join(row.Damage(), ", "),
		})
		if row.Speed() != nil || row.Mixed != nil {
			costs = append(costs, []string{
				Name(row), figure(row.Time, display.Duration), figure(row.Rate, display.Number), value(row.Throughput, perSecond),
				value(row.CPU, display.Duration), figure(row.Memory, display.Bytes),
				measured(row.Cost.Idle, row.Cost.Idle.P50, display.Bytes), row.BatchMethod, mixed(row.Mixed),
			})
		}
	}
	p.table([]string{"framework", "ok", "quality", "text", "structure", "tables", "order", "agreement", "signs of damage"}, scores)
	p.table([]string{"framework", "time", "docs/s", "throughput", "CPU time", "memory", "idle memory", "batch by", "mixed batch docs/s"}, costs)
	if b.Mode != record.Batch {
		p.percentiles(b)
	}
	p.list(slices.Concat(b.Notes, Legend(b.Rows)))
}

func (p *page) percentiles(b *report.Board) {
	var lines [][]string
	for _, row := range b.Rows {
		without, with := report.SplitOCR(row.Attempts())
		for i, results := range [][]*report.Result{without, with} {
			c := report.CostOf(results)
			timed := slices.DeleteFunc(results, func(x *report.Result) bool { return !x.Timed() })
			if wall := c.Latency; wall.N > 0 {
				lines = append(lines, []string{
					row.Subject.String(), []string{"", "with OCR"}[i], fmt.Sprintf("%d of %d", len(timed), len(b.Documents)), fmt.Sprint(wall.N),
					display.Duration(wall.P50), display.Duration(wall.P95), display.Duration(wall.P99),
					measured(c.Reported, c.Reported.P50, display.Duration), measured(c.Peak, c.Peak.Max, display.Bytes),
				})
			}
		}
	}
	p.table([]string{"framework", "OCR", "documents", "calls", "p50", "p95", "p99", "p50 by its own clock", "highest memory"}, lines)
}

func (p *page) findings(r *report.Report) {
	list := func(title string, findings []*report.Finding, notes ...string) {
		var lines [][]string
		for _, f := range findings {
			doubt := cmp.Or(f.Doubt, &consensus.Doubt{})
			lines = append(lines, []string{f.Document, score(f.Agreement), fmt.Sprint(f.Engines), doubt.Reason, doubt.Passage})
		}
		if lines != nil {
			p.heading(title)
			p.table([]string{"document", "agreement", "engines", "why", "passage"}, lines)
			p.list(notes)
		}
	}
	list("Suspect truth", r.Suspects)
	list("Where the tools disagree most", r.Disputed[:min(len(r.Disputed), maxDisputed)], AgreementMeaning)
}

func (p *page) frameworks(r *report.Report) {
	p.heading("Frameworks")
	unsupported := r.Unsupported()
	var lines [][]string
	for _, f := range r.Measured() {
		size := absent
		if s, ok := r.Sizes[f.Name]; ok {
			size = display.Bytes(float64(s.Bytes))
		}
		var starts []string
		for _, x := range r.SortedColdStarts() {
			if variant := strings.TrimPrefix(x.Subject.String(), f.Name); x.Tool == f {
				starts = append(starts, strings.TrimSpace(coldStart(x)+" "+strings.TrimPrefix(variant, "/")))
			}
		}
		lines = append(lines, []string{f.Name, f.Version, f.Licence, strings.Join(starts, "; "), size, strings.Join(unsupported[f.Name], ", ")})
	}
	p.table([]string{"framework", "version", "licence", "cold start", "install size", "does not read"}, lines)
	p.list(Unavailable(r))
}

func (p *page) failures(r *report.Report) {
	var lines [][]string
	add := func(x *report.Result, mode, document string, result record.Result) {
		if result.Outcome.Failed() || result.Outcome == record.Harness {
			lines = append(lines, []string{x.Subject.String(), mode, document, string(result.Outcome), text.Snip(display.Line(result.Error), maxError, "…")})
		}
	}
	for _, x := range slices.Concat(r.Results, r.SortedColdStarts()) {
		add(x, cmp.Or(x.Mode, "cold start"), x.Label(), x.Result)
		for _, item := range x.Items {
			add(x, "mixed batch", item.Fixture, item.Result)
		}
	}
	if lines == nil {
		return
	}
	p.heading("Failures")
	p.table([]string{"framework", "mode", "document", "outcome", "error"}, lines[:min(len(lines), maxFailures)])
	if len(lines) > maxFailures {
		p.list([]string{fmt.Sprintf("%d more are in results.json.", len(lines)-maxFailures)})
	}
}

func (p *page) runs(r *report.Report) {
	p.heading("Runs")
	// The jobs of one CI run would repeat a line.
	counts := map[[4]string]int{}
	for _, run := range r.Runs {
		day := absent
		if !run.Started.IsZero() {
			day = run.Started.UTC().Format("2006-01-02")
		}
		counts[[4]string{day, run.Hardware(), run.Options["scoring"], strings.Join(run.Args, " ")}]++
	}
	var lines [][]string
	for _, key := range slices.SortedFunc(maps.Keys(counts), func(a, b [4]string) int { return slices.Compare(a[:], b[:]) }) {
		lines = append(lines, append(key[:], fmt.Sprint(counts[key])))
	}
	p.table([]string{"date", "machine", "scoring", "flags", "runs"}, lines)
}
