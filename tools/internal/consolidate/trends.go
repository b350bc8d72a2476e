package consolidate

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/extractbench/extractbench/bench/search/results"
	"github.com/extractbench/extractbench/fixtures/textfile"
	"github.com/extractbench/extractbench/tools/internal/searchview"
)

func setupTrends(flags *flag.FlagSet) action {
	output := flags.String("output", "", "the chart to write: a `file` that ends in .svg or .png (default none)")
	return func(c console, args []string) error { return trends(c, args, *output) }
}

func trends(c console, args []string, output string) error {
	var trend searchview.Trend
	for _, arg := range args {
		for _, file := range documentsIn(arg) {
			doc, err := results.Load(file)
			if err == nil {
				err = trend.Add(file, doc)
			}
			if err != nil {
				return err
			}
		}
	}
	if len(trend) == 0 {
		return errors.New("give results documents, or folders of them")
	}
	trend.Print(c.out)
	if output == "" {
		return nil
	}
	chart, err := trend.Chart(strings.ToLower(strings.TrimPrefix(filepath.Ext(output), ".")))
	if err != nil {
		return fmt.Errorf("--output %s: %w", output, err)
	}
	if err := textfile.Write(output, chart); err != nil {
		return err
	}
	fmt.Fprintln(c.out, "Wrote", output)
	return nil
}

// documentsIn returns the JSON files in a folder, or else path itself.
func documentsIn(path string) (files []string) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}
	}
	for _, entry := range entries {
		if strings.EqualFold(filepath.Ext(entry.Name()), ".json") && !strings.HasPrefix(entry.Name(), ".") {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files
}
