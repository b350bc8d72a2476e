package guardrail

import (
	"fmt"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/scoring"
	"github.com/extractbench/extractbench/scoring/facts"
)

func scoreName(key string) string {
	if m := record.FindMeasure(key); m != nil {
		return m.Unit
	}
	return key
}

// explain says what an output lost, in lines that each start with a line break.
func explain(scores *scoring.Result) string {
	if scores == nil {
		return ""
	}
	var text strings.Builder
	say := func(format string, args ...any) {
		text.WriteString("\n" + display.Line(fmt.Sprintf(format, args...)))
	}
	say("Scored as %s: precision %.3f, recall %.3f", scores.Profile, scores.Precision, scores.Recall)
	if tables := scores.Kinds["table"]; tables.Truth > 0 {
		say("Tables: %d in the truth, %d in the output", tables.Truth, tables.Output)
	}
	for _, b := range scores.MissingBlocks {
		say("Lost %s: %s", b.Kind, b.Text)
	}
	for _, pair := range scores.CrossKind {
		say("A %s became a %s: %s", pair.Truth.Kind, pair.Output.Kind, pair.Truth.Text)
	}
	tokens := func(title string, counts []scoring.TokenCount) {
		var words []string
		for _, c := range counts {
			words = append(words, strings.TrimSuffix(fmt.Sprintf("%.40s ×%d", c.Token, c.Count), " ×1"))
		}
		if words != nil {
			say("%s: %s", title, strings.Join(words, ", "))
		}
	}
	tokens("Lost words", scores.Missing)
	tokens("Lost numbers", scores.LostNumbers)
	tokens("Invented words", scores.Extra)
	return text.String()
}

// explainFacts gives a line to each of the first facts that failed.
func explainFacts(verdicts []facts.Verdict) (lines string) {
	failed := slices.DeleteFunc(slices.Clone(verdicts), func(v facts.Verdict) bool { return v.Passed })
	for _, v := range failed[:min(len(failed), record.Explained)] {
		lines += "\n" + display.Line("Fact "+v.ID+": "+v.Reason)
	}
	return lines
}
