package scoring

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

// readNormalized takes tokens and blocks from the text that a reader would see.
func readNormalized(v *vocabulary, out Output) (document, error) {
	text, err := decode(out.Content)
	if err != nil {
		return document{}, err
	}
	p := &page{tokenizer: tokenizer{vocabulary: v, tokens: make([]token, 0, len(text)/6)}}
	if out.Plain {
		p.readPlain(text)
	} else {
		r := markdownReader{page: p, source: []byte(text)}
		if err := walkMarkdown(normalizedParser, r.source, r.visit); err != nil {
			return document{}, err
		}
	}
	p.writeNumber()
	p.endTable()
	return document{tokens: p.tokens, blocks: p.blocks}, nil
}

// readPlain makes a paragraph of the text between blank lines.
func (p *page) readPlain(text string) {
	start, end := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		if strings.TrimSpace(line) == "" || end == len(text) {
			p.addBlock(block{kind: paragraph, text: text[start:end]})
			start = end
		}
	}
}

// A markdownReader writes Markdown to a page, each node as its HTML would be.
type markdownReader struct {
	*page
	source  []byte
	scratch []byte
}

func (r *markdownReader) visit(n ast.Node, entering bool) bool {
	if n.Type() == ast.TypeInline {
		return r.inline(n, entering)
	}
	r.hidden = false // an unclosed <style> hides no more than its block
	switch n := n.(type) {
	case *ast.Heading:
		r.element(heading1+kind(n.Level-1), entering)
	case *ast.List:
		r.list(entering, n.IsOrdered(), n.Start)
	case *ast.ListItem:
		if r.item(entering); entering {
			r.renumber(n)
		}
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		if entering {
			r.codeBlock(n)
		}
	case *mathBlock:
		if r.element(formula, entering); entering {
			r.write(bytes.ReplaceAll(n.Lines().Value(r.source), mathFence, nil))
		}
	case *ast.HTMLBlock:
		if entering {
			r.html(htmlSource(n, r.source))
		}
	case *east.Table:
		r.table(entering)
	case *east.TableHeader, *east.TableRow:
		r.row(entering)
	case *east.TableCell:
		r.cell(entering, 1, 1)
		r.inPipeCell = entering
	default:
		r.boundary()
	}
	return true
}

func (r *markdownReader) inline(n ast.Node, entering bool) bool {
	if emphasis, ok := n.(*ast.Emphasis); ok && emphasis.Level == 2 {
		r.embolden(entering)
	}
	if !entering {
		return true
	}
	switch n := n.(type) {
	case *ast.Text:
		r.textNode(n)
	case *ast.AutoLink:
		r.write(n.Label(r.source))
	case *ast.RawHTML:
		r.html(n.Segments.Value(r.source))
	case *ast.Image:
		r.image()
		return false
	case *mathNode:
		if n.display {
			r.element(formula, true)
			defer r.element(formula, false)
		}
		r.write(n.latex)
	}
	return true
}

func (r *markdownReader) textNode(n *ast.Text) {
	r.scratch = appendText(r.scratch[:0], n, r.source, "")
	if n.IsRaw() && r.inPipeCell {
		r.scratch = bytes.ReplaceAll(r.scratch, []byte(`\|`), []byte("|"))
	}
	if n.HardLineBreak() {
		r.scratch = append(r.scratch, ' ')
	} else if n.SoftLineBreak() {
		r.scratch = append(r.scratch, '\n')
	}
	r.write(r.scratch)
}

func (r *markdownReader) codeBlock(n ast.Node) {
	lines := n.Lines().Value(r.source)
	if n.Kind() == ast.KindCodeBlock && (r.tables > 0 || r.htmlLists > 0) {
		r.html(lines) // indented HTML that goes on after a blank line
		return
	}
	r.element(code, true)
	r.write(lines)
	r.element(code, false)
}

// renumber gives an item the number that it was written with, unless that
// repeats the number before it, which is Markdown for "the next".
func (r *markdownReader) renumber(item ast.Node) {
	if n, ok := r.writtenNumber(item); ok {
		if before, ok := r.writtenNumber(item.PreviousSibling()); !ok || n != before {
			r.numberItem(n)
		}
	}
}

func (r *markdownReader) writtenNumber(item ast.Node) (n int, ok bool) {
	if item == nil || item.Pos() < 0 || item.Pos() >= len(r.source) {
		return 0, false
	}
	for _, c := range bytes.TrimLeft(r.source[item.Pos():], " \t") {
		if c < '0' || c > '9' {
			break
		}
		n, ok = n*10+int(c-'0'), true
	}
	return n, ok
}
