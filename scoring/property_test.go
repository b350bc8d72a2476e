package scoring

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func requireInRange(t require.TestingT, r Result) {
	values := r.Values()
	values["precision"], values["recall"] = r.Precision, r.Recall
	for name, k := range r.Kinds {
		values[name] = k.F1
	}
	for key, value := range values {
		require.True(t, 0 <= value && value <= 1, "%s is %v", key, value)
	}
}

var scraps = []string{
	"rope ", "chain ", "-5", "1,000.0", "港", "é", "²", " ", "\n", "\n\n", "\t", "# ", "- ", "1. ", "> ", "**", "_", "`", "```",
	"$", "$$", `\frac`, `\`, "![a](b)", "[", "](", "|a|b|\n|-|-|\n", "|", "<table>", "<tr>", "<td colspan=2>", "</table>",
	"<ol>", "<li>", "<sup>", "<!--", "<style>", "&amp;", "\x00", "\xff",
	`\(`, `\)`, `\[`, `\]`, "^", "{", "}", "(", ")", "[^1]", "[^a]: ", "[x]", "---\n", "a: b\n", "=\n", ".", `\sqrt[`, `\begin{`, `\text`,
}

// soup is any mix of words and markup.
var soup = rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(scraps), rapid.SampledFrom(scraps), rapid.StringN(0, 3, -1)), 0, 60),
	func(parts []string) string { return strings.Join(parts, "") })

func TestTextAgainstItselfScoresOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := soup.Draw(t, "text")
		requirePerfect(t, score(t, rapid.SampledFrom(profiles).Draw(t, "profile"), text, text))
	})
}

func TestScoresLieInRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		requireInRange(t, score(t, rapid.SampledFrom(profiles).Draw(t, "profile"), soup.Draw(t, "truth"), soup.Draw(t, "out")))
	})
}

// spelled draws a document, and returns it plainly spelled and spelled at random.
func spelled(t *rapid.T) (plain, other string) {
	layouts := [][]string{ // the first of each is the plain one
		{"%s %s", "%s\n%s", "<p>%s %s</p>", "<div>%s<br>%s</div>", "*%s* [%s](https://example.org)", "%s <!-- x --><span>%s</span>"},
		{"## %s %s", "%s %s\n---", "<h2>%s %s</h2>", "## **%s** %s ##"},
		{"- %s\n- %s", "* %s\n\n* %s", "<ul><li>%s</li><li>%s</li></ul>"},
		{"1. %s\n2. %s", "1) %s\n1) %s", "<ol>\n<li>%s\n<li><p>%s</p>\n</ol>"},
		{"```\n%s %s\n```", "~~~go\n%s %s\n~~~", "<pre>%s %s</pre>"},
		{"| %s | %s |\n| --- | --- |", "|||\n|:-|-:|\n|%s|%s|", "<table>\n <tr>\n  <th>\n%s\n  </th><td><b>%s</b></td></tr></table>"},
	}
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"office", "café", "rope", "it's", "12", "(-5)", "10-20", "港口"}), 1, 5)
	respellings := []func(string) string{
		strings.Clone, norm.NFD.String,
		strings.NewReplacer("ffi", "ﬃ", "'", "’", "12", "１２", "(-", "(−", "0-", "0–").Replace,
		strings.NewReplacer("ro", "ro\u00AD", "ca", "c\u200Ba", " ", "\u00A0").Replace,
	}
	for range rapid.IntRange(1, 6).Draw(t, "blocks") {
		layout := rapid.SampledFrom(layouts).Draw(t, "layout")
		a, b := strings.Join(words.Draw(t, "a"), " "), strings.Join(words.Draw(t, "b"), " ")
		respell := rapid.SampledFrom(respellings).Draw(t, "respell")
		plain += fmt.Sprintf(layout[0], a, b) + "\n\n***\n\n"
		other += fmt.Sprintf(rapid.SampledFrom(layout).Draw(t, "spelling"), respell(a), respell(b)) + "\n\n<hr>\n\n"
	}
	return plain, other
}

func TestRespellingChangesNoNormalizedScore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		truth, otherTruth := spelled(t)
		out, otherOut := spelled(t)
		requirePerfect(t, score(t, Normalized, truth, otherTruth))
		want, got := score(t, Normalized, truth, out), score(t, Normalized, otherTruth, otherOut)
		require.Equal(t, want.Values(), got.Values())
	})
}

func FuzzClassic(f *testing.F)    { fuzzReader(f, Classic, false) }
func FuzzNormalized(f *testing.F) { fuzzReader(f, Normalized, false) }
func FuzzPlain(f *testing.F)      { fuzzReader(f, Normalized, true) }

func fuzzReader(f *testing.F, p Profile, plain bool) {
	f.Add(strings.Join(scraps, ""))
	f.Add(pipes + "\n$$\na\n$$\n\n1. " + sentence)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Score(p, Truth{Markdown: new(pipes + "\n" + text[:len(text)/2])}, Output{Content: text, Plain: plain})
		if err != nil {
			require.ErrorIs(t, err, ErrTooLarge)
		}
		requireInRange(t, r)
		for _, extra := range r.Extra {
			require.True(t, extra.Token != "" && utf8.ValidString(extra.Token), "token %q", extra.Token)
		}
	})
}
