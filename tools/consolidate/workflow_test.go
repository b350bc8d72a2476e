package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/tools/internal/inputs"
)

type workflow struct {
	Jobs map[string]struct {
		Steps []struct {
			ID, Run string
			Env     map[string]string
		}
	}
}

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

// step runs a step of a job as GitHub would, with values for its expressions.
func (w workflow) step(sh shell, status int, job, id string, values map[string]string) string {
	for _, step := range w.Jobs[job].Steps {
		if step.ID != id {
			continue
		}
		sh.env = slices.Clone(sh.env)
		for name, value := range step.Env {
			key := expression.ReplaceAllString(value, "$1")
			require.Contains(sh.t, values, key)
			sh.env = append(sh.env, name+"="+values[key])
		}
		return sh.exit(status, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	}
	require.FailNow(sh.t, "no step "+id+" in "+job)
	return ""
}

func readWorkflow(t *testing.T, path string) (w workflow) {
	require.NoError(t, yaml.Unmarshal([]byte(contents(t, path)), &w))
	return w
}

func TestWorkflowsKeepInputsOutOfShellText(t *testing.T) {
	paths, _ := filepath.Glob("../../.github/workflows/*.yaml")
	require.NotEmpty(t, paths)
	for _, path := range paths {
		for name, job := range readWorkflow(t, path).Jobs {
			for _, step := range job.Steps {
				assert.NotContains(t, step.Run, "${{", "%s: %s", path, name)
			}
		}
	}
}

// TestShardsMergeIntoTheWholeRun runs the workflow's own commands, from the two
// binaries alone.
func TestShardsMergeIntoTheWholeRun(t *testing.T) {
	sh, root := newShell(t, "bash")
	w := readWorkflow(t, filepath.Join(root, ".github/workflows/benchmarks.yaml"))
	sh.exit(0, "go", "build", "-C", root, "-buildvcs=false", "-o", filepath.Join(sh.dir, "dist/extractbench"), "./tools/extractbench")
	consolidate, err := exec.LookPath("consolidate")
	require.NoError(t, err)
	require.NoError(t, os.Symlink(consolidate, filepath.Join(sh.dir, "dist/consolidate")))
	require.NoError(t, os.CopyFS(filepath.Join(sh.dir, "corpus"), fixtures.Quick()))
	// Engine kreuzberg gives it the jobs of a binding, one for each mode.
	sh.write("adapters/frameworks/html-to-markdown/adapter.toml", "formats = ['html']\noutput = 'markdown'\ncommand = ['unused', '{document}']\nengine = 'kreuzberg'")
	sh.env = append(sh.env, "CORPUS=corpus", "GITHUB_OUTPUT=outputs", "GITHUB_STEP_SUMMARY=summary")

	values := map[string]string{
		"inputs.frameworks": "html-to-markdown,ledongthuc-pdf", "inputs.split": "ledongthuc-pdf=3", "inputs.jobs": "0",
		"inputs.iterations": "1", "inputs.timeout": "600", "inputs.ocr": "false",
	}
	w.step(sh, 0, "setup", "plan", values)
	for line := range strings.Lines(contents(t, sh.dir, "outputs")) {
		name, text, _ := strings.Cut(line, "=")
		var matrix struct{ Include []map[string]string }
		require.NoError(t, json.Unmarshal([]byte(text), &matrix))
		require.Len(t, matrix.Include, map[string]int{"bindings": 2, "references": 3}[name])
		for _, job := range matrix.Include {
			for key, value := range job {
				values["matrix."+key] = value
			}
			w.step(sh, 0, "bench-"+name, "measure", values)
		}
	}
	w.step(sh, 0, "aggregate-and-release", "merge", nil)
	assert.Contains(t, contents(t, sh.dir, "summary"), "ledongthuc-pdf")

	// The whole run uses the corpus inside the binary.
	sh.write("whole.log", sh.exit(0, "dist/extractbench", "-test.v", "-test.run=^$", "-test.bench=^Benchmark(Extract|ColdStart)$",
		"-test.skip=Benchmark/ledongthuc-pdf//batch", "-frameworks", values["inputs.frameworks"], "-iterations=1"))
	whole := resultLines(t, filepath.Join(sh.dir, "whole.log"))
	require.Greater(t, len(whole), 30)
	assert.Equal(t, whole, resultLines(t, filepath.Join(sh.dir, "results")))

	shard := filepath.Join(sh.dir, "results/ledongthuc-pdf-single-file-2-of-3")
	require.NoError(t, os.CopyFS(shard+"-again", os.DirFS(shard)))
	assert.Contains(t, w.step(sh, 2, "aggregate-and-release", "merge", nil), "given twice")
	require.NoError(t, os.RemoveAll(shard+"-again"))
	require.NoError(t, os.RemoveAll(shard))
	assert.Contains(t, w.step(sh, 2, "aggregate-and-release", "merge", nil), "shard 2/3 is missing")
}

// resultLines returns a sorted line for each case, with its outcome and scores.
func resultLines(t *testing.T, path string) (lines []string) {
	set, err := inputs.Load(path, inputs.Options{})
	require.NoError(t, err)
	for _, run := range set.Runs {
		for _, c := range run.Cases {
			line := fmt.Sprint(c.Name, " ", c.Outcome, " ", len(c.Items))
			if c.Quality != nil {
				line += fmt.Sprint(c.Quality.Values())
			}
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	return lines
}
