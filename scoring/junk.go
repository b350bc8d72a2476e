package scoring

import "strings"

const (
	// longestRule is more marks than any rule or leader has: the widest page in
	// small type holds about 250.
	longestRule = 400
	// junkStretch is how many further marks make a token, about a long word's worth.
	junkStretch = 10
)

// A markRun is one mark repeated, with nothing but white space in between. Each
// line that has ended counts as one stretch at most, so that the ruled lines of
// a form are no junk, while a loop of short lines is.
type markRun struct {
	mark            string
	earlier, inLine int
}

func (m *markRun) endLine() { m.earlier, m.inLine = m.earlier+min(m.inLine, junkStretch), 0 }

// repeat counts a character that is in no word, and emits a token for each
// stretch past the longest rule.
func (z *tokenizer) repeat(mark string) {
	m := &z.marks
	switch {
	case mark == "\n":
		m.endLine()
	case mark == m.mark:
		m.inLine++
		if past := m.earlier + m.inLine - longestRule; past > 0 && past%junkStretch == 0 {
			z.emit(strings.Repeat(mark, 3))
		}
	case strings.TrimSpace(mark) != "":
		*m = markRun{mark: mark, inLine: 1}
	}
}
