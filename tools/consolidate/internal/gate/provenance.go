package gate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/extractbench/extractbench/bench/record"
)

// A Difference is something other than results in which base and head differ.
type Difference struct{ What, Base, Head string }

// incidental are the suite's flags that change no result.
var incidental = []string{"dump-outputs", "shard"}

// documentFact starts the name of a fact about one document.
const documentFact = "document "

func (s *Side) note(what, value string) {
	if value != "" && !slices.Contains(s.facts[what], value) {
		s.facts[what] = append(s.facts[what], value)
	}
}

func (s *Side) describeRun(run *record.Run) {
	h := run.Host
	s.note("host system", h.OS+"/"+h.Arch)
	s.note("host CPU", h.CPU)
	s.note("host cores", strconv.Itoa(h.Cores))
	s.note("host memory", fmt.Sprintf("%.0f GiB", float64(h.Memory)/(1<<30)))
	s.note("Go version", h.Go)
	for name, value := range run.Options {
		if !slices.Contains(incidental, name) {
			s.note("flag -"+name, value)
		}
	}
	used := map[string]bool{}
	for i := range run.Cases {
		used[run.Cases[i].Framework] = true
	}
	for _, f := range run.Frameworks {
		if used[f.Name] {
			s.note(f.Name+" version", f.Version)
			s.note(f.Name+" adapter", f.Adapter)
		}
	}
}

func (s *Side) describeCase(c *record.Case, documents map[string]record.Document) {
	if !c.Outcome.Attempted() {
		return
	}
	s.note(c.Framework+" version", c.Version)
	pipeline := c.Framework + "/" + c.Preset
	for name, value := range c.Options {
		text, _ := json.Marshal(value) // It was read from JSON.
		s.note(pipeline+" option "+name, string(text))
	}
	if c.OCR {
		s.note(pipeline+" OCR", "used")
	}
	if c.Profiled {
		s.note(pipeline+" profiler", "on")
	}
	s.note(pipeline+" batch method", c.BatchMethod)
	if c.Quality != nil {
		s.note("scoring profile", string(c.Quality.Profile))
	}
	if d, ok := documents[c.Fixture]; ok {
		s.note(documentFact+d.ID, fmt.Sprintf("%.12s", d.SHA256))
		s.note(documentFact+d.ID+", truth", fmt.Sprintf("%.12s", d.TruthSHA256))
	}
}

// differences lists the facts that differ between the sides or within one,
// documents last.
func differences(base, head *Side) []Difference {
	var general, documents []Difference
	show := func(values []string) string {
		return cmp.Or(strings.Join(slices.Sorted(slices.Values(values)), " and "), "none")
	}
	if (len(base.started) == 0) != (len(head.started) == 0) {
		kinds := map[bool]string{true: "benchmark text", false: "records"}
		return []Difference{{"input, so nothing else is checked", kinds[len(base.started) == 0], kinds[len(head.started) == 0]}}
	}
	for _, what := range union(base.facts, head.facts) {
		d := Difference{what, show(base.facts[what]), show(head.facts[what])}
		switch {
		case d.Base == d.Head:
		case strings.HasPrefix(what, documentFact):
			documents = append(documents, d)
		default:
			general = append(general, d)
		}
	}
	return append(general, documents...)
}

// backToBack reports whether one side's runs all started before the other's.
func backToBack(base, head []time.Time) bool {
	before := func(a, b []time.Time) bool {
		return slices.MaxFunc(a, time.Time.Compare).Before(slices.MinFunc(b, time.Time.Compare))
	}
	return len(base) > 0 && len(head) > 0 && (before(base, head) || before(head, base))
}
