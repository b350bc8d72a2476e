package scoring_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/scoring"
)

// builtInTruths returns the texts that the built-in corpus is made from. Of
// the one long text it takes the first pages, to stay quick.
func builtInTruths(t *testing.T) map[string]string {
	const longest = 8000
	names, err := fs.Glob(fixtures.Sources(), "*.md")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	truths := map[string]string{}
	for _, name := range names {
		text, err := fs.ReadFile(fixtures.Sources(), name)
		require.NoError(t, err)
		if len(text) > longest {
			text = text[:bytes.LastIndex(text[:longest], []byte("\n\n"))+1]
		}
		truths[name] = string(text)
	}
	return truths
}

func quality(t *testing.T, truth, out string) float64 {
	r, err := scoring.Score(scoring.Normalized, scoring.Truth{Markdown: &truth}, scoring.Output{Content: out})
	require.NoError(t, err)
	return r.Quality
}

// A site is neighbouring words, rows, cells or blocks that all read differently.
type site struct {
	start, end int
	parts      []string
	glue       string
}

// A unit is a way to find sites: the first group of each match, split at glue.
type unit struct {
	pattern *regexp.Regexp
	glue    string
}

var units = map[string]unit{
	"words":  {regexp.MustCompile(` ((?:[\pL\pM]+ ){2}[\pL\pM]+) `), " "},
	"rows":   {regexp.MustCompile(`(?m)^((?:\|.*[\pL\pN].*\|\n){2}\|.*[\pL\pN].*\|)$`), "\n"},
	"cells":  {regexp.MustCompile(`(?m)^\| ((?:[^|\n]+ \| ){2}[^|\n]+) \|.*\n[|\n][^-:]`), " | "}, // of no header, which sets the columns
	"blocks": {regexp.MustCompile(`(?m)\n\n((?:[#\pL].*\n\n){2}[#\pL].*)$`), "\n\n"},
}

func (u unit) sites(text string) (sites []site) {
	for _, at := range u.pattern.FindAllStringSubmatchIndex(text, -1) {
		s := site{at[2], at[3], strings.Split(text[at[2]:at[3]], u.glue), u.glue}
		readings := map[string]bool{"": true}
		for _, part := range s.parts {
			readings[strings.Join(scoring.Tokens(scoring.Output{Content: part}), " ")] = true
		}
		if len(readings) > len(s.parts) {
			sites = append(sites, s)
		}
	}
	return sites
}

// assertFalls damages ever more of the sites, in a seeded order.
func assertFalls(t *testing.T, name, truth string, sites []site, damage func([]string) []string) {
	order, before := rand.New(rand.NewPCG(7, uint64(len(truth)))).Perm(len(sites)), 1.0
	for count := 1; count < 3*len(sites); count *= 3 {
		out := truth
		for _, i := range slices.Backward(slices.Sorted(slices.Values(order[:min(count, len(sites))]))) {
			s := sites[i]
			out = out[:s.start] + strings.Join(damage(s.parts), s.glue) + out[s.end:]
		}
		now := quality(t, truth, out)
		assert.Less(t, now, 1.0, "%s, at %d sites", name, count)
		assert.LessOrEqual(t, now, before, "%s, at %d sites", name, count)
		before = now
	}
}

func TestDamageLowersQuality(t *testing.T) {
	truths := builtInTruths(t)
	for unitName, u := range units {
		sitesOf := map[string][]site{}
		for file, truth := range truths {
			sitesOf[file] = u.sites(truth)
		}
		for name, damage := range map[string]func([]string) []string{
			"dropping":  func(p []string) []string { return []string{p[0], p[2]} },
			"repeating": func(p []string) []string { return []string{p[0], p[1], p[1], p[2]} },
			"swapping":  func(p []string) []string { return []string{p[1], p[0], p[2]} },
			"reversing": func(p []string) []string { return []string{p[2], p[1], p[0]} },
		} {
			t.Run(name+" "+unitName, func(t *testing.T) {
				damaged := 0
				for file, truth := range truths {
					sites := sitesOf[file]
					assertFalls(t, file, truth, sites, damage)
					damaged += min(len(sites), 1)
				}
				assert.Greater(t, damaged, 10)
			})
		}
	}
}

func TestAnotherNumberLowersQuality(t *testing.T) {
	number := unit{regexp.MustCompile(` (-?\d[\d,.]*\d|\d) `), "\x00"}
	for name, change := range map[string]func(string) string{
		"digit": func(n string) string { return fmt.Sprint(n[:len(n)-1], (n[len(n)-1]-'0'+3)%10) },
		"sign":  func(n string) string { return strings.TrimPrefix("-"+n, "--") },
	} {
		t.Run(name, func(t *testing.T) {
			damaged := 0
			for file, truth := range builtInTruths(t) {
				sites := number.sites(truth)
				assertFalls(t, file, truth, sites, func(p []string) []string { return []string{change(p[0])} })
				damaged += min(len(sites), 1)
			}
			assert.Greater(t, damaged, 10)
		})
	}
}

func TestRespellingKeepsQuality(t *testing.T) {
	replace := func(pattern, with string) func(string) string {
		re := regexp.MustCompile(pattern)
		return func(text string) string { return re.ReplaceAllString(text, with) }
	}
	within := func(pattern string, change func(string) string) func(string) string {
		re := regexp.MustCompile(pattern)
		return func(text string) string { return re.ReplaceAllStringFunc(text, change) }
	}
	row := func(line string) string { return "<tr><td>" + strings.ReplaceAll(strings.Trim(line, "|"), "|", "<td>") }
	for name, respell := range map[string]func(string) string{
		"decomposed":     norm.NFD.String,
		"ligatures":      strings.NewReplacer("fi", "ﬁ", "fl", "ﬂ").Replace,
		"CRLF":           strings.NewReplacer("\n", "\r\n").Replace,
		"front matter":   func(text string) string { return "---\nlang: und\n---\n" + text },
		"HTML headings":  replace(`(?m)^## (.*)$`, "<h2>$1</h2>"),
		"star bullets":   replace(`(?m)^- `, "* "),
		"PDFium hyphens": replace(`(?m)^(\pL[^|\n]*\pL)(tion )`, "$1\x02$2"),
		"math fences":    replace(`(?m)^\$\$(.*)\$\$$`, "```math\n$1\n```"),
		"math brackets":  replace(`(?m)^\$\$(.*)\$\$$`, "\\[\n$1\n\\]"),
		"spaced math":    within(`(?m)^\$\$.*\$\$$`, replace(`(\\[a-z]+|[^$])`, " $1 ")),
		"percent math":   replace(` (\d+)% `, ` $$$1\%$$ `),
		"HTML tables": within(`(?m)(^\|[^*\x60\n]*\|\n){3,}\n`, func(table string) string {
			lines := strings.Split(strings.TrimSpace(table), "\n")
			return "<table>" + within(`(?m)^.+$`, row)(strings.Join(slices.Delete(lines, 1, 2), "\n")) + "</table>\n\n"
		}),
	} {
		t.Run(name, func(t *testing.T) {
			changed := 0
			for file, truth := range builtInTruths(t) {
				damaged := strings.Replace(truth, " the ", " ", 3)
				assert.Equal(t, 1.0, quality(t, truth, respell(truth)), file)
				assert.Equal(t, quality(t, truth, damaged), quality(t, truth, respell(damaged)), file)
				if respell(truth) != truth {
					changed++
				}
			}
			assert.Positive(t, changed)
		})
	}
}
