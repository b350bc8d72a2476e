package scoring

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v3/process"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// A cost is CPU seconds, which other processes disturb less than they do the
// clock, and allocated bytes.
type cost struct{ seconds, bytes float64 }

func (c *cost) add(b *testing.B, work func()) {
	runtime.GC()
	before := spentSoFar(b)
	work()
	after := spentSoFar(b)
	c.seconds += after.seconds - before.seconds
	c.bytes += after.bytes - before.bytes
}

func spentSoFar(b *testing.B) cost {
	times, err := (&process.Process{Pid: int32(os.Getpid())}).Times()
	require.NoError(b, err)
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return cost{times.User + times.System, float64(memory.TotalAlloc)}
}

// scoreWithoutTrees gives TF1, SF1 and the order, with tables compared by their tokens.
func scoreWithoutTrees(p Profile, truth Truth, out Output) (r Result, err error) {
	c, err := readBoth(p, truth, out)
	if err == nil {
		c.tables = nil
		c.scoreTokens(&r)
		c.scoreLayout(&r)
	}
	return r, err
}

// BenchmarkPublicSpeed reports the cost of scoring the Kreuzberg pairs, as a
// multiple of goldmark's bare parse of both sides. Run it with -cpu 1.
func BenchmarkPublicSpeed(b *testing.B) {
	pairs := publicPairs(b, "kreuzberg")
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser()
	var sources [][]byte
	for _, p := range pairs {
		sources = append(sources, []byte(*p.truth.Markdown), []byte(p.out.Content))
	}
	for _, c := range []struct {
		name    string
		profile Profile
		score   func(Profile, Truth, Output) (Result, error)
	}{
		{"classic", Classic, scoreWithoutTrees},
		{"normalized", Normalized, scoreWithoutTrees},
		{"normalized-all", Normalized, Score},
	} {
		b.Run("scores="+c.name, func(b *testing.B) {
			var parsing, scoring cost
			for b.Loop() {
				b.StopTimer()
				parsing.add(b, func() {
					for _, source := range sources {
						markdown.Parse(text.NewReader(source))
					}
				})
				b.StartTimer()
				scoring.add(b, func() {
					for _, p := range pairs {
						_, err := c.score(c.profile, p.truth, p.out)
						require.NoError(b, err)
					}
				})
			}
			b.ReportMetric(scoring.seconds/parsing.seconds, "x-parse")
		})
	}
}

// prose returns blocks of 3 to 60 words, and the same with a share of them replaced.
func prose(blocks int, replaced float64, word func() uint64) (Truth, Output) {
	random := rand.New(rand.NewPCG(3, 4))
	spell := func() string {
		var letters []byte
		for n := word() + 26; n > 0; n /= 26 {
			letters = append(letters, 'a'+byte(n%26))
		}
		return string(letters) + " "
	}
	var truth, out strings.Builder
	for i := range blocks {
		start, words := "\n\n", 10+random.IntN(51)
		if i%10 == 0 {
			start, words = "\n\n## ", 3+random.IntN(4)
		}
		truth.WriteString(start)
		out.WriteString(start)
		for range words {
			w := spell()
			if truth.WriteString(w); random.Float64() < replaced {
				w = spell()
			}
			out.WriteString(w)
		}
	}
	return Truth{Markdown: new(truth.String())}, Output{Content: out.String()}
}

// zipfWords draws from 50,000 words about as often as English uses its own.
func zipfWords() func() uint64 {
	return rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.05, 2, 50_000).Uint64
}

// evenWords draws evenly from 5,000 words, so that none is rare.
func evenWords() func() uint64 {
	random := rand.New(rand.NewPCG(1, 2))
	return func() uint64 { return random.Uint64N(5_000) }
}

// BenchmarkGrowth reports what 20,000 blocks a side cost as a multiple of 2,000,
// with 5% of the words replaced.
func BenchmarkGrowth(b *testing.B) {
	for _, p := range []Profile{Classic, Normalized} {
		for name, words := range map[string]func() func() uint64{"zipf": zipfWords, "even": evenWords} {
			b.Run(fmt.Sprintf("profile=%s/words=%s", p, name), func(b *testing.B) {
				scoring := func(blocks, times int) func() {
					truth, out := prose(blocks, 0.05, words())
					return func() {
						for range times {
							r, err := Score(p, truth, out)
							require.NoError(b, err)
							require.NotContains(b, r.Approximate, "f1_score_layout")
						}
					}
				}
				const times = 5
				scoreSmall, scoreLarge := scoring(2_000, times), scoring(20_000, 1)
				var small, large cost
				for b.Loop() {
					small.add(b, scoreSmall)
					large.add(b, scoreLarge)
				}
				b.ReportMetric(times*large.seconds/small.seconds, "x-time")
				b.ReportMetric(times*large.bytes/small.bytes, "x-memory")
			})
		}
	}
}

// BenchmarkUnrelated scores two texts of 20,000 blocks that share only their language.
func BenchmarkUnrelated(b *testing.B) {
	truth, out := prose(20_000, 1, zipfWords())
	for _, p := range []Profile{Classic, Normalized} {
		b.Run("profile="+string(p), func(b *testing.B) {
			var spent cost
			for b.Loop() {
				spent.add(b, func() {
					_, err := Score(p, truth, out)
					require.NoError(b, err)
				})
			}
			b.ReportMetric(spent.seconds/float64(b.N), "cpu-s/op")
		})
	}
}

// BenchmarkManyBlocks reports the megabytes that one-letter blocks allocate: a
// million, which are refused, and the most that are scored.
func BenchmarkManyBlocks(b *testing.B) {
	for _, c := range []struct {
		name, block string
		plain       bool
	}{{"paragraphs", "a\n\n", false}, {"items", "- a\n", false}, {"html", "<p>a", false}, {"plain", "a\n\n", true}} {
		for _, blocks := range []int{1_000_000, maxBlocks - 1} {
			b.Run(fmt.Sprintf("kind=%s/blocks=%d", c.name, blocks), func(b *testing.B) {
				out := Output{Content: strings.Repeat(c.block, blocks), Plain: c.plain}
				var spent cost
				for b.Loop() {
					spent.add(b, func() {
						_, err := Score(Normalized, Truth{Markdown: new(sentence)}, out)
						require.Equal(b, blocks > maxBlocks, err != nil)
					})
				}
				b.ReportMetric(spent.bytes/float64(b.N)/1e6, "allocated-MB/op")
			})
		}
	}
}
