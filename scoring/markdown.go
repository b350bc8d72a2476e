package scoring

import (
	"bytes"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var classicParser, normalizedParser = newParser(mathParser{}), newParser(mathParser{prices: true})

// newParser reads CommonMark with tables, strikethrough and math.
func newParser(math mathParser) parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(util.Prioritized(math, 150), util.Prioritized(extension.NewStrikethroughParser(), 500)),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
	)
}

// walkMarkdown parses source and visits each node on entering and on leaving.
// It skips the children of a node for which visit returns false.
func walkMarkdown(p parser.Parser, source []byte, visit func(n ast.Node, entering bool) bool) error {
	return ast.Walk(p.Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if visit(n, entering) {
			return ast.WalkContinue, nil
		}
		return ast.WalkSkipChildren, nil
	})
}

// appendText appends a text node as it is shown, with gap before each
// escape and around each entity.
func appendText(dst []byte, n *ast.Text, source []byte, gap string) []byte {
	s := n.Segment.Value(source)
	for !n.IsRaw() {
		at := bytes.IndexAny(s, `\&`)
		if at < 0 || at == len(s)-1 {
			break
		}
		dst, s = append(dst, s[:at]...), s[at:]
		shown, size := unescape(s)
		if size > 1 {
			dst = append(dst, gap...)
		}
		if dst = append(dst, shown...); size > 2 {
			dst = append(dst, gap...)
		}
		s = s[size:]
	}
	return append(dst, s...)
}

// unescape reads the escape or entity that s starts with, or else one byte.
func unescape(s []byte) (shown string, size int) {
	const longestEntity = 33
	if s[0] == '\\' && util.IsPunct(s[1]) {
		return string(s[1:2]), 2
	}
	if end := bytes.IndexAny(s[1:min(len(s), longestEntity)], `;&\ `) + 1; s[0] == '&' && s[end] == ';' {
		// A name that only starts with an entity's, such as &notes;, is text.
		if shown := html.UnescapeString(string(s[:end+1])); shown == ";" || !strings.HasSuffix(shown, ";") {
			return shown, end + 1
		}
	}
	return string(s[:1]), 1
}

// htmlSource returns the lines of an HTML block.
func htmlSource(n *ast.HTMLBlock, source []byte) []byte {
	lines := n.Lines().Value(source)
	if n.HasClosure() {
		lines = append(lines, n.ClosureLine.Value(source)...)
	}
	return lines
}
