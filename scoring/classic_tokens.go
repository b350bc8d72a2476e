package scoring

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

func appendClassicTokens(tokens []token, v *vocabulary, text string) []token {
	for spelling := range strings.FieldsSeq(unlink(unlink(text, "!["), "[")) {
		if t := v.respelled(spelling, classicWord); t != noToken {
			tokens = append(tokens, t)
		}
	}
	return tokens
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
			if _, rest, ok = strings.Cut(rest, ")"); !ok {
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
	word := strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || r == '.' || r == ',' || unicode.Is(unicode.Other_Alphabetic, r) {
			return unicode.ToLower(r)
		}
		return -1
	}, spelling), ".,")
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
