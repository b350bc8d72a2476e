package triage

import (
	"fmt"
	"io"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/report"
)

// A sum adds up what one path made of some documents.
type sum struct {
	documents, errors int
	bytes             int64
	millis            *float64
	shape             *record.Shape
}

func (s *sum) add(x *report.Result) {
	if s.documents, s.bytes = s.documents+1, s.bytes+x.Document.Size; x.Outcome != record.OK {
		s.errors++
	}
	if ms := Time(x); ms != nil && s.millis == nil {
		s.millis = ms
	} else if ms != nil {
		*s.millis += *ms
	}
	if x.Shape == nil {
		return
	}
	if s.shape == nil {
		s.shape = &record.Shape{}
	}
	s.shape.Characters += x.Shape.Characters
	s.shape.Headings += x.Shape.Headings
	s.shape.Tables += x.Shape.Tables
	s.shape.ListItems += x.Shape.ListItems
}

func (s *sum) cells() []string {
	cells := []string{display.Bytes(float64(s.bytes)), (&Path{}).time(s.millis)}
	if s.shape == nil {
		return append(cells, "-", "-", "-", "-")
	}
	return append(cells, fmt.Sprint(s.shape.Characters), fmt.Sprint(s.shape.Headings), fmt.Sprint(s.shape.Tables), fmt.Sprint(s.shape.ListItems))
}

// Survey writes what each path found in each document, and the totals by format.
func Survey(w io.Writer, r *report.Report) {
	counts := []string{"size", "time", "characters", "headings", "tables", "list items"}
	totals := [][]string{append(append([]string{"format", "path", "documents"}, counts...), "errors")}
	for _, b := range r.Boards {
		if b.Mode != record.SingleFile {
			continue
		}
		rows := [][]string{append(append([]string{"document", "path"}, counts...), "error")}
		sums := make([]sum, len(b.Rows))
		for i, d := range b.Documents {
			for j, row := range b.Rows {
				if x := row.Results[i]; x != nil {
					var one sum
					one.add(x)
					sums[j].add(x)
					failure := ""
					if x.Outcome != record.OK {
						failure = fmt.Sprintf("%s: %.80s", x.Outcome, x.Error)
					}
					rows = append(rows, append(append([]string{d.ID, Name(x)}, one.cells()...), failure))
				}
			}
		}
		fmt.Fprintf(w, "%s: %s\n%s\n\n", display.Line(b.Format), display.Count(len(b.Documents), "document"), display.Table(rows, false))
		for j, row := range b.Rows {
			if s := &sums[j]; s.documents > 0 {
				totals = append(totals, append(append([]string{b.Format, Name(row.Attempts()[0]), fmt.Sprint(s.documents)}, s.cells()...), fmt.Sprint(s.errors)))
			}
		}
	}
	fmt.Fprintf(w, "Totals by format. Plain text has no headings, tables or list items.\n%s\n", display.Table(totals, false))
	for _, note := range r.Notes {
		fmt.Fprintln(w, display.Line(note))
	}
}
