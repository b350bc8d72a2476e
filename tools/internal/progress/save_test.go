package progress

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/record/recordtest"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

// A pause is an empty part of a stream, which calls a function when it is reached.
type pause func()

func (p pause) Read([]byte) (int, error) {
	p()
	return 0, io.EOF
}

func TestAStreamIsReadableWhileItIsSaved(t *testing.T) {
	run := record.Run{ID: "a", Cases: []record.Case{{Name: "one", Result: record.Result{Outcome: record.OK}}}}
	start := recordtest.Stream(t, run)
	run.End = &record.End{}
	rest := recordtest.Stream(t, run)[len(start):]
	for _, name := range []string{"stream.jsonl", "stream.jsonl.GZ"} {
		folder := t.TempDir()
		_, err := Save(io.Discard, io.MultiReader(bytes.NewReader(start), pause(func() {
			set, err := inputs.Load(folder, inputs.Options{Partial: true})
			require.NoError(t, err)
			assert.Equal(t, []string{filepath.Join(folder, name) + ": the stream is cut off after 1 of 1 planned cases"}, set.Gaps)
		}), bytes.NewReader(rest)), filepath.Join(folder, name))
		require.NoError(t, err)
		set, err := inputs.Load(folder, inputs.Options{})
		require.NoError(t, err)
		assert.Equal(t, run.Cases, set.Runs[0].Cases)
		saved, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		assert.Equal(t, name != "stream.jsonl", bytes.HasPrefix(saved, []byte("\x1f\x8b")))
	}
}
