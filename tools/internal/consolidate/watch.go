package consolidate

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/extractbench/extractbench/tools/internal/progress"
)

func init() {
	commands["watch"] = command{
		usage:   "--save FILE",
		summary: "Show the progress of a go test -json run on stdin, and save its stream.",
		setup: func(flags *flag.FlagSet) func(console, []string) error {
			save := flags.String("save", "", "the `file` that gets the stream")
			return func(c console, args []string) error {
				if *save == "" || len(args) > 0 {
					return errors.New("give --save FILE, and the stream on stdin")
				}
				return watch(c, *save)
			}
		},
	}
}

// watch writes the stream beside path as it arrives, so that even a killed run
// leaves what it measured. An earlier stream is replaced only by a run that began.
func watch(c console, path string) error {
	// Ctrl-C is for the run, whose last records must still be saved.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	began, end, err := progress.Show(c.err, io.TeeReader(c.in, file))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if !began {
		return errors.Join(errors.New("no run began"), os.Remove(file.Name()))
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	if end == nil || end.Interrupted {
		return fmt.Errorf("the run stopped early; what it measured is in %s\nFor a report on that part: consolidate --partial --inputs %[1]q --output %q", path, filepath.Dir(path))
	}
	return nil
}
