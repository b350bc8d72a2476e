package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// checkout writes the commit ref, of the repository around dir, to the new
// folder tree, and returns dir's counterpart there. It uses an index of its own,
// so the repository stays as it is.
func checkout(ctx context.Context, ref, dir, tree string) (string, error) {
	places, err := output(command(ctx, dir, "git", "rev-parse", "--show-toplevel", "--show-prefix"))
	if err != nil {
		return "", err
	}
	top, below, _ := strings.Cut(places, "\n")
	commit, err := output(command(ctx, top, "git", "rev-parse", "--verify", "--end-of-options", ref+"^{commit}"))
	if err != nil {
		return "", fmt.Errorf("git knows no commit %q; check the name, or fetch it if the clone is shallow", ref)
	}
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all", "--prefix=" + filepath.ToSlash(tree) + "/"}} {
		cmd := command(ctx, top, "git", append([]string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"}, args...)...)
		cmd.Env = append(cmd.Environ(), "GIT_INDEX_FILE="+tree+".index")
		if _, err := output(cmd); err != nil {
			return "", err
		}
	}
	if _, err := os.Stat(filepath.Join(tree, below)); err != nil {
		return "", fmt.Errorf("%s has no folder %s; choose a base that has the suite", ref, below)
	}
	return filepath.Join(tree, below), anchorReplacements(top, tree, filepath.Clean(below))
}

// anchorReplacements finds the go.mod at or above the folder below in tree. A
// replacement there that leaves the repository, such as ../extractbench, is
// pointed at what it means beside the original top.
func anchorReplacements(top, tree, below string) error {
	path := filepath.Join(tree, below, "go.mod")
	text, err := os.ReadFile(path)
	if os.IsNotExist(err) && below != "." {
		return anchorReplacements(top, tree, filepath.Dir(below))
	} else if err != nil {
		return err
	}
	file, err := modfile.Parse(path, text, nil)
	if err != nil {
		return err
	}
	for _, r := range file.Replace {
		target := filepath.Join(below, r.New.Path)
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) && !filepath.IsLocal(target) {
			if err := file.AddReplace(r.Old.Path, r.Old.Version, filepath.Join(top, target), ""); err != nil {
				return err
			}
		}
	}
	file.Cleanup()
	return os.WriteFile(path, modfile.Format(file.Syntax), 0o666)
}
