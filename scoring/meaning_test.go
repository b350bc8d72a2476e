package scoring

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSameMeaningScoresOne(t *testing.T) {
	const law = "$$F = \\frac{m v^2}{r}$$"
	repeat := strings.Repeat
	for name, texts := range map[string][2]string{
		"spaced formula":          {`$$x_{i} = 2.5 a^{10}$$`, `$$ x _ i = 2 . 5 \, a ^ { 1 0 } $$`},
		"spaced inline math":      {`so $y=10x^{2}$ holds`, `so $ y = 1 0 x ^ 2 $ holds`},
		"needless braces":         {law, `$${F} = {\frac{{m} v^{{2}}}r}$$`},
		"order of scripts":        {`$$x_i^2$$`, `$$x^{2}_{i}$$`},
		"sizes and synonyms":      {`$$(\frac12) \le \alpha$$`, `$$\displaystyle\left(\dfrac{1}{2}\right) ≤ α$$`},
		"alignment":               {`$$a = b$$`, `$$\begin{aligned} a &= b \end{aligned}$$`},
		"brackets":                {law, "\\[\nF\n=\n\\frac{m v^2}{r}\n\\]"},
		"brackets in a line":      {"so\n\n$$F = m a$$\n\nholds", `so \[F = m a\] holds`},
		"math fence":              {law, "```math\nF = \\frac{m v^2}{r}\n```"},
		"bare LaTeX":              {`$$a_{1} * b_{2} * c = \{x\}$$`, `a_{1} * b_{2} * c = \{x\}`},
		"bare LaTeX in HTML":      {law, `<p>F = \frac{m v^2}{r}</p>`},
		"inline delimiters":       {"a $x_1 + y$ b", "a \\(x_1 +\ny\\) b"},
		"words in math":           {"for each kg of clay", `for $\text{each kg}$ of $\text{c l a y}$`},
		"math for prose":          {"up 7% to 5 kg ± 0.5 of H₂O at 10⁻³, ≠ ½ α", `up $7\%$ to $5\,\mathrm{kg}$ $\pm$0.5 of $\mathrm{H}_2\mathrm{O}$ at \(10^{-3}\), $\neq \frac{1}{2}$ $\alpha$`},
		"subtraction":             {"s = 2t³ − 3t² − 12 in 10–20", `$s = 2t^3-3t^2-12 \hfill$ in $10-20$`},
		"acute for an apostrophe": {"don't", "don´t"},
		"math in HTML":            {"|7%|\n|-|", `<table><tr><td>$7 \%$</td></tr></table>`},
		"LaTeX note mark":         {sentence + ".<sup>3</sup> " + another, sentence + `.\({ }^{3}\) ` + another},
		"escaped brackets":        {"[12]\n\n(1) as [sic] (see the note)", `\[12\]` + "\n\n" + `\(1\) as \[sic\] \(see the note\)`},
		"dollars in prose":        {`\$ 5 + \$ 6 or 5\$/kg to 6\$/kg`, "$ 5 + $ 6 or 5$/kg to 6$/kg"},
		"footnote":                {"In 1990.[^a] Rope[^b]\n\n[^a]: 港口\n[^b]: Chain", "In 1990.¹ Rope<sup>2</sup>\n\n1\\. 港口\n\n2\\. Chain"},
		"losses":                  {"-4,310 -$5 -$6 -2.5% -7%", "(4,310) $(5) ($ 6) (2.5%) ( 7 )%"},
		"trailing zeros":          {"0.5 1.5 1234.5", "0.500 1.50 1,234.500"},
		"leaders":                 {"Quay 7 Pier 8 Loss -9", "Quay . . . .7 Pier…8 Loss.....-9"},
		"boxes":                   {"- ☑ rope\n- ☐ chain\n- ☒ hook □", `- [X] rope` + "\n- [ ] chain\n" + `- <input type="checkbox" checked> hook \[ \]`},
		"boxes in cells":          {"|☑|☐|\n|-|-|", "|[x]|[ ]|\n|-|-|"},
		"rules and blanks":        {"Name\n\n" + sentence, "Name " + repeat(repeat("_", 90)+"\n", 12) + "\n" + repeat("-", 250) + "\n\n" + sentence + repeat(" .", 150)},
		"empty cells":             {"|a|\n|-|\n" + repeat("||\n", 600), "<table><tr><td>a" + repeat("<tr><td>", 600)},
		"front matter":            {sentence, "---\ntitle: \"Quay: a guide\"\ntags:\n  - rope\n...\n" + sentence},
		"rule, no matter":         {"## " + sentence, "---\n" + sentence + "\n---"},
		"PDFium's hyphens":        {"harbour well-known", "har\x02bour well\uFFFE\nknown"},
		"hyphen before a br":      {"harbour wall", "har-<br>bour wall"},
		"table cut by a page":     {pipes, "|item|count|\n|-|-|\n|rope|12|\n\n|chain|85|\n|-|-|"},
	} {
		t.Run(name, func(t *testing.T) { requirePerfect(t, score(t, Normalized, texts[0], texts[1])) })
	}
}

func TestOtherMeaningCosts(t *testing.T) {
	repeat := strings.Repeat
	for name, c := range map[string]struct {
		truth, out string
		most       float64
	}{
		"words reversed":        {"one two three four", "four three two one", 0.6},
		"Arabic reversed":       {"ترفع الرافعة الحديد فوق المركب", "المركب فوق الحديد الرافعة ترفع", 0.6},
		"words sorted":          {"we lift and drop beams", "and beams drop lift we", 0.7},
		"labels a row off":      {"|a|1|\n|-|-|\n|b|2|\n|c|3|", "|b|1|\n|-|-|\n|c|2|\n|a|3|", 0.8},
		"fraction upside down":  {`$$\frac{a+b}{c}$$`, `$$\frac{c}{a+b}$$`, 0.8},
		"inline fraction":       {`at $\frac{3}{4}$`, `at $\frac{4}{3}$`, 0.5},
		"needed braces":         {`$$e^{2x}$$`, `$$e^2x$$`, 0.95},
		"power for an index":    {`$$x_2$$`, `$$x^2$$`, 0.95},
		"formula as code":       {"$$a = b$$", "```\na = b\n```", 0.8},
		"loss as a gain":        {"net (870)", "net 870", 0.5},
		"a German thousand":     {"Miete 2.500", "Miete 2.5", 0.5},
		"unequal as equal":      {"a ≠ b", "a = b", 0.9},
		"ticks swapped":         {"- [x] rope\n- [ ] chain", "- [ ] rope\n- [x] chain", 0.8},
		"footnote lost":         {"港口[^1]\n\n[^1]: 起重机停在码头", "港口[^1]", 0.6},
		"replacement marks":     {sentence, sentence + repeat("\uFFFD", 30), 0.5},
		"loop of dots":          {sentence, sentence + repeat(" .", 2000), 0.3},
		"loop of short lines":   {sentence, sentence + repeat("\n\n.", 2000), 0.3},
		"loop drawn as a rule":  {sentence, sentence + "\n\n" + repeat("_", 2000), 0.5},
		"loop below a line":     {"# " + sentence, sentence + "\n" + repeat("=", 2000), 0.6},
		"table given twice":     {pipes, pipes + "\n" + pipes, 0.8},
		"front matter, too far": {sentence, sentence + "\n\n---\ntitle: Quay\n---", 0.9},
	} {
		t.Run(name, func(t *testing.T) { assert.Less(t, score(t, Normalized, c.truth, c.out).Quality, c.most) })
	}
}

func TestTablesCutByAPage(t *testing.T) {
	const head, rope, chain, hook = "|item|count|\n|-|-|\n", "|rope|12|\n", "|chain|85|\n", "|hook|3|\n"
	for name, c := range map[string]struct {
		truth, out string
		teds       float64
	}{
		"header repeated":     {head + rope + chain + hook, head + rope + "\nPage 2\n\n" + head + chain + "\n" + head + hook, 1},
		"longest piece last":  {head + rope + chain + hook, head + rope + "\n" + head + chain + hook, 1},
		"next table missed":   {head + rope + chain + "\n" + towns, head + rope + "\n" + head + chain, 0.5},
		"two tables stay two": {head + rope + "\n" + head + chain, head + rope + "\n" + head + chain, 1},
		"other column count":  {head + rope + chain, head + rope + "\n|chain|85||\n|-|-|-|", 0.35},
	} {
		assert.InDelta(t, c.teds, *score(t, Normalized, c.truth, c.out).TEDS, 1e-9, name)
	}
	assert.Equal(t, 1.0, *score(t, Normalized, head+rope+chain, head+rope+"\n"+head+chain).Layout)
}

func TestWhatIsAFormula(t *testing.T) {
	for text, want := range map[string]string{
		`\sum_k w_k`: "formula", `P = nRT \cdot V^{-1}`: "formula", "```latex\n\\sqrt{2}\n```": "formula",
		`the term x^{2} grows`: "paragraph", `$x^{2}$`: "paragraph", `C:\Users\ann`: "paragraph", `\[x\]`: "paragraph",
		"```\nprint(\"\\frac\")\n```": "code",
	} {
		if blocks := Blocks(Output{Content: text}); assert.Len(t, blocks, 1, text) {
			assert.Equal(t, want, blocks[0].Kind, text)
		}
	}
}

func TestAFormulaGivesFewTokens(t *testing.T) {
	assert.Equal(t, []string{"y", "ax2", "bx", "2c"}, Tokens(Output{Content: `$$y = \frac { a x ^ { 2 } - b x } { 2 c }$$`}))
}

func TestRules(t *testing.T) {
	fresh := score(t, Normalized, "a", "a")
	assert.False(t, fresh.Outdated())
	assert.True(t, (&Result{Profile: Normalized}).Outdated())
	assert.False(t, (&Result{Profile: Classic}).Outdated())
	assert.Equal(t, "normalized, revision 1", Normalized.Rules(0))
}
