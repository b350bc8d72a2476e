// Package replay reads and writes the saved outputs of a reference tool, so that
// it can be scored with nothing installed.
//
// A folder has md/NAME.md, timing/NAME.ms and index.json. Kreuzberg's benchmark
// harness writes no index, so its folders have no versions and no hashes.
package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/fixtures/textfile"
)

const (
	indexName    = "index.json"
	indexVersion = 1
)

// Errors of [Folder.Find].
var (
	ErrNotSaved = errors.New("no saved output")
	ErrStale    = errors.New("stale")
)

// An Index says what made the outputs, and from which documents.
type Index struct {
	Format    int            `json:"format_version"`
	Framework string         `json:"framework"`
	Version   string         `json:"version"`
	Preset    string         `json:"preset"`
	Options   map[string]any `json:"options,omitempty"`
	// Output is "markdown" or "text", though every file ends in ".md".
	Output  string      `json:"output"`
	Engine  string      `json:"engine,omitempty"`
	Licence string      `json:"licence,omitempty"`
	Host    record.Host `json:"host"`
	// Documents has an entry for each NAME.
	Documents map[string]Entry `json:"documents"`
}

// An Entry is one document's. A failure has no files.
type Entry struct {
	SHA256  string         `json:"sha256"`
	Outcome record.Outcome `json:"outcome"`
	Error   string         `json:"error,omitempty"`
	OCR     bool           `json:"ocr,omitempty"`
}

// An Output is what was saved for one document.
type Output struct {
	Entry
	Content string
	// Time is 0 where none was saved.
	Time time.Duration
}

// A Folder is one tool's saved outputs.
type Folder struct {
	Index
	dir string
	// byHash and byID give the NAME of a document, with and without an index.
	byHash, byID map[string]string
}

// Open reads the index of dir, if it has one.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir: dir, byHash: map[string]string{}}
	text, err := read(filepath.Join(dir, indexName))
	if errors.Is(err, fs.ErrNotExist) {
		f.Index = Index{Framework: filepath.Base(dir), Preset: "default", Output: "markdown"}
		_, err = os.Stat(filepath.Join(dir, "md"))
		return f, err
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &f.Index)
	}
	if err == nil && (f.Format != indexVersion || f.Documents == nil) {
		err = fmt.Errorf(`this release reads "format_version" %d, with "documents"`, indexVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; restore it, or run make vendor", filepath.Join(dir, indexName), err)
	}
	for name, e := range f.Documents {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s: documents: %q is no file name", filepath.Join(dir, indexName), name)
		}
		if other, twice := f.byHash[e.SHA256]; !twice || name < other {
			f.byHash[e.SHA256] = name
		}
	}
	return f, nil
}

// Find returns what was saved for a document of the corpus.
func (f *Folder) Find(corpus *fixtures.Corpus, d record.Document) (Output, error) {
	name, entry, err := f.lookUp(corpus, d)
	out := Output{Entry: entry}
	if err != nil || entry.Outcome != record.OK {
		return out, err
	}
	if out.Content, err = read(filepath.Join(f.dir, "md", name+".md")); err != nil {
		return out, err
	}
	timing := filepath.Join(f.dir, "timing", name+".ms")
	text, err := read(timing)
	if errors.Is(err, fs.ErrNotExist) {
		return out, nil
	}
	ms, notNumber := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || notNumber != nil || !(ms >= 0 && ms < 1e12) {
		return out, fmt.Errorf("%s: it must hold a number of milliseconds", timing)
	}
	out.Time = time.Duration(ms * float64(time.Millisecond))
	return out, nil
}

func (f *Folder) lookUp(corpus *fixtures.Corpus, d record.Document) (string, Entry, error) {
	if f.Documents == nil {
		if err := f.matchStems(corpus); err != nil {
			return "", Entry{}, err
		}
		if name := f.byID[d.ID]; name != "" {
			return name, Entry{Outcome: record.OK}, nil
		}
		return "", Entry{}, ErrNotSaved
	}
	entry, named := f.Documents[d.Name]
	switch same := f.byHash[d.SHA256]; {
	case entry.SHA256 == d.SHA256:
		return d.Name, entry, nil
	case same != "":
		return same, f.Documents[same], nil
	case named:
		return "", Entry{}, fmt.Errorf("the saved output of %s is %w, as the document has changed; run make vendor", d.ID, ErrStale)
	}
	return "", Entry{}, ErrNotSaved
}

// matchStems finds the fixture of each file in a folder without an index.
func (f *Folder) matchStems(corpus *fixtures.Corpus) error {
	if f.byID != nil {
		return nil
	}
	files, _ := fs.Glob(os.DirFS(filepath.Join(f.dir, "md")), "*.md")
	byID := map[string]string{}
	for _, file := range files {
		name := strings.TrimSuffix(file, ".md")
		if fixture, err := corpus.Find(name); err == nil {
			byID[fixture.ID] = name
		} else if !errors.Is(err, fixtures.ErrNotFound) {
			return fmt.Errorf("%s: %w", filepath.Join(f.dir, "md", file), err)
		}
	}
	f.byID = byID
	return nil
}

func read(file string) (string, error) {
	data, err := os.ReadFile(file)
	return textfile.Decode(data), err
}
