// Package summary writes a report for people: the leaderboard in a terminal,
// and summary.md.
package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/stats"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/inputs"
	"github.com/extractbench/extractbench/tools/internal/report"
)

// AgreementMeaning goes wherever agreement is shown.
const AgreementMeaning = "Agreement is the share of words in common with other engines, where there is no truth. Tools can agree and all be wrong."

// absent stands for a value that was not measured.
const absent = "-"

func score(v float64) string { return fmt.Sprintf("%.3f", v) }

func perSecond(v float64) string { return display.Bytes(v) + "/s" }

func value(f *report.Figure, format func(float64) string) string {
	if f == nil {
		return absent
	}
	return format(f.Value)
}

// Rank writes "2", or "2=" where it is shared.
func Rank(f *report.Figure) string {
	switch {
	case !f.Ranked():
		return absent
	case f.Tied:
		return strconv.Itoa(f.Rank) + "="
	}
	return strconv.Itoa(f.Rank)
}

func interval(f *report.Figure, format func(float64) string) string {
	if !f.HasInterval() {
		return absent
	}
	return format(f.Low) + "–" + format(f.High)
}

// measured writes v, a field of s.
func measured(s stats.Summary, v float64, format func(float64) string) string {
	if s.N == 0 {
		return absent
	}
	return format(v)
}

// Name is a row's label with its marks. "x" says that a constraint rules it out.
func Name(row *report.Row) string { return marked(row, func(report.Mark) bool { return true }) }

func marked(row *report.Row, shown func(report.Mark) bool) string {
	var letters []string
	for _, m := range row.Marks {
		if shown(m) {
			letters = append(letters, m.Letter)
		}
	}
	if len(row.RuledOut) > 0 {
		letters = append(letters, "x")
	}
	if letters == nil {
		return row.Subject.String()
	}
	return row.Subject.String() + " [" + strings.Join(letters, ",") + "]"
}

// Legend explains the marks that rows have.
func Legend(rows []*report.Row) (lines []string) {
	for _, m := range report.Marks {
		if slices.ContainsFunc(rows, func(r *report.Row) bool {
			return slices.ContainsFunc(r.Marks, func(own report.Mark) bool { return own.Name == m.Name })
		}) {
			lines = append(lines, "["+m.Letter+"] "+m.Meaning)
		}
	}
	if slices.ContainsFunc(rows, func(r *report.Row) bool { return len(r.RuledOut) > 0 }) {
		lines = append(lines, "[x] ruled out of the answer by a constraint")
	}
	return lines
}

func coverage(row *report.Row) string {
	if row.Attempted == 0 {
		return absent
	}
	return fmt.Sprintf("%d/%d", row.Succeeded, row.Attempted)
}

func mixed(m *report.MixedBatch) string {
	switch {
	case m == nil:
		return absent
	case m.Rate == 0:
		return fmt.Sprintf("failed (%d/%d)", m.Succeeded, m.Attempted)
	}
	return fmt.Sprintf("%s (%d/%d)", display.Number(m.Rate), m.Succeeded, m.Attempted)
}

// withoutEmptyColumns drops each column in which nothing was measured.
func withoutEmptyColumns(header []string, lines [][]string) ([]string, [][]string) {
	var kept []string
	narrow := make([][]string, len(lines))
	for i, heading := range header {
		if slices.ContainsFunc(lines, func(line []string) bool { return line[i] != absent && line[i] != "" }) {
			kept = append(kept, heading)
			for j, line := range lines {
				narrow[j] = append(narrow[j], line[i])
			}
		}
	}
	return kept, narrow
}

// Title names a board.
func Title(b *report.Board) string {
	if b.Mode == record.Batch {
		return b.Format + " (batch)"
	}
	return b.Format
}

// Overview says what was measured, and where.
func Overview(r *report.Report) (what, where string) {
	documents := map[string]bool{}
	for _, b := range r.Boards {
		for _, d := range b.Documents {
			documents[d.ID] = true
		}
	}
	where = r.Runs[0].Hardware()
	if slices.ContainsFunc(r.Runs, func(run inputs.Run) bool { return run.Hardware() != where }) {
		where = "several machines"
	}
	return fmt.Sprintf("%s on %s in %s.", display.Count(len(r.Measured()), "framework"),
		display.Count(len(documents), "document"), display.Count(len(r.MainBoards()), "format")), "Measured on " + where + "."
}

// Warnings are what a reader must see before any figure.
func Warnings(r *report.Report) (lines []string) {
	for _, gap := range r.Gaps {
		lines = append(lines, "PARTIAL: "+gap)
	}
	for _, difference := range r.Differences {
		lines = append(lines, "WARNING: the inputs differ in "+difference)
	}
	return lines
}

// answerHeader heads the cells of answers.
var answerHeader = []string{"format", "best quality", "best on tables", "most agreement", "fastest", "lightest"}

// answers returns a line for each board, and another for its costs with OCR.
func answers(boards []*report.Board, tie func(names []string) string) (lines [][]string) {
	cell := func(rows []*report.Row, scores bool) string {
		var names []string
		for _, row := range rows {
			names = append(names, marked(row, func(m report.Mark) bool { return scores && m.OnScores }))
		}
		if len(names) > 1 {
			return tie(names)
		}
		return cmp.Or(strings.Join(names, ""), absent)
	}
	for _, b := range boards {
		line := []string{Title(b), cell(b.Best, true), cell(b.Tables, true), cell(b.Agreeing, false), absent, absent}
		lines = append(lines, line)
		for i, race := range b.Races {
			if i > 0 {
				line = []string{Title(b), "", "", "", "", ""}
				lines = append(lines, line)
			}
			if line[4], line[5] = cell(race.Fastest, false), cell(race.Lightest, false); race.OCR {
				line[0] += " (OCR)"
			}
		}
	}
	return lines
}

// Unavailable says how to install the frameworks that are missing, and why
// others cannot run.
func Unavailable(r *report.Report) (lines []string) {
	var names []string
	for _, f := range r.Unavailable {
		if f.Installable {
			names = append(names, f.Name)
		} else {
			lines = append(lines, f.Name+" is unavailable: "+f.Unavailable)
		}
	}
	switch {
	case len(strings.Join(names, ",")) > 50:
		lines = append(lines, "Not installed: "+strings.Join(names, ", ")+".", "Add any of them as in: "+display.Command("setup", names[len(names)-1]))
	case names != nil:
		lines = append(lines, "Not installed; to add: "+display.Command("setup", names...))
	}
	return lines
}

func coldStart(x *report.Result) string {
	switch {
	case x == nil || x.Tool.Adapter == "replay":
		return absent
	case x.Timed():
		return display.Duration(x.Median())
	}
	return cmp.Or(string(x.Outcome), absent)
}
