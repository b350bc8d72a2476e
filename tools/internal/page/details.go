package page

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/scoring"
	"github.com/extractbench/extractbench/tools/internal/leaderboard"
	"github.com/extractbench/extractbench/tools/internal/pool"
)

const (
	// detailBudget is how many bytes of the page the cases' texts may take.
	detailBudget = 9 << 20
	// maxShown is how many characters of one text are shown.
	maxShown = 60_000
)

// details has what the page shows of single cases, by their places in cases.
type details struct {
	Texts []string        `json:"texts"`
	Cases map[int]*detail `json:"cases"`

	places map[string]int
	marker marker
	tokens func(scoring.Output) []string
	spent  int
}

// A detail has two sides, or else the record's own Lines.
type detail struct {
	Sides []side   `json:"sides,omitempty"`
	Lines []string `json:"lines,omitempty"`
}

type side struct {
	Title string `json:"title"`
	// Text is a place in Texts.
	Text  int    `json:"text"`
	Marks []mark `json:"marks,omitempty"`
}

// newDetails takes each row's worst case, then each row's second worst, and so on
// until the budget is spent. Its note says what that left out.
func newDetails(r *leaderboard.Report, c *cases) (d *details, note string) {
	d = &details{Cases: map[int]*detail{}, places: map[string]int{}, marker: marker{}, tokens: r.Tokens}
	if r.NoText {
		return d, "This report was made with --no-text, so it holds no document's text and no error message."
	}
	type candidate struct {
		x     *pool.Result
		peers []*pool.Result
		turn  int
	}
	var queue []candidate
	for _, b := range r.MainBoards() {
		var own []candidate
		peers := make([][]*pool.Result, len(b.Documents))
		for i := range peers {
			peers[i] = b.Attempts(i)
		}
		for _, row := range b.Rows {
			own = own[:0]
			for i, x := range row.Results {
				if x != nil && x.Outcome == record.OK {
					own = append(own, candidate{x: x, peers: peers[i]})
				}
			}
			slices.SortStableFunc(own, func(a, b candidate) int { return cmp.Compare(merit(a.x), merit(b.x)) })
			for turn := range own {
				own[turn].turn = turn
			}
			queue = append(queue, own...)
		}
	}
	slices.SortStableFunc(queue, func(a, b candidate) int { return a.turn - b.turn })
	for i, next := range queue {
		if d.spent > detailBudget {
			return d, fmt.Sprintf("To stay quick, this page holds the detail of %d of %d cases: each framework's worst in each format. The other outputs are in the outputs folder.", i, len(queue))
		}
		one := d.describe(next.x, next.peers)
		d.Cases[c.index[next.x]] = one
		d.spend(one)
	}
	return d, ""
}

func merit(x *pool.Result) float64 {
	if x.Quality != nil {
		return x.Quality.Quality
	}
	return *cmp.Or(x.Agreement, new(1.0))
}

func (d *details) spend(v any) {
	data, _ := json.Marshal(v) // Only strings and whole numbers.
	d.spent += len(data) + 10
}

func (d *details) describe(x *pool.Result, peers []*pool.Result) *detail {
	one := &detail{}
	var lost, invented []scoring.Block
	out, saved := x.Run.Output(x.Result)
	title, reference, found := referenceFor(x, peers)
	if q := x.Quality; q != nil {
		lost, invented = q.MissingBlocks, q.ExtraBlocks
		one.Lines = explain(q, saved && found)
	}
	switch {
	case saved && found:
		left, right := d.tokens(reference), d.tokens(out)
		one.Sides = []side{d.side(title, reference, left, right, lost), d.side(x.Contender.String(), out, right, left, invented)}
	case saved:
		one.Sides = []side{d.side(x.Contender.String(), out, nil, nil, nil)}
	}
	return one
}

// referenceFor returns the truth, or else the output of another engine that agrees most with the rest.
func referenceFor(x *pool.Result, peers []*pool.Result) (title string, text scoring.Output, ok bool) {
	if x.Quality != nil {
		text, ok = x.Run.Saved(x.Document.Truth)
		if x.Document.Draft {
			return "Truth (an uncorrected draft)", text, ok
		}
		return "Truth", text, ok
	}
	peers = slices.DeleteFunc(slices.Clone(peers), func(p *pool.Result) bool {
		return p.Engine() == x.Engine() || p.Outcome != record.OK || p.Agreement == nil
	})
	if len(peers) == 0 {
		return "", text, false
	}
	best := slices.MaxFunc(peers, func(a, b *pool.Result) int { return cmp.Compare(*a.Agreement, *b.Agreement) })
	text, ok = best.Run.Output(best.Result)
	return best.Contender.String() + ", which agrees most with the others (it is no truth)", text, ok
}

func (d *details) side(title string, out scoring.Output, own, other []string, unmatched []scoring.Block) side {
	text := strings.ToValidUTF8(out.Content, "\ufffd")
	if utf8.RuneCountInString(text) > maxShown {
		text, title = fmt.Sprintf("%.*s", maxShown, text), fmt.Sprintf("%s, its first %d characters", title, maxShown)
	}
	place, known := d.places[text]
	if !known {
		place, d.Texts = len(d.Texts), append(d.Texts, text)
		d.places[text] = place
		d.spend(text)
	}
	return side{title, place, d.marker.marks(text, own, other, unmatched)}
}

// explain words the record's explanation. Where the texts are shown, they mark
// the words and blocks.
func explain(q *scoring.Result, shown bool) (lines []string) {
	list := func(title string, items []string) {
		if items != nil {
			lines = append(lines, title+": "+strings.Join(items, " · "))
		}
	}
	tokens := func(counts []scoring.TokenCount) (items []string) {
		for _, c := range counts {
			items = append(items, strings.TrimSuffix(fmt.Sprintf("%.40s ×%d", c.Token, c.Count), " ×1"))
		}
		return items
	}
	blocks := func(blocks []scoring.Block) (items []string) {
		for _, b := range blocks {
			items = append(items, b.Kind+" “"+b.Text+"”")
		}
		return items
	}
	list("Lost numbers", tokens(q.LostNumbers))
	if !shown {
		list("Lost words", tokens(q.Missing))
		list("Invented words", tokens(q.Extra))
		list("Unmatched in the truth", blocks(q.MissingBlocks))
		list("Unmatched in the output", blocks(q.ExtraBlocks))
	}
	var changes []string
	for _, pair := range q.CrossKind {
		changes = append(changes, pair.Truth.Kind+" → "+pair.Output.Kind)
	}
	list("Changed kind", slices.Compact(slices.Sorted(slices.Values(changes))))
	return lines
}
