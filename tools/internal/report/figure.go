package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/extractbench/extractbench/bench/stats"
	"github.com/extractbench/extractbench/scoring"
)

// seed makes the same inputs give the same intervals.
const seed = 1

// Differences below these margins never separate two rows. A bootstrap over
// documents cannot see what shifts a whole process, such as a busy minute or the
// layout of its heap.
const (
	scoreMargin  = 0.001
	timeMargin   = 0.10
	memoryMargin = 0.05
)

// A ratio of costs of decisiveFactor, or a lead of decisiveScore, separates two
// rows if it holds on every document, even where those are too few for a useful interval.
const decisiveFactor, decisiveScore = 3, 0.25

// failureMargin is the further share of its documents that a row may fail and
// still tie with a higher score. Zeros widen an interval, and without this
// limit a framework could crash its way into a tie.
const failureMargin = 0.10

// A Figure is a mean over documents, with its uncertainty and its rank.
type Figure struct {
	Value float64
	// Low and High bound the 95% interval. They hold only if HasInterval.
	Low, High float64
	// Documents counts the values, and Sources the independent ones.
	Documents, Sources int
	// Rank counts from 1, and is 0 where the figure is not ranked. Tied says that
	// another row shares it.
	Rank int
	Tied bool

	// merits has a value for each of the board's documents, or NaN. The higher is
	// the better, and merit is their mean.
	merits []float64
	merit  float64
}

// HasInterval reports whether there are enough sources for an interval.
func (f *Figure) HasInterval() bool { return f != nil && f.Sources > 1 }

// Ranked reports whether f, which may be nil, has a rank.
func (f *Figure) Ranked() bool { return f != nil && f.Rank > 0 }

// A measure defines one figure of a row.
type measure struct {
	figure func(*Row) **Figure
	// value is NaN where a result has none.
	value func(*Result) float64
	// sign is 0 for a score. For a geometric mean it is 1 where more is better,
	// and -1 where less is.
	sign, margin float64
}

func score(figure func(*Row) **Figure, get func(*scoring.Result) *float64) measure {
	return measure{figure, func(x *Result) float64 {
		if x.Quality == nil || get(x.Quality) == nil {
			return math.NaN()
		}
		return *get(x.Quality)
	}, 0, scoreMargin}
}

var (
	quality   = score(func(r *Row) **Figure { return &r.Quality }, func(q *scoring.Result) *float64 { return &q.Quality })
	tables    = score(func(r *Row) **Figure { return &r.Tables }, func(q *scoring.Result) *float64 { return q.TEDS })
	agreement = measure{func(r *Row) **Figure { return &r.Agreement }, func(x *Result) float64 {
		if x.Agreement == nil || !x.unscored {
			return math.NaN()
		}
		return *x.Agreement
	}, 0, scoreMargin}
	scores = []measure{
		quality, tables, agreement,
		score(func(r *Row) **Figure { return &r.Text }, func(q *scoring.Result) *float64 { return &q.Text }),
		score(func(r *Row) **Figure { return &r.Layout }, func(q *scoring.Result) *float64 { return q.Layout }),
		score(func(r *Row) **Figure { return &r.Order }, func(q *scoring.Result) *float64 { return q.Order }),
	}

	latency = measure{func(r *Row) **Figure { return &r.Time }, (*Result).Median, -1, timeMargin}
	cpu     = measure{func(r *Row) **Figure { return &r.CPU }, func(x *Result) float64 { return float64(x.CPU) }, -1, timeMargin}
	rate    = measure{func(r *Row) **Figure { return &r.Rate }, func(x *Result) float64 {
		return float64(x.Documents) * 1e9 / x.Median()
	}, 1, timeMargin}
	throughput = measure{func(r *Row) **Figure { return &r.Throughput }, func(x *Result) float64 {
		return float64(x.Bytes) * 1e9 / x.Median()
	}, 1, timeMargin}
	memory = measure{func(r *Row) **Figure { return &r.Memory }, func(x *Result) float64 {
		if x.Memory == nil {
			return math.NaN()
		}
		return float64(x.Memory.Peak)
	}, -1, memoryMargin}
)

// merit puts a result on a scale where more is better, and means are arithmetic.
func (m measure) merit(x *Result) float64 {
	if x == nil {
		return math.NaN()
	}
	v := m.value(x)
	switch {
	case m.sign == 0:
		return v
	case v > 0 && !math.IsInf(v, 0):
		return m.sign * math.Log(v)
	}
	return math.NaN()
}

// fromMerit turns a merit back into the measure's own unit.
func (m measure) fromMerit(merit float64) float64 {
	if m.sign == 0 {
		return min(max(merit, 0), 1)
	}
	return min(math.Exp(m.sign*merit), math.MaxFloat64)
}

// estimate sets the row's figure from results, which has one or nil for each document.
func (b *Board) estimate(m measure, row *Row, results []*Result) {
	f := &Figure{merits: make([]float64, len(results))}
	for i, x := range results {
		if f.merits[i] = m.merit(x); !math.IsNaN(f.merits[i]) {
			f.Documents++
		}
	}
	if f.Documents == 0 {
		return
	}
	mean := b.bootstrap.Mean(f.merits)
	// Rounding drops what the logarithm added to a round number.
	f.merit, f.Sources, f.Value = mean.Mean, mean.Sources, round(m.fromMerit(mean.Mean))
	if f.HasInterval() {
		low, high := round(m.fromMerit(mean.Low)), round(m.fromMerit(mean.High))
		f.Low, f.High = min(low, high), max(low, high)
	}
	*m.figure(row) = f
}

// order returns rows from the best to the worst on m, with their ranks.
func (b *Board) order(m measure, rows []*Row) ([]*Row, []int) {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(x, y *Row) int { return cmp.Compare((*m.figure(y)).merit, (*m.figure(x)).merit) })
	merits := make([]float64, len(rows))
	for i, row := range rows {
		merits[i] = (*m.figure(row)).merit
	}
	return rows, stats.Ranks(merits, func(i, j int) bool { return b.beats(m, rows[i], rows[j]) })
}

// beats reports whether the data sets leader above other.
func (b *Board) beats(m measure, leader, other *Row) bool {
	ahead, behind := (*m.figure(leader)).merits, (*m.figure(other)).merits
	lead := b.bootstrap.Difference(ahead, behind)
	decisive, enough := true, decisiveScore
	if m.sign != 0 {
		enough = math.Log(decisiveFactor)
	}
	for i := range ahead {
		if ahead[i]-behind[i] < enough { // False for NaN, so a gap is passed over.
			decisive = false
		}
	}
	if m.sign != 0 {
		return (lead.Low > 0 || decisive) && lead.Mean > math.Log1p(m.margin)
	}
	failing := func(r *Row) float64 { return float64(r.Failed()) / float64(r.Attempted) }
	return lead.Mean > m.margin && (lead.Low > 0 || decisive || failing(other)-failing(leader) > failureMargin)
}

// setRanks ranks those of rows that have the figure on at least half as many
// documents as any other.
func (b *Board) setRanks(m measure, rows []*Row) {
	most := 0
	for _, row := range rows {
		if f := *m.figure(row); f != nil {
			most = max(most, f.Documents)
		}
	}
	rows, ranks := b.order(m, filter(rows, func(r *Row) bool { return *m.figure(r) != nil && 2*(*m.figure(r)).Documents >= most }))
	for i, row := range rows {
		f := *m.figure(row)
		f.Rank, f.Tied = ranks[i], ranks[i] != i+1 || i+1 < len(ranks) && ranks[i+1] == ranks[i]
	}
}

// leaders returns the rows that would share the first rank if they were alone.
func (b *Board) leaders(m measure, rows []*Row) []*Row {
	rows, ranks := b.order(m, filter(rows, func(r *Row) bool {
		f := *m.figure(r)
		return f.Ranked() && f.Value > 0 && len(r.RuledOut) == 0
	}))
	first, _ := slices.BinarySearch(ranks, 2)
	return rows[:first]
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// round keeps 12 digits.
func round(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 12, 64), 64)
	return v
}
