package bench

import (
	"flag"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
)

// A preview is the work that -plan prints, by candidate.
type preview struct {
	work map[string]*workload
	// coverage says on which documents.
	coverage string
}

type workload struct {
	documents                map[string]bool
	cases, kept, extractions int
	unavailable              string
}

// addToPreview counts the work that tb would do.
func (s *Suite) addToPreview(tb testing.TB, rounds iter.Seq[[]*runner.Task]) {
	o, r := &s.options, s.lanes.First()
	if s.preview.work == nil {
		s.preview.work = map[string]*workload{}
		s.preview.coverage = fmt.Sprintf("The plan, for %d of %s:", s.schedule.Documents, display.Count(s.header.Selected, "document"))
	}
	// A -benchtime that is a time makes at least one call.
	timed, _ := strconv.Atoi(strings.TrimSuffix(flag.Lookup("test.benchtime").Value.String(), "x"))
	repetitions := 1
	_, benchmark := tb.(*testing.B)
	if benchmark {
		repetitions, _ = strconv.Atoi(flag.Lookup("test.count").Value.String())
	}
	warm := warmed{}
	for round := range selected(tb, rounds) {
		for _, t := range round {
			outcome, reason := t.Skipped()
			if outcome == record.Unsupported {
				continue
			}
			w := s.preview.of(t.Candidate.String())
			if outcome != "" {
				w.unavailable = reason
				continue
			}
			calls := o.warmup + max(timed, 1)
			switch {
			case t.Candidate.Replays:
				calls = 0
			case o.jobs > 1:
				calls = 1
			case !benchmark:
				calls = 1 + warm.warmup(t, o.warmup)
			}
			w.add(t, repetitions, r.KeptRepetitions(t, repetitions), calls*r.Extractions(t))
		}
	}
}

func (p *preview) of(candidate string) *workload {
	if p.work[candidate] == nil {
		p.work[candidate] = &workload{documents: map[string]bool{}}
	}
	return p.work[candidate]
}

func (w *workload) add(t *runner.Task, repetitions, kept, extractions int) {
	for _, d := range t.Docs {
		w.documents[d.ID] = true
	}
	w.cases, w.kept = w.cases+repetitions, w.kept+kept
	w.extractions += (repetitions - kept) * extractions
}

func (p *preview) print() {
	if p.work == nil {
		return
	}
	rows := [][]string{{"framework", "documents", "cases", "kept", "to run", "extractions", ""}}
	row := func(name, documents string, w *workload) {
		rows = append(rows, []string{name, documents, strconv.Itoa(w.cases), strconv.Itoa(w.kept), strconv.Itoa(w.cases - w.kept), strconv.Itoa(w.extractions), w.unavailable})
	}
	var total workload
	for _, name := range slices.Sorted(maps.Keys(p.work)) {
		w := p.work[name]
		row(name, strconv.Itoa(len(w.documents)), w)
		total.cases, total.kept, total.extractions = total.cases+w.cases, total.kept+w.kept, total.extractions+w.extractions
	}
	row("all", "", &total)
	fmt.Printf("%s\n%s\nAn extraction is one document in one call, warm-up included. Nothing was run.\n", p.coverage, display.TableWithin(rows, 120))
}
