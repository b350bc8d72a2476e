package store

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/scoring"
)

func TestStemsNeverShareAFile(t *testing.T) {
	assert.Equal(t, map[string]string{"pdf/memo": "pdf/memo", "sub/b.pdf": "pdf/sub/b", "A.pdf": "pdf/A-1.pdf", "a.pdf": "pdf/a-2.pdf"}, Stems([]fixtures.Fixture{
		{ID: "pdf/memo", Name: "memo.pdf", Format: "pdf", Document: "memo.pdf"},
		{ID: "sub/b.pdf", Name: "b.pdf", Format: "pdf", Document: "b.pdf"},
		{ID: "A.pdf", Name: "A-1.pdf", Format: "pdf", Document: "A.pdf"},
		{ID: "a.pdf", Name: "a-2.pdf", Format: "pdf", Document: "a.pdf"},
	}))
}

func TestTruthHasADigestWhetherOrNotItIsKept(t *testing.T) {
	dir, text := t.TempDir(), "the truth"
	name, both, err := Outputs(dir).SaveTruth("pdf/a", scoring.Truth{Text: &text, Markdown: &text})
	require.NoError(t, err)
	assert.Equal(t, "truth/pdf/a.md", name)
	assert.FileExists(t, filepath.Join(dir, "truth", "pdf", "a.txt"))

	name, unkept, err := Outputs("").SaveTruth("pdf/a", scoring.Truth{Text: &text, Markdown: &text})
	require.NoError(t, err)
	assert.Empty(t, name)
	assert.Equal(t, both, unkept)
	_, one, err := Outputs("").SaveTruth("pdf/a", scoring.Truth{Text: &text})
	require.NoError(t, err)
	assert.NotEqual(t, both, one)
}

func TestVendoredSavesOnePresetAndOnlyAttempts(t *testing.T) {
	dir, vendored, f := t.TempDir(), Vendored{}, adapters.Framework{Name: "tool"}
	add := func(preset string, outcome record.Outcome) {
		vendored.Add(f, record.Document{Name: "a.pdf"}, record.Case{Preset: preset, Result: record.Result{Outcome: outcome}}, "")
	}
	add("fast", record.Unavailable)
	assert.Empty(t, vendored)
	add("fast", record.Error)
	add("slow", record.Error)
	require.ErrorContains(t, vendored.Save(dir, record.Host{}), "several of tool ran")
	assert.NoDirExists(t, filepath.Join(dir, "tool"))
}
