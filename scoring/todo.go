package scoring

import "slices"

type cell struct {
	text          string
	rows, columns int
}
type grid struct{ rows [][]cell }
type tableScorer struct{}

func newTableScorer() *tableScorer          { return nil }
func (c *comparison) scoreTables(*Result)   {}
func (c *comparison) scoreSequence(*Result) {}

func (c *comparison) matchBlocks() (matches []match, exact bool) {
	var all []match
	have := make([]int, len(c.vocabulary.words))
	score := func(a, b, next []token) float64 {
		n := 0
		for _, t := range a {
			have[t]++
		}
		for _, list := range [][]token{b, next} {
			for _, t := range list {
				if have[t] > 0 {
					have[t]--
					n++
				}
			}
		}
		for _, t := range a {
			have[t] = 0
		}
		return f1(n, len(a), len(b)+len(next))
	}
	for i, t := range c.truth.blocks {
		for j, o := range c.out.blocks {
			k, least := compatibility(t.kind, o.kind, o.bold), threshold(len(t.tokens), len(o.tokens))
			s := k * score(t.tokens, o.tokens, nil)
			if t.kind == image && o.kind == image {
				s = 1
			}
			if s >= least {
				all = append(all, match{run{i, 1}, run{j, 1}, s})
			}
			if j+1 < len(c.out.blocks) {
				if joined := k * score(t.tokens, o.tokens, c.out.blocks[j+1].tokens); joined > s && joined >= least {
					all = append(all, match{run{i, 1}, run{j, 2}, joined})
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b match) int {
		if a.before(b) {
			return -1
		}
		return 1
	})
	truth, out := newCredits(&c.truth), newCredits(&c.out)
	for _, m := range all {
		if !truth.matched[m.truth.start] && !out.matched[m.out.start] && !out.matched[m.out.start+m.out.length-1] {
			truth.give(m.truth, 1)
			out.give(m.out, 1)
			matches = append(matches, m)
		}
	}
	return matches, true
}
