package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/scoring"
)

func (b *Board) rank() {
	oneProfile := len(b.profiles()) < 2
	for _, m := range scores {
		for _, row := range b.Rows {
			b.estimate(m, row, row.Results)
		}
		if oneProfile {
			b.setRanks(m, b.Rows)
		}
	}
	b.enterRaces()
	for _, race := range b.Races {
		b.run(race)
	}
	for _, row := range b.Rows {
		if row.Unranked != "" {
			b.estimateCosts(row, func(i int) bool { x := row.Results[i]; return x != nil && x.Timed() && x.OCR == row.OCR })
		}
	}
	slices.SortStableFunc(b.Rows, func(x, y *Row) int {
		return cmp.Or(x.Quality.Compare(y.Quality), x.Agreement.Compare(y.Agreement), x.Speed().Compare(y.Speed()))
	})
}

// Compare orders figures of one kind, which may be nil: the ranked before the
// unranked, and the better first.
func (f *Figure) Compare(g *Figure) int {
	key := func(f *Figure) (int, float64) {
		switch {
		case f == nil:
			return 2, math.Inf(-1)
		case f.Rank == 0:
			return 1, f.merit
		}
		return 0, f.merit
	}
	fClass, fMerit := key(f)
	gClass, gMerit := key(g)
	return cmp.Or(fClass-gClass, cmp.Compare(gMerit, fMerit))
}

// profiles lists the scoring profiles of the board's scores.
func (b *Board) profiles() (profiles []scoring.Profile) {
	for _, row := range b.Rows {
		for _, x := range row.Results {
			if x == nil {
				continue
			}
			for _, rep := range x.Repetitions {
				if rep.Quality != nil && rep.Quality.Profile != "" && !slices.Contains(profiles, rep.Quality.Profile) {
					profiles = append(profiles, rep.Quality.Profile)
				}
			}
		}
	}
	return profiles
}

// costs are the measures of the board's mode. The first is its speed.
func (b *Board) costs() []measure {
	if b.Mode == record.Batch {
		return []measure{rate, throughput, memory}
	}
	return []measure{latency, throughput, cpu, memory}
}

// races reports whether the row has a cost for document i that its race can use.
func (r *Row) races(i int) bool {
	x := r.Results[i]
	return x != nil && x.Comparable() && x.OCR == r.OCR
}

// enterRaces puts each row in its race, or says why it is in none.
func (b *Board) enterRaces() {
	for _, ocr := range []bool{false, true} {
		rows := filter(b.Rows, func(r *Row) bool { return r.OCR == ocr })
		most := 0
		for _, row := range rows {
			if row.Unranked = row.whyUnranked(); row.Unranked == "" {
				most = max(most, row.Attempted)
			}
		}
		race := &Race{OCR: ocr}
		for _, row := range rows {
			usable := 0
			for i := range row.Results {
				if row.races(i) {
					usable++
				}
			}
			if row.Unranked == "" && 2*usable < most {
				row.Unranked = "timed on under half of the documents"
			} else if row.Unranked == "" {
				race.Rows = append(race.Rows, row)
			}
		}
		if race.Rows != nil {
			b.Races = append(b.Races, race)
		}
	}
}

// untimed is the reason of a row that was only scored, which needs no remark.
const untimed = "not timed"

func (r *Row) whyUnranked() string {
	attempts := r.Attempts()
	switch {
	case 2*r.Succeeded < r.Attempted:
		return "failed most documents"
	case 2*(r.Succeeded-len(filter(attempts, (*Result).foundNothing))) < r.Attempted:
		return "found no text in most documents"
	case !slices.ContainsFunc(attempts, (*Result).Timed):
		return untimed
	case r.Tool.Adapter == "replay":
		return "times measured elsewhere"
	case !slices.ContainsFunc(attempts, (*Result).Comparable):
		return "slowed by a profiler"
	}
	return ""
}

func (b *Board) run(race *Race) {
	common := make([]bool, len(b.Documents))
	for i, d := range b.Documents {
		if common[i] = !slices.ContainsFunc(race.Rows, func(r *Row) bool { return !r.races(i) }); common[i] {
			race.Documents = append(race.Documents, d)
		}
	}
	for _, row := range race.Rows {
		if race.Documents == nil {
			row.Unranked = "no document that all extracted"
		} else {
			b.estimateCosts(row, func(i int) bool { return common[i] })
		}
	}
	for _, m := range b.costs() {
		b.setRanks(m, race.Rows)
	}
}

func (b *Board) estimateCosts(row *Row, counts func(document int) bool) {
	results := make([]*Result, len(row.Results))
	for i, x := range row.Results {
		if counts(i) {
			results[i] = x
		}
	}
	for _, m := range b.costs() {
		b.estimate(m, row, results)
	}
	row.Cost = CostOf(filter(results, func(x *Result) bool { return x != nil }))
}

func (b *Board) answer(limits Constraints) {
	for _, row := range b.Rows {
		row.RuledOut = limits.breaches(row)
	}
	b.Best, b.Tables = b.leaders(quality, b.Rows), b.leaders(tables, b.Rows)
	b.Agreeing = b.leaders(agreement, b.Rows)
	for _, race := range b.Races {
		race.Fastest, race.Lightest = b.leaders(b.costs()[0], race.Rows), b.leaders(memory, race.Rows)
	}
}
