package adaptertest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
)

// BenchmarkRepeat looks for a result cache. It takes turns between one file and
// fresh copies with changed bytes, and reports the ratio of their fastest calls,
// which a busy machine disturbs least. A cache would put it far below 1.
func BenchmarkRepeat(b *testing.B) {
	for _, name := range wanted() {
		b.Run(name, func(b *testing.B) {
			f, config, sample := subject(b, name)
			extractor, err := f.Open(config)
			require.NoError(b, err)
			defer extractor.Close()
			document, err := os.ReadFile(sample.Path)
			require.NoError(b, err)
			call := func(path string) time.Duration {
				_, err := extractor.Prepare(b.Context(), adapters.Request{Path: path})
				require.NoError(b, err)
				start := time.Now()
				reply, err := extractor.Extract(b.Context())
				require.NoError(b, err)
				require.Contains(b, reply.Results[0].Content, sample.Word, reply.Results[0].Error)
				return reply.Arrived.Sub(start)
			}
			call(sample.Path)
			dir := b.TempDir()
			var repeat, fresh []time.Duration
			for b.Loop() {
				copied := filepath.Join(dir, fmt.Sprint(len(fresh), filepath.Ext(sample.Path)))
				require.NoError(b, os.WriteFile(copied, fmt.Appendf(slices.Clip(document), "\n%% %d\n", time.Now().UnixNano()), 0o666))
				repeat, fresh = append(repeat, call(sample.Path)), append(fresh, call(copied))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(slices.Min(repeat))/float64(slices.Min(fresh)), "repeat/fresh")
		})
	}
}
