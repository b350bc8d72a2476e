package inputs_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/record/recordtest"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

// run has one framework extract some of the documents a.pdf, b.pdf and c.docx.
func run(id, framework, shard string, fixtures ...string) record.Run {
	r := record.Run{ID: id, End: &record.End{}, Header: record.Header{
		Host:       record.Host{OS: "linux", Arch: "amd64", Cores: 2},
		Options:    map[string]string{"shard": shard, "scoring": "classic"},
		Frameworks: []record.Framework{{Name: framework, Version: "1", Formats: []string{"pdf"}}},
		Documents: []record.Document{
			{ID: "a", Format: "pdf", SHA256: "1"}, {ID: "b", Format: "pdf", SHA256: "2"}, {ID: "c", Format: "docx", SHA256: "3"},
		},
	}}
	for _, f := range fixtures {
		r.Cases = append(r.Cases, record.Case{
			Name: framework + "/" + f, Kind: record.Extract, Framework: framework, Preset: "default", Mode: record.SingleFile,
			Fixture: f, Result: record.Result{Outcome: record.OK},
		})
	}
	return r
}

func stdin(t *testing.T, runs ...record.Run) *bytes.Buffer {
	var b bytes.Buffer
	for _, r := range runs {
		b.Write(recordtest.Stream(t, r))
	}
	return &b
}

func TestLoadRefuses(t *testing.T) {
	cut := run("1", "x", "", "a")
	cut.End = nil
	for name, c := range map[string]struct {
		runs    []record.Run
		want    string
		partial bool
	}{
		"empty":          {nil, "stdin holds no records", false},
		"cut off":        {[]record.Run{cut}, "cut off after 1 of 1", true},
		"twice":          {[]record.Run{run("1", "x", "", "a"), run("1", "x", "", "a")}, "run 1 is given twice", false},
		"missing shard":  {[]record.Run{run("1", "x", "1/3", "a")}, "shard 2,3/3 is missing for x", true},
		"repeated shard": {[]record.Run{run("1", "x", "1/2", "a"), run("2", "x", "1/2", "a"), run("3", "x", "2/2", "b")}, "shard 1/2 of x (single-file) is given twice", false},
		"another's shard": {
			[]record.Run{run("1", "x", "1/2", "a"), run("2", "y", "1/2", "a"), run("3", "y", "2/2", "b")}, "shard 2/2 is missing for x (single-file)", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := inputs.Load("-", inputs.Options{Stdin: stdin(t, c.runs...)})
			require.ErrorContains(t, err, c.want)
			set, err := inputs.Load("", inputs.Options{Stdin: stdin(t, c.runs...), Partial: true})
			if !c.partial {
				require.ErrorContains(t, err, c.want)
				return
			}
			require.NoError(t, err)
			assert.Contains(t, strings.Join(set.Gaps, "\n"), c.want)
		})
	}
}

func TestLoadMergesJobs(t *testing.T) {
	set, err := inputs.Load("-", inputs.Options{Stdin: stdin(t,
		run("1", "x", "1/2", "a"), run("2", "x", "2/2", "b", "c"),
		run("3", "y", "1/2", "a", "b"), // The other shard holds nothing that y reads.
		run("4", "z", "", "a", "b"), run("5", "z", "", "a", "b"),
	)})
	require.NoError(t, err)
	assert.Len(t, set.Runs, 5)
	assert.Empty(t, inputs.Differences(set.Runs))
}

func TestLoadFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a,b")
	search := run("3", "", "", "query")
	search.Cases[0].Kind, search.End = record.Search, nil
	for name, content := range map[string]string{
		"one/stream.jsonl":  stdin(t, run("1", "x", "", "a")).String(),
		"one/search.jsonl":  stdin(t, search).String(),
		"one/outputs/a.txt": "text",
		"one/results.json":  `[{"framework": "x", "success": true, "run": "older"}]`,
		"sizes.json":        "\uFEFF" + `{"x": {"size_bytes": 7}}`,
		"y-batch/results.json": `[{"framework": "y", "file_path": "f/../a.pdf", "success": true, "duration": {"secs": 1, "nanos": 5}},
			{"framework": "y", "file_path": "b.pdf", "success": false, "error_kind": "timeout", "duration": {"secs": 9, "nanos": 0}}]`,
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	set, err := inputs.Load(dir, inputs.Options{Kinds: []record.Kind{record.Extract}})
	require.NoError(t, err)
	require.Len(t, set.Runs, 2)
	assert.Equal(t, filepath.Join(dir, "one", "outputs"), set.Runs[0].Outputs)
	assert.EqualValues(t, 7, set.Sizes["x"].Bytes)
	ok, late := set.Runs[1].Cases[0], set.Runs[1].Cases[1]
	assert.Equal(t, "BenchmarkExtract/framework=y/preset=default/mode=batch/format=pdf/doc=a.pdf", ok.Name)
	assert.EqualValues(t, 1_000_000_005, ok.Samples[0])
	assert.Equal(t, record.Timeout, late.Outcome)
	assert.Empty(t, late.Samples)
}

func TestDifferences(t *testing.T) {
	a, b := run("1", "x", "", "a"), run("2", "x", "", "a")
	b.Host.Cores, b.Options["scoring"], b.Frameworks[0].Version = 8, "normalized", "2"
	b.Cases[0].Options = map[string]any{"dpi": 300}
	b.Documents[0].SHA256, b.Documents[1].TruthSHA256 = "changed", "added"
	assert.Equal(t, []string{
		"hardware: linux/amd64, 2 cores vs linux/amd64, 8 cores",
		`options of x/default: {} vs {"dpi":300}`,
		"scoring profile: classic vs normalized",
		"version of x: 1 vs 2",
		"document content: a",
		"ground truth: b",
	}, inputs.Differences([]inputs.Run{{Run: &a}, {Run: &b}}))
}
