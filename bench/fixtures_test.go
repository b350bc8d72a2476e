package bench

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/fixtures/check"
	"github.com/extractbench/extractbench/fixtures/display"
)

var (
	listFixtures = flag.Bool("list-fixtures", false, "with TestFixtures: list the fixtures and their coverage, and check no further")
	fixTruth     = flag.Bool("fix", false, "with TestGroundTruth: first rewrite HTML in Markdown truth as GFM")
)

// TestFixtures is make validate, and with -list-fixtures make list-fixtures.
func TestFixtures(t *testing.T) {
	corpus, selected := inspectCorpus(t)
	if *listFixtures {
		fmt.Printf("%s\n\n%s\n", check.List(selected), check.Coverage(selected))
		return
	}
	var frameworks []string
	for _, f := range suite.catalog {
		frameworks = append(frameworks, f.Name)
	}
	slices.Sort(frameworks)
	for _, warning := range corpus.Warnings {
		printFault(t, warning, true)
	}
	findings := append(check.Documents(selected, frameworks), check.Groups(corpus)...)
	if file := corpus.GuardrailsFile(); file != "" {
		findings = append(findings, check.Guardrails(corpus, file)...)
	}
	printFindings(t, selected, findings)
}

// TestGroundTruth is make validate-gt.
func TestGroundTruth(t *testing.T) {
	_, selected := inspectCorpus(t)
	if *fixTruth {
		changed, err := check.Fix(selected)
		for _, file := range changed {
			fmt.Println("Rewrote", display.Line(file))
		}
		printErrors(t, err)
	}
	printFindings(t, selected, check.Truth(selected))
}

// inspectCorpus prints the corpus's load errors, and returns it with the
// selected fixtures that could be read, so that one pass finds every fault.
func inspectCorpus(t *testing.T) (*fixtures.Corpus, []fixtures.Fixture) {
	corpus, err := suite.corpus()
	printErrors(t, err)
	if corpus == nil || len(corpus.Fixtures) == 0 {
		t.FailNow()
	}
	o := &suite.options
	selected, err := corpus.Select(fixtures.Selection{Filter: list(o.filter), Groups: list(o.group), Types: list(o.types)})
	if err != nil {
		printErrors(t, err)
		t.FailNow()
	}
	return corpus, selected
}

func printErrors(t *testing.T, err error) {
	if err != nil {
		for line := range strings.Lines(err.Error()) {
			printFault(t, line, false)
		}
	}
}

func printFindings(t *testing.T, selected []fixtures.Fixture, findings []check.Finding) {
	for _, f := range findings {
		printFault(t, f.Error(), f.Warning)
	}
	fmt.Printf("Checked %d fixture(s).\n%s", len(selected), check.Summary(findings))
}

// printFault prints a fault, and fails the test unless it is a warning.
func printFault(t *testing.T, message string, warning bool) {
	label := "Error:"
	if warning {
		label = "Warning:"
	}
	fmt.Println(label, display.Line(message))
	if !warning {
		t.Fail()
	}
}

func TestValidationOfAnotherCorpus(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{
		"a.pdf": {Data: []byte("%PDF")},
		"a.md":  {Data: []byte("<h1>Closed on Monday</h1>")},
		"a.json": {Data: []byte(`{"document": "a.pdf", "file_type": "pdf", "file_size": 1,
			"ground_truth": {"markdown_file": "a.md"}}`)},
	}))
	run := func(ok bool, test string, flags ...string) string {
		t.Helper()
		out, err := exec.Command(os.Args[0], append(flags, "-test.run=^"+test+"$", "-fixtures", dir)...).CombinedOutput()
		assert.Equal(t, ok, err == nil, "%s", out)
		return string(out)
	}
	assert.Regexp(t, `Warning: .*a.json: file_size`, run(true, "TestFixtures"))
	assert.Regexp(t, `Total +1 +1 +1 +0`, run(true, "TestFixtures", "-list-fixtures"))
	assert.Regexp(t, `Error: .*a.md: line 1: <h1>`, run(false, "TestGroundTruth"))
	assert.Regexp(t, `Rewrote .*a.md`, run(true, "TestGroundTruth", "-fix"))

	require.NoError(t, os.WriteFile(filepath.Join(dir, "b.json"),
		[]byte(`{"document": "gone.pdf", "file_type": "pdf", "expected_frameworks": ["pandok"]}`), 0o644))
	assert.Regexp(t, `(?s)Error: .*b.json: document: "gone.pdf".*unknown framework "pandok"`, run(false, "TestFixtures"))
}
