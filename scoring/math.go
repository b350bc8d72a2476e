package scoring

import (
	"bytes"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A mathNode is LaTeX between single dollar signs, or, displayed, double ones.
type mathNode struct {
	ast.BaseInline
	latex   []byte
	display bool
}

var mathKind = ast.NewNodeKind("Math")

func (*mathNode) Kind() ast.NodeKind              { return mathKind }
func (n *mathNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// A mathParser reads math. Inline math has no space just inside its dollar signs.
type mathParser struct {
	// prices says that a dollar sign before a digit ends no math, as in "$5-$10".
	prices bool
}

func (mathParser) Trigger() []byte { return []byte{'$'} }

func (p mathParser) Parse(_ ast.Node, r text.Reader, _ parser.Context) ast.Node {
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
func (p mathParser) closes(n *mathNode, rest []byte) bool {
	if n.display {
		return len(rest) > 0 && rest[0] == '$'
	}
	price := p.prices && len(rest) > 0 && unicode.IsDigit(rune(rest[0]))
	return !price && len(n.latex) > 0 && !util.IsSpace(n.latex[len(n.latex)-1])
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

// formulaSymbols splits LaTeX into its commands, letters, digits and operators.
func formulaSymbols(v *vocabulary, latex string) (symbols []token) {
	runes := []rune(normalize(latex))
	for i := 0; i < len(runes); i++ {
		start := i
		if runes[i] == '\\' && i+1 < len(runes) {
			i++
			for isASCIILetter(runes[i]) && i+1 < len(runes) && isASCIILetter(runes[i+1]) {
				i++
			}
		}
		if r := runes[i]; !unicode.IsSpace(r) && (i > start || r != '{' && r != '}') {
			symbols = append(symbols, v.token(string(runes[start:i+1])))
		}
	}
	return symbols
}

func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

// A mathBlock is a formula between lines that start and end with "$$".
type mathBlock struct{ ast.BaseBlock }

var mathBlockKind = ast.NewNodeKind("MathBlock")

func (*mathBlock) Kind() ast.NodeKind              { return mathBlockKind }
func (*mathBlock) IsRaw() bool                     { return true }
func (n *mathBlock) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// A mathBlockParser keeps the lines of a formula, which may start with "-" or
// be just "=", from being read as lists and headings.
type mathBlockParser struct{}

var mathFence = []byte("$$")

func (mathBlockParser) Trigger() []byte                             { return []byte{'$'} }
func (mathBlockParser) CanInterruptParagraph() bool                 { return true }
func (mathBlockParser) CanAcceptIndentedLine() bool                 { return false }
func (mathBlockParser) Close(ast.Node, text.Reader, parser.Context) {}

func (mathBlockParser) Open(_ ast.Node, r text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := r.PeekLine()
	rest, ok := bytes.CutPrefix(bytes.TrimSpace(line), mathFence)
	if !ok || bytes.Contains(rest, mathFence) || !closesBeforeBlankLine(r.Source()[segment.Stop:]) {
		return nil, parser.NoChildren
	}
	n := &mathBlock{}
	n.Lines().Append(segment)
	r.AdvanceToEOL()
	return n, parser.NoChildren
}

// closesBeforeBlankLine reports whether the next fence ends a line of this paragraph.
func closesBeforeBlankLine(source []byte) bool {
	for line := range bytes.Lines(source) {
		if _, rest, found := bytes.Cut(line, mathFence); found || util.IsBlank(line) {
			return found && util.IsBlank(rest)
		}
	}
	return false
}

func (mathBlockParser) Continue(n ast.Node, r text.Reader, _ parser.Context) parser.State {
	line, segment := r.PeekLine()
	n.Lines().Append(segment)
	r.AdvanceToEOL()
	if bytes.Contains(line, mathFence) {
		return parser.Close
	}
	return parser.Continue | parser.NoChildren
}
