package export

import (
	"io"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/tools/internal/report"
)

type extension struct {
	TotalFiles int                       `json:"total_files"`
	Frameworks map[string]extensionStats `json:"framework_stats"`
}

type extensionStats struct {
	Count      int `json:"count"`
	Successful int `json:"successful"`
	failures
	SuccessRate      *float64 `json:"success_rate"`
	MeanDuration     *float64 `json:"avg_duration_ms"`
	MedianDuration   *float64 `json:"median_duration_ms"`
	P95Duration      *float64 `json:"p95_duration_ms"`
	MeanExtraction   *float64 `json:"avg_extraction_duration_ms"`
	MedianExtraction *float64 `json:"median_extraction_duration_ms"`
	P95Extraction    *float64 `json:"p95_extraction_duration_ms"`
	MeanThroughput   *float64 `json:"avg_throughput_mbps"`
	MeanPeakMemory   *float64 `json:"avg_peak_memory_mb"`
}

// ByExtension writes by-extension.json. A batch's name ends in "-batch". Where a
// name has results both with and without OCR, the former are under "NAME+ocr".
func ByExtension(w io.Writer, r *report.Report) error {
	extensions := map[string]extension{}
	for ext, byName := range group(r, format, batchName) {
		e, files := extension{Frameworks: map[string]extensionStats{}}, map[string]bool{}
		for name, results := range byName {
			for _, x := range results {
				files[x.Fixture] = true
			}
			if without, with := report.SplitOCR(results); without != nil && with != nil {
				results, e.Frameworks[name+"+ocr"] = without, newExtensionStats(with)
			}
			e.Frameworks[name] = newExtensionStats(results)
		}
		e.TotalFiles = len(files)
		extensions[ext] = e
	}
	return writeJSON(w, struct {
		Extensions map[string]extension `json:"by_extension"`
		Partial    bool                 `json:"partial,omitempty"`
	}{extensions, r.Partial()})
}

func batchName(x *report.Result) string {
	if x.Mode == record.Batch {
		return x.Subject.Name() + "-batch"
	}
	return x.Subject.Name()
}

func newExtensionStats(results []*report.Result) extensionStats {
	tally, failed := count(results)
	cost := report.CostOf(results)
	wall, own := cost.Latency, cost.Reported
	return extensionStats{
		tally.Attempted, tally.Succeeded, failed, successRate(tally, 1),
		measured(wall, wall.Mean, perMS), measured(wall, wall.P50, perMS), measured(wall, wall.P95, perMS),
		measured(own, own.Mean, perMS), measured(own, own.P50, perMS), measured(own, own.P95, perMS),
		measured(cost.Throughput, cost.Throughput.Mean, perMB), measured(cost.Peak, cost.Peak.Mean, perMB),
	}
}
