package inputs

import (
	"context"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/extractbench/extractbench/adapters/repo"
	"github.com/extractbench/extractbench/bench/internal/session"
)

// Commit returns that of the repository around -adapters, or else around the
// working folder, or nil.
func (in *Inputs) Commit() *repo.Commit {
	for _, dir := range []string{session.Resolve(in.Adapters), session.Root()} {
		if r, err := repo.Around(dir); err == nil && dir != "" {
			if commit, err := r.Head(context.Background()); err == nil {
				return &commit
			}
		}
	}
	return nil
}

// Source returns the absolute path of the corpus, or "" for the one that the binary carries.
func (in *Inputs) Source() string {
	if in.source != "" {
		source, _ := filepath.Abs(in.source) // Loading it reports a fault.
		return source
	}
	root := session.Root()
	if mod, _ := os.ReadFile(filepath.Join(root, "go.mod")); modfile.ModulePath(mod) == session.Module {
		return filepath.Join(root, "fixtures")
	}
	return ""
}
