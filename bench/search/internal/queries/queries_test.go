package queries

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/extractbench/extractbench/bench/search/internal/relevance"
)

func load(t *testing.T, text string) ([]Query, []string, error) {
	path := filepath.Join(t.TempDir(), "q.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return Load(path)
}

const sample = `[
"Dług-2", "", "dług 2", "Dług-2",
{"Query": "a/b", "CATEGORY": "c", "language": "en", "relevant": ["x", 12345678901234567890], "vector": [1, 2]},
{"query": "?", "language": null, "relevant": {"x": 2, "y": 0}, "judged_by": "me"},
{"query": "none", "relevant": {"y": 0}}
]`

func TestLoadAsEditorsSave(t *testing.T) {
	none := map[string]json.RawMessage{}
	want := []Query{
		{Name: "dług_2", Text: "Dług-2", Category: "custom", Language: "unknown"},
		{Name: "dług_2_2", Text: "dług 2", Category: "custom", Language: "unknown"},
		{Name: "a_b", Text: "a/b", Category: "c", Language: "en", Judgements: relevance.Judgements{"x": 1, "12345678901234567890": 1}, Values: map[string]json.RawMessage{"vector": []byte("[1,2]")}},
		{Name: "query", Text: "?", Category: "custom", Language: "unknown", Judgements: relevance.Judgements{"x": 2, "y": 0}, JudgedBy: "me", Values: none},
		{Name: "none", Text: "none", Category: "custom", Language: "unknown", Values: none},
	}
	for _, e := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		text, err := e.NewEncoder().String(strings.ReplaceAll(sample, "\n", "\r\n"))
		require.NoError(t, err)
		got, notes, err := load(t, text)
		require.NoError(t, err, e)
		assert.Equal(t, want, got, e)
		assert.Equal(t, []string{"1 blank and 1 repeated queries of the queries file were left out"}, notes)
	}
}

func TestBadFiles(t *testing.T) {
	legacy, err := charmap.Windows1250.NewEncoder().String(sample)
	require.NoError(t, err)
	for text, want := range map[string]string{
		legacy:                                 "q.json: line 2 is not UTF-8",
		"":                                     "q.json:1: not JSON",
		"[\n\"a\",\n]":                         "q.json:3: not JSON",
		strings.Repeat("[", 20000):             "exceeded max depth",
		`{"query": "a"}`:                       "want an array",
		`[" "]`:                                "holds no query",
		`["a", 7]`:                             "$[1]: want a string or an object",
		`[{"text": "a"}]`:                      `$[0]: the object has no "query"`,
		`[{"query": 1}]`:                       `"query" must be a string`,
		`[{"query": "a", "Query": "b"}]`:       `"query" stands twice`,
		`[{"query":"a","relevant":"x"}]`:       `"relevant" must list ids`,
		`[{"query":"a","relevant":[{}]}]`:      `"relevant" must list ids`,
		`[{"query":"a","relevant":{"x":0.5}}]`: "whole grades",
		`[{"query":"a","relevant":["x"]}, {"query":"a","relevant":["y"]}]`: `$[1]: "a" stands twice`,
	} {
		_, _, err := load(t, text)
		assert.ErrorContains(t, err, want)
	}
}
