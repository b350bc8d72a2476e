package adapters

import (
	"context"
	"time"
)

// An Extractor is a framework, ready to run with one preset. It is not safe for
// concurrent use, except that Close may be called at any time.
type Extractor interface {
	// Prepare does what must not be timed: it starts a driver that is not running
	// and waits for READY. Call it before every Extract. It returns the id of the
	// process that will do the work, or 0 if there is none.
	Prepare(ctx context.Context) (pid int, err error)
	// Extract makes one call. When ctx ends first, the process is killed and the
	// error is ctx's. A crash is an error too; the next Prepare recovers from both.
	Extract(ctx context.Context, req Request) (Reply, error)
	// Close ends the process and all that it started.
	Close() error
}

// A Request asks for one of three things: a document, a batch of documents, or
// the embeddings of texts. Paths are absolute.
type Request struct {
	Path  string   `json:"path,omitempty"`
	Paths []string `json:"paths,omitempty"`
	Texts []string `json:"texts,omitempty"`
	// BatchSize is how many documents or texts the framework works on at once.
	BatchSize int `json:"batch_size,omitempty"`
}

// A Reply is the answer to one Request.
type Reply struct {
	// Arrived is when the answer's last byte came, before any decoding.
	Arrived time.Time
	// Results has an entry for each document, in the order asked.
	Results []Result
	// Vectors has the embedding of each text.
	Vectors [][]float64
	// ReportedTime and ReportedPeak, in bytes, are what a driver said of its own
	// cost, or 0.
	ReportedTime time.Duration
	ReportedPeak int64
	// ExitCPU and ExitPeak, in bytes, are the system's account of a one-shot
	// command that has ended, or 0.
	ExitCPU  time.Duration
	ExitPeak int64
}

// A Result is what a framework made of one document.
type Result struct {
	Content string
	// Error is the framework's own message, and empty on success.
	Error string
	// OCR says whether OCR ran: as the driver reports, or else as it was asked.
	OCR bool
}
