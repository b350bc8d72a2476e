package bench

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/pprof/profile"
	"github.com/moby/sys/atomicwriter"

	"github.com/extractbench/extractbench/bench/flame"
	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
)

// startProfile has sub's processes profiled from now on, if -profile-dir is given.
func (s *Suite) startProfile(sub *subject) {
	if _, err := sub.status(); s.options.profiles == "" || sub.config.ProfileDir != "" || sub.replays || err != nil {
		return
	}
	err := sub.framework.CanProfile()
	if err == nil {
		sub.config.ProfileDir, err = os.MkdirTemp("", "extractbench-")
	}
	switch {
	case err == nil:
		s.profiled = append(s.profiled, sub)
	case sub.named || sub.listed:
		s.session.Problem(fmt.Sprintf("-profile-dir: %s: %s", sub, err))
	default:
		fmt.Fprintf(os.Stderr, "Not profiled: %s: %s\n", sub, err)
	}
}

// saveProfiles merges the profiles of each subject's processes, and draws them.
func (s *Suite) saveProfiles() {
	dir := session.Resolve(s.options.profiles)
	for _, sub := range s.profiled {
		name := record.PipelineName(sub.framework.Name, sub.config.Preset)
		target := filepath.Join(dir, strings.NewReplacer("/", "-", "+", "-").Replace(name))
		cpu, err := mergeProfiles(sub.config.ProfileDir, "cpu-*")
		if err == nil && cpu == nil {
			err = errors.New("no process left a profile; one that is killed leaves none, and py-spy needs the right to trace its child")
		}
		if err == nil {
			err = errors.Join(os.MkdirAll(dir, 0o755), saveProfile(cpu, target, name))
		}
		if heap, _ := mergeProfiles(sub.config.ProfileDir, "heap-*"); err == nil && heap != nil {
			err = saveProfile(heap, target+".heap", name)
		}
		if err != nil {
			s.session.Problem(fmt.Sprintf("-profile-dir: %s: %s", sub, err))
		}
		os.RemoveAll(sub.config.ProfileDir)
	}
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
	return errors.Join(atomicwriter.WriteFile(target+".pprof", data.Bytes(), 0o644), atomicwriter.WriteFile(target+".svg", picture.Bytes(), 0o644))
}
