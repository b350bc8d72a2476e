package scoring

import (
	"math/bits"
	"slices"
)

// An index finds the output blocks that share tokens with a truth block.
type index struct {
	truth, out []bag
	// postings lists, for each token, the output blocks that hold it, in order.
	postings [][]posting
	// held counts the tokens of the bag that others are compared with.
	held []int32
	// largest is the size of the output's largest block.
	largest int32
}

// A bag is a block's token multiset.
type bag struct {
	// entries run, in the truth, from the rarest token on. They leave out the
	// tokens that the other side lacks, which count in size alone.
	entries      []entry
	size, shared int32
	// signature has a bit for each entry's token.
	signature [4]uint64
}

type entry struct {
	token token
	count int32
}

// A posting is a block that holds a token, with how many of the block's tokens
// are as common or commoner, and how many it has in all.
type posting struct{ block, rest, size int32 }

func newIndex(words int, truth, out []block, tokens func(*block) []token) *index {
	x := &index{held: make([]int32, words)}
	var inTruth [][]posting
	x.truth, inTruth = invert(words, truth, tokens)
	x.out, x.postings = invert(words, out, tokens)
	var byFrequency []uint64
	for t := range words {
		if len(inTruth[t]) > 0 && len(x.postings[t]) > 0 {
			byFrequency = append(byFrequency, uint64(len(x.postings[t]))<<32|uint64(t))
		}
	}
	slices.Sort(byFrequency)
	for _, key := range slices.Backward(byFrequency) {
		t := token(uint32(key))
		fill(x.truth, inTruth[t], t)
		fill(x.out, x.postings[t], t)
	}
	for i := range x.truth {
		slices.Reverse(x.truth[i].entries)
	}
	for i := range x.out {
		x.largest = max(x.largest, x.out[i].size)
	}
	return x
}

// invert returns empty bags, and postings whose rest is the token's count.
func invert(words int, blocks []block, tokens func(*block) []token) ([]bag, [][]posting) {
	bags, counts, total := make([]bag, len(blocks)), make([]int32, words), 0
	for i := range blocks {
		for _, t := range tokens(&blocks[i]) {
			counts[t]++
			total++
		}
	}
	postings, room, entries := make([][]posting, words), make([]posting, total), make([]entry, total)
	for t, n := range counts {
		postings[t], room = room[:0:n], room[n:]
	}
	for i := range blocks {
		all := tokens(&blocks[i])
		bags[i], entries = bag{entries: entries[:0:len(all)], size: int32(len(all))}, entries[len(all):]
		for _, t := range all {
			if list := postings[t]; len(list) > 0 && list[len(list)-1].block == int32(i) {
				list[len(list)-1].rest++
			} else {
				postings[t] = append(list, posting{int32(i), 1, int32(len(all))})
			}
		}
	}
	return bags, postings
}

// fill adds t to the bags that hold it, which hold only commoner tokens so far.
func fill(bags []bag, postings []posting, t token) {
	bit := uint32(t) * 0x9E3779B1 >> 24 // Fibonacci hashing, to 256 bits
	for i, p := range postings {
		b := &bags[p.block]
		b.entries = append(b.entries, entry{t, p.rest})
		b.shared += p.rest
		b.signature[bit/64] |= 1 << (bit % 64)
		postings[i].rest = b.shared
	}
}

// mostShared bounds the overlap of two bags: each bit that only one of them
// sets is a token that the other lacks.
func mostShared(a, b *bag) int32 {
	var onlyA, onlyB int
	for i := range a.signature {
		onlyA += bits.OnesCount64(a.signature[i] &^ b.signature[i])
		onlyB += bits.OnesCount64(b.signature[i] &^ a.signature[i])
	}
	return min(a.shared-int32(onlyA), b.shared-int32(onlyB))
}

// hold adds b, or with sign -1 takes it away, from the counts in held.
func hold(held []int32, b *bag, sign int32) {
	for _, e := range b.entries {
		held[e.token] += sign * e.count
	}
}

// sharedWith returns the overlap of b with held, whose counts may be negative.
func sharedWith(held []int32, b *bag) (n int32) {
	for _, e := range b.entries {
		n += min(e.count, max(held[e.token], 0))
	}
	return n
}

// sharedWithRun returns the overlap of all the bags together with held.
func sharedWithRun(held []int32, bags []bag) int32 {
	n := sharedWith(held, &bags[0])
	if len(bags) > 1 {
		hold(held, &bags[0], -1)
		n += sharedWithRun(held, bags[1:])
		hold(held, &bags[0], 1)
	}
	return n
}
