package gate

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/perf/benchunit"

	"github.com/extractbench/extractbench/bench/stats"
	"github.com/extractbench/extractbench/fixtures/display"
)

// Text returns the report for a terminal: every case, the worst last, and then the verdict.
func (r *Report) Text() string {
	var b strings.Builder
	rows := [][]string{{"verdict", "unit", "base", "head", "change", "case", "evidence"}}
	for _, c := range slices.Backward(r.Cases) {
		rows = append(rows, c.rows()...)
	}
	fmt.Fprintf(&b, "%s\n\n", display.Table(rows, false))
	for _, d := range r.Differences {
		fmt.Fprintf(&b, "Differs: %s\n", display.Line(d))
	}
	for _, line := range append(r.notes(), r.headline()) {
		fmt.Fprintln(&b, display.Line(line))
	}
	return b.String()
}

// markdownBudget is the size in bytes at which each list in a comment is cut
// short. There are three, and GitHub refuses a comment over 65,536 characters.
const markdownBudget = 18000

// Markdown returns the report as a pull-request comment: the verdict and the
// changes, with the other cases folded away.
func (r *Report) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n\n", display.Markdown(r.headline()))
	var changed, others, differences []string
	for _, c := range r.Cases {
		for _, row := range c.rows() {
			if c.Verdict >= Improvement {
				changed = append(changed, display.Row(row))
			} else {
				others = append(others, display.Row(row))
			}
		}
	}
	for _, d := range r.Differences {
		differences = append(differences, "- "+display.Markdown(d))
	}
	const header = "| Verdict | Unit | Base | Head | Change | Case | Evidence |\n|---|---|--:|--:|--:|---|---|\n"
	writeList(&b, header, changed, "")
	writeList(&b, "Base and head differ in:\n\n", differences, "")
	for _, line := range r.notes() {
		fmt.Fprintf(&b, "%s\n\n", display.Markdown(line))
	}
	writeList(&b, "<details><summary>Other cases</summary>\n\n"+header, others, "</details>\n")
	return b.String()
}

func writeList(b *strings.Builder, before string, lines []string, after string) {
	if len(lines) == 0 {
		return
	}
	b.WriteString(before)
	size := 0
	for i, line := range lines {
		size += len(line) + 1
		if size > markdownBudget {
			fmt.Fprintf(b, "\n%d more are in the output without `--markdown`.\n", len(lines)-i)
			break
		}
		b.WriteString(line + "\n")
	}
	b.WriteString("\n" + after)
}

func (r *Report) headline() string {
	var counts []string
	for v := Regression; v >= New; v-- {
		if n := r.Count(v); n > 1 && v >= Improvement {
			counts = append(counts, fmt.Sprintf("%d %ss", n, v))
		} else if n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, v))
		}
	}
	verdict := "PASS"
	if r.Count(Regression) > 0 {
		verdict = "FAIL"
	} else if r.Undecided() != nil {
		verdict = "UNDECIDED"
	}
	return verdict + ": " + strings.Join(counts, ", ")
}

// notes says how far the verdict can be trusted.
func (r *Report) notes() []string {
	notes := slices.Clone(r.Warnings)
	catchable, tooFew := r.sensitivity()
	if tooFew > 0 {
		notes = append(notes, fmt.Sprintf("No slowdown could have been caught in %d of %d timed cases: each needs %d samples on each side.", tooFew, tooFew+len(catchable), r.needed))
	}
	if s := stats.Summarize(catchable); s.N > 0 {
		notes = append(notes, fmt.Sprintf("Smallest slowdown that this run could have caught: %.0f%% in the steadiest case, %.0f%% in the median one, %.0f%% in the noisiest.", 100*s.Min, 100*s.P50, 100*s.Max))
	}
	if r.comparisons > 0 {
		notes = append(notes, fmt.Sprintf("A change in time or memory counts from %.3g%%, at a false-alarm rate of %.3g%% over all comparisons (%d). Scores are compared exactly.", 100*r.MinEffect, 100*r.FalseAlarms, r.comparisons))
	}
	return notes
}

// rows returns a row for each measure that changed or is inconclusive. A case with
// none shows its time, or else its first measure.
func (c *Case) rows() [][]string {
	name := strings.TrimPrefix(c.Name, "Benchmark")
	if len(c.Measures) == 0 {
		return [][]string{{c.Verdict.String(), "", "", "", "", name, c.Reason}}
	}
	shown := slices.DeleteFunc(slices.Clone(c.Measures), func(m *Measure) bool { return m.Verdict == Unchanged })
	if len(shown) == 0 {
		shown = append(shown, c.Measures[max(0, slices.IndexFunc(c.Measures, func(m *Measure) bool { return m.Unit == timeUnit }))])
	}
	var rows [][]string
	for _, m := range shown {
		head, change := m.format(m.Head), fmt.Sprintf("%+.1f%%", 100*(m.Head/m.Base-1))
		switch {
		case len(m.head) == 0:
			head, change = "", ""
		case m.Base == m.Head:
			change = "0"
		case m.exact || m.Base <= 0:
			change = fmt.Sprintf("%+.3g", m.Head-m.Base)
		}
		rows = append(rows, []string{m.Verdict.String(), m.Unit, m.format(m.Base), head, change, name, m.Detail})
	}
	return rows
}

func (m *Measure) format(value float64) string {
	if m.exact && value <= 1 {
		return fmt.Sprintf("%.4f", value)
	}
	return benchunit.Scale(value, benchunit.ClassOf(m.Unit))
}
