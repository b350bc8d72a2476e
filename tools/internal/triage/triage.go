// Package triage sets the paths of a run side by side on each document, the
// worst documents first. A path is a framework with a preset.
package triage

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/stats"
	"github.com/extractbench/extractbench/scoring"
	"github.com/extractbench/extractbench/tools/internal/report"
)

// Options choose and order what a [Table] holds. An empty list chooses all.
type Options struct {
	// Paths are pipelines or frameworks, and Docs parts of fixture ids.
	Paths, Docs, Groups []string
	// SortBy is "sf1", "tf1" or "time".
	SortBy string
	// Bottom, if above 0, is how many of the worst documents to keep.
	Bottom int
}

// A Table is the triage, as --json-output writes it.
type Table struct {
	SortBy string  `json:"sort_by"`
	Paths  []*Path `json:"paths"`
	// Documents are those that were kept, of Total.
	Documents []*Document `json:"documents"`
	Total     int         `json:"total_documents"`
	// Guardrails has the verdict of each run that checked some.
	Guardrails []*record.Guardrails `json:"guardrails,omitempty"`
}

// A Path sums up one path on all chosen documents, whether kept or not.
type Path struct {
	Name      string `json:"name"`
	Version   string `json:"version,omitempty"`
	Attempted int    `json:"attempted"`
	Succeeded int    `json:"succeeded"`
	// SF1 and TF1 are means in which a failure counts as 0, and Millis a median.
	SF1    *float64 `json:"sf1,omitempty"`
	TF1    *float64 `json:"tf1,omitempty"`
	Millis *float64 `json:"time_ms,omitempty"`
	// Unranked says that its times were replayed, or slowed by a profiler.
	Unranked    bool   `json:"time_unranked,omitempty"`
	Unavailable string `json:"unavailable,omitempty"`

	subject record.Pipeline
}

// A Document has a cell for each path that has a record of it.
type Document struct {
	ID     string           `json:"document"`
	Format string           `json:"format"`
	Cells  map[string]*Cell `json:"paths"`
}

// A Cell is what one path made of one document.
type Cell struct {
	Outcome record.Outcome  `json:"outcome"`
	Error   string          `json:"error,omitempty"`
	SF1     *float64        `json:"sf1,omitempty"`
	TF1     *float64        `json:"tf1,omitempty"`
	Millis  *float64        `json:"time_ms,omitempty"`
	Quality *scoring.Result `json:"quality,omitempty"`
	Output  string          `json:"output,omitempty"`
}

// Name gives the path of a result.
func Name(x *report.Result) string {
	name := record.PipelineName(x.Subject.Framework, x.Subject.Preset)
	if x.Subject.OCR {
		return name + "+ocr"
	}
	return name
}

// Time is the median time of x's calls, those made only to be scored included
// where it has no others. It is nil for a failure.
func Time(x *report.Result) *float64 {
	samples := x.Samples
	for _, rep := range x.Repetitions {
		if !x.Timed() && x.Outcome == record.OK {
			samples = append(samples, rep.Samples...)
		}
	}
	if len(samples) == 0 {
		return nil
	}
	return new(stats.Summarize(samples).P50 / float64(time.Millisecond))
}

// New makes the table of a report's single-file results.
func New(r *report.Report, o Options) (*Table, error) {
	t := &Table{SortBy: o.SortBy}
	if err := checkGroups(r, o.Groups); err != nil {
		return nil, err
	}
	paths, docs := map[string]*Path{}, map[string]*Document{}
	for _, x := range r.Results {
		if x.Mode != record.SingleFile || !o.chooses(x.Document) {
			continue
		}
		name := Name(x)
		p := cmp.Or(paths[name], &Path{Name: name, Version: x.Version, subject: record.Pipeline{Framework: x.Framework, Preset: x.Subject.Preset}})
		p.Unranked = p.Unranked || slices.ContainsFunc(x.Repetitions, func(rep report.Repetition) bool { return !rep.Run.Timed(rep.Case) })
		if paths[name] = p; x.Outcome == record.Unavailable {
			p.Unavailable = x.Error
		}
		if docs[x.Fixture] == nil {
			docs[x.Fixture] = &Document{ID: x.Fixture, Format: x.Format, Cells: map[string]*Cell{}}
		}
		docs[x.Fixture].Cells[name] = newCell(x)
	}
	var err error
	if t.Paths, err = choosePaths(paths, o.Paths); err != nil {
		return nil, err
	}
	t.fill(docs)
	if t.Total = len(t.Documents); t.Total == 0 {
		return nil, fmt.Errorf("no chosen path attempted a chosen document in single-file mode (--paths %q, --doc %q, --group %q)", o.Paths, o.Docs, o.Groups)
	}
	slices.SortFunc(t.Documents, func(a, b *Document) int {
		return cmp.Or(cmp.Compare(a.merit(o.SortBy), b.merit(o.SortBy)), cmp.Compare(a.merit("tf1"), b.merit("tf1")), strings.Compare(a.ID, b.ID))
	})
	if o.Bottom > 0 {
		t.Documents = t.Documents[:min(o.Bottom, t.Total)]
	}
	for _, run := range r.Runs {
		if run.End != nil && run.End.Guardrails != nil {
			t.Guardrails = append(t.Guardrails, run.End.Guardrails)
		}
	}
	return t, nil
}

func newCell(x *report.Result) *Cell {
	c := &Cell{Outcome: x.Outcome, Error: x.Error, Millis: Time(x), Quality: x.Quality, Output: x.Output}
	if x.Quality != nil {
		c.SF1, c.TF1 = x.Quality.Layout, &x.Quality.Text
	}
	return c
}

func (o Options) chooses(d *record.Document) bool {
	inID := func(part string) bool { return strings.Contains(strings.ToLower(d.ID), strings.ToLower(part)) }
	inGroup := func(group string) bool { return containsFold(d.Groups, group) }
	return (o.Docs == nil || slices.ContainsFunc(o.Docs, inID)) && (o.Groups == nil || slices.ContainsFunc(o.Groups, inGroup))
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

func checkGroups(r *report.Report, groups []string) error {
	var known []string
	for _, d := range r.Documents {
		known = append(known, d.Groups...)
	}
	for _, group := range groups {
		if !containsFold(known, group) {
			return fmt.Errorf("--group: no document of the run is in %q; its groups are %q", group, slices.Compact(slices.Sorted(slices.Values(known))))
		}
	}
	return nil
}

// choosePaths returns the named paths, or else all with the pipelines first. A
// pipeline's name wins over a framework's.
func choosePaths(paths map[string]*Path, names []string) (chosen []*Path, err error) {
	place := func(p *Path) uint {
		return uint(slices.IndexFunc(record.Pipelines(), func(known record.Pipeline) bool { return known.Name == p.Name })) // -1 sorts last.
	}
	all := slices.SortedFunc(maps.Values(paths), func(a, b *Path) int { return cmp.Or(cmp.Compare(place(a), place(b)), strings.Compare(a.Name, b.Name)) })
	if names == nil {
		return all, nil
	}
	for _, name := range names {
		pipeline, _ := record.FindPipeline(name)
		i := slices.IndexFunc(all, func(p *Path) bool { return p.Name == pipeline.Name })
		if i < 0 {
			i = slices.IndexFunc(all, func(p *Path) bool {
				return containsFold([]string{p.Name, p.subject.Framework + "/" + p.subject.Preset}, name)
			})
		}
		if i < 0 {
			return nil, fmt.Errorf("--paths: %q did not run on the chosen documents; the paths are %s", name, strings.Join(slices.Sorted(maps.Keys(paths)), ", "))
		}
		if !slices.Contains(chosen, all[i]) {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, nil
}

// fill adds the documents that a chosen path attempted, and sums up the paths.
func (t *Table) fill(docs map[string]*Document) {
	for _, id := range slices.Sorted(maps.Keys(docs)) {
		d := docs[id]
		maps.DeleteFunc(d.Cells, func(name string, _ *Cell) bool {
			return !slices.ContainsFunc(t.Paths, func(p *Path) bool { return p.Name == name })
		})
		if slices.ContainsFunc(t.Paths, d.attempted) {
			t.Documents = append(t.Documents, d)
		}
	}
	for _, p := range t.Paths {
		var sf1, tf1, times []float64
		for _, d := range t.Documents {
			if c := d.Cells[p.Name]; d.attempted(p) {
				if p.Attempted++; c.Outcome == record.OK {
					p.Succeeded++
				}
				sf1, tf1, times = add(sf1, c.SF1), add(tf1, c.TF1), add(times, c.Millis)
			}
		}
		if p.SF1, p.TF1 = mean(sf1), mean(tf1); times != nil {
			p.Millis = new(stats.Summarize(times).P50)
		}
	}
}

func (d *Document) attempted(p *Path) bool {
	c := d.Cells[p.Name]
	return c != nil && c.Outcome.Attempted()
}

// merit is the mean of a measure over the document's paths, the lowest being the
// worst. A document that lacks the measure sorts last.
func (d *Document) merit(measure string) float64 {
	var values []float64
	for _, name := range slices.Sorted(maps.Keys(d.Cells)) {
		c := d.Cells[name]
		if measure == "time" && c.Outcome == record.Timeout {
			return math.Inf(-1)
		}
		values = add(values, map[string]*float64{"sf1": c.SF1, "tf1": c.TF1, "time": c.Millis}[measure])
	}
	switch m := mean(values); {
	case m == nil:
		return math.Inf(1)
	case measure == "time":
		return -*m
	default:
		return *m
	}
}

func add(values []float64, v *float64) []float64 {
	if v == nil {
		return values
	}
	return append(values, *v)
}

func mean(values []float64) *float64 {
	if values == nil {
		return nil
	}
	return new(stats.Summarize(values).Mean)
}
