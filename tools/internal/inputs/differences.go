package inputs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/bench/record"
)

// conditions are the suite flags that change a figure. The others select cases
// or say where files go.
var conditions = []string{"ocr", "iterations", "warmup", "max-concurrent", "doc-timeout"}

// Hardware describes the machine of a run.
func (r Run) Hardware() string {
	h := r.Host
	if h.OS == "" {
		return "an unknown machine"
	}
	return strings.Join(strings.Fields(fmt.Sprintf("%s/%s, %d cores %s", h.OS, h.Arch, h.Cores, h.CPU)), " ")
}

// Differences names each thing in which the runs differ, with its values in the
// order of the runs: hardware, scoring profile, suite flags, a framework's
// version or options, and the content of documents or their truth.
func Differences(runs []Run) []string {
	if len(runs) < 2 {
		return nil
	}
	facts, documents, truths := values{}, values{}, values{}
	for _, r := range runs {
		facts.addRun(r)
		for _, d := range r.Documents {
			documents.add(d.ID, d.SHA256)
			if d.SHA256 != "" {
				truths.add(d.ID, "sha256:"+d.TruthSHA256)
			}
		}
	}
	var lines []string
	for _, name := range facts.differing() {
		lines = append(lines, name+": "+strings.Join(facts[name], " vs "))
	}
	if ids := documents.differing(); ids != nil {
		lines = append(lines, "document content: "+few(ids))
	}
	if ids := truths.differing(); ids != nil {
		lines = append(lines, "ground truth: "+few(ids))
	}
	return lines
}

// values holds the distinct values of each named thing.
type values map[string][]string

func (v values) add(name, value string) {
	if value != "" && !slices.Contains(v[name], value) {
		v[name] = append(v[name], value)
	}
}

func (v values) addRun(r Run) {
	v.add("hardware", r.Hardware())
	v.add("Go version", r.Host.Go)
	for _, flag := range conditions {
		v.add("option -"+flag, r.Options[flag])
	}
	ran, subjects := map[string]bool{}, map[[2]string]bool{}
	for i := range r.Cases {
		c := &r.Cases[i]
		if c.Quality != nil {
			v.add("scoring profile", string(c.Quality.Profile))
		}
		subject := [2]string{c.Framework, c.Preset}
		if !c.Outcome.Attempted() || c.Kind == record.ColdStart || subjects[subject] {
			continue
		}
		ran[c.Framework], subjects[subject] = true, true
		v.add("version of "+c.Framework, c.Version)
		if !r.Converted {
			options := []byte("{}")
			if len(c.Options) > 0 {
				options, _ = json.Marshal(c.Options) // They were read from JSON.
			}
			v.add("options of "+c.Framework+"/"+c.Preset, string(options))
		}
	}
	if r.Options["measure-quality"] != "false" {
		v.add("scoring profile", r.Options["scoring"])
	}
	for _, f := range r.Frameworks {
		if ran[f.Name] {
			v.add("version of "+f.Name, f.Version)
		}
	}
}

func (v values) differing() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		if len(v[name]) > 1 {
			names = append(names, name)
		}
	}
	return names
}
