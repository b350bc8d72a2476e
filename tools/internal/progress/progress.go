// Package progress shows a run as its stream arrives.
package progress

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/tidwall/gjson"
	"golang.org/x/term"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
)

const (
	// logEvery spaces out the progress lines where they cannot overwrite each other.
	logEvery = 10 * time.Second
	// maxHeld is how many lines of one test's output are held back.
	maxHeld = 200
)

var (
	// framing matches go test's own lines, which say nothing to a reader.
	framing = regexp.MustCompile(`^\s*(=== |--- |$)|^(Benchmark|Unit |Not installed|goos:|goarch:|pkg:|cpu:|PASS$|FAIL$|FAIL\t|ok\s|exit status)`)
	keys    = regexp.MustCompile(`preset=default/|\w+=`)
)

// Show reads a stream to its end. It writes progress to w, with the output of
// failed builds and tests. It reports whether a run began, and its end, if any.
func Show(w io.Writer, stream io.Reader) (began bool, end *record.End, err error) {
	d := view{w: w, held: map[string][]string{}}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		d.width, _, _ = term.GetSize(int(f.Fd()))
	}
	err = record.Follow(stream, func(e record.Entry) {
		switch {
		case e.Header != nil:
			began = true
			d.release(d.test) // The suite's warnings.
		case e.Plan != nil:
			d.function, d.planned, d.done, d.since = e.Plan.Function, e.Plan.Work, 0, time.Now()
		case e.Case != nil && e.Case.Outcome != record.Unsupported && e.Case.Outcome != record.Unavailable:
			d.done = min(d.done+1, d.planned)
		case e.End != nil:
			end = e.End
		}
	}, d.event)
	if end == nil { // The run died, and its last words say why.
		d.release(d.test)
		d.release("")
	}
	d.clear()
	return began, end, err
}

type view struct {
	w io.Writer
	// width is the terminal's, or 0 if w is none.
	width int
	// held has each test's output, until it is known to have failed.
	held map[string][]string
	// partial is the start of a line whose end is yet to come.
	partial        string
	test, function string
	done, planned  int
	since, shown   time.Time
}

func (d *view) event(line []byte) {
	event := gjson.ParseBytes(line)
	if !event.IsObject() { // A test binary's own -test.v output.
		d.output(d.test, string(line)+"\n")
		return
	}
	test := event.Get("Test").Str
	switch event.Get("Action").Str {
	case "build-output":
		d.print(event.Get("Output").Str)
	case "output":
		d.output(test, event.Get("Output").Str)
	case "run":
		if strings.Contains(d.test, "/") {
			delete(d.held, d.test)
		}
		d.test = test
		d.status()
	case "fail":
		if test != "" {
			d.release(test)
		}
	}
}

func (d *view) output(test, piece string) {
	if d.partial += piece; !strings.HasSuffix(piece, "\n") {
		return
	}
	line := strings.TrimRight(d.partial, "\r\n")
	if d.partial = ""; !framing.MatchString(line) && len(d.held[test]) < maxHeld {
		d.held[test] = append(d.held[test], line)
	}
}

func (d *view) release(test string) {
	for _, line := range d.held[test] {
		d.print(line)
	}
	delete(d.held, test)
}

func (d *view) print(line string) {
	d.clear()
	fmt.Fprintln(d.w, display.Indented(line))
}

func (d *view) clear() {
	if d.width > 0 {
		fmt.Fprint(d.w, "\r\x1b[K")
	}
}

func (d *view) status() {
	name, ok := strings.CutPrefix(d.test, d.function+"/")
	if !ok || (d.width == 0 && time.Since(d.shown) < logEvery) {
		return
	}
	d.shown = time.Now()
	left := ""
	if d.done > 0 {
		left = fmt.Sprintf(", about %s left", (time.Since(d.since) / time.Duration(d.done) * time.Duration(d.planned-d.done)).Round(time.Second))
	}
	line := display.Line(fmt.Sprintf("%s: %d of %d done%s: %s", d.function, d.done, d.planned, left, keys.ReplaceAllString(name, "")))
	if d.clear(); d.width > 0 {
		fmt.Fprint(d.w, text.Snip(line, d.width-1, "…"))
	} else {
		fmt.Fprintln(d.w, line)
	}
}
