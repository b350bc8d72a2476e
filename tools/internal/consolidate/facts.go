package consolidate

import (
	"fmt"

	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/scoring/facts"
	"github.com/extractbench/extractbench/tools/internal/pool"
	"github.com/extractbench/extractbench/tools/internal/saved"
	"github.com/extractbench/extractbench/tools/internal/table"
)

func scoreFacts(c console, file, outputs string, asJSON bool) error {
	all, problems, err := fixtures.LoadFacts(file)
	if err != nil {
		return fmt.Errorf("--facts: %w", err)
	}
	for _, problem := range problems {
		fmt.Fprintln(c.err, "warning: left out:", display.Line(problem.Error()))
	}
	lines, err := saved.CheckFacts(all, outputs)
	if err != nil {
		return err
	} else if lines == nil {
		return fmt.Errorf("--facts: %s holds no fact that counts", file)
	}
	if missing := pool.Filter(lines, func(l saved.FactLine) bool { return l.NoOutput }); missing != nil {
		fmt.Fprintf(c.err, "warning: %d of %d facts are about documents that have no output, such as %q\n", len(missing), len(lines), missing[0].Document)
	}
	if asJSON {
		return printLines(c, lines)
	}
	var verdicts []facts.Verdict
	for _, line := range lines {
		verdicts = append(verdicts, line.Verdict)
		if !line.Passed {
			fmt.Fprintln(c.out, display.Line(fmt.Sprintf("FAIL %s (%s): %s", line.ID, line.Document, line.Reason)))
		}
	}
	_, err = fmt.Fprintln(c.out, table.Table{table.FactsByType(verdicts)})
	return err
}
