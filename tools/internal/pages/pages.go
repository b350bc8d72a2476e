// Package pages draws the pages of a run's documents, and finds text on them.
package pages

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // Documents may be GIF,
	"image/jpeg"
	_ "image/png" // PNG,
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	_ "golang.org/x/image/bmp" // BMP,
	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff" // TIFF
	_ "golang.org/x/image/webp" // or WebP.

	wasm "github.com/extractbench/extractbench/adapters/pdfium"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/textfile"
)

const (
	maxBytes  = 256 << 20
	maxPixels = 80e6
	// deadline bounds each use of a PDF.
	deadline = 20 * time.Second
	// tallest is how many times its width a picture may be high.
	tallest = 4
)

// Drawable reports whether documents of a format have pages to draw.
func Drawable(format string) bool {
	return slices.Contains([]string{"pdf", "png", "jpg", "gif", "bmp", "tiff", "webp"}, format)
}

// Load reads a document, unless it has changed since the run.
func Load(d *record.Document) ([]byte, error) {
	if info, err := os.Stat(d.Path); err != nil {
		return nil, textfile.Cause(err)
	} else if !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil, fmt.Errorf("it is no file of at most %d MiB", maxBytes>>20)
	}
	data, err := os.ReadFile(d.Path)
	if err == nil && fmt.Sprintf("%x", sha256.Sum256(data)) != d.SHA256 {
		return nil, errors.New("the file has changed since the run")
	}
	return data, textfile.Cause(err)
}

// A Renderer starts PDFium when it first needs it. It is safe for concurrent use.
type Renderer struct {
	mu   sync.Mutex
	pool pdfium.Pool
	// texts has that of each page, by the hash of the document.
	texts map[string][]string
}

// Close ends PDFium.
func (r *Renderer) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pool != nil {
		_ = r.pool.Close() // It has nothing to save.
		r.pool = nil
	}
}

// A pdf is an open document.
type pdf struct {
	pdfium.Pdfium
	id    references.FPDF_DOCUMENT
	pages int
}

func (p pdf) page(n int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: p.id, Index: n - 1}}
}

func (r *Renderer) open(d *record.Document, use func(pdf) error) error {
	data, err := Load(d)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pool == nil {
		if r.pool, err = wasm.Start(true, io.Discard); err != nil {
			return err
		}
	}
	instance, err := r.pool.GetInstance(time.Minute)
	if err != nil {
		return err
	}
	watch := time.AfterFunc(deadline, func() { _ = instance.Kill() })
	err = useDocument(instance, data, use)
	if !watch.Stop() {
		return fmt.Errorf("it took over %s", deadline)
	}
	return errors.Join(err, instance.Close())
}

func useDocument(instance pdfium.Pdfium, data []byte, use func(pdf) error) error {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return err
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return err
	}
	return use(pdf{instance, opened.Document, count.PageCount})
}

// A Picture is one page as a JPEG.
type Picture struct {
	JPEG []byte
	// Pages counts the document's.
	Pages int
}

// Draw draws a page, counted from 1, at most width pixels wide, in a JPEG quality from 1 to 100.
func (r *Renderer) Draw(d *record.Document, page, width, quality int) (picture Picture, err error) {
	encode := func(drawn image.Image, pages int) error {
		var out bytes.Buffer
		err := jpeg.Encode(&out, drawn, &jpeg.Options{Quality: quality})
		picture = Picture{out.Bytes(), pages}
		return err
	}
	switch {
	case !Drawable(d.Format):
		return picture, fmt.Errorf("a %s file has no pages to draw", d.Format)
	case d.Format != "pdf":
		drawn, err := scaled(d, width)
		if err != nil {
			return picture, err
		}
		err = encode(drawn, 1)
		return picture, err
	}
	err = r.open(d, func(p pdf) error {
		if page < 1 || page > p.pages {
			return fmt.Errorf("it has no page %d", page)
		}
		drawn, err := p.RenderPageInPixels(&requests.RenderPageInPixels{Page: p.page(page), Width: width, Height: tallest * width, RenderForm: true, Document: &p.id})
		if err != nil {
			return err
		}
		defer drawn.Cleanup()
		return encode(drawn.Result.RenderedImage, p.pages)
	})
	return picture, err
}

func scaled(d *record.Document, width int) (image.Image, error) {
	data, err := Load(d)
	if err != nil {
		return nil, err
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil && float64(size.Width)*float64(size.Height) > maxPixels {
		return nil, fmt.Errorf("it has over %.0f million pixels", maxPixels/1e6)
	}
	whole, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	size := whole.Bounds().Size()
	scale := min(1, float64(width)/float64(size.X), float64(tallest*width)/float64(size.Y))
	small := image.NewRGBA(image.Rect(0, 0, max(int(float64(size.X)*scale), 1), max(int(float64(size.Y)*scale), 1)))
	draw.Draw(small, small.Bounds(), image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(small, small.Bounds(), whole, whole.Bounds(), draw.Over, nil)
	return small, nil
}
