package scoring

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A tokenizer cuts visible text into the tokens of the normalized profile.
type tokenizer struct {
	vocabulary *vocabulary
	tokens     []token
	word       []byte // the token that is being read
}

// add appends the tokens of text to z.tokens, and returns them.
func (z *tokenizer) add(text string) []token {
	start := len(z.tokens)
	text = normalize(text)
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			i++
			continue
		}
		switch class, size := first(text[i:]); class {
		case letter, mark, digit:
			i = len(text) - len(z.readWord(text[i:]))
		case unspaced:
			i = len(text) - len(z.readGrapheme(text[i:], size))
		case currency, sign:
			if endsInDigit(text[:i]) || startsNumber(strings.TrimLeftFunc(text[i+size:], unicode.IsSpace)) {
				z.emit(text[i : i+size])
			}
			i += size
		default:
			if startsNumber(text[i:]) && mayPrecedeNumber(text[:i]) {
				size = len(text) - i - len(z.readSigned(text[i:]))
			}
			i += size
		}
	}
	return z.tokens[start:]
}

func (z *tokenizer) emit(word string) { z.tokens = append(z.tokens, z.vocabulary.token(word)) }

// readGrapheme reads a letter of that size with its marks, and returns the rest.
func (z *tokenizer) readGrapheme(text string, size int) string {
	for class, n := first(text[size:]); class == mark; class, n = first(text[size:]) {
		size += n
	}
	z.emit(text[:size])
	return text[size:]
}

// readWord reads a run of letters, marks and numbers, and returns the rest.
func (z *tokenizer) readWord(text string) string {
	word, bits := z.word, byte(0) // bits is the union of the letters' first bytes
	for afterLetter := false; text != ""; {
		if c := text[0] | 0x20; 'a' <= c && c <= 'z' {
			word, text, afterLetter = append(word, c), text[1:], true
		} else if text[0] == ' ' {
			break
		} else if class, size := first(text); class == letter || class == mark {
			word, bits, text, afterLetter = append(word, text[:size]...), bits|text[0], text[size:], true
		} else if class == digit || text[0] == '.' && len(word) <= 1 && !afterLetter && startsWithDigit(text[1:]) {
			word, text = appendNumber(word, text)
			afterLetter = false
		} else if n := joiner(text); afterLetter && n > 0 {
			text = text[n:]
		} else {
			break
		}
	}
	if bits >= utf8.RuneSelf {
		z.tokens = z.vocabulary.appendRespelled(z.tokens, string(word), fold)
	} else {
		z.tokens = append(z.tokens, z.vocabulary.tokenOfBytes(word))
	}
	z.word = word[:0]
	return text
}

// joiner returns the length of the hyphen or apostrophe, and of a line end
// after it, that text starts with, if a letter follows. Otherwise it returns 0.
func joiner(text string) int {
	if text[0] != '-' && text[0] != '\'' {
		return 0
	}
	n := 1
	if text[0] == '-' {
		n += lineBreak(text[1:])
	}
	if class, _ := first(text[n:]); class != letter {
		return 0
	}
	return n
}

// readSigned reads a number that starts with a sign or a point, and returns
// the rest. A currency sign within it is a token of its own.
func (z *tokenizer) readSigned(text string) string {
	plusOrMinus, unit, text := cutNumberPrefix(text)
	if unit != "" {
		z.emit(unit)
	}
	z.word = append(z.word, plusOrMinus...)
	return z.readWord(text)
}

// cutNumberPrefix splits off the sign and the currency sign of "-$5".
func cutNumberPrefix(text string) (plusOrMinus, unit, rest string) {
	if n := dash(text); n > 0 {
		plusOrMinus, text = "-", text[n:]
	} else if strings.HasPrefix(text, "+") {
		plusOrMinus, text = "+", text[1:]
	}
	if class, size := first(text); class == currency {
		unit, text = text[:size], strings.TrimLeft(text[size:], " ")
	}
	return plusOrMinus, unit, text
}

// dash returns the size of the dash that text starts with, or 0.
func dash(text string) int {
	if r, size := utf8.DecodeRuneInString(text); r == '-' || r == emDash {
		return size
	}
	return 0
}

func startsNumber(text string) bool {
	_, _, text = cutNumberPrefix(text)
	return startsWithDigit(strings.TrimPrefix(text, "."))
}

func startsWithDigit(text string) bool {
	class, _ := first(text)
	return class == digit
}

func endsInDigit(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(text, unicode.IsSpace))
	return unicode.IsDigit(r)
}

// mayPrecedeNumber reports whether a sign or point after text belongs to the
// digits that follow. It does not in "A-1", "5%-9%", "Fig.2" or "Index....7".
func mayPrecedeNumber(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	class := classify(r)
	return class != letter && class != mark && class != digit && !strings.ContainsRune(".-—%)]", r)
}

// appendNumber appends the number that text starts with, and returns the rest.
// A range, a fraction, a time and a date are one number.
func appendNumber(word []byte, text string) ([]byte, string) {
	for {
		end := 0
		for end < len(text) {
			if class, size := first(text[end:]); class == digit {
				end += size
			} else if (text[end] == '.' || text[end] == ',') && startsWithDigit(text[end+1:]) {
				end++
			} else {
				break
			}
		}
		word, text = appendDecimal(word, text[:end]), text[end:]
		link, size := numberLink(text)
		if size == 0 || !startsWithDigit(text[size:]) {
			return word, text
		}
		word, text = append(word, link...), text[size:]
	}
}

// numberLink reads what may stand between two parts of a number.
func numberLink(text string) (link string, size int) {
	if text == "" {
		return "", 0
	}
	switch text[0] {
	case '/', ':':
		return text[:1], 1
	case 'e', 'E':
		if strings.HasPrefix(text[1:], "+") {
			return "e", 2
		} else if n := dash(text[1:]); n > 0 {
			return "e-", 1 + n
		}
	}
	return "-", dash(text)
}

// appendDecimal appends digits without thousands commas or trailing decimal
// zeros. Anything else, such as "3,14" or "1.2.0", stays as it is.
func appendDecimal(word []byte, digits string) []byte {
	if !strings.ContainsAny(digits, ".,") {
		return append(word, digits...)
	}
	whole, decimals, _ := strings.Cut(digits, ".")
	if strings.ContainsAny(decimals, ".,") || strings.Contains(whole, ",") && !inThousands(whole) {
		return append(word, digits...)
	}
	for group := range strings.SplitSeq(whole, ",") {
		word = append(word, group...)
	}
	decimals = strings.TrimRight(decimals, "0")
	if decimals != "" {
		return append(append(word, '.'), decimals...)
	} else if whole == "" {
		return append(word, ".0"...)
	}
	return word
}

func inThousands(whole string) bool {
	groups := strings.Split(whole, ",")
	for _, group := range groups[1:] {
		if utf8.RuneCountInString(group) != 3 {
			return false
		}
	}
	return utf8.RuneCountInString(groups[0]) <= 3 && whole[0] != '0'
}
