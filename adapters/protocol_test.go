package adapters

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhichLinesAnswer(t *testing.T) {
	for line, want := range map[string]bool{
		`{"content": "a"}`:                          true,
		`{"id": 7, "error": "a"}`:                   true,
		`{"id": null, "content": "a"}`:              true,
		`loading...{"id": 7, "content": "a"}`:       true,
		`{"id": 6, "content": "late"}`:              false,
		`INFO {"error": "retrying"}`:                false,
		`{"level": "info"}`:                         false,
		`{"id": 7, "path": "a", "force_ocr": true}`: false,
	} {
		d := driver{request: request{ID: 7}}
		answer, err := d.answer([]byte(line))
		require.NoError(t, err, line)
		assert.Equal(t, want, answer != nil, line)
	}
	_, err := new(driver).answer([]byte(`{"content": "a", "metadata": `))
	assert.ErrorContains(t, err, "not one line of JSON")
}

func TestDecodeADocument(t *testing.T) {
	r := request{Request: Request{Path: "a"}, OCR: true}
	for line, want := range map[string]Result{
		`{"content": "a", "error": null}`:                   {Content: "a", OCR: true},
		`{"content": "a", "error": "", "_ocr_used": false}`: {Content: "a"},
		`{"error": ""}`: {Error: "an error with no message", OCR: true},
		`{"content": "Error: x", "metadata": {"error": {"message": "x"}}}`: {Error: "x", OCR: true},
		`{"content": 5}`: {Error: `its reply has neither a string "content" nor an "error"`, OCR: true},
	} {
		reply, err := r.decode([]byte(line))
		require.NoError(t, err, line)
		assert.Equal(t, []Result{want}, reply.Results, line)
	}
	reply, err := r.decode([]byte(`{"content": "a", "_extraction_time_ms": 1.5}`))
	require.NoError(t, err)
	assert.Equal(t, 1500*time.Microsecond, reply.ReportedTime)
	_, err = r.decode([]byte(`{"unavailable": "no model"}`))
	assert.ErrorIs(t, err, ErrUnavailable)
}

func TestDecodeBatchesAndVectors(t *testing.T) {
	_, err := request{Request: Request{Paths: []string{"a", "b"}}}.decode([]byte(`{"results": [{"content": "a"}]}`))
	assert.ErrorContains(t, err, `1 "results" for 2 documents`)

	reply, err := request{Request: Request{Texts: []string{"a"}}}.decode([]byte(`{"vectors": [[0.5, null]]}`))
	require.NoError(t, err)
	assert.Equal(t, 0.5, reply.Vectors[0][0])
	assert.True(t, math.IsNaN(reply.Vectors[0][1]))
}
