package main

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/bench/record"
)

// With these flags, the test binary is a suite that notes each of its runs in a file.
var (
	journal = flag.String("journal", "", "")
	_       = flag.String("dump-outputs", "", "")
	mark    = flag.String("mark", "", "")
)

func BenchmarkExtract(b *testing.B) {
	if *journal == "" {
		b.Skip("only for the tests of this package")
	}
	if *mark == "broken" {
		b.Fatal("out of order")
	}
	before, _ := os.ReadFile(*journal) // It may be new.
	require.NoError(b, os.WriteFile(*journal, append(before, *mark+os.Getenv("EXTRACTBENCH_EVICT")...), 0o666))
	_, err := record.Begin(record.Header{})
	require.NoError(b, err)
	b.SkipNow()
}

func compare(t *testing.T, args ...string) (out string, err error) {
	self, err := os.Executable()
	require.NoError(t, err)
	out = t.TempDir()
	args = append(args, "-out", out, "-base-suite", self, "-head-suite", self, "--", "-journal", filepath.Join(out, "journal"))
	return out, run(t.Context(), io.Discard, args)
}

func TestRoundsAlternate(t *testing.T) {
	out, err := compare(t, "-rounds", "3", "-base-flag", "-mark=b", "-head-flag", "-mark=h")
	require.NoError(t, err)
	order, err := os.ReadFile(filepath.Join(out, "journal"))
	require.NoError(t, err)
	assert.Equal(t, "h1b1"+"bh"+"hb"+"bh", string(order), "1 marks a request to evict")
	log, err := os.ReadFile(filepath.Join(out, "head.log"))
	require.NoError(t, err)
	assert.Equal(t, 3, strings.Count(string(log), "=== ATTR"), "the warm-up is not kept")
}

func TestRefusals(t *testing.T) {
	for want, args := range map[string][]string{
		"base: its suite has no flag -novel": {"-base-flag", "-novel"},
		"out of order":                       {"-head-flag", "-mark=broken"},
		"wrote no records":                   {"-bench", "Absent"},
		"-rounds 0":                          {"-rounds", "0"},
		"not both":                           {"-base", "main"},
	} {
		out, err := compare(t, args...)
		assert.ErrorContains(t, err, want)
		assert.NoFileExists(t, filepath.Join(out, "base.log"))
	}
	assert.ErrorContains(t, run(t.Context(), io.Discard, nil), "BASE=main")
}
