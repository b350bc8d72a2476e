package shipped

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/moby/sys/atomicwriter"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/inputs"
	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/fixtures/display"
)

var sizesFile = Flags.String("sizes", "", "have TestFootprint write the installed frameworks' sizes to this `file`")

// A footprint is an entry of sizes.json.
type footprint struct {
	Total        int64  `json:"size_bytes"`
	Package      int64  `json:"package_bytes"`
	Dependencies int64  `json:"dependency_bytes"`
	System       int64  `json:"system_deps_bytes"`
	Runtime      int64  `json:"runtime_bytes"`
	Models       int64  `json:"model_bytes"`
	Method       string `json:"method"`
	Description  string `json:"description"`
}

// Footprint is TestFootprint: it measures every installed framework, or those in -frameworks.
func Footprint(t *testing.T) {
	if *sizesFile == "" {
		t.Skip("needs -sizes FILE; run:", display.Command("measure-framework-sizes"))
	}
	chosen, _ := inputs.Current.Choose() // Main has refused a bad name.
	named := inputs.Current.Frameworks != ""
	sizes := map[string]footprint{}
	report := [][]string{{"framework", "package", "dependencies", "system", "runtime", "models", "total", ""}}
	for _, f := range inputs.Current.Catalog {
		if named && !slices.ContainsFunc(chosen, func(c *runner.Candidate) bool { return c.Framework.Name == f.Name }) {
			continue
		}
		size, err := f.Footprint(t.Context())
		if err != nil {
			require.False(t, named && f.Install != nil, "%s: %v", f.Name, err)
			fmt.Printf("Not measured: %s: %v\n", f.Name, err)
			continue
		}
		sizes[f.Name] = describeFootprint(f, size)
		report = append(report, footprintRow(f, size))
	}
	require.NotEmpty(t, sizes, "no framework is installed; run: "+display.Command("setup"))

	data, err := json.MarshalIndent(sizes, "", "  ")
	require.NoError(t, err)
	path := session.Resolve(*sizesFile)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, atomicwriter.WriteFile(path, append(data, '\n'), 0o644))
	fmt.Printf("%s\nWrote %s\n", display.Table(report, false), path)
}

func describeFootprint(f adapters.Framework, size adapters.Footprint) footprint {
	description := "The files of " + f.Name + " as installed, with its runtime"
	if size.Missing != nil {
		description += ", but without the models of these presets: " + strings.Join(size.Missing, ", ")
	}
	return footprint{size.Total(), size.Package, size.Dependencies, size.System, size.Runtime, size.Models, "environment", description}
}

func footprintRow(f adapters.Framework, size adapters.Footprint) []string {
	row := []string{f.Name}
	for _, bytes := range []int64{size.Package, size.Dependencies, size.System, size.Runtime, size.Models, size.Total()} {
		row = append(row, display.Bytes(float64(bytes)))
	}
	if size.Missing != nil {
		return append(row, "lacks models")
	}
	return append(row, "")
}
