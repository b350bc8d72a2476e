package runner

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/internal/store"
	"github.com/extractbench/extractbench/bench/record"
)

// copies are the files that a framework is given in one case. Each is private and
// alone in its folder, so what a framework writes, edits or deletes harms nothing.
type copies struct {
	docs  []*Document
	paths []string
	// made describes each copy as it was made, or is nil.
	made []fs.FileInfo
	// err is why a copy could not be made.
	err error
}

// newCopies copies the documents of answers. A document's batch is several real
// copies, so that no framework gains by seeing one path twice.
func (r *Runner) newCopies(t *Task, all answers) (*copies, error) {
	c := &copies{}
	if r.copiesDir == "" {
		dir, err := os.MkdirTemp(r.Scratch, "copies-")
		if err != nil {
			return c, fmt.Errorf("%w: %w", adapters.ErrHarness, err)
		}
		r.copiesDir = dir
	}
	if !t.mixed {
		all = slices.Repeat(all, r.Extractions(t))
	}
	for i, a := range all {
		// A request is JSON, which holds no name that is not UTF-8.
		name := strings.ToValidUTF8(filepath.Base(a.doc.Document), "_")
		c.docs = append(c.docs, a.doc)
		c.paths = append(c.paths, filepath.Join(r.copiesDir, fmt.Sprint(record.Hash(a.doc.ID), "-", i), name))
	}
	c.made = make([]fs.FileInfo, len(c.paths))
	c.refresh()
	return c, c.err
}

// refresh makes each copy anew that a call has touched or written beside. It
// reports whether all are fit for the next call.
func (c *copies) refresh() bool {
	for i := 0; i < len(c.paths) && c.err == nil; i++ {
		if c.untouched(i) {
			continue
		}
		if err := c.make(i); err != nil {
			c.err = fmt.Errorf("%w: copying the document: %w", adapters.ErrHarness, err)
		}
	}
	return c.err == nil
}

func (c *copies) untouched(i int) bool {
	made := c.made[i]
	if made == nil {
		return false
	}
	now, err := os.Lstat(c.paths[i])
	beside, _ := os.ReadDir(filepath.Dir(c.paths[i]))
	return err == nil && len(beside) == 1 && os.SameFile(now, made) &&
		now.Size() == made.Size() && now.Mode() == made.Mode() && now.ModTime().Equal(made.ModTime())
}

func (c *copies) make(i int) (err error) {
	d, dir := c.docs[i], filepath.Dir(c.paths[i])
	if err := cmp.Or(os.RemoveAll(dir), os.Mkdir(dir, 0o777), store.CopyFile(d.Document, c.paths[i])); err != nil {
		return err
	}
	c.made[i], err = os.Lstat(c.paths[i])
	if err != nil {
		return err
	}
	if original, err := os.Stat(d.Document); err == nil && !d.Modified.IsZero() && !original.ModTime().Equal(d.Modified) {
		return fmt.Errorf("%s has changed since the run began", d.Document)
	}
	return nil
}

func (c *copies) remove() {
	for _, path := range c.paths {
		os.RemoveAll(filepath.Dir(path))
	}
}
