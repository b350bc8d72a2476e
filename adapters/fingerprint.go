package adapters

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/extractbench/extractbench/fixtures"
)

// maxHashed is the size in bytes above which a file in a framework's folder, such
// as a model, is known by its size and time.
const maxHashed = 16 << 20

// ownProgram is the digest of the program that holds every [Func].
var ownProgram = sync.OnceValues(func() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return fixtures.Fixture{Document: self}.SHA256()
})

// Fingerprint returns a digest that changes with all that the manifest and the
// driver bring to a preset's results: the command line and the files on it, the
// variables, the installation, the preset's options, and the files in the
// framework's folder. Hidden files, caches and *.log are left out.
func (f Framework) Fingerprint(preset string) (string, error) {
	p, _ := f.Preset(preset)
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode([]any{f.Name, f.Command, f.Driver, f.Env, f.Batch, f.Install, p.Options, p.OCR, p.Output})
	if f.extract != nil {
		program, programErr := ownProgram()
		fmt.Fprintln(hash, program)
		return fmt.Sprintf("%x", hash.Sum(nil)), errors.Join(err, programErr)
	}
	if f.HTTP != nil {
		s, serviceErr := f.service(Config{Preset: preset})
		if serviceErr != nil {
			return "", serviceErr
		}
		if f.Remote(preset) { // No file here can change its answers, which may have been paid for.
			hash.Reset()
			fmt.Fprintln(hash, s.Identity(), f.HTTP.WithOCR, p.OCR, p.Output)
			return fmt.Sprintf("%x", hash.Sum(nil)), nil
		}
		fmt.Fprintln(hash, s.Identity(), f.HTTP.WithOCR)
	}
	launch, launchErr := f.launch()
	err = errors.Join(err, launchErr)
	for _, arg := range launch.Argv {
		if info, statErr := os.Stat(arg); statErr == nil && info.Mode().IsRegular() && filepath.IsAbs(arg) && !byProduct(filepath.Base(arg)) {
			err = errors.Join(err, hashFile(hash, os.DirFS(filepath.Dir(arg)), filepath.Base(arg)))
		}
	}
	if f.files != nil {
		err = errors.Join(err, hashFolder(hash, f.files))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// byProduct reports whether a file or folder is one that running a driver may change.
func byProduct(name string) bool {
	return strings.HasPrefix(name, ".") || path.Ext(name) == ".log" || slices.Contains([]string{"__pycache__", "node_modules"}, name)
}

func hashFolder(hash io.Writer, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		// The manifest counts by its meaning, so that a comment or another preset costs nothing.
		if err != nil || name == "." || strings.EqualFold(name, "adapter.toml") {
			return err
		}
		if entry.IsDir() {
			if _, err := fs.Stat(files, path.Join(name, fixtures.OutputMarker)); err == nil || byProduct(entry.Name()) {
				return fs.SkipDir
			}
		}
		info, statErr := fs.Stat(files, name)
		if regular := statErr == nil && info.Mode().IsRegular(); !regular || byProduct(entry.Name()) {
			return nil
		}
		fmt.Fprintln(hash, name, info.Size())
		if info.Size() > maxHashed {
			fmt.Fprintln(hash, info.ModTime().UnixNano())
			return nil
		}
		return hashFile(hash, files, name)
	})
}

func hashFile(hash io.Writer, files fs.FS, name string) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(hash, file)
	return err
}
