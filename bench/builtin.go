package bench

import (
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/fixtures"
)

// builtinCorpus returns the folder of the built-in corpus. Outside this module
// that is a temporary copy of the quick group, which the binary carries.
func (s *Suite) builtinCorpus() (dir string, err error) {
	root := session.Root()
	if mod, _ := os.ReadFile(filepath.Join(root, "go.mod")); modfile.ModulePath(mod) == session.Module {
		return filepath.Join(root, "fixtures"), nil
	}
	if s.scratch, err = os.MkdirTemp("", "extractbench-"); err != nil {
		return "", err
	}
	if err := os.CopyFS(s.scratch, fixtures.Quick()); err != nil {
		return "", err
	}
	return s.scratch, os.WriteFile(filepath.Join(s.scratch, "groups.json"), []byte(`{"quick": ["quick-"]}`), 0o644)
}
