// Package profiles gathers the profiles of frameworks' processes, for -profile-dir.
package profiles

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/extractbench/extractbench/bench/flame"
	"github.com/extractbench/extractbench/bench/internal/runner"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/textfile"
)

// A Set is the profiles of one run.
type Set struct {
	// Dir is where they are saved. If it is "", nothing is profiled.
	Dir   string
	asked []*runner.Candidate
}

// Start has c's processes profiled from now on. That this cannot be done is an
// error only where the user chose c.
func (s *Set) Start(c *runner.Candidate) error {
	if s.Dir == "" || c.Replays || c.Preset.Embed || !c.Available() || slices.Contains(s.asked, c) {
		return nil
	}
	s.asked = append(s.asked, c)
	err := c.Framework.CanProfile()
	if err == nil {
		c.Config.ProfileDir, err = os.MkdirTemp("", "extractbench-")
	}
	if err != nil && !c.Listed {
		fmt.Fprintf(os.Stderr, "Not profiled: %s: %s\n", c, err)
	} else if err != nil {
		return fmt.Errorf("-profile-dir: %s: %w", c, err)
	}
	return nil
}

// Save merges the profiles of each candidate's processes, and draws them.
func (s *Set) Save() (problems []error) {
	for _, c := range s.asked {
		if err := s.save(c); err != nil {
			problems = append(problems, fmt.Errorf("-profile-dir: %s: %w", c, err))
		}
	}
	return problems
}

func (s *Set) save(c *runner.Candidate) error {
	if c.Config.ProfileDir == "" {
		return nil
	}
	defer os.RemoveAll(c.Config.ProfileDir)
	name := record.PipelineName(c.Framework.Name, c.Config.Preset)
	target := filepath.Join(s.Dir, strings.NewReplacer("/", "-", "+", "-").Replace(name))
	cpu, err := mergeProfiles(c.Config.ProfileDir, "cpu-*")
	if err == nil && cpu == nil {
		err = errors.New("no process left a profile; one that is killed leaves none, and py-spy needs the right to trace its child")
	}
	if err == nil {
		err = saveProfile(cpu, target, name)
	}
	if heap, _ := mergeProfiles(c.Config.ProfileDir, "heap-*"); err == nil && heap != nil {
		err = saveProfile(heap, target+".heap", name)
	}
	return err
}

// mergeProfiles returns nil if no file matches.
func mergeProfiles(dir, pattern string) (*profile.Profile, error) {
	names, _ := fs.Glob(os.DirFS(dir), pattern)
	var profiles []*profile.Profile
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		p, err := flame.Parse(data)
		if err != nil {
			return nil, err
		}
		profiles = append(profiles, p)
	}
	if profiles == nil {
		return nil, nil
	}
	return profile.Merge(profiles)
}

func saveProfile(p *profile.Profile, target, title string) error {
	var data, picture bytes.Buffer
	if err := errors.Join(p.Write(&data), flame.SVG(&picture, p, title)); err != nil {
		return err
	}
	return errors.Join(textfile.Write(target+".pprof", data.Bytes()), textfile.Write(target+".svg", picture.Bytes()))
}
