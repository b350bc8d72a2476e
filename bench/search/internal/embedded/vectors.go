package embedded

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/extractbench/extractbench/adapters"
)

// An Embedder turns texts into vectors. It is safe for concurrent use.
type Embedder struct {
	// Label says what the vectors are.
	Label string
	Embed func(ctx context.Context, texts []string) ([][]float64, error)
	Close func() error
}

// dimensions is the length of a hashed vector.
const dimensions = 1024

// Hashed counts each word's character trigrams into a fixed number of buckets.
// It finds similar spelling, and knows nothing of meaning.
func Hashed() Embedder {
	embed := func(_ context.Context, texts []string) (vectors [][]float64, _ error) {
		for _, text := range texts {
			vectors = append(vectors, trigrams(text))
		}
		return vectors, nil
	}
	return Embedder{"hashed character trigrams, not a model", embed, func() error { return nil }}
}

func trigrams(text string) []float64 {
	vector, hash := make([]float64, dimensions), fnv.New32a()
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }) {
		runes := []rune(" " + word + " ")
		for i := range len(runes) - 2 {
			hash.Reset()
			hash.Write([]byte(string(runes[i : i+3])))
			vector[hash.Sum32()%dimensions]++
		}
	}
	for i, count := range vector {
		vector[i] = math.Log1p(count) // Common trigrams must not drown the rest.
	}
	return vector
}

// FindEmbedder returns the embedder that choice names: "hashed", an embedding
// preset as "framework/preset", or "auto" for the first one that is installed.
func FindEmbedder(ctx context.Context, frameworks []adapters.Framework, choice string) (Embedder, error) {
	choices := []string{"auto", "hashed"}
	for _, f := range frameworks {
		for _, preset := range slices.Sorted(maps.Keys(f.Presets)) {
			name := f.Name + "/" + preset
			if !f.Presets[preset].Embed {
				continue
			}
			choices = append(choices, name)
			if choice != name && choice != "auto" {
				continue
			}
			if version, err := f.Status(ctx, preset); err == nil {
				return model(f, preset, strings.TrimSpace("the model of "+name+" "+version))
			} else if choice == name {
				return Embedder{}, fmt.Errorf("-embedder %s: %w", name, err)
			}
		}
	}
	if !slices.Contains(choices, choice) {
		return Embedder{}, fmt.Errorf("-embedder %q is none of %s", choice, strings.Join(choices, ", "))
	}
	return Hashed(), nil
}

// modelTimeout bounds one call of a model, which may be for every passage.
const modelTimeout = 10 * time.Minute

func model(f adapters.Framework, preset, label string) (Embedder, error) {
	extractor, err := f.Open(adapters.Config{Preset: preset})
	if err != nil {
		return Embedder{}, err
	}
	var turn sync.Mutex
	embed := func(ctx context.Context, texts []string) ([][]float64, error) {
		turn.Lock()
		defer turn.Unlock()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// A caller who gives up must not kill the process that the next one needs.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), modelTimeout)
		defer cancel()
		if _, err := extractor.Prepare(ctx, adapters.Request{Texts: texts, BatchSize: 16}); err != nil {
			return nil, err
		}
		reply, err := extractor.Extract(ctx)
		if err == nil && len(reply.Vectors) != len(texts) {
			return nil, fmt.Errorf("it gave %d vectors for %d texts", len(reply.Vectors), len(texts))
		}
		return reply.Vectors, err
	}
	return Embedder{label, embed, func() error {
		turn.Lock()
		defer turn.Unlock()
		return extractor.Close()
	}}, nil
}
