package record

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/extractbench/extractbench/fixtures/textfile"
)

// maxLine is the longest line that a stream may hold. go test writes none over 5 KB.
const maxLine = 16 << 20

// A Run is everything that one run recorded.
type Run struct {
	ID string
	Header
	Plans []Plan
	Cases []Case
	// End is nil where the stream was cut off.
	End *End

	entries, lastSeq int
}

// Incomplete says what the run lacks, or returns nil if it is whole.
func (r *Run) Incomplete() error {
	missing, planned := r.missing(), 0
	for _, p := range r.Plans {
		planned += len(p.Cases)
	}
	progress := fmt.Sprintf("%d of %d planned cases", planned-len(missing), planned)
	switch {
	case r.End == nil:
		return fmt.Errorf("the stream is cut off after %s", progress)
	case r.End.Interrupted:
		return fmt.Errorf("the run was interrupted after %s", progress)
	case len(missing) > 0 && !r.outOfTime():
		return fmt.Errorf("the stream has %s, and lacks %s", progress, missing[0])
	case r.entries != r.lastSeq+1:
		return fmt.Errorf("the stream has %d of the run's %d records", r.entries, r.lastSeq+1)
	}
	return nil
}

// Read returns the runs in the output of go test -json, or of a test binary run
// with -test.v, gzipped or not. It passes over other lines. A cut-off stream is no
// error: see [Run.Incomplete]. A run that stands twice in the stream is returned twice.
func Read(r io.Reader) ([]*Run, error) {
	var entries []*Entry
	var decoding errgroup.Group
	decoding.SetLimit(runtime.GOMAXPROCS(0))
	var batch []func() error
	flush := func() {
		jobs := batch
		batch = nil
		decoding.Go(func() (err error) {
			for i := 0; i < len(jobs) && err == nil; i++ {
				err = jobs[i]()
			}
			return err
		})
	}
	err := scan(r, func([]byte) {}, func(line int, text []byte) error {
		e := new(Entry)
		entries = append(entries, e)
		batch = append(batch, func() error { return e.decode(line, text) })
		if len(batch) == 256 {
			flush()
		}
		return nil
	})
	flush()
	if err := errors.Join(err, decoding.Wait()); err != nil {
		return nil, err
	}
	return assemble(entries)
}

// Follow calls each for every entry of a stream as it arrives, and other for
// every line that carries no entry.
func Follow(r io.Reader, each func(Entry), other func(line []byte)) error {
	return scan(r, other, func(line int, text []byte) error {
		var e Entry
		if err := e.decode(line, text); err != nil {
			return err
		}
		each(e)
		return nil
	})
}

func assemble(entries []*Entry) ([]*Run, error) {
	var runs []*Run
	byID := map[string]*Run{}
	for _, e := range entries {
		if e.Header != nil {
			byID[e.Run] = &Run{ID: e.Run, Header: *e.Header, lastSeq: -1}
			runs = append(runs, byID[e.Run])
		}
		run := byID[e.Run]
		if run == nil {
			return nil, fmt.Errorf("the start of run %s is missing; give the whole stream", e.Run)
		}
		if e.Seq <= run.lastSeq {
			return nil, fmt.Errorf("record %d of run %s is repeated or out of order", e.Seq, e.Run)
		}
		run.entries++
		run.lastSeq = e.Seq
		switch {
		case e.Plan != nil:
			run.Plans = append(run.Plans, *e.Plan)
		case e.Case != nil:
			e.Case.Redact() // The first release recorded options whole.
			run.Cases = append(run.Cases, *e.Case)
		case e.End != nil:
			run.End = e.End
			if run.outOfTime() {
				run.KeepFinished()
			}
		}
	}
	return runs, nil
}

func (e *Entry) decode(line int, text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err == nil {
		err = json.Unmarshal(data, e)
	}
	if e.Version > Version {
		return fmt.Errorf("line %d: the record has format version %d, and this release reads up to %d; use a newer extractbench", line, e.Version, Version)
	}
	if err != nil {
		return fmt.Errorf("line %d: damaged record: %w", line, err)
	}
	if e.Header != nil {
		e.Header.migrate()
	}
	return nil
}

// migrate fills in what the first release's streams said only in words.
func (h *Header) migrate() {
	for i, f := range h.Frameworks {
		h.Frameworks[i].Installable = f.Installable || strings.Contains(f.Unavailable, "make setup")
	}
}

// scan calls each with the joined pieces of every whole record.
func scan(r io.Reader, other func(line []byte), each func(line int, text []byte) error) error {
	lines := bufio.NewScanner(textfile.NewReader(unzipped(r)))
	lines.Buffer(make([]byte, 1<<20), maxLine)
	var text []byte
	line, next, unended := 0, 0, false
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		n, token, err := bufio.ScanLines(data, atEOF)
		unended = n > 0 && data[n-1] != '\n'
		return n, token, err
	})
	for lines.Scan() {
		line++
		key, value := attribute(lines.Bytes())
		parts := strings.Split(key, ".")
		if len(parts) != 4 || parts[0] != "rec" {
			other(lines.Bytes())
			continue
		}
		if parts[2] == "0" {
			text, next = nil, 0
		}
		if parts[2] != strconv.Itoa(next) {
			continue // A piece is lost, which shows as a gap in the run.
		}
		text = append(text, value...)
		next++
		if parts[3] == strconv.Itoa(next) && (!unended || whole(text)) {
			if err := each(line, text); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is over the limit of %d MiB; this is not the output of go test -json", line+1, maxLine>>20)
	}
	return lines.Err()
}

// whole reports whether a record is all there. That of a stream's last line may not
// be, as when the disk was full.
func whole(text []byte) bool {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	return err == nil && json.Valid(data)
}

// attribute returns the test attribute that a line holds, if any.
func attribute(line []byte) (key, value string) {
	if plain, ok := bytes.CutPrefix(bytes.TrimPrefix(line, []byte{0x16}), []byte("=== ATTR ")); ok {
		if fields := strings.Fields(string(plain)); len(fields) == 3 {
			return fields[1], fields[2]
		}
		return "", ""
	}
	if gjson.GetBytes(line, "Action").Str != "attr" || !bytes.HasSuffix(bytes.TrimSpace(line), []byte("}")) {
		return "", ""
	}
	return gjson.GetBytes(line, "Key").Str, gjson.GetBytes(line, "Value").Str
}
