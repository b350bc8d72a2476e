package page

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/scoring"
	"github.com/extractbench/extractbench/tools/internal/report"
	"github.com/extractbench/extractbench/tools/internal/summary"
)

// cases is the script's data on every attempt. page.js describes it.
type cases struct {
	Boards    []caseBoard    `json:"boards"`
	Documents []caseDocument `json:"documents"`
	// Remarks are errors and signs of damage, each once. The first is empty.
	Remarks []string `json:"remarks"`
	Cases   [][]any  `json:"cases"`

	// index has each result's place in Cases, and first that of a case of each document.
	index map[*report.Result]int
	first map[string]int
}

type caseBoard struct {
	Title string   `json:"title"`
	Rows  []string `json:"rows"`
}

type caseDocument struct {
	ID     string   `json:"id"`
	Groups []string `json:"groups,omitempty"`
	Doubt  string   `json:"doubt,omitempty"`
}

// maxRemarks bounds the bytes of different messages. Later ones are cut short.
const maxRemarks = 1 << 20

func newCases(r *report.Report) *cases {
	c := &cases{Remarks: []string{""}, index: map[*report.Result]int{}, first: map[string]int{}}
	doubts := map[string]string{}
	for _, f := range r.Suspects {
		doubts[f.Document] = strings.TrimSuffix("The truth is suspect: "+f.Reason+": "+f.Passage, ": ")
	}
	documents, remarks, spent := map[string]int{}, map[string]int{"": 0}, 0
	for n, b := range r.Boards {
		c.Boards = append(c.Boards, caseBoard{summary.Title(b), report.Labels(b.Rows)})
		for i, row := range b.Rows {
			for _, x := range row.Attempts() {
				if _, known := documents[x.Fixture]; !known {
					documents[x.Fixture], c.first[x.Fixture] = len(c.Documents), len(c.Cases)
					c.Documents = append(c.Documents, caseDocument{x.Fixture, x.Document.Groups, doubts[x.Fixture]})
				}
				remark := strings.Join(x.Damage, ", ")
				if x.Outcome != record.OK {
					remark = strings.TrimSuffix(string(x.Outcome)+": "+x.Error, ": ")
				}
				if _, known := remarks[remark]; !known && spent > maxRemarks {
					remark = fmt.Sprintf("%.60s… (see results.json)", remark)
				}
				if _, known := remarks[remark]; !known {
					remarks[remark], c.Remarks, spent = len(c.Remarks), append(c.Remarks, remark), spent+len(remark)
				}
				c.index[x] = len(c.Cases)
				c.Cases = append(c.Cases, append([]any{n, i, documents[x.Fixture], x.Outcome == record.OK, remarks[remark]}, measures(x)...))
			}
		}
	}
	return c
}

// measures are in the order of the script's MEASURES.
func measures(x *report.Result) []any {
	number := func(measured bool, v *float64, unit float64) any {
		if !measured || v == nil {
			return nil
		}
		return math.Round(*v/unit*1000) / 1000
	}
	scored, q := x.Quality != nil, cmp.Or(x.Quality, &scoring.Result{})
	return []any{
		number(scored, &q.Quality, 1), number(scored, &q.Text, 1), number(scored, q.Layout, 1), number(scored, q.TEDS, 1), number(scored, q.Order, 1),
		number(!scored, x.Agreement, 1), number(x.Timed(), new(x.Median()), 1e6),
		number(x.Memory != nil, new(float64(cmp.Or(x.Memory, &record.Memory{}).Peak)), 1e6),
	}
}
