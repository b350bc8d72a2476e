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
	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/scoring"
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
	// catalog has every framework, and subjects those that this run is about.
	catalog  []adapters.Framework
	subjects []*subject
	// corpus loads the fixtures once, and documents selects and reads them once.
	corpus    func() (*fixtures.Corpus, error)
	documents func() ([]*document, error)
	// scores has the present subject's scores, by output.
	scores map[scoreKey]*scoring.Result
	// profiled are the subjects whose profiles are yet to be saved.
	profiled []*subject
	// scratch is a folder to remove at the end.
	scratch            string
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
	session.Declare(s.options.newFlags())
	flag.Parse()
	err := errors.Join(s.options.check(), session.Iterations(max(s.options.iterations, 1)))
	if err == nil {
		s.catalog, err = s.loadCatalog()
	}
	if err == nil && s.options.setup != "" {
		os.Exit(s.install())
	}
	if err == nil {
		s.subjects, err = s.chooseSubjects()
	}
	if err != nil {
		s.refuse(err)
	}
	s.corpus, s.documents = sync.OnceValues(s.loadCorpus), sync.OnceValues(s.loadDocuments)
	o := &s.options
	inputs.Current = &inputs.Inputs{Catalog: s.catalog, Corpus: s.corpus, Selection: fixtures.Selection{Filter: list(o.filter), Groups: list(o.group), Types: list(o.types)}}
	for _, sub := range s.subjects {
		if o.frameworks != "" {
			inputs.Current.Named = append(inputs.Current.Named, sub.framework.Name)
		}
	}
	status := s.session.Run(m, func() {
		s.saveProfiles()
		s.listFailures()
	})
	os.RemoveAll(s.scratch)
	os.Exit(status)
}

// Benchmark measures every framework, in every mode, on every fixture.
func (s *Suite) Benchmark(b *testing.B) { s.benchmark(b, record.Extract) }

// ColdStart measures each framework from its launch to its first result, in a
// new process each time.
func (s *Suite) ColdStart(b *testing.B) {
	if s.options.profiles != "" {
		b.Skip("-profile-dir is for the extraction, and would time the profiler's start")
	}
	s.benchmark(b, record.ColdStart)
}

func (s *Suite) benchmark(b *testing.B, kind record.Kind) {
	docs := s.selected(b)
	ctx := s.begin(b)
	tasks := s.plan(b, s.tasks(kind, s.subjects, docs))
	if len(tasks) == 0 {
		b.Skip("no case is selected")
	}
	s.each(ctx, tasks, func(t *task, c *crew) {
		s.session.Benchmark(b, t.name, func(b *testing.B) record.Case {
			return s.measure(ctx, t, c, s.options.warmup, b.Loop)
		})
	})
}

// selected returns the documents that the flags select.
func (s *Suite) selected(tb testing.TB) []*document {
	if s.documents == nil {
		tb.Fatal("TestMain must call Suite.Main")
	}
	docs, err := s.documents()
	if err != nil {
		s.refuse(err)
	}
	return docs
}

// begin starts the record, unless it has begun, with the suite's subjects and
// those further ones. Its context ends when the user interrupts the run.
func (s *Suite) begin(tb testing.TB, further ...*subject) context.Context {
	var header record.Header
	if !s.began {
		s.began = true
		header.Options, header.Args = s.options.describe()
		header.Options["dump-outputs"] = session.Resolve(s.options.outputs)
		header.Frameworks = describeSubjects(slices.Concat(s.subjects, further))
		for _, d := range s.selected(tb) {
			header.Documents = append(header.Documents, d.record)
		}
	}
	if _, ok := tb.(*testing.B); ok && !s.benchmarked {
		s.benchmarked = true
		fmt.Print(record.UnitLines())
		s.listAbsent()
	}
	return s.session.Begin(tb, header)
}

// each calls run for every task, with the processes that it needs. One
// framework's are alive at a time, and each mode gets new ones.
func (s *Suite) each(ctx context.Context, tasks []*task, run func(*task, *crew)) {
	c := &crew{}
	defer func() { c.close() }()
	for i, t := range tasks {
		if ctx.Err() != nil {
			return
		}
		if i == 0 || t.subject != tasks[i-1].subject || t.mode != tasks[i-1].mode {
			c.close()
			s.startProfile(t.subject)
			c = newCrew(t.subject, s.options.deadline)
		}
		if i == 0 || t.subject != tasks[i-1].subject { // Live objects slow the collection before each case.
			s.scores = map[scoreKey]*scoring.Result{}
		}
		run(t, c)
	}
}

func (s *Suite) install() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := adapters.Setup(ctx, s.catalog, list(strings.ToLower(s.options.setup)), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// listFailures names the failed cases, which plain go test -bench output omits.
func (s *Suite) listFailures() {
	if len(s.failures) > 0 && !testing.Verbose() {
		fmt.Fprintf(os.Stderr, "Cases that failed, and so have no line above:\n  %s\n", strings.Join(s.failures, "\n  "))
	}
}

// refuse ends the process over bad input, before anything is measured.
func (s *Suite) refuse(err error) {
	os.RemoveAll(s.scratch)
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(os.Stderr, "extractbench:", display.Line(line))
	}
	os.Exit(2)
}
