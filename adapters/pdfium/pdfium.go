// Package pdfium starts PDFium, compiled to WebAssembly, which reads no file and
// needs nothing installed. Importing it lets the suite count and draw PDFs' pages.
package pdfium

import (
	"io"
	"os"
	"path/filepath"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Start returns a pool of one instance, which prints to log. Only a killable one
// can be stopped within a call, and it is slower.
func Start(killable bool, log io.Writer) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).WithCloseOnContextDone(killable)
	// Compiling takes seconds, so its result is kept. Without a cache folder it is only slower.
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "extractbench", "wazero")); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	return webassembly.Init(webassembly.Config{
		MinIdle: 1, MaxIdle: 1, MaxTotal: 1, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: log, Stderr: log,
	})
}
