// Package page writes report.html: one file that needs no network.
//
// Its tables and charts are written here, and its script only sorts them and
// shows single cases, from data in the page. Users' text reaches the page through
// html/template or as JSON, and the script sets it as text.
package page

import (
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/tools/internal/leaderboard"
	"github.com/extractbench/extractbench/tools/internal/pool"
	"github.com/extractbench/extractbench/tools/internal/table"
)

//go:embed page.html page.css page.js
var assets embed.FS

// maxListed bounds the lists of documents, which aggregated.json has whole.
const maxListed = 50

// A view is what the template shows.
type view struct {
	Overview           string
	Warnings, Notes    []string
	Answers, Formats   table.Table
	Boards             []board
	Suspects, Disputed findings
	Frameworks, Runs   table.Table
	Unavailable        []string
	// DetailNote says which cases lack their text.
	DetailNote, AgreementMeaning string
	Cases                        *cases
	Details                      *details
	Style                        template.CSS
	Script                       template.JS
}

// Write writes the page.
func Write(w io.Writer, r *leaderboard.Report) error {
	style, _ := assets.ReadFile("page.css")
	script, _ := assets.ReadFile("page.js")
	what, where := table.Overview(r)
	v := view{
		Overview: what + " " + where, Warnings: r.Warnings(), Notes: slices.Concat(r.RuledOut(), r.Notes),
		Answers: table.Answers(r, r.MainBoards(), leaders), Formats: formatMap(r), Frameworks: frameworks(r), Runs: table.Runs(r),
		Unavailable: table.Unavailable(r), AgreementMeaning: table.Meaning(pool.Agreement), Cases: newCases(r), Style: template.CSS(style), Script: template.JS(script),
	}
	for _, problem := range r.Problems() {
		v.Warnings = append(v.Warnings, "THE RUN FAILED: "+problem)
	}
	v.Details, v.DetailNote = newDetails(r, v.Cases)
	v.Suspects, v.Disputed = newFindings(r.Suspects, v.Cases), newFindings(r.Disputed, v.Cases)
	for i := range r.Boards {
		b, err := newBoard(r, i)
		if err != nil {
			return err
		}
		v.Boards = append(v.Boards, b)
	}
	return template.Must(template.ParseFS(assets, "page.html")).Execute(w, v)
}

// leaders names the first of the rows that lead on m, and the others in small print.
func leaders(l table.Lead) table.Cell {
	m, rows, names := l.Measure, l.Rows, l.Names
	first := rows[0]
	c := table.Cell{Text: names[0], Sub: formatSpeed(m, first.Figure(m).Value), Class: "name lead"}
	if first.Failed() > 0 {
		c.Sub += fmt.Sprintf(", failed on %d of %d", first.Failed(), first.Attempted)
	}
	if len(rows) > 1 {
		c.Sub += "; tied with " + strings.Join(leaderboard.Labels(rows[1:]), ", ")
	}
	for _, mark := range first.MarksOn(m) {
		c.Title += mark.Meaning + ". "
	}
	return c
}

// formatMap shows each contender's quality, or else its agreement, on each format.
func formatMap(r *leaderboard.Report) (t table.Table) {
	boards := r.MainBoards()
	if len(boards) < 2 {
		return nil
	}
	var rows []*leaderboard.Row
	for _, b := range boards {
		rows = append(rows, b.Rows...)
	}
	for _, own := range pool.Group(rows, func(row *leaderboard.Row) record.Contender { return row.Contender }) {
		cells := []table.Cell{{Head: "framework", Text: own[0].Contender.String(), Class: "name"}}
		for _, b := range boards {
			var cell table.Cell
			if i := slices.IndexFunc(b.Rows, func(row *leaderboard.Row) bool { return slices.Contains(own, row) }); i >= 0 {
				cell = heat(b.Rows[i].Attempts(), listLink(slices.Index(r.Boards, b), i, pool.Quality))
			}
			cells = append(cells, cell.Below(b.Format))
		}
		t.Add(cells...)
	}
	return t.Trimmed()
}

// findings is the start of a list of Total documents.
type findings struct {
	Table table.Table
	Total int
}

func newFindings(all []*leaderboard.Finding, c *cases) findings {
	t := table.Findings(all[:min(len(all), maxListed)])
	for i, row := range t {
		row[0].Link = fmt.Sprint("#case/", c.first[all[i].Document])
	}
	return findings{t, len(all)}
}

// frameworks adds each contender's options to the table that summary.md has.
func frameworks(r *leaderboard.Report) table.Table {
	t := table.Frameworks(r)
	for i, x := range r.Measured() {
		var options []byte
		if len(x.Options) > 0 {
			options, _ = json.Marshal(x.Options) // They were read from JSON.
		}
		t[i] = append(t[i], table.Prose("options", string(options)))
	}
	return t.Trimmed()
}
