// Package plain keeps users' text, such as file names and error messages, from
// being read as anything but text.
package plain

import (
	"strings"
	"unicode"
)

// Line makes s safe as one line or table cell in a terminal: white space is
// collapsed, and control and direction codes become U+FFFD.
func Line(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.Join(strings.Fields(s), " "))
}

// Indented is [Line], but keeps the spaces that s starts with.
func Indented(s string) string { return s[:len(s)-len(strings.TrimLeft(s, " "))] + Line(s) }

// Markdown makes s safe as text within a line or table cell of GitHub's Markdown.
func Markdown(s string) string {
	var b strings.Builder
	for _, r := range Line(s) {
		if strings.ContainsRune("\\`*_[]<>|&~$#!@", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Cell keeps a spreadsheet from reading s, a CSV field, as a formula.
func Cell(s string) string {
	if s = Line(s); s != "" && strings.ContainsRune("=+-@", rune(s[0])) {
		return "'" + s
	}
	return s
}
