package runner

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/adapters/adaptertest"
	"github.com/extractbench/extractbench/adapters/replay"
	"github.com/extractbench/extractbench/bench/internal/store"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures"
)

var fakes = []adapters.Framework{adaptertest.FakeDriver("driver"), adaptertest.FakeCommand("command")}

func TestMain(m *testing.M) {
	adaptertest.ServeFake()
	m.Run()
}

// script returns a document that tells the fake what to do.
func script(t testing.TB, text string) *Document {
	file := filepath.Join(t.TempDir(), "a.txt")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
	return &Document{Fixture: fixtures.Fixture{ID: "a", Name: "a.txt", Format: "txt", Document: file}, Stem: "txt/a"}
}

func turns(n int) func() bool {
	return func() bool {
		n--
		return n >= 0
	}
}

func newRunner(t testing.TB) *Runner {
	r := &Runner{Options: Options{Modes: []string{record.SingleFile, record.Batch}, Shard: Shard{1, 1}, Concurrent: 2, Deadline: time.Minute}}
	t.Cleanup(r.Close)
	return r
}

func TestAProcessLastsForOneCandidateAndMode(t *testing.T) {
	r, d := newRunner(t), script(t, "text\n!after 3\n!error tired")
	first, second := NewCandidate(fakes[0], adapters.DefaultPreset, false), NewCandidate(fakes[0], adapters.DefaultPreset, false)
	run := func(c *Candidate, mode string, calls int) record.Outcome {
		result, _ := r.Run(t.Context(), newTask(record.Extract, c, mode, d.Name, d), 0, turns(calls))
		return result.Outcome
	}
	assert.Equal(t, record.OK, run(first, record.SingleFile, 3))
	assert.Equal(t, record.Error, run(first, record.SingleFile, 1), "the fourth call to one process")
	assert.Equal(t, record.OK, run(second, record.SingleFile, 3))
	assert.Equal(t, record.OK, run(second, record.Batch, 1))
}

func TestTasks(t *testing.T) {
	docs := []*Document{
		{Fixture: fixtures.Fixture{Name: "stub.txt", Format: "txt", Size: 10}},
		{Fixture: fixtures.Fixture{Name: "scan.txt", Format: "txt", Size: 2000, NeedsOCR: true}},
		{Fixture: fixtures.Fixture{Name: "memo.txt", Format: "txt", Size: 5000}},
		{Fixture: fixtures.Fixture{Name: "other.odt", Format: "odt", Size: 2000}},
	}
	c := NewCandidate(fakes[0], adapters.DefaultPreset, false)
	names := func(kind record.Kind) (names []string) {
		for _, task := range newRunner(t).Tasks(kind, []*Candidate{c}, docs) {
			names = append(names, strings.TrimPrefix(task.Name, "framework=driver/preset=default/"))
		}
		return names
	}
	assert.Len(t, names(record.Extract), 4+4+1)
	assert.Contains(t, names(record.Extract), "mode=batch/format=txt/doc=mixed")
	assert.Len(t, names(record.Quality), 4)
	assert.Equal(t, []string{"mode=single-file/format=txt/doc=memo.txt"}, names(record.ColdStart))
	c.Replays = true
	assert.Len(t, names(record.Extract), 4, "a replay has no batch")
	assert.Empty(t, names(record.ColdStart))
}

func TestAReplayHasItsSavedOutcomeAndTime(t *testing.T) {
	d := script(t, "anything")
	hash, err := d.SHA256()
	require.NoError(t, err)
	for _, want := range []record.Result{
		{Outcome: record.OK}, {Outcome: record.Error, Error: "no luck"},
		{Outcome: record.Timeout, Error: "no answer within 1s"}, {Outcome: record.Empty, Error: "it returned no text"},
	} {
		dir, vendored := t.TempDir(), store.Vendored{}
		vendored.Add(fakes[0], record.Document{Name: d.Name, SHA256: hash}, record.Case{Result: want, Samples: []time.Duration{time.Hour}}, "text")
		require.NoError(t, vendored.Save(dir, record.Host{}))
		saved, err := replay.Open(filepath.Join(dir, "driver"))
		require.NoError(t, err)
		c := NewCandidate(fakes[0], adapters.DefaultPreset, false)
		c.Replays = true
		c.Open = func(adapters.Config) (adapters.Extractor, error) {
			return saved.Extractor(&fixtures.Corpus{Fixtures: []fixtures.Fixture{d.Fixture}})
		}
		got, output := newRunner(t).Run(t.Context(), newTask(record.Extract, c, record.SingleFile, d.Name, d), 1, turns(3))
		assert.Equal(t, want, record.Result{Outcome: got.Outcome, Error: got.Error})
		assert.Nil(t, got.Memory)
		if want.Outcome == record.OK {
			assert.Equal(t, []time.Duration{time.Hour}, got.Samples)
			assert.Equal(t, "text", output.Content)
		} else {
			assert.Empty(t, got.Samples)
		}
	}
}

func TestBadVectors(t *testing.T) {
	for want, vectors := range map[string][][]float64{
		"1 vectors for 2": {{1}}, "not 1": {{1}, {1, 2}}, "finite": {{1}, {math.NaN()}}, "all zeros": {{1}, {0}}, "empty": {{}, {}},
	} {
		_, err := checkVectors(vectors, 2, 0)
		assert.ErrorContains(t, err, want)
	}
}
