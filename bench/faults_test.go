package bench

import (
	"bufio"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v3/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/adapters/adaptertest"
	"github.com/extractbench/extractbench/bench/record"
)

var fakes = []adapters.Framework{adaptertest.FakeDriver("driver"), adaptertest.FakeCommand("command")}

func TestAFailureCostsOneCase(t *testing.T) {
	faults := map[string]struct {
		script  string
		outcome record.Outcome
		message string
	}{
		"a-crash":  {"!crash", record.Error, "the fake crashed"},
		"b-error":  {"!error bad xref", record.Error, "bad xref"},
		"c-blank":  {"!blank", record.Empty, "no text"},
		"d-garble": {"the truth\n!garble", record.Error, "UTF-8"},
		"e-flood":  {"!flood", record.Error, "128 MiB"},
	}
	scripts := map[string]string{}
	for name, fault := range faults {
		scripts[name], scripts[name+"_next"] = fault.script, "the truth"
	}
	run := runSuite(t, append(using(t, fakes...), "-fixtures", scripted(t, scripts), "-mode=single-file")...)
	require.Zero(t, run.status, run.stderr)
	require.NoError(t, run.Incomplete())
	for _, f := range fakes {
		for name, want := range faults {
			c := run.find(t, f.Name, record.SingleFile, name)
			assert.Equal(t, want.outcome, c.Outcome, c.Name)
			assert.Contains(t, c.Error, want.message, c.Name)
			assert.Empty(t, c.Samples, c.Name)
			assert.Nil(t, c.Memory, c.Name)
			assert.Zero(t, c.Quality.Quality, c.Name)

			next := run.find(t, f.Name, record.SingleFile, name+"_next")
			assert.Len(t, next.Samples, 3, next.Name)
			assert.Equal(t, 1.0, next.Quality.Quality, next.Name)
		}
	}
}

func TestOneFailedIterationFailsTheCase(t *testing.T) {
	corpus := scripted(t, map[string]string{"flaky": "the truth\n!after 3\n!crash"})
	run := runSuite(t, append(using(t, fakes[0]), "-fixtures", corpus, "-mode=single-file")...)
	c := run.find(t, "driver", record.SingleFile, "flaky")
	assert.Equal(t, record.Error, c.Outcome)
	assert.Empty(t, c.Samples)
}

func TestAFailedLaterRepetitionIsRecordedAndHasNoNumbers(t *testing.T) {
	corpus := scripted(t, map[string]string{"flaky": "the truth\n!after 4\n!error tired"})
	run := runSuite(t, append(using(t, fakes[0]), "-fixtures", corpus, "-mode=single-file", "-test.count=2")...)
	assert.Zero(t, run.status, run.stderr)
	require.Len(t, run.Cases, 2)
	assert.Equal(t, record.OK, run.Cases[0].Outcome)
	assert.Equal(t, record.Error, run.Cases[1].Outcome)
	assert.Len(t, regexp.MustCompile(`(?m)^Benchmark.* ns/op`).FindAllString(run.stdout, -1), 1)
}

func TestTheWorstOfDifferingOutputsIsScored(t *testing.T) {
	corpus := scripted(t, map[string]string{"moody": "the truth\n!after 2\n!say and more"})
	run := runSuite(t, append(using(t, fakes[0]), "-fixtures", corpus, "-mode=single-file")...)
	assert.InDelta(t, 2.0/3, run.find(t, "driver", record.SingleFile, "moody").Quality.Text, 1e-9)
}

func TestNoiseAndStaleAnswersAreNotResults(t *testing.T) {
	corpus := scripted(t, map[string]string{"a": "!noise\n!twice\nsomething else", "b": "the truth"})
	run := runSuite(t, append(using(t, fakes[0]), "-fixtures", corpus, "-mode=single-file")...)
	assert.Equal(t, record.OK, run.find(t, "driver", record.SingleFile, "a").Outcome)
	assert.Equal(t, 1.0, run.find(t, "driver", record.SingleFile, "b").Quality.Quality)
}

func TestAHangIsATimeoutAndLeavesNoProcess(t *testing.T) {
	for _, f := range fakes {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			pid := filepath.Join(t.TempDir(), "pid")
			corpus := scripted(t, map[string]string{"a": "!orphan " + pid + "\n!hang", "b": "the truth"})
			run := runSuite(t, append(using(t, f), "-fixtures", corpus, "-mode=single-file", "-doc-timeout=4")...)
			assert.Zero(t, run.status, run.stderr)
			assert.Equal(t, record.Timeout, run.find(t, f.Name, record.SingleFile, "a").Outcome)
			assert.Equal(t, record.OK, run.find(t, f.Name, record.SingleFile, "b").Outcome)
			assertGone(t, pid)
		})
	}
}

func assertGone(t *testing.T, pidFile string) {
	if runtime.GOOS == "darwin" { // A process that has left its group cannot be found there.
		return
	}
	text, err := os.ReadFile(pidFile)
	require.NoError(t, err)
	pid, err := strconv.Atoi(string(text))
	require.NoError(t, err)
	alive, err := process.PidExists(int32(pid))
	require.NoError(t, err)
	assert.False(t, alive, "process %d was left behind", pid)
}

func TestABatchItemFailsAlone(t *testing.T) {
	corpus := scripted(t, map[string]string{"a": "the truth", "b": "!disguise corrupt\n!command:error corrupt", "c": "the truth"})
	run := runSuite(t, append(using(t, fakes...), "-fixtures", corpus, "-mode=batch")...)
	for name, method := range map[string]string{"driver": "native", "command": "pool"} {
		mixed := run.find(t, name, record.Batch, "")
		require.Len(t, mixed.Items, 3)
		assert.Equal(t, []record.Outcome{record.OK, record.Error, record.OK},
			[]record.Outcome{mixed.Items[0].Outcome, mixed.Items[1].Outcome, mixed.Items[2].Outcome})
		assert.Equal(t, method, mixed.BatchMethod)
		assert.Equal(t, 2, mixed.Documents, "a failed document adds nothing to throughput")
		assert.Equal(t, record.Error, run.find(t, name, record.Batch, "b").Outcome)

		copies := run.find(t, name, record.Batch, "a")
		assert.Len(t, copies.Samples, 3, "a batch is one observation")
		assert.EqualValues(t, 2*len("the truth"), copies.Bytes)
	}
}

func TestNoTextIsRightWhereTheTruthHasNone(t *testing.T) {
	corpus := folder(t, map[string]string{
		"blank.json": `{"document": "d/blank.txt", "file_type": "txt", "ground_truth": {"text_file": "d/truth.txt"}}`,
		"other.json": `{"document": "d/blank.txt", "file_type": "txt"}`, "d/blank.txt": "!blank", "d/truth.txt": "\n",
	})
	run := runSuite(t, append(using(t, fakes[0]), "-fixtures", corpus, "-mode=single-file")...)
	assert.Equal(t, 1.0, run.find(t, "driver", record.SingleFile, "blank").Quality.Quality)
	other := run.find(t, "driver", record.SingleFile, "other")
	assert.Equal(t, record.Empty, other.Outcome)
	assert.Nil(t, other.Quality, "it has no truth")
}

func TestAnInterruptStopsEveryChildAndKeepsWhatWasMeasured(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C alone")
	}
	pid := filepath.Join(t.TempDir(), "pid")
	corpus := scripted(t, map[string]string{"a": "the truth", "b": "!orphan " + pid + "\n!hang", "c": "the truth"})
	cmd := suiteCommand(append(using(t, fakes[0]), "-fixtures", corpus, "-mode=single-file")...)
	stream, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	go func() {
		for text := []byte(nil); len(text) == 0 && t.Context().Err() == nil; text, _ = os.ReadFile(pid) {
			time.Sleep(10 * time.Millisecond)
		}
		_ = cmd.Process.Signal(os.Interrupt)
	}()
	runs, err := record.Read(bufio.NewReader(stream))
	require.NoError(t, err)
	require.Error(t, cmd.Wait())
	require.Len(t, runs[0].Cases, 1)
	assert.ErrorContains(t, runs[0].Incomplete(), "interrupted after 1 of 3")
	assertGone(t, pid)
}
