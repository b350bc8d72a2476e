package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/stats"
)

// A Board is the leaderboard of one format in one mode. Ranks hold within it.
type Board struct {
	Format, Mode string
	// Documents are those that any row attempted, in order of ID.
	Documents []*record.Document
	// Rows are in order of quality, then of agreement, and then of time.
	Rows []*Row
	// Best and Tables are the rows that lead on quality and on tables, among
	// those that the constraints allow. Several are a tie, the highest score first.
	Best, Tables []*Row
	// Agreeing are those that lead on agreement.
	Agreeing []*Row
	// Races has the ranking of costs without OCR, and then the one with OCR. One
	// that no row entered is left out.
	Races []*Race
	// Notes say what a reader must know to trust the ranks.
	Notes []string

	bootstrap *stats.Bootstrap
}

// A Race ranks the costs of rows on the documents that they all extracted.
type Race struct {
	OCR       bool
	Rows      []*Row
	Documents []*record.Document
	// Fastest and Lightest lead among the rows that the constraints allow.
	Fastest, Lightest []*Row
}

// A Row is one subject's line on a board.
type Row struct {
	Subject Subject
	Tool    *record.Framework
	// Results has the row's attempt at each of the board's Documents, or nil.
	Results []*Result
	// Tally counts every result but mixed batches.
	Tally
	// BatchMethod is "native" or "pool" for a batch.
	BatchMethod string
	// Mixed sums up the mixed batches, or is nil.
	Mixed *MixedBatch

	// Quality and its parts are means over the attempted documents that have the
	// score. A failure counts as 0. Each is nil where no document has it.
	Quality, Text, Layout, Tables, Order *Figure
	// Agreement is the mean over the documents that have no score.
	Agreement *Figure

	// OCR says that the costs below come from the calls in which OCR ran, and not
	// from the others. It is the kind that the row has more of.
	OCR bool
	// Time, CPU and Memory are geometric means over documents of the median time
	// of a call, its CPU time and its peak memory; Throughput is in bytes a second.
	// A batch has no Time or CPU, and has Rate, in documents a second. They cover
	// the documents of the row's race or, if it is Unranked, its own.
	Time, Rate, Throughput, CPU, Memory *Figure
	// Cost pools the samples of the same documents.
	Cost Cost
	// Unranked says why a row is in no race, or is empty.
	Unranked string

	// Marks are the caveats that go beside the row's name.
	Marks []Mark
	// RuledOut lists the constraints that the row breaks.
	RuledOut []Breach

	// single is the subject's single-file row for the format, if it has one. Only
	// that has a latency.
	single *Row
}

// Speed is the figure that the row's speed is ranked on: Time, or Rate for a batch.
func (r *Row) Speed() *Figure { return cmp.Or(r.Time, r.Rate) }

// Attempts returns the results that the row has.
func (r *Row) Attempts() []*Result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(x *Result) bool { return x == nil })
}

// Labels returns the label of each row.
func Labels(rows []*Row) []string {
	labels := make([]string, len(rows))
	for i, row := range rows {
		labels[i] = row.Subject.String()
	}
	return labels
}

// A MixedBatch sums up calls that each extracted several different documents.
type MixedBatch struct {
	// Attempted and Succeeded count documents.
	Attempted, Succeeded int
	// Rate and Throughput are the documents and bytes extracted in a second. They
	// are 0 where no call succeeded.
	Rate, Throughput float64
}

func mixedBatch(calls []*Result) *MixedBatch {
	if calls == nil {
		return nil
	}
	m := new(MixedBatch)
	var seconds, documents, bytes float64
	for _, x := range calls {
		m.Attempted += cmp.Or(len(x.Items), x.Documents)
		if x.Timed() {
			m.Succeeded += x.Documents
			seconds, documents, bytes = seconds+x.Median()/1e9, documents+float64(x.Documents), bytes+float64(x.Bytes)
		}
	}
	if seconds > 0 {
		m.Rate, m.Throughput = documents/seconds, bytes/seconds
	}
	return m
}

// runs splits results into its stretches of the same key.
func runs[K comparable](results []*Result, key func(*Result) K) (stretches [][]*Result) {
	start := 0
	for i := range results {
		if i+1 == len(results) || key(results[i+1]) != key(results[i]) {
			stretches, start = append(stretches, results[start:i+1]), i+1
		}
	}
	return stretches
}

func (r *Report) makeBoards() {
	for _, results := range runs(r.Results, func(x *Result) [2]string { return [2]string{x.Format, x.Mode} }) {
		if b := newBoard(results); len(b.Rows) > 0 {
			r.Boards = append(r.Boards, b)
		}
	}
	singles := map[caseKey]*Row{}
	for _, b := range r.Boards { // A format's single-file board comes first.
		for _, row := range b.Rows {
			key := caseKey{subject: row.Subject, format: b.Format}
			if b.Mode != record.Batch {
				singles[key] = row
			}
			row.single = singles[key]
		}
	}
	slices.SortStableFunc(r.Boards, func(a, b *Board) int {
		return cmp.Or(strings.Compare(b.Mode, a.Mode), len(b.Documents)-len(a.Documents), len(b.Rows)-len(a.Rows))
	})
}

func newBoard(results []*Result) *Board {
	b := &Board{Format: results[0].Format, Mode: results[0].Mode}
	place := map[*record.Document]int{}
	for _, x := range results {
		if x.Outcome.Attempted() && !x.Mixed() {
			place[x.Document] = 0
		}
	}
	b.Documents = slices.SortedFunc(maps.Keys(place), func(a, b *record.Document) int { return strings.Compare(a.ID, b.ID) })
	sources := make([]string, len(b.Documents))
	for i, d := range b.Documents {
		// Copies of one file are no more evidence than one of them.
		place[d], sources[i] = i, cmp.Or(d.Source, d.SHA256, d.ID)
	}
	b.bootstrap = stats.NewBootstrap(sources, seed)
	for _, own := range runs(results, func(x *Result) Subject { return x.Subject }) {
		if row := newRow(own, place); row.Attempted+row.Harness > 0 || row.Mixed != nil {
			b.Rows = append(b.Rows, row)
		}
	}
	return b
}

func newRow(results []*Result, place map[*record.Document]int) *Row {
	row := &Row{Subject: results[0].Subject, Tool: results[0].Tool, Results: make([]*Result, len(place))}
	var mixed []*Result
	withOCR := 0
	for _, x := range results {
		row.BatchMethod = cmp.Or(row.BatchMethod, x.BatchMethod)
		switch {
		case x.Mixed() && x.Outcome.Attempted():
			mixed = append(mixed, x)
		case !x.Mixed():
			if row.Add(x); x.Outcome.Attempted() {
				row.Results[place[x.Document]] = x
			}
			if x.Outcome == record.OK && x.OCR {
				withOCR++
			}
		}
	}
	row.Mixed, row.OCR = mixedBatch(mixed), 2*withOCR > row.Succeeded
	// A failure cannot say whether OCR ran, so it counts where the successes do.
	for _, x := range results {
		if x.Outcome.Failed() && row.Succeeded > 0 {
			x.OCR = row.OCR
		}
	}
	return row
}
