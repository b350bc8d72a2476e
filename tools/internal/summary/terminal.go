package summary

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/report"
)

const (
	width = 100
	// These keep the leaderboard near one screen. The first board is always whole.
	maxRows, maxNotes, maxColdStarts = 36, 8, 12
)

// Terminal prints the leaderboard within 100 columns. Unless all is set, it
// prints the largest boards that fit on about a screen, and counts the rest.
func Terminal(w io.Writer, r *report.Report, all bool) error {
	var s screen
	s.say(Overview(r))
	s.say(Warnings(r)...)
	boards := r.Boards
	if !all {
		boards = fitting(r.MainBoards())
	}
	var rows []*report.Row
	var notes []string
	for _, b := range boards {
		rows = append(rows, b.Rows...)
		for _, note := range b.Notes {
			notes = append(notes, Title(b)+": "+note)
		}
	}
	s.leaderboard(boards, record.SingleFile, singleHeader, singleCells)
	s.leaderboard(boards, record.Batch, batchHeader, batchCells)
	for _, b := range r.MainBoards() {
		rows = slices.Concat(rows, b.Best, b.Tables) // The answers show their marks too.
	}
	s.paragraph(slices.Concat(key(rows), Legend(rows))...)
	if starts := coldStarts(r); len(starts) > 0 && (all || len(boards) == 0 || len(starts) <= maxColdStarts) {
		s.paragraph("Cold start: " + strings.Join(starts, ", ") + ".")
	}
	if notes = append(notes, r.Notes...); !all && len(notes) > maxNotes {
		notes = append(notes[:maxNotes-1], fmt.Sprintf("%d more notes are in summary.md.", len(notes)-maxNotes+1))
	}
	s.paragraph(notes...)
	s.answers(r)
	if left := len(r.Boards) - len(boards); left > 0 {
		s.paragraph(fmt.Sprintf("Not shown: %s. See report.html, or add --all.", hidden(r, boards)))
	}
	s.paragraph(Unavailable(r)...)
	_, err := io.WriteString(w, s.String())
	return err
}

// fitting returns the first boards, up to maxRows rows.
func fitting(boards []*report.Board) []*report.Board {
	rows := 0
	for i, b := range boards {
		if rows += len(b.Rows); i > 0 && rows > maxRows {
			return boards[:i]
		}
	}
	return boards
}

func hidden(r *report.Report, shown []*report.Board) string {
	var parts []string
	if n := len(r.MainBoards()) - len(shown); n > 0 {
		parts = append(parts, "the tables of "+display.Count(n, "more format"))
	}
	if len(r.Boards) > len(r.MainBoards()) {
		parts = append(parts, "batch throughput")
	}
	return strings.Join(parts, ", and ")
}

// key explains the columns that rows fill.
func key(rows []*report.Row) (lines []string) {
	var scored, timed, tied, agreed bool
	for _, r := range rows {
		scored, timed = scored || r.Quality != nil, timed || r.Speed() != nil
		agreed = agreed || r.Agreement != nil
		for _, f := range []*report.Figure{r.Quality, r.Agreement, r.Speed(), r.Memory} {
			tied = tied || f != nil && f.Tied
		}
	}
	if scored {
		lines = append(lines, "Quality runs from 0 to 1, and a failure scores 0.")
	}
	if timed {
		lines = []string{strings.Join(append(lines, "Time and peak memory are for a typical document."), " ")}
	}
	if agreed {
		lines = append(lines, AgreementMeaning)
	}
	if tied {
		lines = append(lines, "# is a rank, and = a tie: these documents cannot separate them, but more may.")
	}
	return lines
}

// coldStarts lists the cold starts from the quickest. A note names the failed.
func coldStarts(r *report.Report) (starts []string) {
	timed := slices.DeleteFunc(r.SortedColdStarts(), func(x *report.Result) bool { return !x.Comparable() })
	slices.SortStableFunc(timed, func(a, b *report.Result) int { return cmp.Compare(a.Median(), b.Median()) })
	for _, x := range timed {
		starts = append(starts, x.Subject.String()+" "+strings.ReplaceAll(coldStart(x), " ", ""))
	}
	return starts
}

// A column is aligned to the right unless its heading starts with "<".
var (
	singleHeader = []string{"<format", "<#", "<framework", "ok", "quality", "<95% range", "agreement", "<#", "time", "<#", "p95", "memory", "<#"}
	batchHeader  = []string{"<batch", "<#", "<framework", "ok", "quality", "docs/s", "<#", "<by", "mixed docs/s", "memory", "<#"}
)

func singleCells(row *report.Row) []string {
	latency := row.Cost.Latency
	return []string{
		Rank(row.Quality), Name(row), coverage(row), value(row.Quality, score),
		interval(row.Quality, func(v float64) string { return fmt.Sprintf("%.2f", v) }),
		value(row.Agreement, score), Rank(row.Agreement),
		value(row.Time, display.Duration), Rank(row.Time), measured(latency, latency.P95, display.Duration),
		value(row.Memory, display.Bytes), Rank(row.Memory),
	}
}

func batchCells(row *report.Row) []string {
	return []string{
		Rank(row.Quality), Name(row), coverage(row), value(row.Quality, score),
		value(row.Rate, display.Number), Rank(row.Rate), row.BatchMethod, mixed(row.Mixed),
		value(row.Memory, display.Bytes), Rank(row.Memory),
	}
}

// A screen gathers safe text of limited width.
type screen struct{ strings.Builder }

// say writes each line that is not empty, wrapped.
func (s *screen) say(lines ...string) {
	for _, line := range lines {
		if line = display.Line(line); text.StringWidthWithoutEscSequences(line) > width {
			line = strings.ReplaceAll(text.WrapSoft(line, width-2), "\n", "\n  ")
		}
		s.write(line)
	}
}

func (s *screen) write(lines string) {
	for line := range strings.Lines(lines) {
		s.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
}

func (s *screen) paragraph(lines ...string) {
	if len(lines) > 0 {
		s.WriteString("\n")
		s.say(lines...)
	}
}

func (s *screen) leaderboard(boards []*report.Board, mode string, header []string, cells func(*report.Row) []string) {
	var lines [][]string
	for _, b := range boards {
		for i, row := range b.Rows {
			if b.Mode == mode {
				lines = append(lines, append([]string{map[int]string{0: b.Format}[i]}, cells(row)...))
			}
		}
	}
	s.table(header, lines)
}

// answers prints the answer for each format that leaves a choice.
func (s *screen) answers(r *report.Report) {
	limits := r.RuledOut()
	boards := slices.DeleteFunc(r.MainBoards(), func(b *report.Board) bool { return len(b.Rows) < 2 && limits == nil })
	var header []string
	for _, heading := range answerHeader {
		header = append(header, "<"+heading)
	}
	s.table(header, answers(boards, func(names []string) string { return fmt.Sprintf("%s +%d tied", names[0], len(names)-1) }))
	s.paragraph(limits...)
}

// table prints lines in columns, and wraps the widest columns until they fit.
func (s *screen) table(header []string, lines [][]string) {
	if header, lines = withoutEmptyColumns(header, lines); len(header) < 2 {
		return
	}
	const gap = "  "
	t := table.NewWriter()
	t.SetStyle(table.Style{Box: table.BoxStyle{MiddleVertical: gap, MiddleHorizontal: "─", MiddleSeparator: "──"}, Options: table.Options{SeparateColumns: true, SeparateHeader: true}})
	widths := make([]int, len(header))
	row := func(cells []string) (row table.Row) {
		for i, cell := range cells {
			cell = display.Line(cell)
			row, widths[i] = append(row, cell), max(widths[i], text.StringWidthWithoutEscSequences(cell))
		}
		return row
	}
	columns, headings := make([]table.ColumnConfig, len(header)), make([]string, len(header))
	for i, heading := range header {
		var left bool
		columns[i] = table.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight, WidthMaxEnforcer: text.WrapSoft}
		if headings[i], left = strings.CutPrefix(heading, "<"); left {
			columns[i].Align, columns[i].AlignHeader = text.AlignLeft, text.AlignLeft
		}
	}
	t.AppendHeader(row(headings))
	for _, line := range lines {
		t.AppendRow(row(line))
	}
	total := len(gap) * (len(widths) - 1)
	for _, w := range widths {
		total += w
	}
	for ; total > width; total-- {
		widest := slices.Index(widths, slices.Max(widths))
		widths[widest]--
		columns[widest].WidthMax = widths[widest]
	}
	t.SetColumnConfigs(columns)
	s.WriteString("\n")
	s.write(t.Render())
}
