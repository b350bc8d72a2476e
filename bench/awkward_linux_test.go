package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters/adaptertest"
	"github.com/extractbench/extractbench/bench/record"
)

func TestAwkwardFileNamesRunAndAreSaved(t *testing.T) {
	long := strings.Repeat("n", 240)
	texts := map[string]string{"M%FCller.html": "first", "M%F6ller.html": "second", long + ".html": "third"}
	corpus := folder(t, map[string]string{"M\xfcller.html": "first", "M\xf6ller.html": "second", long + ".html": "third", long + ".md": "third"})
	f := adaptertest.FakeCommand("command")
	f.Formats = []string{"html"}
	outputs := t.TempDir()
	run := runSuite(t, append(using(t, f), "-fixtures", corpus, "-mode=single-file", "-iterations=1", "-dump-outputs", outputs)...)
	require.Zero(t, run.status, run.stderr)
	for id, text := range texts {
		c := run.find(t, f.Name, record.SingleFile, id)
		saved, err := os.ReadFile(filepath.Join(outputs, c.Output))
		require.NoError(t, err, c.Error)
		assert.Equal(t, text, string(saved))
	}
}

func TestTheMemoryLimitFailsOneCase(t *testing.T) {
	corpus := scripted(t, map[string]string{"a": "!hold 200\n!hang", "b": "the truth"})
	run := runSuite(t, append(using(t, adaptertest.FakeDriver("driver")), "-fixtures", corpus, "-mode=single-file", "-memory-limit=150MB")...)
	assert.Zero(t, run.status, run.stderr)
	assert.Contains(t, run.find(t, "driver", record.SingleFile, "a").Error, "150 MB of memory (-memory-limit)")
	assert.Equal(t, record.OK, run.find(t, "driver", record.SingleFile, "b").Outcome)
}
