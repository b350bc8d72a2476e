package scoring

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A classicMathParser reads math as the classic profile does. Inline math has no
// space just inside its dollar signs.
type classicMathParser struct{}

func (classicMathParser) Trigger() []byte { return []byte{'$'} }

func (p classicMathParser) Parse(_ ast.Node, r text.Reader, _ parser.Context) ast.Node {
	line, _ := r.PeekLine()
	n, fence := &mathNode{display: bytes.HasPrefix(line, []byte("$$"))}, 1
	if n.display {
		fence = 2
	} else if len(line) < 2 || util.IsSpace(line[1]) {
		return nil
	}
	r.Advance(fence)
	for line, _ = r.PeekLine(); line != nil; line, _ = r.PeekLine() {
		end := indexDollar(line)
		if end < 0 {
			n.latex = append(n.latex, line...)
			r.AdvanceLine()
			continue
		}
		n.latex = append(n.latex, line[:end]...)
		if !p.closes(n, line[end+1:]) {
			break
		}
		r.Advance(end + fence)
		return n
	}
	return nil
}

// closes reports whether the dollar sign between n and rest ends n.
func (classicMathParser) closes(n *mathNode, rest []byte) bool {
	if n.display {
		return len(rest) > 0 && rest[0] == '$'
	}
	return len(n.latex) > 0 && !util.IsSpace(n.latex[len(n.latex)-1])
}

// indexDollar finds the first dollar sign that is not escaped.
func indexDollar(line []byte) int {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '$':
			return i
		}
	}
	return -1
}

// withFormulas returns formula for a paragraph or code block that holds LaTeX,
// and otherwise k.
func withFormulas(k kind, text string) kind {
	commands := []string{`\frac`, `\sum`, `\int`, `\begin{`, `\end{`, `\left`, `\right`, `\sqrt`, `\mathbb`, `\mathcal`}
	switch k {
	case code:
		commands = commands[:3]
	case paragraph:
		if _, power, ok := strings.Cut(text, "^{"); ok && strings.Contains(power, "}") {
			return formula
		}
	default:
		return k
	}
	if at := strings.IndexByte(text, '\\'); at == 0 ||
		at > 0 && slices.ContainsFunc(commands, func(c string) bool { return strings.Contains(text[at:], c) }) {
		return formula
	}
	return k
}
