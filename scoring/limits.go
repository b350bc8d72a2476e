package scoring

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/extractbench/extractbench/fixtures/textfile"
)

// MaxBytes is the size of the largest text that is scored: 32 MiB, about ten
// books of 1,000 pages.
const MaxBytes = 32 << 20

// ErrTooLarge is wrapped by the error for a text past a limit of size or nesting.
var ErrTooLarge = errors.New("too large to score")

// decode returns text as valid UTF-8 whose lines end in "\n".
func decode(text string) (string, error) {
	if len(text) > MaxBytes {
		return "", fmt.Errorf("%w: more than %d MiB", ErrTooLarge, MaxBytes>>20)
	}
	text = textfile.UnixLines(textfile.Decode([]byte(text)))
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	return strings.ReplaceAll(text, "\x00", "\uFFFD"), nil
}
