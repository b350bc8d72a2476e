package consolidate

import (
	"errors"
	"flag"
	"fmt"

	"github.com/extractbench/extractbench/bench/search/results"
	"github.com/extractbench/extractbench/fixtures/display"
)

func init() {
	commands["validate"] = command{
		usage:   "[--strict] FILE... | --schema",
		summary: "Check search results documents, and list every problem with its JSON path.",
		setup: func(flags *flag.FlagSet) func(console, []string) error {
			strict := flags.Bool("strict", false, "fail on warnings too: statistics that differ from the raw latencies")
			schema := flags.Bool("schema", false, "print the JSON Schema")
			return func(c console, files []string) error {
				switch {
				case *schema == (len(files) > 0):
					return errors.New("give either results documents or --schema")
				case *schema:
					_, err := c.out.Write(results.Schema())
					return err
				}
				return validateDocuments(c, files, *strict)
			}
		},
	}
}

func validateDocuments(c console, files []string, strict bool) error {
	var unreadable []error
	invalid := 0
	for _, file := range files {
		problems, err := results.Validate(file)
		if err != nil {
			unreadable = append(unreadable, err)
			continue
		}
		name, warnings := display.Line(file), 0
		for _, p := range problems {
			level := "error"
			if p.Warning {
				level = "warning"
				warnings++
			}
			fmt.Fprintf(c.out, "%s: %s: %s: %s\n", name, level, display.Line(p.Path), display.Line(p.Message))
		}
		switch {
		case len(problems) == 0:
			fmt.Fprintf(c.out, "%s: valid\n", name)
		case len(problems) == warnings && !strict:
			fmt.Fprintf(c.out, "%s: valid (warnings: %d)\n", name, warnings)
		default:
			fmt.Fprintf(c.out, "%s: not valid (errors: %d, warnings: %d)\n", name, len(problems)-warnings, warnings)
			invalid++
		}
	}
	if len(unreadable) == 0 && invalid > 0 {
		return fmt.Errorf("%w: %d of %d documents", errVerdict, invalid, len(files))
	}
	return errors.Join(unreadable...)
}
