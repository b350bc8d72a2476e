package progress

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
)

// ErrNoRun says that a stream held no run, as when a flag was refused.
var ErrNoRun = errors.New("no run began")

// Save is [Show], and writes the stream to path as it arrives, so that even a
// killed run leaves what it measured. An earlier stream is set aside once a run has
// begun. A run that stopped early is an error.
func Save(w io.Writer, stream io.Reader, path string) (*record.End, error) {
	s := &saver{path: path, notes: w}
	defer s.close()
	end, err := Show(w, io.TeeReader(stream, s), s.begin)
	switch {
	case s.err != nil || err != nil:
		return nil, cmp.Or(s.err, err)
	case s.file == nil:
		return nil, ErrNoRun
	case end == nil || end.Interrupted:
		report := record.Command([]string{"--partial", "--inputs", path, "--output", filepath.Dir(path)})
		return nil, fmt.Errorf("the run stopped early; what it measured is in %s\nTo go on, run it again with -resume. For a report on that part: %s %s", path, display.Consolidate(), report)
	}
	return end, s.file.Sync()
}

// A saver holds a stream back until its run begins.
type saver struct {
	path  string
	notes io.Writer
	held  bytes.Buffer
	file  *os.File
	lock  *flock.Flock
	err   error
}

func (s *saver) Write(data []byte) (int, error) {
	switch {
	case s.err != nil:
		return 0, s.err
	case s.file == nil:
		return s.held.Write(data)
	}
	n, err := s.file.Write(data)
	s.err = err
	return n, err
}

func (s *saver) begin(h *record.Header) {
	if s.file == nil && s.err == nil {
		s.err = s.open(h.Earlier)
	}
}

// open sets an earlier stream aside: in the folder where the suite put its outputs,
// or else in a new one.
func (s *saver) open(earlier string) error {
	dir, name := filepath.Dir(s.path), filepath.Base(s.path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	s.lock = flock.New(filepath.Join(dir, "."+name+".lock"), flock.SetPermissions(0o666))
	if locked, err := s.lock.TryLock(); !locked {
		return cmp.Or(err, fmt.Errorf("another run is writing %s; wait for it, or name another file", s.path))
	}
	if old, err := os.Stat(s.path); err == nil && old.Mode().IsRegular() {
		if !sameFolder(filepath.Dir(filepath.Dir(earlier)), dir) || earlier == "" {
			earlier, err = record.NewEarlier(dir, old.ModTime())
			if err != nil {
				return err
			}
			fmt.Fprintln(s.notes, "The stream before this one is now in", display.Line(earlier))
		}
		if err := os.Rename(s.path, filepath.Join(earlier, name)); err != nil {
			return err
		}
	}
	file, err := os.Create(s.path)
	if err != nil {
		return err
	}
	s.file = file
	_, err = s.held.WriteTo(file)
	return err
}

func sameFolder(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

func (s *saver) close() {
	if s.file != nil {
		s.file.Close()
	}
	if s.lock != nil {
		s.lock.Close()
	}
}
