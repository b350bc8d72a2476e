//go:build ignore

// Kreuzberg's Go binding. Set-up builds this file in a module of its own.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	kreuzberg "github.com/kreuzberg-dev/kreuzberg-lts/v4"
)

type request struct {
	ID        json.RawMessage `json:"id"`
	Path      string          `json:"path"`
	Paths     []string        `json:"paths"`
	BatchSize *int            `json:"batch_size"`
	OCR       bool            `json:"ocr"`
	ForceOCR  bool            `json:"force_ocr"`
	Languages []string        `json:"languages"`
	Options   map[string]any  `json:"options"`
}

type reply struct {
	ID          json.RawMessage `json:"id,omitempty"`
	Content     *string         `json:"content,omitempty"`
	Error       string          `json:"error,omitempty"`
	Unavailable string          `json:"unavailable,omitempty"`
	Results     []reply         `json:"results,omitempty"`
}

func main() {
	// Tesseract would hand poor results on to PaddleOCR, which downloads its models.
	if err := kreuzberg.UnregisterOCRBackend("paddle-ocr"); err != nil {
		log.Fatal(err)
	}
	fmt.Println("READY")
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var req request
		if err := requests.Decode(&req); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		rep := answer(req)
		rep.ID = req.ID
		if err := replies.Encode(rep); err != nil {
			log.Fatal(err)
		}
	}
}

func answer(req request) reply {
	if len(req.Options) > 0 {
		return reply{Unavailable: "this driver takes no options; kreuzberg-python does"}
	}
	// Without a language's data, Kreuzberg would quietly go on without OCR.
	for _, code := range req.Languages {
		if _, err := os.Stat(filepath.Join(os.Getenv("TESSDATA_PREFIX"), code+".traineddata")); err != nil {
			return reply{Unavailable: "Tesseract has no data for the language " + code}
		}
	}
	if req.Paths == nil {
		return outcome(kreuzberg.ExtractFileSync(req.Path, configure(req)))
	}
	results, err := kreuzberg.BatchExtractFilesSync(req.Paths, configure(req))
	if err != nil {
		return reply{Error: err.Error()}
	}
	var rep reply
	for _, result := range results {
		rep.Results = append(rep.Results, outcome(result, nil))
	}
	return rep
}

func configure(req request) *kreuzberg.ExtractionConfig {
	useCache, disableOCR := false, !req.OCR && !req.ForceOCR
	config := &kreuzberg.ExtractionConfig{
		OutputFormat:             "markdown",
		UseCache:                 &useCache,
		DisableOcr:               &disableOCR,
		ForceOcr:                 &req.ForceOCR,
		MaxConcurrentExtractions: req.BatchSize,
	}
	if !disableOCR {
		tesseract := kreuzberg.TesseractConfig{Language: strings.Join(req.Languages, "+"), UseCache: &useCache}
		config.Ocr = &kreuzberg.OCRConfig{Backend: "tesseract", Tesseract: &tesseract}
	}
	return config
}

func outcome(result *kreuzberg.ExtractionResult, err error) reply {
	switch {
	case err != nil:
		return reply{Error: err.Error()}
	case result == nil:
		return reply{Error: "Kreuzberg gave no result"}
	case result.Metadata.Error != nil:
		return reply{Error: result.Metadata.Error.Message}
	}
	return reply{Content: &result.Content}
}
