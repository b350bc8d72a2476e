// Package page writes report.html: one file that needs no network.
//
// Its tables and charts are written here, and its script only sorts them and
// shows single cases, from data in the page. Users' text reaches the page through
// html/template or as JSON, and the script sets it as text.
package page

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/report"
	"github.com/extractbench/extractbench/tools/internal/summary"
)

//go:embed page.html page.css page.js
var assets embed.FS

// maxListed bounds the lists of documents, which aggregated.json has whole.
const maxListed = 50

// A view is what the template shows.
type view struct {
	Overview           string
	Warnings, Notes    []string
	Answers, Formats   table
	Boards             []board
	Suspects, Disputed table
	Frameworks, Runs   table
	Unavailable        []string
	// DetailNote says which cases lack their text.
	DetailNote, AgreementMeaning string
	Cases                        *cases
	Details                      *details
	Style                        template.CSS
	Script                       template.JS
}

// Write writes the page.
func Write(w io.Writer, r *report.Report) error {
	style, _ := assets.ReadFile("page.css")
	script, _ := assets.ReadFile("page.js")
	what, where := summary.Overview(r)
	v := view{
		Overview: what + " " + where, Warnings: summary.Warnings(r), Notes: slices.Concat(r.RuledOut(), r.Notes),
		Answers: answers(r), Formats: formatMap(r), Frameworks: frameworks(r), Runs: runs(r), Unavailable: summary.Unavailable(r),
		AgreementMeaning: summary.AgreementMeaning, Cases: newCases(r), Style: template.CSS(style), Script: template.JS(script),
	}
	for _, problem := range r.Problems {
		v.Warnings = append(v.Warnings, "THE RUN FAILED: "+problem)
	}
	v.Details, v.DetailNote = newDetails(r, v.Cases)
	v.Suspects, v.Disputed = findings(r.Suspects, v.Cases), findings(r.Disputed, v.Cases)
	for i := range r.Boards {
		b, err := newBoard(r, i)
		if err != nil {
			return err
		}
		v.Boards = append(v.Boards, b)
	}
	return template.Must(template.ParseFS(assets, "page.html")).Execute(w, v)
}

func answers(r *report.Report) (t table) {
	t.Head = []string{"format", "best quality", "best on tables", "most agreement", "fastest", "lightest"}
	for _, b := range r.MainBoards() {
		races := b.Races
		if races == nil {
			races = []*report.Race{{}}
		}
		for i, race := range races {
			row := []cell{{Text: summary.Title(b), Sub: display.Count(len(b.Documents), "document"), Link: fmt.Sprint("#board/", slices.Index(r.Boards, b))}, {}, {}, {}}
			if race.OCR {
				row[0].Sub = "costs with OCR"
			}
			if i == 0 {
				row[1] = leaders(b.Best, true, func(x *report.Row) string { return score(x.Quality.Value) })
				row[2] = leaders(b.Tables, true, func(x *report.Row) string { return score(x.Tables.Value) })
				row[3] = leaders(b.Agreeing, false, func(x *report.Row) string { return score(x.Agreement.Value) })
			}
			t.add(append(row,
				leaders(race.Fastest, false, func(x *report.Row) string { return speedFormat(b)(x.Speed().Value) }),
				leaders(race.Lightest, false, func(x *report.Row) string { return display.Bytes(x.Memory.Value) }))...)
		}
	}
	return t.trimmed()
}

func leaders(rows []*report.Row, scores bool, figure func(*report.Row) string) cell {
	if len(rows) == 0 {
		return cell{}
	}
	c := cell{Text: rows[0].Subject.String(), Sub: figure(rows[0]), Class: "name lead"}
	if rows[0].Succeeded < rows[0].Attempted {
		c.Sub += fmt.Sprintf(", failed on %d of %d", rows[0].Failed(), rows[0].Attempted)
	}
	if len(rows) > 1 {
		c.Sub += "; tied with " + strings.Join(report.Labels(rows[1:]), ", ")
	}
	for _, m := range rows[0].Marks {
		if scores && m.OnScores {
			c.Text, c.Title = c.Text+" ["+m.Letter+"]", c.Title+m.Meaning+". "
		}
	}
	return c
}

// formatMap shows each subject's quality, or else its agreement, on each format.
func formatMap(r *report.Report) (t table) {
	boards := r.MainBoards()
	if len(boards) < 2 {
		return t
	}
	t.Head = []string{"framework"}
	rows := map[string][]cell{}
	for n, b := range boards {
		t.Head = append(t.Head, b.Format)
		for i, row := range b.Rows {
			name := row.Subject.String()
			if rows[name] == nil {
				rows[name] = append([]cell{{Text: name, Class: "name"}}, make([]cell, len(boards))...)
				t.Rows = append(t.Rows, rows[name])
			}
			rows[name][n+1] = heat(row.Attempts(), listLink(slices.Index(r.Boards, b), i, "quality"))
		}
	}
	return t.trimmed()
}

func findings(all []*report.Finding, c *cases) (t table) {
	t.Head = []string{"document", "agreement", "engines", "why", "passage"}
	for _, f := range all[:min(len(all), maxListed)] {
		row := []cell{{Text: f.Document, Link: fmt.Sprint("#case/", c.first[f.Document]), Class: "name"}, {Text: score(f.Agreement)}, {Text: fmt.Sprint(f.Engines)}, {}, {}}
		if f.Doubt != nil {
			row[3], row[4] = cell{Text: f.Reason, Class: "prose"}, cell{Text: f.Passage, Class: "prose"}
		}
		t.add(row...)
	}
	if t = t.trimmed(); len(all) > maxListed {
		t.Caption = fmt.Sprintf("The first %d of %d; aggregated.json has all.", maxListed, len(all))
	}
	return t
}

func frameworks(r *report.Report) (t table) {
	t.Head = []string{"framework", "version", "licence", "engine", "options"}
	seen := map[report.Subject]bool{}
	for _, x := range r.Results {
		if !seen[x.Subject] && x.Outcome.Attempted() {
			seen[x.Subject] = true
			t.add(words(x.Subject.String(), x.Version, x.Tool.Licence, x.Engine(), compact(x.Options))...)
		}
	}
	slices.SortFunc(t.Rows, func(a, b []cell) int { return strings.Compare(a[0].Text, b[0].Text) })
	return t.trimmed()
}

func runs(r *report.Report) (t table) {
	t.Head = []string{"started (UTC)", "machine", "scoring", "options", "to repeat it"}
	for _, run := range r.Runs {
		if run.Converted {
			t.add(words("", run.Hardware(), "", "", "")...)
			continue
		}
		var options []string
		for _, name := range []string{"iterations", "warmup", "max-concurrent", "doc-timeout", "ocr"} {
			if value := run.Options[name]; value != "" {
				options = append(options, name+"="+value)
			}
		}
		command := record.Command(slices.Concat([]string{"go", "test", "./bench", "-json", "-count=1", "-timeout=0"}, run.Args))
		row := words(run.Started.UTC().Format("2006-01-02 15:04"), fmt.Sprintf("%s, %s, %s", run.Hardware(), display.Bytes(float64(run.Host.Memory)), run.Host.Go),
			run.Options["scoring"], strings.Join(options, " "))
		t.add(append(row, cell{Text: command + " > stream.jsonl", Class: "prose code"})...)
	}
	return t.trimmed()
}
