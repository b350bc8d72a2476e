package bench

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkGrowth gives the CPU time of one case in a corpus of 200 tiny documents,
// and that in a corpus of 20,000 as a ratio to it. Both count the suite and a
// driver that does nothing, less the start of a run.
func BenchmarkGrowth(b *testing.B) {
	if !strings.Contains(flag.Lookup("test.bench").Value.String(), "Growth") {
		b.Skip("takes minutes; name it with -bench Growth")
	}
	spend := func(documents int) time.Duration {
		files := map[string]string{}
		for i := range documents {
			files[fmt.Sprintf("truth/%d.txt", i)] = fmt.Sprint("document ", i)
			files[fmt.Sprintf("%d.json", i)] = fmt.Sprintf(`{"document": "truth/%d.txt", "file_type": "txt", "ground_truth": {"text_file": "truth/%[1]d.txt"}}`, i)
		}
		cmd := suiteCommand(append(using(b, fakes[0]), "-test.bench=^BenchmarkExtract$", "-fixtures", folder(b, files), "-mode=single-file", "-output", b.TempDir())...)
		require.NoError(b, cmd.Run())
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	var small, large float64
	for b.Loop() {
		start := spend(1)
		small += float64(spend(201)-start) / 200
		large += float64(spend(20001)-start) / 20000
	}
	b.ReportMetric(small/float64(b.N), "ns/op")
	b.ReportMetric(large/small, "x-at-20000")
}
