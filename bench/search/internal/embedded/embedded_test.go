package embedded

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters"
)

func TestPassages(t *testing.T) {
	passages, err := Passages(fstest.MapFS{"a.md": {Data: []byte("# Top\r\n\r\n## Set up\r\n\r\n```\r\n# comment\r\n```\r\n\r\n## Set up\r\n\r\nAgain.\r\n")}})
	require.NoError(t, err)
	assert.Equal(t, []Passage{
		{"a-set_up", "Top", "Set up\r\n\r\n```\r\n# comment\r\n```"},
		{"a-set_up-2", "Top", "Set up\r\n\r\nAgain."},
	}, passages)
}

func TestJudgementsNamePassagesOfTheCorpus(t *testing.T) {
	passages, err := Passages(os.DirFS("../../../../fixtures/sources"))
	require.NoError(t, err)
	qs, err := Queries()
	require.NoError(t, err)
	require.Len(t, qs, 16)
	for _, q := range qs {
		assert.NotEmpty(t, q.Judgements, q.Text)
		for id := range q.Judgements {
			assert.True(t, slices.ContainsFunc(passages, func(p Passage) bool { return p.ID == id }), "no passage is %s", id)
		}
	}
}

func TestAlphaBlendsKeywordsAndVectors(t *testing.T) {
	index, err := NewIndex(t.Context(), []Passage{
		{ID: "word", Text: "a harbour among many other quite unrelated things"},
		{ID: "spelling", Text: "harbours"},
	}, Hashed())
	require.NoError(t, err)
	post := func(query string, alpha float64) (int, []string) {
		w, body := httptest.NewRecorder(), fmt.Sprintf(`{"query":%q,"alpha":%v,"limit_docs":10,"limit_chunks":150}`, query, alpha)
		index.Handler().ServeHTTP(w, httptest.NewRequest("POST", "/documents/search", strings.NewReader(body)))
		var reply struct{ Results []hit }
		_ = json.Unmarshal(w.Body.Bytes(), &reply)
		var ids []string
		for _, h := range reply.Results {
			ids = append(ids, h.ID)
		}
		return w.Code, ids
	}
	for alpha, want := range map[float64][]string{0: {"word"}, 0.5: {"word", "spelling"}, 1: {"spelling", "word"}} {
		_, ids := post("harbour", alpha)
		assert.Equal(t, want, ids, "alpha %v", alpha)
	}
	status, ids := post("?!", 0.5)
	assert.Equal(t, http.StatusOK, status)
	assert.Empty(t, ids)
	status, _ = post("harbour", 2)
	assert.Equal(t, http.StatusBadRequest, status)
}

// TestMain lets the test binary stand in for a model's driver.
func TestMain(m *testing.M) {
	if os.Getenv("EMBEDDED_TEST_DRIVER") == "" {
		os.Exit(m.Run())
	}
	fmt.Println("READY")
	for in := json.NewDecoder(os.Stdin); ; {
		var r adapters.Request
		if in.Decode(&r) != nil {
			return
		}
		var vectors [][]int
		for _, text := range r.Texts {
			vectors = append(vectors, []int{len(text), 1})
		}
		_ = json.NewEncoder(os.Stdout).Encode(map[string]any{"vectors": vectors})
	}
}

func TestFindEmbedder(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	presets := map[string]adapters.Preset{"small": {Embed: true}, "a-pipeline": {}}
	frameworks := []adapters.Framework{
		{Name: "absent", Driver: []string{"no-such-program"}, Embed: true, Presets: presets},
		{Name: "fake", Version: "1.2", Driver: []string{self}, Env: map[string]string{"EMBEDDED_TEST_DRIVER": "1"}, Embed: true, Presets: presets},
	}
	embedder, err := FindEmbedder(t.Context(), frameworks, "auto")
	require.NoError(t, err)
	defer func() { assert.NoError(t, embedder.Close()) }()
	assert.Equal(t, "the model of fake/small 1.2", embedder.Label)
	vectors, err := embedder.Embed(t.Context(), []string{"abc", "d"})
	require.NoError(t, err)
	assert.Equal(t, [][]float64{{3, 1}, {1, 1}}, vectors)

	for choice, n := range map[string]int{"hashed": 2, "auto": 1} {
		embedder, err := FindEmbedder(t.Context(), frameworks[:n], choice)
		require.NoError(t, err)
		assert.Contains(t, embedder.Label, "not a model")
	}
	_, err = FindEmbedder(t.Context(), frameworks, "absent/small")
	assert.ErrorContains(t, err, "no-such-program")
	_, err = FindEmbedder(t.Context(), frameworks, "fake/a-pipeline")
	assert.ErrorContains(t, err, "none of auto, hashed, absent/small, fake/small")
}
