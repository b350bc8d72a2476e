package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	searchsuite "github.com/extractbench/extractbench/bench/search/builtin"
)

// These flags mean something to only some of the commands that measure.
var (
	timingFlags  = []string{"mode", "iterations", "max-concurrent", "batch-sizes"}
	qualityFlags = []string{"guardrails", "update", "update-guardrails", "save-vendored"}
)

// quickByDefault keeps a run without --fixtures to the built-in quick group.
func (j *job) quickByDefault() {
	if j.suite["fixtures"] == "" {
		j.suite.fallBack("group", "quick")
	}
}

// reportOn runs a subcommand of consolidate on a stream. One shard is a partial result.
func (j *job) reportOn(stream string, subcommand ...string) error {
	if j.suite["shard"] != "" {
		j.report["partial"] = "true"
	}
	return j.consolidate(append(subcommand, "--inputs", stream)...)
}

// measureAndReport saves a run's stream under name, and reports on it.
func (j *job) measureAndReport(name string, subcommand ...string) error {
	stream, end, err := j.measure(name)
	if err != nil {
		return err
	}
	if end.Idle && end.Problems == nil {
		return j.sayIdle()
	}
	return j.reportOn(stream, subcommand...)
}

func (j *job) sayIdle() error {
	_, err := fmt.Printf("No work fell to shard %s. Merge its stream with the others all the same.\n", j.suite["shard"])
	return err
}

func runCommand() *cobra.Command {
	return newRunJob(&cobra.Command{
		Use:        "run [FOLDER]",
		SuggestFor: []string{"bench", "benchmark"},
		Short:      "Measure the installed extractors, print the leaderboard and write report.html",
		Example: `  extractbench run -f ~/my-documents
  extractbench run -f fixtures/ -F kreuzberg-python,pypdf -m batch -o results/ -i 3 -w 1
  extractbench run -f ~/my-documents --max-memory 500MB --exclude-licence AGPL`,
	}, func(j *job) error { return j.measureAndReport("stream.jsonl", "--output", j.output) }).cmd
}

// newRunJob is a job with the flags and defaults of run.
func newRunJob(cmd *cobra.Command, do func(*job) error) *job {
	j := newSuiteJob(cmd, func(j *job) error {
		j.quickByDefault()
		j.suite.fallBack("test.bench", "^Benchmark(Extract|ColdStart)$")
		return do(j)
	})
	j.takeBenchmarkFlags()
	j.takeReportFlags("")
	hide(j.cmd, append(qualityFlags, "batch-sizes", "paths", "doc")...)
	return j
}

// newQualityJob is a job that makes one call on each document, and reports with subcommand.
func newQualityJob(cmd *cobra.Command, subcommand string, do func(*job) error) *job {
	j := newSuiteJob(cmd, do)
	j.suite["test.run"] = "^TestQuality$"
	j.takeReportFlags(subcommand)
	hide(cmd, timingFlags...)
	return j
}

func compareCommand() *cobra.Command {
	return newQualityJob(&cobra.Command{
		Use:   "compare [FOLDER]",
		Short: "Score extractors side by side, and fail if one breaks its guardrails",
		Example: `  extractbench compare -f fixtures/ -F pypdf --update   # set the guardrails from today's scores
  extractbench compare -f fixtures/ -F pypdf --guardrails
  extractbench compare -f fixtures/ --pipelines baseline,layout --dump-outputs`,
	}, "triage", func(j *job) error {
		required := cmp.Or(j.suite["guardrails"], "none") != "none"
		stream, end, err := j.measure("compare.jsonl")
		if err == nil && end.Idle && end.Problems == nil {
			return j.sayIdle()
		} else if err == nil {
			err = j.reportOn(stream, "triage")
		}
		if err == nil && required && (end.Guardrails == nil || end.Guardrails.Passed == 0) {
			fmt.Fprintln(os.Stderr, "FAIL: --guardrails checked no contract; make some for these documents and frameworks with --update")
			return exitStatus(1)
		}
		return err
	}).cmd
}

func pipelineCommand() *cobra.Command {
	j := newQualityJob(&cobra.Command{
		Use:   "pipeline-benchmark [FOLDER]",
		Short: "Set Kreuzberg's six extraction paths side by side, the worst documents first",
		Example: `  extractbench pipeline-benchmark -f fixtures/ --group tables --sort-by sf1 --bottom-n 10 --triage-blocks
  extractbench pipeline-benchmark -f fixtures/ --paths baseline,pypdf --json-output triage.json`,
	}, "triage", func(j *job) error {
		j.quickByDefault()
		j.suite.fallBack("guardrails", "none")
		if j.suite["frameworks"] == "" {
			j.suite.fallBack("pipelines", "default")
		}
		return j.measureAndReport("pipelines.jsonl", "triage")
	})
	hide(j.cmd, qualityFlags...)
	return j.cmd
}

func surveyCommand() *cobra.Command {
	j := newQualityJob(&cobra.Command{
		Use:     "survey [FOLDER]",
		Short:   "Count the characters, headings, tables and list items that extractors find",
		Example: "  extractbench survey -f fixtures/ --types pdf,docx",
	}, "survey", func(j *job) error {
		j.suite.fallBack("guardrails", "none")
		j.suite.fallBack("measure-quality", "false")
		return j.measureAndReport("survey.jsonl", "survey")
	})
	hide(j.cmd, append(qualityFlags, "measure-quality", "scoring", "paths", "doc")...)
	return j.cmd
}

func modelCommand() *cobra.Command {
	var models [2]string
	j := newSuiteJob(&cobra.Command{
		Use:   "model-benchmark [FOLDER]",
		Short: "Compare two presets, such as two layout models, document by document",
		Example: `  extractbench model-benchmark -f fixtures/ --model-a fast --model-b accurate
  extractbench model-benchmark -F pymupdf4llm --model-a default --model-b no-layout`,
	}, func(j *job) error {
		if j.suite["shard"] != "" {
			return errors.New("--shard: two presets are compared on all the documents; choose fewer with --filter, --group or --types")
		}
		for i, model := range models {
			if !strings.Contains(model, "/") {
				models[i] = cmp.Or(j.suite["frameworks"], "kreuzberg-python") + "/" + model
			}
		}
		j.suite["frameworks"] = models[0] + "," + models[1]
		j.quickByDefault()
		j.suite.fallBack("mode", "single-file")
		j.suite.fallBack("test.bench", "^BenchmarkExtract$")
		j.output = filepath.Join(j.output, "models")
		stream, end, err := j.measure("stream.jsonl")
		if err != nil {
			return err
		}
		if end.Problems != nil {
			return errors.New(strings.Join(end.Problems, "\n"))
		}
		return j.consolidate("diff", "--by", "preset", stream)
	})
	j.takeBenchmarkFlags()
	j.cmd.Flags().StringVar(&models[0], "model-a", "fast", "a `preset` of --frameworks or of kreuzberg-python, or framework/preset")
	j.cmd.Flags().StringVar(&models[1], "model-b", "accurate", "the `preset` to compare it with")
	hide(j.cmd, append(qualityFlags, "batch-sizes", "pipelines", "paths", "doc", "shard", "vendored")...)
	return j.cmd
}

func embedCommand() *cobra.Command {
	j := newSuiteJob(&cobra.Command{
		Use:     "embed-benchmark [FOLDER]",
		Short:   "Measure the throughput of the installed embedding models",
		Example: "  extractbench setup -F fastembed\n  extractbench embed-benchmark --batch-sizes 8,32",
	}, func(j *job) error {
		j.suite.fallBack("test.bench", "^BenchmarkEmbed$")
		j.suite["output"] = "" // It has no outputs, and leaves those of an extraction alone.
		return j.measureAndReport("embed.jsonl", "embed")
	})
	j.takeBenchmarkFlags()
	showOnly(j.cmd, "fixtures", "frameworks", "adapters", "output", "batch-sizes", "iterations", "warmup", "timeout", "count")
	return j.cmd
}

func searchCommand() *cobra.Command {
	j := newJob(&cobra.Command{
		Use:   "search",
		Short: "Check a search service's latency against its targets",
		Example: `  extractbench search   # against a small embedded service
  BACKEND_API_KEY=… extractbench search --backend meilisearch --backend-url http://localhost:7700 --queries-file queries.json`,
	}, func(j *job) error {
		j.suite.fallBack("test.bench", "^BenchmarkSearch$")
		return j.measureAndReport("search.jsonl", "search", "--output", filepath.Join(j.output, "search.json"))
	})
	j.first = []string{searchSuiteFlag}
	j.suite.offer(j.cmd, searchsuite.Flags())
	j.takeOutput()
	j.takeBenchmarkFlags()
	return j.cmd
}
