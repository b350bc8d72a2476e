// Package bench measures document extractors under go test.
//
// To benchmark and guard an extractor of your own:
//
//  1. Make a [Suite] with your fixtures, and your function wrapped by adapters.Func.
//  2. Call [Suite.Main] from TestMain.
//  3. Call [Suite.Benchmark] from a benchmark, and [Suite.Quality] from a test.
//  4. Run go test -bench, and give its -json output to consolidate.
//
// Every framework, mode and fixture becomes a sub-benchmark, named as in
//
//	BenchmarkExtract/framework=pypdf/preset=default/mode=single-file/format=pdf/doc=memo.pdf
package bench

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/inputs"
	"github.com/extractbench/extractbench/bench/internal/profiles"
	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
)

// A Suite is a corpus and the frameworks to run on it.
type Suite struct {
	// Fixtures is the corpus: a folder or file, relative to the test's package.
	// The flag -fixtures overrides it, and the default is the built-in corpus.
	Fixtures string
	// Frameworks are run beside the built-in ones that are installed, and replace
	// any of the same name.
	Frameworks []adapters.Framework

	options options
	session session.Session
	inputs  *inputs.Inputs
	// candidates are the frameworks and presets that this run is about.
	candidates []*runner.Candidate
	// documents selects and reads the fixtures once.
	documents          func() ([]*runner.Document, error)
	profiles           profiles.Set
	began, benchmarked bool
	failures           []string
}

// Main declares the suite's flags, sets up the frameworks, runs the tests and
// benchmarks, and exits. Call it first in TestMain.
//
// A framework's failure on a document is a result. The exit status is non-zero
// when nothing was measured, a framework asked for by name is unavailable, the
// harness failed or a test failed, and 2 for a bad flag, manifest or fixture.
func (s *Suite) Main(m *testing.M) {
	adapters.Serve(s.Frameworks...)
	o := &s.options
	session.Declare(o.newFlags())
	flag.Parse()
	s.exitOn(errors.Join(o.check(), session.Iterations(max(o.iterations, 1))))
	var err error
	s.inputs, err = inputs.Load(o.inputs, s.Fixtures, s.Frameworks)
	s.exitOn(err)
	if o.setup != "" {
		os.Exit(s.install())
	}
	s.candidates, err = s.inputs.Choose()
	s.exitOn(err)
	s.documents = sync.OnceValues(func() ([]*runner.Document, error) { return s.inputs.Documents(o.run.Outputs) })
	s.profiles.Dir = session.Resolve(o.profiles)
	status := s.session.Run(m, s.finish)
	s.inputs.Close()
	os.Exit(status)
}

// Benchmark measures every framework, in every mode, on every fixture.
func (s *Suite) Benchmark(b *testing.B) {
	s.benchmark(b, s.options.run.Tasks(record.Extract, s.candidates, s.selected(b)))
}

// ColdStart measures each framework from its launch to its first result, in a
// new process each time.
func (s *Suite) ColdStart(b *testing.B) {
	if s.options.profiles != "" {
		b.Skip("-profile-dir is for the extraction, and would time the profiler's start")
	}
	s.benchmark(b, s.options.run.Tasks(record.ColdStart, s.candidates, s.selected(b)))
}

// Embed measures each embedding preset at each batch size, on passages of the
// corpus's truth. Every case gets a new process, so that its memory is its own.
func (s *Suite) Embed(b *testing.B) {
	docs := s.selected(b)
	models := s.inputs.Embedders()
	tasks, err := runner.EmbedTasks(models, s.options.batchSizes, docs)
	s.exitOn(err)
	if models == nil {
		b.Skip("no embedding model is installed; run:", display.Command("setup", "kreuzberg-python", "fastembed"))
	}
	s.benchmark(b, tasks, models...)
}

func (s *Suite) benchmark(b *testing.B, tasks []*runner.Task, further ...*runner.Candidate) {
	ctx := s.begin(b, further)
	if !s.benchmarked {
		s.benchmarked = true
		fmt.Print(record.UnitLines())
		inputs.ListAbsent(s.candidates)
	}
	tasks = s.plan(b, tasks)
	if len(tasks) == 0 {
		b.Skip("no case is selected")
	}
	s.each(ctx, tasks, func(t *runner.Task, r *runner.Runner) {
		s.session.Benchmark(b, t.Name, func(b *testing.B) record.Case {
			result, _ := r.Run(ctx, t, s.options.warmup, b.Loop)
			s.note(ctx, t, result)
			return result
		})
	})
}

// selected returns the documents that the flags select.
func (s *Suite) selected(tb testing.TB) []*runner.Document {
	if s.documents == nil {
		tb.Fatal("TestMain must call Suite.Main")
	}
	docs, err := s.documents()
	s.exitOn(err)
	return docs
}

// begin starts the record, unless it has begun, with the suite's candidates and
// those further ones. Its context ends when the user interrupts the run.
func (s *Suite) begin(tb testing.TB, further []*runner.Candidate) context.Context {
	var header record.Header
	if !s.began {
		s.began = true
		header.Options, header.Args = s.options.describe()
		header.Frameworks = runner.Describe(slices.Concat(s.candidates, further))
		for _, d := range s.selected(tb) {
			header.Documents = append(header.Documents, d.Record)
		}
	}
	return s.session.Begin(tb, header)
}

// plan keeps the tasks that go test's patterns select below tb, and records them.
func (s *Suite) plan(tb testing.TB, tasks []*runner.Task) (selected []*runner.Task) {
	var names []string
	work := 0
	for _, t := range tasks {
		if name := tb.Name() + "/" + t.Name; session.Selected(name) {
			selected, names = append(selected, t), append(names, name)
			if outcome, _ := t.Skipped(); outcome == "" {
				work++
			}
		}
	}
	s.session.Plan(tb, names, work)
	return selected
}

// each calls run for every task, until the run is interrupted.
func (s *Suite) each(ctx context.Context, tasks []*runner.Task, run func(*runner.Task, *runner.Runner)) {
	r := &runner.Runner{Options: s.options.run}
	defer r.Close()
	for _, t := range tasks {
		if ctx.Err() != nil {
			return
		}
		if err := s.profiles.Start(t.Candidate); err != nil {
			s.session.Problem(err.Error())
		}
		run(t, r)
	}
}

// note keeps a case that went wrong for the end of the run.
func (s *Suite) note(ctx context.Context, t *runner.Task, result record.Case) {
	switch {
	case result.Outcome == record.OK || result.Outcome == record.Unsupported || ctx.Err() != nil:
	case result.Outcome == record.Unavailable && t.Candidate.Required:
		s.session.Problem(fmt.Sprintf("%s is unavailable: %s", t.Candidate, result.Error))
	case t.Kind != record.Quality:
		s.failures = append(s.failures, display.Line(fmt.Sprintf("%s: %s: %.200s", t.Name, result.Outcome, result.Error)))
	}
}

func (s *Suite) install() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := adapters.Setup(ctx, s.inputs.Catalog, display.Items(s.options.setup), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// finish saves the profiles, and names the failed cases, which plain go test
// -bench output omits.
func (s *Suite) finish() {
	for _, err := range s.profiles.Save() {
		s.session.Problem(err.Error())
	}
	if len(s.failures) > 0 && !testing.Verbose() {
		fmt.Fprintf(os.Stderr, "Cases that failed, and so have no line above:\n  %s\n", strings.Join(s.failures, "\n  "))
	}
}

// exitOn ends the process over bad input, unless err is nil.
func (s *Suite) exitOn(err error) {
	if err == nil {
		return
	}
	if s.inputs != nil {
		s.inputs.Close()
	}
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(os.Stderr, "extractbench:", display.Line(line))
	}
	os.Exit(2)
}
