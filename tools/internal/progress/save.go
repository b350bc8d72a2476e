package progress

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
)

// ErrNoRun says that a stream held no run, as when a flag was refused.
var ErrNoRun = errors.New("no run began")

// Save is [Show], and writes the stream beside path as it arrives, so that even a
// killed run leaves what it measured. An earlier stream is replaced only by a run
// that began. A run that stopped early is an error.
func Save(w io.Writer, stream io.Reader, path string) (*record.End, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.Create(path + ".part")
	if err != nil {
		return nil, err
	}
	began, end, err := Show(w, io.TeeReader(stream, file))
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if !began {
		return nil, errors.Join(ErrNoRun, os.Remove(file.Name()))
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return nil, err
	}
	if end == nil || end.Interrupted {
		report := record.Command([]string{"--partial", "--inputs", path, "--output", filepath.Dir(path)})
		return nil, fmt.Errorf("the run stopped early; what it measured is in %s\nFor a report on that part: %s %s", path, display.Consolidate(), report)
	}
	return end, nil
}
