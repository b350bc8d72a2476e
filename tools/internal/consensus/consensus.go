// Package consensus judges the outputs for one document without trusting a
// truth: by how far they agree, and by signs of damage.
package consensus

import (
	"cmp"
	"math"
	"slices"
)

// A Voice is one framework's output for the document.
type Voice struct {
	// Engine is shared by voices that together have one vote.
	Engine string
	// Tokens are its words in order. A failure has none, and no vote.
	Tokens []string
}

// A Poll compares the voices on one document.
type Poll struct {
	voices []Voice
	ids    map[string]int
	// bags counts each voice's tokens, by id.
	bags [][]int32
	// engines lists the voices of each engine that has any text.
	engines [][]int
	// Agreement has, for each voice, the mean over the other engines of its token
	// F1 with theirs. It is NaN where no other engine has any text.
	Agreement []float64
}

// New holds a poll.
func New(voices []Voice) *Poll {
	p := &Poll{voices: voices, ids: map[string]int{}, Agreement: make([]float64, len(voices))}
	place := map[string]int{}
	for i, v := range voices {
		if p.bags = append(p.bags, p.count(v.Tokens)); len(v.Tokens) == 0 {
			continue
		}
		if _, ok := place[v.Engine]; !ok {
			place[v.Engine], p.engines = len(p.engines), append(p.engines, nil)
		}
		p.engines[place[v.Engine]] = append(p.engines[place[v.Engine]], i)
	}
	for i, v := range voices {
		var sum, votes float64
		for _, members := range p.engines {
			if voices[members[0]].Engine == v.Engine {
				continue
			}
			votes++
			for _, j := range members {
				sum += f1(p.bags[i], p.bags[j], len(v.Tokens)+len(voices[j].Tokens)) / float64(len(members))
			}
		}
		p.Agreement[i] = sum / votes
	}
	return p
}

// count's result is only as long as the ids that are known by then.
func (p *Poll) count(tokens []string) []int32 {
	bag := make([]int32, len(p.ids))
	for _, token := range tokens {
		id, known := p.ids[token]
		if !known {
			id, bag = len(p.ids), append(bag, 0)
			p.ids[token] = id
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
func (p *Poll) Engines() int { return len(p.engines) }

// Mean is the mean agreement of the engines that have text, or NaN for under two.
func (p *Poll) Mean() float64 {
	if len(p.engines) < 2 {
		return math.NaN()
	}
	sum := 0.0
	for _, members := range p.engines {
		for _, i := range members {
			sum += p.Agreement[i] / float64(len(members))
		}
	}
	return sum / float64(len(p.engines))
}

// speakers returns each engine's voice that agrees most with the others, the
// highest agreement first.
func (p *Poll) speakers() (voices []int) {
	higher := func(i, j int) int { return cmp.Compare(p.Agreement[j], p.Agreement[i]) }
	for _, members := range p.engines {
		voices = append(voices, slices.MinFunc(members, higher))
	}
	slices.SortStableFunc(voices, higher)
	return voices
}
