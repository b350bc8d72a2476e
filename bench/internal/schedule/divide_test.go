package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/record"
)

func TestPartsHoldTheCasesOfTheWholeRunInEqualShares(t *testing.T) {
	docs, random := documents(corpus("pdf", 5e4, 300), corpus("html", 2e3, 40)), rand.New(rand.NewPCG(1, 2))
	byID := map[string]*runner.Document{}
	for _, d := range docs {
		d.Record.Pages, byID[d.ID] = 1+int(random.ExpFloat64()*20), d
	}
	w := Work{Kind: record.Extract, Modes: []string{record.SingleFile, record.Batch}, Candidates: []*runner.Candidate{candidate("a"), candidate("b")}}
	cases := func(s *Schedule, err error) (all []string) {
		require.NoError(t, err)
		for round := range s.Rounds(w, func() int { return 1 }) {
			for _, task := range round {
				name := task.Name
				for _, d := range task.Docs {
					name += " " + d.ID
				}
				all = append(all, name)
			}
		}
		return all
	}
	whole := slices.Sorted(slices.Values(cases(New(docs, Shard{1, 1}, nil))))
	for _, n := range []int{1, 7, 400} {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			var all []string
			var work []int64
			opened := 0
			for i, part := range Divide(docs, w, n, nil) {
				var read []*runner.Document
				for _, e := range part.Entries {
					read = append(read, byID[e.ID])
				}
				if i == 0 {
					assert.Equal(t, NewColdStarts(docs).shortlist, NewColdStarts(read).shortlist)
				}
				all, work, opened = append(all, cases(part.Schedule(read))...), append(work, part.Work), opened+len(read)
			}
			assert.Equal(t, whole, slices.Sorted(slices.Values(all)))
			assert.LessOrEqual(t, opened, 2*len(docs)+2*shortlisted)
			if n < len(docs) {
				assert.InEpsilon(t, slices.Max(work), slices.Min(work), 0.01)
			}
		})
	}
}
