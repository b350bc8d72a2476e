// Package matrix divides a benchmark run into jobs for CI.
package matrix

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Job is one entry of a CI matrix. Its fields are the values of the suite's
// flags of the same names. An empty Mode or Shard means all.
type Job struct {
	// Name is unique in the matrix, and safe as the name of a file or artifact.
	Name       string `json:"name"`
	Frameworks string `json:"frameworks"`
	Mode       string `json:"mode"`
	Shard      string `json:"shard"`
	// Bench selects the job's benchmarks, and Run its quality tests.
	Bench string `json:"bench"`
	Run   string `json:"run"`
	// Seconds is the job's share of an earlier run's measured time.
	Seconds float64 `json:"seconds,omitempty"`
}

// Work is one framework's part of the run, in one mode or in all.
type Work struct {
	Framework, Mode string
	// Shards is the least number of jobs to divide it among.
	Shards int
	// Time and Documents are from an earlier run, and 0 where there is none.
	Time      time.Duration
	Documents int
}

// Plan returns a job for each shard of each work, in order. With a number of
// jobs above that, it divides the longest work further; with one below, it puts
// short works together, longest first. Work with no time counts as average.
func Plan(works []Work, jobs int) ([]Job, error) {
	parts := weigh(works)
	for count(parts) < jobs {
		longest := -1
		for i, p := range parts {
			if (p.Documents == 0 || p.Shards < p.Documents) && (longest < 0 || p.share() > parts[longest].share()) {
				longest = i
			}
		}
		if longest < 0 {
			break // A further shard would have no document.
		}
		parts[longest].Shards++
	}
	if jobs > 0 && count(parts) > jobs {
		packed, err := pack(parts, jobs)
		if err != nil {
			return nil, err
		}
		parts = packed
	}
	matrix := []Job{}
	for _, p := range parts {
		for shard := 1; shard <= p.Shards; shard++ {
			matrix = append(matrix, p.job(shard))
		}
	}
	return matrix, nil
}

// PlanWithin is [Plan], with as many more jobs as it takes for none to be expected to pass
// limit. Only a shard of one document may.
func PlanWithin(works []Work, jobs int, limit time.Duration) []Job {
	works = slices.Clone(works)
	for i, w := range works {
		works[i].Shards = max(w.Shards, min(int((w.Time+limit-1)/limit), max(w.Documents, 1)))
	}
	joinedTooLong := func(j Job) bool { return j.Seconds > limit.Seconds() && strings.Contains(j.Frameworks, ",") }
	for ; ; jobs++ {
		// The only error is that of too few jobs.
		if matrix, err := Plan(works, jobs); err == nil && !slices.ContainsFunc(matrix, joinedTooLong) {
			return matrix
		}
	}
}

// A part is one or more works that share their jobs.
type part struct {
	Work
	frameworks []string
	weight     float64
}

func (p part) share() float64 { return p.weight / float64(p.Shards) }

func weigh(works []Work) []part {
	total, timed := 0.0, 0
	for _, w := range works {
		if w.Time > 0 {
			total, timed = total+w.Time.Seconds(), timed+1
		}
	}
	parts := make([]part, len(works))
	for i, w := range works {
		w.Shards = max(w.Shards, 1)
		parts[i] = part{w, []string{w.Framework}, cmp.Or(w.Time.Seconds(), cmp.Or(total, 1)/float64(max(timed, 1)))}
	}
	return parts
}

func count(parts []part) (jobs int) {
	for _, p := range parts {
		jobs += p.Shards
	}
	return jobs
}

// pack gives each undivided part, longest first, to the lightest job of its mode.
func pack(parts []part, jobs int) ([]part, error) {
	var packed, whole []part
	modes := map[string]bool{}
	for _, p := range parts {
		if p.Shards > 1 {
			packed = append(packed, p)
		} else {
			whole, modes[p.Mode] = append(whole, p), true
		}
	}
	free := jobs - count(packed)
	if free < len(modes) {
		return nil, fmt.Errorf("%d jobs are too few for these shards and modes; give at least %d", jobs, count(packed)+len(modes))
	}
	slices.SortStableFunc(whole, func(a, b part) int { return cmp.Compare(b.weight, a.weight) })
	for _, p := range whole {
		lightest := -1
		for i, bin := range packed {
			if bin.Shards == 1 && bin.Mode == p.Mode && (lightest < 0 || bin.weight < packed[lightest].weight) {
				lightest = i
			}
		}
		// Each mode that has no job yet is owed one.
		delete(modes, p.Mode)
		if lightest < 0 || free > len(modes) {
			packed, free = append(packed, p), free-1
			continue
		}
		bin := &packed[lightest]
		bin.frameworks, bin.weight, bin.Time = append(bin.frameworks, p.Framework), bin.weight+p.weight, bin.Time+p.Time
	}
	return packed, nil
}

func (p part) job(shard int) Job {
	j := Job{Name: p.Framework, Frameworks: strings.Join(p.frameworks, ","), Mode: p.Mode}
	j.Seconds = (p.Time / time.Duration(p.Shards)).Round(time.Millisecond).Seconds()
	if len(p.frameworks) > 1 {
		j.Name += fmt.Sprintf("-and-%d-more", len(p.frameworks)-1)
	}
	var quoted []string
	for _, name := range p.frameworks {
		pattern := regexp.QuoteMeta(name)
		if name != strings.ToLower(name) { // Without a manifest, its own spelling is not known.
			pattern = "(?i:" + pattern + ")"
		}
		quoted = append(quoted, pattern)
	}
	// Without the parentheses, go test would split the whole pattern at each "|".
	cases := "/^framework=(" + strings.Join(quoted, "|") + ")$"
	if p.Mode != "" {
		j.Name += "-" + p.Mode
		cases += "//^mode=" + p.Mode + "$"
	}
	if p.Shards > 1 {
		j.Name += fmt.Sprintf("-%d-of-%d", shard, p.Shards)
		j.Shard = fmt.Sprintf("%d/%d", shard, p.Shards)
	}
	j.Bench, j.Run = "^Benchmark(Extract|ColdStart)$"+cases, "^TestQuality$"+cases
	return j
}
