package scoring

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

// readClassic takes tokens from the text, or else from the raw Markdown, and
// blocks from the Markdown.
func readClassic(v *vocabulary, forms Truth) (document, error) {
	text, err := decode(*cmp.Or(forms.Text, forms.Markdown))
	if err != nil {
		return document{}, err
	}
	doc := document{tokens: appendClassicTokens(make([]token, 0, len(text)/6), v, text)}
	if forms.Markdown == nil {
		return doc, nil
	}
	if forms.Text != nil {
		text, err = decode(*forms.Markdown)
		if err != nil {
			return document{}, err
		}
	}
	r := classicReader{vocabulary: v, source: []byte(text), tokens: make([]token, 0, len(doc.tokens))}
	err = walkMarkdown(classicParser, r.source, r.visit)
	doc.blocks = r.blocks
	return doc, err
}

// A classicReader cuts Markdown into blocks as the classic profile does.
type classicReader struct {
	vocabulary *vocabulary
	source     []byte
	blocks     []block
	tokens     []token // of all blocks
	text       []byte  // of the open block
	inTable    bool
	inItem     bool
}

func (r *classicReader) visit(n ast.Node, entering bool) bool {
	if n.Type() == ast.TypeInline {
		r.inline(n, entering)
		return true
	}
	switch n := n.(type) {
	case *ast.Heading:
		r.edge(entering, heading1+kind(n.Level-1))
	case *ast.ListItem:
		r.edge(entering, listItem)
		r.inItem = entering
	case *east.Table:
		r.edge(entering, table)
		r.inTable = entering
	case *east.TableCell:
		r.text = append(r.text, ' ')
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		if r.edge(entering, code); entering {
			r.text = append(r.text, n.Lines().Value(r.source)...)
		}
	case *ast.HTMLBlock:
		if entering {
			r.html(htmlSource(n, r.source))
		}
	case *ast.Paragraph:
		if !r.inItem {
			r.end(paragraph)
		}
	}
	return true
}

func (r *classicReader) inline(n ast.Node, entering bool) {
	switch n := n.(type) {
	case *ast.Text:
		if entering {
			r.text = appendText(r.text, n, r.source, r.gap())
			if n.SoftLineBreak() || n.HardLineBreak() {
				r.text = append(r.text, ' ')
			}
		}
		return
	case *ast.Emphasis:
		if n.Level == 2 {
			r.text = append(r.text, "**"...)
			return
		}
	case *ast.Image:
		if !r.inTable {
			r.edge(entering, image)
		}
	case *ast.AutoLink:
		if !entering {
			r.text = append(r.text, n.Label(r.source)...)
		}
	case *mathNode:
		if !entering {
			r.text = append(r.text, n.latex...)
		}
		if n.display && !r.inTable {
			r.edge(entering, formula)
		}
	}
	if !bytes.HasSuffix(r.text, []byte("**")) {
		r.text = append(r.text, r.gap()...)
	}
}

// gap is what an inline boundary adds to the text.
func (r *classicReader) gap() string {
	if r.inTable {
		return ""
	}
	return " "
}

// html makes a paragraph of each line, without its tags.
func (r *classicReader) html(source []byte) {
	for line := range bytes.Lines(source) {
		r.end(paragraph)
		for len(line) > 0 {
			before, tag, _ := bytes.Cut(line, []byte("<"))
			r.text = append(r.text, before...)
			_, line, _ = bytes.Cut(tag, []byte(">"))
		}
		r.end(paragraph)
	}
}

// edge is the start or the end of a block of kind k. Text that it cuts short
// is a paragraph.
func (r *classicReader) edge(entering bool, k kind) {
	if entering {
		k = paragraph
	}
	r.end(k)
}

func (r *classicReader) end(k kind) {
	text := string(bytes.TrimSpace(r.text))
	r.text = r.text[:0]
	if text == "" && k != image && k != table {
		return
	}
	start := len(r.tokens)
	r.tokens = appendClassicTokens(r.tokens, r.vocabulary, text)
	r.blocks = append(r.blocks, block{
		kind: withFormulas(k, text), text: text, tokens: r.tokens[start:],
		bold: strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**"),
	})
}
