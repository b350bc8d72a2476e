package consensus

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	// minPassage is how many different words, with letters, make a passage.
	minPassage = 4
	// Engines that agree above closeAgreement, and are all further than clearGap
	// below that from the truth, cast doubt on all of it.
	closeAgreement, clearGap = 0.9, 0.05
)

// A Doubt says why a truth is suspect.
type Doubt struct {
	Reason string `json:"reason"`
	// Passage is text that the truth lacks, as tokens.
	Passage string `json:"passage,omitempty"`
}

// Doubt returns nil, unless the engines agree with each other and not with truth.
func (p *Poll) Doubt(truth []string) *Doubt {
	if len(p.engines) < 2 {
		return nil
	}
	bag, speakers := p.count(truth), p.speakers()
	quorum := max(2, (2*len(speakers)+2)/3)
	if passage := p.lacking(truth, bag, speakers, quorum); passage != nil {
		return &Doubt{
			fmt.Sprintf("at least %d of %d independent engines found a passage that the truth lacks", quorum, len(speakers)),
			fmt.Sprintf("%.200s", strings.Join(passage, " ")),
		}
	}
	best := 0.0
	for i, v := range p.voices {
		if len(v.Tokens) > 0 {
			best = max(best, f1(bag, p.bags[i], len(truth)+len(v.Tokens)))
		}
	}
	// Two engines may well miss the same text, such as that in pictures.
	if mean := p.Mean(); len(speakers) >= 3 && mean >= closeAgreement && best < mean-clearGap {
		return &Doubt{Reason: fmt.Sprintf("%d independent engines agree at %.2f, and none comes closer to the truth than %.2f", len(speakers), mean, best)}
	}
	return nil
}

// lacking returns the longest run of words of which a quorum has more than the
// truth. It passes over running headers and repeated table headers: runs that come
// again and again, or that repeat what the truth has elsewhere.
func (p *Poll) lacking(truth []string, bag []int32, speakers []int, quorum int) (longest []string) {
	surplus, counts := make([]int32, len(p.ids)), make([]int32, len(speakers))
	for id := range surplus {
		for i, voice := range speakers {
			counts[i] = at(p.bags[voice], id)
		}
		slices.Sort(counts)
		surplus[id] = counts[len(counts)-quorum] - at(bag, id)
	}
	tokens := p.voices[speakers[0]].Tokens
	repeats := repeated(tokens, truth)
	for start, end := 0, 0; start < len(tokens); start = end + 1 {
		once, words := 0, map[string]bool{}
		for end = start; end < len(tokens) && surplus[p.ids[tokens[end]]] > 0; end++ {
			if word := tokens[end]; !repeats[end] && !words[word] && strings.ContainsFunc(word, unicode.IsLetter) {
				if words[word] = true; surplus[p.ids[word]] == 1 {
					once++
				}
			}
		}
		if len(words) >= minPassage && 2*once >= len(words) && end-start > len(longest) {
			longest = tokens[start:end]
		}
	}
	return longest
}

// repeated says of each token whether it is one of three in a row that truth has too.
func repeated(tokens, truth []string) []bool {
	known := map[[3]string]bool{}
	for i := 3; i <= len(truth); i++ {
		known[[3]string(truth[i-3:i])] = true
	}
	found := make([]bool, len(tokens))
	for i := 3; i <= len(tokens); i++ {
		if known[[3]string(tokens[i-3:i])] {
			found[i-3], found[i-2], found[i-1] = true, true, true
		}
	}
	return found
}
