package scoring

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

func appendClassicTokens(tokens []token, v *vocabulary, text string) []token {
	text = unlink(unlink(text, "!["), "[")
	word := make([]byte, 0, 64)
	for i := 0; i < len(text); i++ {
		// Most words are ASCII, and are lowered and filtered as they are read.
		start, bits := i, byte(0)
		for word = word[:0]; i < len(text) && text[i] != ' ' && (text[i] < '\t' || text[i] > '\r'); i++ {
			bits |= text[i]
			if c := classicASCII[text[i]]; c != 0 {
				word = append(word, c)
			}
		}
		if bits >= utf8.RuneSelf {
			for spelling := range strings.FieldsSeq(text[start:i]) {
				tokens = v.appendRespelled(tokens, spelling, classicWord)
			}
		} else if n := len(word); n > 0 && word[0] >= 'a' && word[n-1] >= '0' && string(word) != "infinity" {
			tokens = append(tokens, v.tokenOfBytes(word))
		} else if n > 0 {
			tokens = v.appendRespelled(tokens, text[start:i], classicWord)
		}
	}
	return tokens
}

// classicASCII holds what classicRune makes of each ASCII byte, or 0.
var classicASCII = func() (kept [256]byte) {
	for r := range rune(utf8.RuneSelf) {
		kept[r] = byte(max(0, classicRune(r)))
	}
	return kept
}()

// classicRune returns r in lower case, or -1 if it is not kept.
func classicRune(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsNumber(r) || r == '.' || r == ',' || unicode.Is(unicode.Other_Alphabetic, r) {
		return unicode.ToLower(r)
	}
	return -1
}

// unlink replaces each open + "label](target)" by its label.
func unlink(text, open string) string {
	var b strings.Builder
	done := 0
	for at := 0; ; {
		before, rest, _ := strings.Cut(text[at:], open)
		label, rest, ok := strings.Cut(rest, "]")
		if !ok {
			break
		}
		if strings.HasPrefix(rest, "(") {
			_, rest, ok = strings.Cut(rest, ")")
			if !ok {
				break
			}
			b.WriteString(text[done : at+len(before)])
			b.WriteString(label)
			done = len(text) - len(rest)
		}
		at = len(text) - len(rest)
	}
	if done == 0 {
		return text
	}
	return b.String() + text[done:]
}

func classicWord(spelling string) string {
	if strings.Contains(spelling, "Σ") { // the one letter whose lower case depends on its place
		spelling = cases.Lower(language.Und).String(spelling)
	}
	word := strings.Trim(strings.Map(classicRune, spelling), ".,")
	if word == "infinity" {
		return "inf"
	}
	return shortestFloat(word)
}

// shortestFloat respells word if it is a decimal float of at most 15 digits.
func shortestFloat(word string) string {
	if word == "" || word[0] > '9' || strings.Trim(word, "0123456789.e") != "" ||
		len(word)-strings.Count(word, ".")-strings.Count(word, "e") > 15 {
		return word
	}
	value, err := strconv.ParseFloat(word, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return word
	} else if math.IsInf(value, 0) {
		return "inf"
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
