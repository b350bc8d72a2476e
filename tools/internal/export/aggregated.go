package export

import (
	"io"
	"slices"
	"time"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/stats"
	"github.com/extractbench/extractbench/tools/internal/original"
	"github.com/extractbench/extractbench/tools/internal/report"
)

// schemaVersion is that of the original's aggregated.json, whose fields ours keeps.
const schemaVersion = "2.2.0"

type aggregated struct {
	SchemaVersion string                    `json:"schema_version"`
	Frameworks    map[string]*frameworkMode `json:"by_framework_mode"`
	DiskSizes     map[string]original.Size  `json:"disk_sizes"`
	Comparison    map[string]any            `json:"comparison"`
	Leaderboard   []line                    `json:"leaderboard"`
	Answers       []answer                  `json:"answers"`
	Suspects      []*report.Finding         `json:"suspect_truth,omitempty"`
	Disputed      []*report.Finding         `json:"disagreements,omitempty"`
	Metadata      metadata                  `json:"metadata"`
}

type frameworkMode struct {
	Framework string              `json:"framework"`
	Preset    string              `json:"preset"`
	Mode      string              `json:"mode"`
	Adapter   string              `json:"adapter,omitempty"`
	ColdStart *coldStart          `json:"cold_start"`
	FileTypes map[string]fileType `json:"by_file_type"`
}

type coldStart struct {
	Samples int     `json:"sample_count"`
	P50     float64 `json:"p50_ms"`
	P95     float64 `json:"p95_ms"`
	P99     float64 `json:"p99_ms"`
}

type fileType struct {
	FileType string       `json:"file_type"`
	NoOCR    *performance `json:"no_ocr"`
	WithOCR  *performance `json:"with_ocr"`
}

type performance struct {
	Successful int `json:"successful_sample_count"`
	Total      int `json:"total_sample_count"`
	failures
	SuccessRate *float64            `json:"success_rate_percent"`
	Throughput  *percentiles        `json:"throughput"`
	Memory      *percentiles        `json:"memory"`
	Duration    *percentiles        `json:"duration"`
	CPU         *percentiles        `json:"cpu"`
	Extraction  *percentiles        `json:"extraction_duration"`
	Quality     map[string]*float64 `json:"quality"`
}

type percentiles struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	P99 float64 `json:"p99"`
}

type metadata struct {
	Results    int       `json:"total_results"`
	Frameworks int       `json:"framework_count"`
	FileTypes  int       `json:"file_type_count"`
	Timestamp  time.Time `json:"timestamp"`

	Partial     bool     `json:"partial"`
	Gaps        []string `json:"gaps,omitempty"`
	Problems    []string `json:"problems,omitempty"`
	Differences []string `json:"differences,omitempty"`
	Notes       []string `json:"notes,omitempty"`
	Constraints []string `json:"constraints,omitempty"`
	// Unavailable says why each framework could not run, and Unsupported lists the
	// formats that each was offered and does not read.
	Unavailable map[string]string   `json:"unavailable,omitempty"`
	Unsupported map[string][]string `json:"unsupported,omitempty"`
	Runs        []run               `json:"runs"`
}

type run struct {
	ID      string            `json:"id"`
	Host    record.Host       `json:"host,omitzero"`
	Options map[string]string `json:"options,omitempty"`
}

// Aggregated writes aggregated.json.
func Aggregated(w io.Writer, r *report.Report) error {
	a := aggregated{schemaVersion, map[string]*frameworkMode{}, r.Sizes, comparison(r), lines(r), answers(r), r.Suspects, r.Disputed, newMetadata(r)}
	for key, byFormat := range group(r, func(x *report.Result) string { return key(x.Subject, x.Mode) }, format) {
		f := &frameworkMode{FileTypes: map[string]fileType{}}
		for format, results := range byFormat {
			without, with := report.SplitOCR(results)
			f.FileTypes[format] = fileType{format, newPerformance(without), newPerformance(with)}
			x := results[0]
			f.Framework, f.Preset, f.Mode, f.Adapter = x.Framework, x.Subject.Preset, shortMode(x.Mode), x.Tool.Adapter
		}
		a.Frameworks[key] = f
	}
	for _, x := range r.SortedColdStarts() {
		if !x.Comparable() {
			continue
		}
		single, batch := a.Frameworks[key(x.Subject, record.SingleFile)], a.Frameworks[key(x.Subject, record.Batch)]
		if single == nil && batch == nil {
			single = &frameworkMode{x.Framework, x.Subject.Preset, shortMode(record.SingleFile), x.Tool.Adapter, nil, map[string]fileType{}}
			a.Frameworks[key(x.Subject, record.SingleFile)] = single
		}
		s := stats.Summarize(x.Samples)
		for _, f := range []*frameworkMode{single, batch} {
			if f != nil && f.ColdStart == nil { // The one without OCR comes first.
				f.ColdStart = &coldStart{s.N, s.P50 / perMS, s.P95 / perMS, s.P99 / perMS}
			}
		}
	}
	return writeJSON(w, a)
}

// key is the original's name for a framework in a mode.
func key(s report.Subject, mode string) string { return s.Name() + ":" + shortMode(mode) }

func shortMode(mode string) string {
	if mode == record.SingleFile {
		return "single"
	}
	return mode
}

func newPerformance(results []*report.Result) *performance {
	if results == nil {
		return nil
	}
	tally, failed := count(results)
	cost := report.CostOf(results)
	return &performance{
		tally.Succeeded, tally.Attempted, failed, successRate(tally, 100),
		newPercentiles(cost.Throughput, perMB), newPercentiles(cost.Peak, perMB), newPercentiles(cost.Latency, perMS),
		newPercentiles(cost.CPUPercent, 1), newPercentiles(cost.Reported, perMS), medianScores(results),
	}
}

func newPercentiles(s stats.Summary, unit float64) *percentiles {
	if s.N == 0 {
		return nil
	}
	return &percentiles{s.P50 / unit, s.P95 / unit, s.P99 / unit}
}

func medianScores(results []*report.Result) map[string]*float64 {
	var text, numeric, layout, quality []float64
	for _, x := range results {
		if q := x.Quality; q != nil {
			text, numeric, quality = append(text, q.Text), append(numeric, q.Numeric), append(quality, q.Quality)
			if q.Layout != nil {
				layout = append(layout, *q.Layout)
			}
		}
	}
	if quality == nil {
		return nil
	}
	median := func(values []float64) *float64 {
		s := stats.Summarize(values)
		return measured(s, s.P50, 1)
	}
	return map[string]*float64{
		"f1_text_p50": median(text), "f1_numeric_p50": median(numeric), "f1_layout_p50": median(layout), "quality_score_p50": median(quality),
	}
}

func newMetadata(r *report.Report) metadata {
	m := metadata{
		Partial: r.Partial(), Gaps: r.Gaps, Problems: r.Problems, Differences: r.Differences, Notes: r.Notes,
		Constraints: r.Constraints.Names(), Unavailable: map[string]string{}, Unsupported: r.Unsupported(),
		Frameworks: len(r.Measured()), FileTypes: len(r.MainBoards()),
	}
	m.Results = len(slices.DeleteFunc(slices.Clone(r.Results), func(x *report.Result) bool { return !listed(x) }))
	for _, f := range r.Unavailable {
		m.Unavailable[f.Name] = f.Unavailable
	}
	// The time of the latest run makes the same inputs give the same file.
	for _, x := range r.Runs {
		if m.Runs = append(m.Runs, run{x.ID, x.Host, x.Options}); x.Started.After(m.Timestamp) {
			m.Timestamp = x.Started
		}
	}
	if m.Timestamp.IsZero() {
		m.Timestamp = time.Now().UTC()
	}
	return m
}
