package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/perf/benchfmt"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/record/recordtest"
	"github.com/extractbench/extractbench/scoring"
)

func init() {
	// sketch FILE.run... writes FILE.jsonl for each; see sketchedRun.
	scriptCommands["sketch"] = func(ts *testscript.TestScript, _ bool, args []string) {
		for _, name := range args {
			stream := recordtest.Stream(scriptTB{ts: ts}, sketchedRun(name, ts.ReadFile(name)))
			ts.Check(os.WriteFile(ts.MkAbs(strings.TrimSuffix(name, ".run")+".jsonl"), stream, 0o644))
		}
	}
	// field FILE PATH WANT requires the JSON at a gjson path.
	scriptCommands["field"] = func(ts *testscript.TestScript, _ bool, args []string) {
		if got := gjson.Get(ts.ReadFile(args[0]), args[1]+"|@ugly").Raw; got != args[2] {
			ts.Fatalf("%s is %s, want %s", args[1], got, args[2])
		}
	}
}

// scriptTB lets a script call a helper that only fails through Fatal.
type scriptTB struct {
	testing.TB
	ts *testscript.TestScript
}

func (scriptTB) Helper()             {}
func (t scriptTB) Fatal(args ...any) { t.ts.Fatalf("%s", fmt.Sprint(args...)) }

// pairs are the key=value words of a sketch's line. Values are percent-encoded.
type pairs map[string]string

func (p pairs) list(key string) []string {
	return strings.FieldsFunc(p[key], func(r rune) bool { return r == ',' })
}

func (p pairs) number(key string) float64 {
	v, _ := strconv.ParseFloat(p[key], 64)
	return v
}

// sketchedRun reads a run from lines of these forms:
//
//	run [cores=N] [problem=TEXT] [cut=1] [FLAG=VALUE...]
//	tool NAME [adapter=] [engine=] [licence=] [version=] [ocr=1] [unavailable=]
//	doc FILE [source=] [made_by=] [expected=] [draft=1]
//	case TOOL FILE OUTCOME [ms=1,2] [mb=] [q=] [teds=] [error=] [kind=] [preset=] [ocr=1] [profiled=1]
//
// A case with copies=N is a batch. A FILE of mixed.EXT with items=FILE:OUTCOME,... is a mixed batch.
func sketchedRun(id, sketch string) record.Run {
	run := record.Run{ID: id, End: &record.End{}, Header: record.Header{
		Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
		Host:    record.Host{OS: "linux", Arch: "amd64", Cores: 2}, Options: pairs{"scoring": "normalized"},
	}}
	for line := range strings.Lines(sketch) {
		var words []string
		p := pairs{}
		for _, word := range strings.Fields(line) {
			word, _ = url.PathUnescape(word)
			if key, value, ok := strings.Cut(word, "="); ok {
				p[key] = value
			} else {
				words = append(words, word)
			}
		}
		if len(words) > 0 {
			addSketchLine(&run, words, p)
		}
	}
	return run
}

func addSketchLine(run *record.Run, words []string, p pairs) {
	switch words[0] {
	case "run":
		maps.Copy(run.Options, p)
		run.Host.Cores, run.End.Problems = cmp.Or(int(p.number("cores")), 2), p.list("problem")
		if p["cut"] != "" {
			run.End = nil
		}
	case "tool":
		run.Frameworks = append(run.Frameworks, record.Framework{
			Name: words[1], Adapter: p["adapter"], Engine: p["engine"], Licence: p["licence"], Version: p["version"],
			OCR: p["ocr"] != "", Unavailable: p["unavailable"],
		})
	case "doc":
		run.Documents = append(run.Documents, record.Document{
			ID: words[1], Name: words[1], Path: words[1], Format: path.Ext(words[1])[1:], Size: 1e5,
			Source: p["source"], MadeBy: p.list("made_by"), Expected: p.list("expected"), Draft: p["draft"] != "",
		})
	case "case":
		run.Cases = append(run.Cases, sketchedCase(words[1], words[2], record.Outcome(words[3]), p, run.Options["scoring"]))
	}
}

func sketchedCase(tool, file string, outcome record.Outcome, p pairs, profile string) record.Case {
	c := record.Case{
		Kind: record.Kind(cmp.Or(p["kind"], "extract")), Framework: tool, Preset: cmp.Or(p["preset"], "default"),
		Mode: record.SingleFile, Format: path.Ext(file)[1:], Fixture: file, OCR: p["ocr"] != "", Profiled: p["profiled"] != "",
		Result: record.Result{Outcome: outcome, Error: p["error"]}, Documents: 1,
	}
	if p["copies"] != "" {
		c.Mode, c.BatchMethod, c.Documents = record.Batch, "native", int(p.number("copies"))
	}
	for _, item := range p.list("items") {
		fixture, outcome, _ := strings.Cut(item, ":")
		c.Fixture, c.Items = "", append(c.Items, record.Item{Fixture: fixture, Result: record.Result{Outcome: record.Outcome(outcome)}})
	}
	function := "Extract"
	if c.Kind == record.ColdStart {
		function = "ColdStart"
	}
	c.Name = fmt.Sprintf("Benchmark%s/framework=%s/preset=%s/mode=%s/format=%s/doc=%s", function, tool, c.Preset, c.Mode, c.Format, file)
	c.Bytes = int64(c.Documents) * 1e5
	for _, ms := range p.list("ms") {
		d, _ := time.ParseDuration(ms + "ms")
		c.Samples = append(c.Samples, d)
	}
	if p["mb"] != "" {
		c.Memory = &record.Memory{Peak: int64(p.number("mb") * 1e6)}
	}
	if q := p.number("q"); p["q"] != "" {
		if c.Quality = (&scoring.Result{Profile: scoring.Profile(profile), Text: q, Numeric: q, Quality: q}); p["teds"] != "" {
			c.Quality.TEDS = new(p.number("teds"))
		}
	}
	return c
}

// largeRun has every framework extract every document, with records as full as the suite's.
func largeRun(frameworks, formats, documents int) record.Run {
	run, r := sketchedRun("large", ""), rand.New(rand.NewPCG(1, 2))
	for d := range documents {
		addSketchLine(&run, []string{"doc", fmt.Sprintf("document-%d.format%d", d, d%formats)}, nil)
	}
	for f := range frameworks {
		name := fmt.Sprintf("a-framework-with-a-long-name-%d", f)
		addSketchLine(&run, []string{"tool", name}, pairs{"adapter": "command"})
		for _, d := range run.Documents {
			c := sketchedCase(name, d.ID, record.OK, pairs{"q": fmt.Sprint(r.Float64()), "teds": fmt.Sprint(r.Float64()), "mb": fmt.Sprint(50 + r.IntN(500))}, "normalized")
			for i := range 3 {
				c.Samples, c.Reported = append(c.Samples, time.Duration(1e6+r.IntN(1e9))), append(c.Reported, time.Duration(r.IntN(1e6)))
				c.Memory.Samples = append(c.Memory.Samples, c.Memory.Peak-int64(i))
				c.Quality.Missing = append(c.Quality.Missing, scoring.TokenCount{Token: "word", Count: i + 1})
			}
			c.CPU, c.Quality.Layout, c.Quality.Order = c.Samples[0], new(r.Float64()), new(r.Float64())
			if r.IntN(200) == 0 {
				c = sketchedCase(name, d.ID, record.Error, pairs{"q": "0", "error": "it crashed"}, "normalized")
			}
			run.Cases = append(run.Cases, c)
		}
	}
	return run
}

func TestLeaderboardStaysSmall(t *testing.T) {
	var out, errs bytes.Buffer
	dir, large := t.TempDir(), largeRun(30, 20, 60)
	require.Zero(t, run(console{bytes.NewReader(recordtest.Stream(t, large)), &out, &errs}, []string{"--output", dir}), errs.String())
	screen, _, _ := strings.Cut(out.String(), "Full report")
	for line := range strings.Lines(screen) {
		assert.LessOrEqual(t, utf8.RuneCountInString(line)-1, 100, line)
	}
	assert.Less(t, strings.Count(screen, "\n"), 130, screen)
	assert.Contains(t, screen, "19 more formats")

	text, err := os.ReadFile(filepath.Join(dir, "bench.txt"))
	require.NoError(t, err)
	lines := 0
	for r := benchfmt.NewReader(bytes.NewReader(text), "bench.txt"); r.Scan(); {
		switch result := r.Result().(type) {
		case *benchfmt.SyntaxError:
			t.Error(result)
		case *benchfmt.Result:
			lines++
		}
	}
	assert.Len(t, slices.DeleteFunc(large.Cases, func(c record.Case) bool { return c.Outcome != record.OK }), lines)
}

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{"500MB": 5e8, "1.5 GiB": 3 << 29, "2g": 2e9, "64kb": 64e3, "9B": 9, "500": 0, "0MB": 0, "-1MB": 0, "1,5GB": 0} {
		got, err := parseSize(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want == 0, err != nil, text)
	}
}

// TestPublicResults holds our by-extension.json against the one that Kreuzberg's
// benchmark harness made from the same results.json.
func TestPublicResults(t *testing.T) {
	data := os.Getenv("EXTRACTBENCH_DATA")
	if data == "" {
		t.Skip("EXTRACTBENCH_DATA is not set")
	}
	for _, name := range []string{"kreuzberg-native", "kreuzberg-python-sync"} {
		var out bytes.Buffer
		source, dir := filepath.Join(data, "kreuzberg-results", name+"-single-file"), t.TempDir()
		require.Zero(t, run(console{nil, &out, &out}, []string{"--inputs", source, "--output", dir}), out.String())
		read := func(dir string) gjson.Result {
			text, err := os.ReadFile(filepath.Join(dir, "by-extension.json"))
			require.NoError(t, err)
			return gjson.GetBytes(text, "by_extension")
		}
		ours, theirs := read(dir), read(source).Map()
		require.Len(t, theirs, 5)
		for format, want := range theirs {
			// Its p95 in these files is the nearest rank, where ours interpolates.
			for _, key := range []string{"count", "successful", "success_rate", "avg_duration_ms", "median_duration_ms", "avg_throughput_mbps", "avg_peak_memory_mb"} {
				key = "framework_stats." + name + "." + key
				assert.InEpsilon(t, want.Get(key).Float(), ours.Get(format+"."+key).Float(), 1e-6, "%s %s", format, key)
			}
		}
	}
}

// BenchmarkConsolidate reports the command's time on 100,000 records as a ratio
// to that of jq -c . on the same stream, and to its own on 10,000.
func BenchmarkConsolidate(b *testing.B) {
	dir := b.TempDir()
	small, large := filepath.Join(dir, "small.jsonl"), filepath.Join(dir, "large.jsonl")
	require.NoError(b, os.WriteFile(small, recordtest.Stream(b, largeRun(10, 10, 1000)), 0o644))
	require.NoError(b, os.WriteFile(large, recordtest.Stream(b, largeRun(10, 10, 10000)), 0o644))
	commands := [][]string{
		{"consolidate", "--inputs", large, "--output", dir}, {"consolidate", "--inputs", small, "--output", dir}, {"jq", "-c", ".", large},
	}
	var wall, cpu [3]float64
	for b.Loop() {
		for i, args := range commands {
			cmd, start := exec.Command(args[0], args[1:]...), time.Now()
			require.NoError(b, cmd.Run())
			wall[i] += time.Since(start).Seconds()
			cpu[i] += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
		}
	}
	b.ReportMetric(wall[0]*1e9/float64(b.N), "ns/op")
	b.ReportMetric(cpu[0]/float64(b.N), "cpu-s/op")
	b.ReportMetric(wall[0]/wall[2], "x-jq")
	b.ReportMetric(cpu[0]/cpu[2], "cpu-x-jq")
	b.ReportMetric(wall[0]/wall[1], "x-10k")
	b.ReportMetric(cpu[0]/cpu[1], "cpu-x-10k")
}
