package leaderboard

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/consensus"
	"github.com/extractbench/extractbench/tools/internal/pool"
)

// A Finding is what the outputs for one document say, taken together.
type Finding struct {
	Document string `json:"document"`
	// Engines counts the independent ones that returned text, and Agreement is their mean.
	Engines   int     `json:"engines"`
	Agreement float64 `json:"agreement"`
	// Suspicion is nil unless the truth is suspect.
	*consensus.Suspicion

	scored bool
}

// compareOutputs gives each result its agreement and damage, and lists the
// suspect truths and the disputed documents.
func (r *Report) compareOutputs() {
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	boards := r.MainBoards()
	findings := make([][]*Finding, len(boards))
	for n, b := range boards {
		findings[n] = make([]*Finding, len(b.Documents))
		for i := range b.Documents {
			work.Go(func() error {
				findings[n][i] = r.compareDocument(b.Attempts(i))
				return nil
			})
		}
	}
	_ = work.Wait() // Nothing fails.
	for _, f := range slices.Concat(findings...) {
		if f != nil && f.Suspicion != nil {
			r.Suspects = append(r.Suspects, f)
		} else if f != nil && !f.scored {
			r.Disputed = append(r.Disputed, f)
		}
	}
	slices.SortStableFunc(r.Disputed, func(a, b *Finding) int { return cmp.Compare(a.Agreement, b.Agreement) })
}

// Attempts returns the results that the rows have for document i.
func (b *Board) Attempts(i int) (results []*pool.Result) {
	for _, row := range b.Rows {
		if x := row.Results[i]; x != nil {
			results = append(results, x)
		}
	}
	return results
}

func (r *Report) compareDocument(results []*pool.Result) *Finding {
	scored := slices.ContainsFunc(results, (*pool.Result).Scored)
	// Documents are compared side by side already, so two at once will do for a large one.
	var work errgroup.Group
	work.SetLimit(2)
	all := make([]*consensus.Output, len(results))
	for i, x := range results {
		work.Go(func() error {
			all[i] = r.readOutput(x)
			return nil
		})
	}
	_ = work.Wait() // Nothing fails.
	var outputs []consensus.Output
	var compared []*pool.Result
	for i, output := range all {
		if output != nil {
			outputs, compared = append(outputs, *output), append(compared, results[i])
		}
	}
	comparison := consensus.New(outputs)
	// With one engine left, the failed would score 0 and it would have no score.
	if comparison.Engines() < 2 {
		return nil
	}
	for i, x := range compared {
		if !math.IsNaN(comparison.Agreement[i]) {
			x.Agreement = new(round(comparison.Agreement[i]))
		}
	}
	first := compared[slices.IndexFunc(compared, func(x *pool.Result) bool { return x.Outcome == record.OK })]
	f := &Finding{Document: first.Fixture, Engines: comparison.Engines(), Agreement: round(comparison.Mean()), scored: scored}
	if truth, ok := first.Run.Saved(first.Document.Truth); ok && scored {
		f.Suspicion = comparison.Suspicion(r.Tokens(truth))
	}
	return f
}

// readOutput gives x its signs of damage, and returns its output, or nil if that is lost.
func (r *Report) readOutput(x *pool.Result) *consensus.Output {
	output := &consensus.Output{Engine: x.Engine()}
	if x.Outcome == record.Empty {
		x.Damage = []string{consensus.NoText}
	}
	if x.Outcome != record.OK {
		return output
	}
	out, ok := x.Run.Output(x.Result)
	if !ok {
		if (x.Output != "" || !x.Scored()) && !x.Run.Converted {
			r.lostOutputs.Add(1)
		}
		return nil
	}
	output.Tokens = r.Tokens(out)
	x.Damage = consensus.Damage(out.Content, output.Tokens)
	return output
}

// foundNothing reports a success whose output is of no use, such as the bare
// image link that a scan gives without OCR.
func foundNothing(x *pool.Result) bool {
	if x.Outcome != record.OK {
		return false
	}
	if x.Quality != nil {
		return x.Quality.Quality == 0
	}
	return slices.Contains(x.Damage, consensus.NoText)
}

// Damage counts a row's documents by their signs of damage, as "glued words in 2".
func (r *Row) Damage() (counts []string) {
	for _, sign := range []string{consensus.NoText, consensus.Replacements, consensus.Glued, consensus.Shattered} {
		if n := len(pool.Filter(r.Attempts(), func(x *pool.Result) bool { return slices.Contains(x.Damage, sign) })); n > 0 {
			counts = append(counts, fmt.Sprintf("%s in %d", sign, n))
		}
	}
	return counts
}

func (b *Board) noteAgreement(note func(format string, args ...any)) {
	engines, covered := map[string]bool{}, 0
	for _, row := range b.Rows {
		if n := row.Figure(pool.Agreement).Documents; n > 0 {
			engines[cmp.Or(row.Tool.Engine, row.Tool.Name)], covered = true, max(covered, n)
		}
	}
	if len(engines) == 2 {
		note("Agreement between two engines cannot say which is right; %s adds more.", display.Command("setup"))
	}
	if unscored := len(b.Documents) - b.Scored(); covered > 0 && covered < unscored {
		note("Agreement covers %d of the %d documents without a score: on the others, under two engines found text.", covered, unscored)
	}
}

func (r *Report) noteOutputs() {
	note := func(format string, args ...any) { r.Notes = append(r.Notes, fmt.Sprintf(format, args...)) }
	ids := func(findings []*Finding) (ids []string) {
		for _, f := range findings {
			ids = append(ids, f.Document)
		}
		return ids
	}
	if r.Suspects != nil {
		note("Suspect truth, as independent tools agree with each other and not with it: %s.", display.Few(ids(r.Suspects)))
	}
	if disputed := pool.Filter(r.Disputed, func(f *Finding) bool { return f.Agreement < 0.95 }); disputed != nil {
		note("The tools disagree most on %s.", strings.Join(ids(disputed[:min(3, len(disputed))]), ", "))
	}
	if lost := int(r.lostOutputs.Load()); lost > 0 {
		note("Agreement and comparisons lack %s, which -dump-outputs saves beside the stream.", display.Count(lost, "output"))
	}
}

// DropText removes all that may quote a document: lost and invented words,
// passages, and the frameworks' error messages.
func (r *Report) DropText() {
	r.NoText = true
	drop := func(result *record.Result) {
		if result.Outcome.Failed() {
			result.Error = ""
		}
		if result.Quality != nil {
			bare := *result.Quality
			bare.Explanation, result.Quality = bare.Top(0), &bare
		}
	}
	for _, x := range r.Cases {
		drop(&x.Result)
		for i := range x.Items {
			drop(&x.Items[i].Result)
		}
		for _, rep := range x.Repetitions {
			drop(&rep.Result)
		}
	}
	for _, f := range r.Suspects {
		f.Passage = ""
	}
}
