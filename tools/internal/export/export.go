// Package export writes a report for programs: the three JSON files of
// Kreuzberg's benchmark harness, a CSV leaderboard, and text for benchstat.
//
// In the JSON files a megabyte is 1,000,000 bytes, and a value that was not
// measured is null or left out.
package export

import (
	"encoding/json"
	"io"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/stats"
	"github.com/extractbench/extractbench/tools/internal/report"
)

// perMS and perMB turn nanoseconds into milliseconds, and bytes into megabytes.
const perMS, perMB = 1e6, 1e6

func writeJSON(w io.Writer, v any) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	return e.Encode(v)
}

// listed reports whether x is one of the original's results: an attempt, or an
// error of the harness.
func listed(x *report.Result) bool { return x.Outcome.Attempted() || x.Outcome == record.Harness }

// group sorts the listed results by two keys. It leaves out a mixed batch that
// would count its documents a second time.
func group(r *report.Report, outer, inner func(*report.Result) string) map[string]map[string][]*report.Result {
	groups := map[string]map[string][]*report.Result{}
	for _, x := range r.Results {
		if !listed(x) || len(x.Items) > 0 {
			continue
		}
		a, b := outer(x), inner(x)
		if groups[a] == nil {
			groups[a] = map[string][]*report.Result{}
		}
		groups[a][b] = append(groups[a][b], x)
	}
	return groups
}

func format(x *report.Result) string { return x.Format }

// failures are the counts that by-extension.json and aggregated.json share.
type failures struct {
	FrameworkErrors int            `json:"framework_errors"`
	HarnessErrors   int            `json:"harness_errors"`
	Timeouts        int            `json:"timeouts"`
	EmptyContent    int            `json:"empty_content"`
	ErrorDetails    map[string]int `json:"error_details"`
}

func count(results []*report.Result) (report.Tally, failures) {
	var t report.Tally
	details := map[string]int{}
	for _, x := range results {
		if t.Add(x); x.Error != "" {
			details[x.Error]++
		}
	}
	return t, failures{t.Errors, t.Harness, t.Timeouts, t.Empty, details}
}

// successRate is nil where nothing was attempted.
func successRate(t report.Tally, whole float64) *float64 {
	if t.Attempted == 0 {
		return nil
	}
	return new(whole * float64(t.Succeeded) / float64(t.Attempted))
}

// measured returns v, a field of s, in the given unit. It is nil if s is empty.
func measured(s stats.Summary, v, unit float64) *float64 {
	if s.N == 0 {
		return nil
	}
	return new(v / unit)
}
