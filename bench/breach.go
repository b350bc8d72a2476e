package bench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/scoring"
)

func scoreName(key string) string {
	return cmp.Or(map[string]string{"f1_score_text": "tf1", "f1_score_layout": "sf1"}[key], key)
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

// rerunFlags are the flags that can change what becomes of one case.
var rerunFlags = []string{"fixtures", "adapters", "vendored", "guardrails", "ocr", "doc-timeout"}

// rerun gives the command that runs the subtest t alone, from the module's root.
func (s *Suite) rerun(t *testing.T, sub *subject) string {
	levels := strings.Split(t.Name(), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	words := []string{os.Args[0], "-test.run"}
	switch {
	case display.Installed:
		words[0] = "extractbench"
	case !session.Standalone && strings.Contains(os.Args[0], "go-build"):
		dir, _ := os.Getwd()
		pkg, _ := filepath.Rel(session.Root(), dir)
		words = []string{"go", "test", "./" + filepath.ToSlash(pkg), "-run"}
	}
	words = append(words, strings.Join(levels, "/"), session.Arg("frameworks", sub.String()))
	for _, name := range rerunFlags {
		if session.Given(name) {
			words = append(words, session.Arg(name, s.options.flags.Lookup(name).Value.String()))
		}
	}
	return "Rerun with: " + record.Command(words)
}
