package saved

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/extractbench/extractbench/fixtures/textfile"
	"github.com/extractbench/extractbench/scoring"
)

// A Line is the result of one truth document.
type Line struct {
	Document string `json:"document"`
	// NoOutput says that the scores are 0 because there is no output file.
	NoOutput bool `json:"missing_output,omitempty"`
	scoring.Result
	// Garbled lists the files that hold bytes which are not text.
	Garbled []string `json:"-"`
}

// Score scores the pairs on all cores, and cuts each explanation to top entries
// a list.
func Score(p scoring.Profile, pairs []Pair, top int) ([]Line, error) {
	lines := make([]Line, len(pairs))
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pair := range pairs {
		if failed.Err() != nil {
			break
		}
		group.Go(func() error {
			err := lines[i].score(p, pair)
			lines[i].Explanation = lines[i].Top(top)
			return err
		})
	}
	return lines, group.Wait()
}

func (l *Line) score(p scoring.Profile, pair Pair) (err error) {
	l.Document, l.NoOutput = pair.Document, pair.Output.Best() == ""
	var texts [3]*string
	for i, file := range []string{pair.Truth.Text, pair.Truth.Markdown, pair.Output.Best()} {
		texts[i], err = l.read(file)
		if err != nil {
			return err
		}
	}
	truth := scoring.Truth{Text: texts[0], Markdown: texts[1]}
	if l.NoOutput {
		l.Result = scoring.Zero(p, truth)
		return nil
	}
	l.Result, err = scoring.Score(p, truth, scoring.Output{Content: *texts[2], Plain: pair.Output.Markdown == ""})
	if err != nil {
		return fmt.Errorf("%q against %q: %w", pair.Output.Best(), pair.Truth.Best(), err)
	}
	return nil
}

// read returns the text of file, or nil if file is "".
func (l *Line) read(file string) (*string, error) {
	if file == "" {
		return nil, nil
	}
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(f), scoring.MaxBytes+1))
	if err != nil {
		return nil, err
	} else if len(text) > scoring.MaxBytes {
		return nil, fmt.Errorf("%q: %w: more than %d MiB", file, scoring.ErrTooLarge, scoring.MaxBytes>>20)
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		l.Garbled = append(l.Garbled, file)
	}
	return new(string(text)), nil
}
