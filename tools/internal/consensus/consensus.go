// Package consensus judges the outputs for one document without trusting a
// truth: by how far they agree, by their quality against each other, and by signs of damage.
package consensus

import (
	"cmp"
	"math"
	"slices"

	"github.com/extractbench/extractbench/scoring"
)

// An Output is one framework's output for the document.
type Output struct {
	// Engine is shared by outputs that together have one vote.
	Engine string
	Text   scoring.Output
	// Tokens are its words in order. A failure has none, and no vote.
	Tokens []string
}

// A Comparison holds the outputs for one document.
type Comparison struct {
	outputs []Output
	ids     map[string]int
	// bags counts each output's tokens, by id.
	bags [][]int32
	// engines lists the outputs of each engine that has any text.
	engines [][]int
	// Agreement has, for each output, the mean over the other engines of its token
	// F1 with theirs. It is NaN where no other engine has any text.
	Agreement []float64
}

// New compares the outputs for one document.
func New(outputs []Output) *Comparison {
	c := &Comparison{outputs: outputs, ids: map[string]int{}, Agreement: make([]float64, len(outputs))}
	place := map[string]int{}
	for i, o := range outputs {
		c.bags = append(c.bags, c.count(o.Tokens))
		if len(o.Tokens) == 0 {
			continue
		}
		if _, ok := place[o.Engine]; !ok {
			place[o.Engine], c.engines = len(c.engines), append(c.engines, nil)
		}
		c.engines[place[o.Engine]] = append(c.engines[place[o.Engine]], i)
	}
	for i, o := range outputs {
		var sum, votes float64
		for _, members := range c.engines {
			if outputs[members[0]].Engine == o.Engine {
				continue
			}
			votes++
			for _, j := range members {
				sum += f1(c.bags[i], c.bags[j], len(o.Tokens)+len(outputs[j].Tokens)) / float64(len(members))
			}
		}
		c.Agreement[i] = sum / votes
	}
	return c
}

// count's result is only as long as the ids that are known by then.
func (c *Comparison) count(tokens []string) []int32 {
	bag := make([]int32, len(c.ids))
	for _, token := range tokens {
		id, known := c.ids[token]
		if !known {
			id, bag = len(c.ids), append(bag, 0)
			c.ids[token] = id
		}
		bag[id]++
	}
	return bag
}

func at(bag []int32, id int) int32 {
	if id < len(bag) {
		return bag[id]
	}
	return 0
}

func f1(a, b []int32, tokens int) float64 {
	shared := 0
	for id := range min(len(a), len(b)) {
		shared += int(min(a[id], b[id]))
	}
	return 2 * float64(shared) / float64(tokens)
}

// Engines counts those that have a vote.
func (c *Comparison) Engines() int { return len(c.engines) }

// Mean is the mean agreement of the engines that have text, or NaN for under two.
func (c *Comparison) Mean() float64 {
	if len(c.engines) < 2 {
		return math.NaN()
	}
	sum := 0.0
	for _, members := range c.engines {
		for _, i := range members {
			sum += c.Agreement[i] / float64(len(members))
		}
	}
	return sum / float64(len(c.engines))
}

// Apart returns the two outputs with text that have the least in common, the one that
// agrees less with the others first. It needs two engines.
func (c *Comparison) Apart() (pair [2]int) {
	least, texts := math.Inf(1), slices.Concat(c.engines...)
	for _, i := range texts {
		for _, j := range texts {
			if i == j || c.Agreement[i] > c.Agreement[j] {
				continue
			}
			if shared := f1(c.bags[i], c.bags[j], len(c.outputs[i].Tokens)+len(c.outputs[j].Tokens)); shared < least {
				least, pair = shared, [2]int{i, j}
			}
		}
	}
	return pair
}

// representatives returns each engine's output that agrees most with the others, the
// highest agreement first.
func (c *Comparison) representatives() (outputs []int) {
	higher := func(i, j int) int { return cmp.Compare(c.Agreement[j], c.Agreement[i]) }
	for _, members := range c.engines {
		outputs = append(outputs, slices.MinFunc(members, higher))
	}
	slices.SortStableFunc(outputs, higher)
	return outputs
}
