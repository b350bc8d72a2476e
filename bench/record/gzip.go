package record

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
)

// unzipped returns r's bytes, unpacked if they are gzipped.
func unzipped(r io.Reader) io.Reader {
	packed := bufio.NewReaderSize(r, 1<<16)
	if magic, err := packed.Peek(2); string(magic) != "\x1f\x8b" {
		if err != nil {
			return io.MultiReader(strings.NewReader(string(magic)), ended{err})
		}
		return packed
	}
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return cutOff{ended{err}}
	}
	return cutOff{unpacked}
}

// ended is a reader that has only its error left.
type ended struct{ err error }

func (e ended) Read([]byte) (int, error) { return 0, e.err }

// cutOff ends where a gzip file does, even without the trailer that a killed run never wrote.
type cutOff struct{ io.Reader }

func (c cutOff) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return n, io.EOF
	}
	return n, fmt.Errorf("unpacking the stream: %w", err)
}
