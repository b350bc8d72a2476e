package summary

import (
	"fmt"
	"io"

	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/leaderboard"
	"github.com/extractbench/extractbench/tools/internal/table"
)

// Retrieval prints which extractor is best for search. Unless all is set, only the
// formats with the most questions get tables, and the others their answer. page
// is the path of report.html, or "".
func Retrieval(w io.Writer, r *leaderboard.Report, all bool, page string) error {
	var s screen
	what, _ := table.Overview(r)
	s.say(append([]string{what}, r.Warnings()...)...)
	var answers []string
	rows, hidden := 0, 0
	for i, q := range table.Retrieval(r.Retrieval) {
		answers = append(answers, q.Answer)
		for _, part := range q.Parts {
			rows += len(part.Table)
		}
		if i > 0 && rows > maxRows && !all {
			hidden++
			continue
		}
		s.paragraph(q.Title)
		for _, part := range q.Parts {
			if part.Caption != "" {
				s.paragraph(part.Caption)
			}
			s.table(part.Table)
		}
	}
	s.paragraph(table.RetrievalMeaning)
	s.paragraph(append(table.RetrievalNotes(r), r.RuledOut()...)...)
	s.paragraph(answers...)
	if hidden > 0 {
		s.paragraph(fmt.Sprintf("Not shown: the tables of %s. See report.html, or add --all.", display.Count(hidden, "more format")))
	}
	if page != "" {
		s.paragraph("The missed questions are under \"Which is best for search?\" in " + page)
	}
	_, err := io.WriteString(w, s.String())
	return err
}

func (p *page) retrieval(r *leaderboard.Report) {
	if r.Retrieval == nil {
		return
	}
	p.heading("Search")
	p.list(append([]string{table.RetrievalMeaning}, table.RetrievalNotes(r)...))
	for _, q := range table.Retrieval(r.Retrieval) {
		fmt.Fprintf(p, "\n### %s\n\n%s\n", display.Markdown(q.Title), display.Markdown(q.Answer))
		for _, part := range q.Parts {
			if part.Caption != "" {
				fmt.Fprintf(p, "\n%s\n", display.Markdown(part.Caption))
			}
			p.table(part.Table)
		}
	}
}
