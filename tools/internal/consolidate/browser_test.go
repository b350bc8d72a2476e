package consolidate_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/bench/record/recordtest"
	"github.com/extractbench/extractbench/tools/internal/consolidate"
)

// A browser is a headless Chromium, and all that its page should not have done.
type browser struct {
	tb     testing.TB
	ctx    context.Context
	mu     sync.Mutex
	faults []string
}

func newBrowser(tb testing.TB) *browser {
	program, err := exec.LookPath("chromium")
	if err != nil {
		tb.Skip(err)
	}
	b := &browser{tb: tb}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := context.WithTimeout(tb.Context(), 3*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	b.ctx, _ = chromedp.NewContext(ctx, chromedp.WithListener(b.listen))
	tb.Cleanup(func() { quit(); stop() })
	require.NoError(tb, chromedp.Do(b.ctx, chromedp.Navigate("about:blank")))
	return b
}

func (b *browser) listen(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if url := e.Request.URL; !strings.HasPrefix(url, "data:") && !strings.HasSuffix(url, "/report.html") {
			b.faults = append(b.faults, "request: "+url)
		}
	case *runtime.EventExceptionThrown:
		b.faults = append(b.faults, "exception: "+e.ExceptionDetails.Text)
	case *runtime.EventConsoleAPICalled:
		b.faults = append(b.faults, "console: "+string(e.Type))
	case *log.EventEntryAdded:
		b.faults = append(b.faults, "log: "+e.Entry.Text)
	}
}

func (b *browser) seen() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.faults
}

func (b *browser) click(selector string) {
	require.NoError(b.tb, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS(selector))), selector)
}

// texts waits for the selector to match, and returns the text of each match.
func (b *browser) texts(selector string) []string {
	require.NoError(b.tb, chromedp.Do(b.ctx, chromedp.WaitReady(chromedp.CSS(selector))), selector)
	texts, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent)", selector)))
	require.NoError(b.tb, err)
	return texts
}

// writeReport consolidates a run and its saved outputs, and returns the page's path.
func writeReport(tb testing.TB, measured record.Run, outputs map[string]string) string {
	dir := tb.TempDir()
	require.NoError(tb, os.Mkdir(filepath.Join(dir, "outputs"), 0o755))
	for name, text := range outputs {
		require.NoError(tb, os.WriteFile(filepath.Join(dir, "outputs", name), []byte(text), 0o644))
	}
	require.NoError(tb, os.WriteFile(filepath.Join(dir, "stream.jsonl"), recordtest.Stream(tb, measured), 0o644))
	var out bytes.Buffer
	require.Zero(tb, consolidate.Run(nil, &out, &out, []string{"--inputs", dir, "--output", dir}), out.String())
	return filepath.Join(dir, "report.html")
}

func TestReportInABrowser(t *testing.T) {
	t.Parallel()
	const hostile, name = `</script><!--<img src=x onerror=console.error(1)>`, "<img%20src%3Dy>"
	b, page := newBrowser(t), writeReport(t, parseRun("r", `
		doc a.pdf truth=truth.txt groups=`+name+`
		doc `+name+`.pdf truth=truth.txt
		case good a.pdf ok q=0.9 ms=90 mb=50 out=truth.txt
		case good `+name+`.pdf ok q=0.9 ms=95 mb=50 out=truth.txt
		case `+name+` a.pdf ok q=0.5 ms=2 mb=10 out=poor.txt
		case `+name+` `+name+`.pdf error q=0 error=</script>`+name),
		map[string]string{"truth.txt": "🙂 Pay 125 by Friday " + hostile, "poor.txt": "🙂 Pay 152 by noon " + hostile})
	require.NoError(t, chromedp.Do(b.ctx, chromedp.Navigate("file://"+filepath.ToSlash(page))))

	const board = ".board > .scroll:first-of-type "
	assert.Equal(t, []string{"good", "<img src=y>"}, b.texts(board+"td:first-child"))
	require.Equal(t, "speed", b.texts(board + "th")[4])
	b.click(board + "th:nth-child(5) button")
	assert.Equal(t, []string{"<img src=y>", "good"}, b.texts(board+"td:first-child"))
	assert.Len(t, b.texts("figure svg"), 2)

	b.click(board + "tr:first-child td:nth-child(3) a")
	assert.Equal(t, []string{"<img src=y>.pdf", "a.pdf"}, b.texts("dialog td a"))
	b.click("dialog tr:nth-child(2) a")
	assert.Equal(t, []string{"125", "Friday"}, b.texts(".sides > :first-child mark"))
	assert.Equal(t, []string{"152", "noon"}, b.texts(".sides > :last-child mark"))
	assert.Contains(t, b.texts("pre")[1], hostile)

	b.click("dialog header button")
	b.click(board + "tr:first-child td:nth-child(3) a")
	b.texts("dialog tbody tr:nth-child(2)")
	b.click("dialog tr:first-child a")
	assert.Equal(t, []string{"error: </script><img src=y>"}, b.texts("dialog .warning"))
	require.Empty(t, b.seen())

	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`console.error("x"), document.body.append(Object.assign(new Image(), {src: "y.png"})), true`))
	require.NoError(t, err)
	assert.Eventually(t, func() bool { return len(b.seen()) > 1 }, time.Minute, 10*time.Millisecond, "the listener hears faults")
}

// largeReport has 10,000 cases, each with its own output of about 1,500 words.
func largeReport(tb testing.TB) string {
	large, random := largeRun(20, 5, 500), rand.New(rand.NewPCG(1, 2))
	outputs, truths := map[string]string{}, map[string][]string{}
	for i := range large.Documents {
		d := &large.Documents[i]
		for range 1500 {
			truths[d.ID] = append(truths[d.ID], fmt.Sprintf("w%x", random.IntN(5000)))
		}
		d.Truth = d.ID + ".txt"
		outputs[d.Truth] = strings.Join(truths[d.ID], " ")
	}
	for i := range large.Cases {
		c := &large.Cases[i]
		words := append([]string{}, truths[c.Fixture]...)
		for range 150 {
			words[random.IntN(len(words))] = fmt.Sprintf("<x%d>", random.IntN(5000))
		}
		c.Output = fmt.Sprint(i, ".txt")
		outputs[c.Output] = strings.Join(words, " ")
	}
	return writeReport(tb, large, outputs)
}

// BenchmarkLargeReport gives the page's size, and the time from its request
// until a click has opened a document's comparison.
func BenchmarkLargeReport(b *testing.B) {
	browser, page := newBrowser(b), largeReport(b)
	for b.Loop() {
		require.NoError(b, chromedp.Do(browser.ctx, chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+filepath.ToSlash(page))))
		browser.click(".board td:nth-child(3) a")
		browser.click("dialog tr:nth-child(6) a")
		require.Len(b, browser.texts("dialog pre"), 2)
	}
	info, err := os.Stat(page)
	require.NoError(b, err)
	require.Less(b, info.Size(), int64(15e6))
	require.Contains(b, browser.texts("#detail-note")[0], "To stay quick")
	b.ReportMetric(float64(info.Size())/1e6, "MB")
}
