package triage

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
)

// abreast is how many paths stand side by side.
const abreast = 6

// Print writes the documents, with their blocks if asked, and then the paths'
// means and the guardrails' verdict.
func (t *Table) Print(w io.Writer, blocks bool) {
	fmt.Fprintf(w, "%d of %s, the worst first by %s. A cell has SF1, TF1 and time.\n", len(t.Documents), display.Count(t.Total, "document"), t.SortBy)
	for _, docs := range t.sections() {
		for paths := range slices.Chunk(t.pathsOn(docs), abreast) {
			rows := [][]string{{"document"}}
			for _, p := range paths {
				rows[0] = append(rows[0], p.label())
			}
			for _, d := range docs {
				row := []string{d.ID}
				for _, p := range paths {
					row = append(row, d.Cells[p.Name].text(p))
				}
				rows = append(rows, row)
			}
			fmt.Fprintf(w, "\n%s\n", display.Table(rows, false))
		}
	}
	if blocks {
		t.printBlocks(w)
	}
	t.printPaths(w)
	for _, g := range t.Guardrails {
		fmt.Fprintf(w, "\n%s\n", display.Line(g.String()))
		for _, line := range g.Failed {
			fmt.Fprintf(w, "  %s\n", display.Line(line))
		}
	}
}

// sections parts the documents by format, unless all their paths fit side by side.
func (t *Table) sections() (sections [][]*Document) {
	if len(t.pathsOn(t.Documents)) <= abreast {
		return [][]*Document{t.Documents}
	}
	place := map[string]int{}
	for _, d := range t.Documents {
		if _, ok := place[d.Format]; !ok {
			place[d.Format], sections = len(sections), append(sections, nil)
		}
		sections[place[d.Format]] = append(sections[place[d.Format]], d)
	}
	return sections
}

func (t *Table) pathsOn(docs []*Document) []*Path {
	return slices.DeleteFunc(slices.Clone(t.Paths), func(p *Path) bool {
		return !slices.ContainsFunc(docs, func(d *Document) bool { return d.attempted(p) })
	})
}

func (c *Cell) text(p *Path) string {
	switch {
	case c == nil || c.Outcome == record.Unsupported:
		return "-"
	case c.Outcome != record.OK:
		return string(c.Outcome)
	}
	return fmt.Sprintf("%4s %4s %s", score(c.SF1, 2), score(c.TF1, 2), p.time(c.Millis))
}

func score(v *float64, digits int) string {
	if v == nil {
		return "-"
	}
	return fmt.Sprintf("%.*f", digits, *v)
}

// label adds to a replay's name the preset that was saved, unless that is the default.
func (p *Path) label() string {
	if strings.HasPrefix(p.subject.Framework, record.ReplayPrefix) && p.subject.Preset != "default" && !strings.Contains(p.Name, "/") {
		return p.Name + " (" + p.subject.Preset + ")"
	}
	return p.Name
}

func (p *Path) time(ms *float64) string {
	if ms == nil {
		return "-"
	}
	return strings.ReplaceAll(display.Duration(*ms*1e6), " ", "") + map[bool]string{true: "*"}[p.Unranked]
}

func (t *Table) printBlocks(w io.Writer) {
	fmt.Fprintln(w, "\nF1 by kind of block (blocks in the output/in the truth):")
	for _, d := range t.Documents {
		fmt.Fprintf(w, "\n%s\n", display.Line(d.ID))
		for _, p := range t.pathsOn([]*Document{d}) {
			c := d.Cells[p.Name]
			var parts []string
			if c.Outcome != record.OK {
				parts = []string{fmt.Sprintf("%s: %.200s", c.Outcome, c.Error)}
			} else if c.Quality != nil {
				for _, kind := range slices.Sorted(maps.Keys(c.Quality.Kinds)) {
					k := c.Quality.Kinds[kind]
					parts = append(parts, fmt.Sprintf("%s %.2f (%d/%d)", kind, k.F1, k.Output, k.Truth))
				}
			}
			if parts == nil {
				parts = []string{"no structure was scored"}
			}
			fmt.Fprintf(w, "  %s\n", display.Line(p.Name+": "+strings.Join(parts, ", ")))
		}
	}
}

func (t *Table) printPaths(w io.Writer) {
	rows := [][]string{{"path", "version", "ok", "mean SF1", "mean TF1", "median time"}}
	var notes []string
	for _, p := range t.Paths {
		if p.Attempted > 0 {
			rows = append(rows, []string{p.label(), p.Version, fmt.Sprintf("%d/%d", p.Succeeded, p.Attempted), score(p.SF1, 3), score(p.TF1, 3), p.time(p.Millis)})
		}
		if p.Unavailable != "" {
			notes = append(notes, p.Name+" is unavailable: "+p.Unavailable)
		}
	}
	if slices.ContainsFunc(t.Paths, func(p *Path) bool { return p.Attempted > 0 && p.Attempted < t.Total }) {
		notes = append(notes, "The paths attempted different documents, so their means do not rank them.")
	}
	if slices.ContainsFunc(t.Paths, func(p *Path) bool { return p.Unranked && p.Millis != nil }) {
		notes = append(notes, "* Measured elsewhere, or under a profiler.")
	}
	fmt.Fprintf(w, "\nOn all %s; a failure scores 0:\n%s\n", display.Count(t.Total, "document"), display.Table(rows, false))
	for _, note := range notes {
		fmt.Fprintln(w, display.Line(note))
	}
}
