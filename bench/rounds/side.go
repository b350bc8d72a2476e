package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/extractbench/extractbench/adapters/pagecache"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/textfile"
)

// A side is the base or the head.
type side struct {
	name string
	// ref is the commit to build, and empty for the working tree.
	ref string
	// binary is the suite, which runs in dir.
	binary, dir string
	flags       []string
	// skip matches the frameworks that need no further rounds.
	skip string
	// log is the output of the rounds that are kept.
	log []byte
}

// prepare builds s in the folder temp, unless it has a binary, and has it install its frameworks.
func (c *comparison) prepare(ctx context.Context, s *side, temp string) (err error) {
	if s.binary != "" {
		s.binary, err = filepath.Abs(s.binary)
	} else {
		fmt.Fprintf(c.progress, "building the %s\n", s.name)
		err = s.build(ctx, c.pkg, temp)
	}
	if err != nil {
		return err
	}
	pagecache.Evict(s.binary) // It holds the Go extractors.
	if c.setup == "" {
		return nil
	}
	cmd := command(ctx, s.dir, s.binary, append([]string{"-setup=" + c.setup}, s.flags...)...)
	cmd.Stdout, cmd.Stderr = c.progress, c.progress
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("installing %s: %w", c.setup, err)
	}
	return nil
}

func (s *side) build(ctx context.Context, pkg, temp string) (err error) {
	s.dir, err = filepath.Abs(pkg)
	if err != nil {
		return err
	}
	if _, err := os.Stat(s.dir); err != nil {
		return fmt.Errorf("-package %s: no such folder; name the one whose tests hold the suite", pkg)
	}
	if s.ref != "" {
		s.dir, err = checkout(ctx, s.ref, s.dir, temp)
		if err != nil {
			return err
		}
	}
	s.binary = temp + ".exe" // Windows needs the extension, and no other system minds.
	if _, err := output(command(ctx, s.dir, "go", "test", "-c", "-vet=off", "-o", s.binary)); err != nil {
		return err
	}
	if _, err := os.Stat(s.binary); err != nil {
		return fmt.Errorf("-package %s has no tests; name the folder whose tests hold the suite", pkg)
	}
	return nil
}

var unknownFlag = regexp.MustCompile(`flag provided but not defined: (\S+)`)

// measure runs one round, and returns its output. In the warm-up the suite first
// evicts its frameworks, so that the files of both sides are cached alike.
func (s *side) measure(ctx context.Context, bench string, warmup bool) ([]byte, error) {
	// The side's flags go last, so that a -test.skip of the user's still holds.
	args := append([]string{"-test.v", "-test.run=^$", "-test.bench=" + bench, "-test.skip=" + s.skip}, s.flags...)
	cmd := command(ctx, s.dir, s.binary, args...)
	if warmup {
		cmd.Env = append(cmd.Environ(), "EXTRACTBENCH_EVICT=1")
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	switch unknown := unknownFlag.FindSubmatch(stderr.Bytes()); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && unknown != nil:
		return nil, fmt.Errorf("its suite has no flag %s; give a flag that only one side knows with -base-flag or -head-flag", unknown[1])
	case err != nil:
		return nil, fmt.Errorf("the suite failed (%w):\n%s%s", err, lastLines(stdout.String()), lastLines(stderr.String()))
	case !bytes.Contains(stdout.Bytes(), []byte("=== ATTR ")):
		return nil, errors.New("its benchmarks wrote no records; -package must use bench.Suite, with suite.Main in TestMain")
	}
	return stdout.Bytes(), nil
}

// lastLines returns the end of a suite's output, without its records.
func lastLines(text string) string {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return strings.HasPrefix(line, "=== ") })
	return strings.Join(lines[max(0, len(lines)-30):], "")
}

// clear removes earlier results, so that they cannot pass for this run's.
func (s *side) clear(out string) error {
	for _, extension := range []string{".log", ".txt"} {
		if err := os.Remove(filepath.Join(out, s.name+extension)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.MkdirAll(out, 0o777) // A folder that cannot be made must show before the rounds.
}

// save writes the log, and its benchmark lines alone for benchstat.
func (s *side) save(out string) error {
	runs, err := record.Read(bytes.NewReader(s.log))
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	var text bytes.Buffer
	if err := record.WriteText(&text, runs); err != nil {
		return err
	}
	path := filepath.Join(out, s.name)
	return errors.Join(textfile.Write(path+".log", s.log), textfile.Write(path+".txt", text.Bytes()))
}

// command returns a command that is interrupted when ctx ends, so that a suite
// can stop its frameworks, and killed if that takes too long.
func command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = dir, 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

// output runs cmd and returns its output, trimmed. An error holds its stderr.
func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", cmd.Args[0], cmd.Args[1], err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(out)), nil
}
