// Package textfile reads the files that users write, as their editors save them.
package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file's text as UTF-8, and refuses more than limit MiB. Its
// errors name the file.
func Read(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	tooLarge := fmt.Errorf("%s: the file is over the limit of %d MiB", path, limit)
	if stat, err := f.Stat(); err == nil && stat.Size() > limit<<20 {
		return nil, tooLarge
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), limit<<20+1))
	switch {
	case err != nil:
		return nil, err
	case int64(len(text)) > limit<<20:
		return nil, tooLarge
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, fmt.Errorf("%s: the file is not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8", path)
	}
	return text, nil
}

// ReadJSON is Read for a file that must hold one JSON value.
func ReadJSON(path string, limit int64) ([]byte, error) {
	text, err := Read(path, limit)
	if err != nil {
		return nil, err
	}
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntax) {
		line := 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not JSON: %w", path, line, syntax)
	}
	return text, nil
}
