package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/perf/benchfmt"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/record"
)

func TestBadInputStopsTheRunBeforeItBegins(t *testing.T) {
	for want, args := range map[string][]string{
		"-mode fast: give single-file or batch":  {"-mode=fast"},
		"-shard 4/3: give INDEX/TOTAL":           {"-shard=4/3"},
		"-doc-timeout soon: give a time":         {"-doc-timeout=soon"},
		"-iterations 0: give 1 or more":          {"-iterations=0"},
		`unknown framework "pdfy"; the frame`:    {"-frameworks=pdfy"},
		`no preset "x"; its presets are default`: {"-frameworks=excelize/x"},
		`unexpected argument "false"`:            {"-ocr", "false"},
		"quick":                                  {"-group=slow"},
		"adapter.toml":                           {"-adapters", folder(t, map[string]string{"mine/adapter.toml": `format = ["pdf"]`})},
		"a.json":                                 {"-fixtures", folder(t, map[string]string{"a.json": `{"document": "gone.pdf", "file_type": "pdf"}`})},
	} {
		run := runSuite(t, args...)
		assert.Equal(t, 2, run.status, want)
		assert.Contains(t, run.stderr, want)
		assert.Empty(t, run.Cases, want)
	}
}

func TestNothingPassesOnNoData(t *testing.T) {
	for _, args := range [][]string{{"-test.bench=Extrakt"}, {"-test.bench=Extract/framework=none"}, {"-types=pdf"}} {
		run := runSuite(t, append(args, "-frameworks=excelize", "-group=quick")...)
		assert.Equal(t, 1, run.status, args)
		assert.Contains(t, run.stderr, "nothing was measured", args)
	}
}

func TestOnlyGoIsNeeded(t *testing.T) {
	empty := t.TempDir()
	cmd := suiteCommand("-group=quick", "-types=html", "-mode=single-file", "-iterations=1")
	cmd.Dir, cmd.Env = empty, append(os.Environ(), "PATH="+empty, "EXTRACTBENCH_CACHE="+empty)
	run := finish(t, cmd)
	require.Zero(t, run.status, run.stderr)
	assert.Regexp(t, `make setup FRAMEWORKS=\S*pypdf`, run.stderr)
	assert.Greater(t, run.find(t, "html-to-markdown", record.SingleFile, run.Documents[0].ID).Quality.Text, 0.9)
	assert.Equal(t, record.Unsupported, run.find(t, "excelize", record.SingleFile, run.Documents[0].ID).Outcome)
}

func TestANamedFrameworkMustBeAvailable(t *testing.T) {
	absent := adapters.Framework{Name: "absent", Formats: []string{"txt"}, Output: "text", Command: []string{"no-such-program", "{document}"}}
	run := runSuite(t, append(using(t, absent, fakes[0]), "-fixtures", scripted(t, map[string]string{"a": "the truth"}))...)
	assert.Equal(t, 1, run.status)
	assert.Contains(t, run.End.Problems[0], "absent is unavailable")
	assert.Nil(t, run.find(t, "absent", record.SingleFile, "a").Quality)
	assert.Equal(t, record.OK, run.find(t, "driver", record.SingleFile, "a").Outcome)
}

func TestPlainOutputIsBenchmarkText(t *testing.T) {
	corpus := scripted(t, map[string]string{"a": "!noise\nthe truth", "b": "!crash"})
	run := runSuite(t, append(using(t, fakes[0]), "-fixtures", corpus, "-mode=single-file", "-test.v=false", "-test.count=3")...)
	results := 0
	for lines := benchfmt.NewReader(strings.NewReader(run.stdout), "stdout"); lines.Scan(); {
		switch line := lines.Result().(type) {
		case *benchfmt.SyntaxError:
			t.Error(line)
		case *benchfmt.Result:
			results++
			tf1, _ := line.Value("tf1")
			assert.Equal(t, 1.0, tf1)
		}
	}
	assert.Equal(t, 3, results)
	assert.Contains(t, run.stderr, "doc=b.txt: error", "plain output must not hide a failure")
}

func TestShardsAndPatternsPartitionTheCases(t *testing.T) {
	args := append(using(t, fakes[0]), "-test.bench=Extract|ColdStart", "-iterations=1", "-warmup=0",
		"-fixtures", scripted(t, map[string]string{"a": "x", "b": "y", "c": "z"}))
	names := func(parts ...string) (names []string) {
		for _, part := range parts {
			run := runSuite(t, append(args, part)...)
			require.NoError(t, run.Incomplete(), part)
			for _, c := range run.Cases {
				names = append(names, c.Name)
			}
		}
		return names
	}
	whole := names("-shard=")
	assert.Len(t, whole, 3+3+1+1)
	assert.ElementsMatch(t, whole, names("-shard=1/2", "-shard=2/2"))
	assert.ElementsMatch(t, whole, names("-test.bench=Extract///mode=batch", "-test.skip=Extract///mode=batch"))
}

func TestColdStartUsesANewProcessEachTime(t *testing.T) {
	corpus := scripted(t, map[string]string{"a": "the truth\n!after 1\n!crash"})
	run := runSuite(t, append(using(t, fakes[0]), "-fixtures", corpus, "-test.bench=ColdStart")...)
	c := run.find(t, "driver", record.SingleFile, "a")
	assert.Equal(t, record.ColdStart, c.Kind)
	assert.Len(t, c.Samples, 3)
}

func TestAFailureRemovesItsEarlierOutput(t *testing.T) {
	outputs := t.TempDir()
	dump := func(script string) finished {
		return runSuite(t, append(using(t, fakes[0]), "-fixtures", scripted(t, map[string]string{"my memo": script}), "-dump-outputs", outputs)...)
	}
	run := dump("some text")
	saved := filepath.Join(outputs, run.find(t, "driver", record.SingleFile, "my memo").Output)
	assert.Equal(t, filepath.Join(outputs, "driver", "default", "txt", "my memo.txt"), saved)
	assert.FileExists(t, saved)
	assert.FileExists(t, filepath.Join(outputs, run.Documents[0].Truth))
	dump("!crash")
	assert.NoFileExists(t, saved)
}
