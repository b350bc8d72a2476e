package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
)

// One call embeds embedTexts texts of embedWords words.
const embedTexts, embedWords = 128, 200

// Embed measures each embedding preset at each batch size, on passages of the
// corpus's truth. Every case gets a new process, so that its memory is its own.
func (s *Suite) Embed(b *testing.B) {
	texts, err := passages(s.selected(b))
	if err != nil {
		s.refuse(err)
	}
	subjects := s.embedSubjects()
	if subjects == nil {
		b.Skip("no embedding model is installed; run: " + display.Command("setup", "kreuzberg-python", "fastembed"))
	}
	ctx := s.begin(b, subjects...)
	var tasks []*task
	for _, sub := range subjects {
		for _, size := range s.options.batchSizes {
			name := fmt.Sprintf("framework=%s/preset=%s/batch=%d", sub.framework.Name, sub.config.Preset, size)
			tasks = append(tasks, &task{name: name, kind: record.Embed, subject: sub, batchSize: size})
		}
	}
	for _, t := range s.plan(b, tasks) {
		s.session.Benchmark(b, t.name, func(b *testing.B) record.Case { return s.embed(ctx, t, texts, b.Loop) })
	}
}

// embedSubjects returns the embedding presets that were named, and all those of
// each framework that was named or, with no names, is installed.
func (s *Suite) embedSubjects() (subjects []*subject) {
	names := list(strings.ToLower(s.options.frameworks))
	for _, f := range s.catalog {
		var own []*subject
		for _, preset := range slices.Sorted(maps.Keys(f.Presets)) {
			sub := s.newSubject(f, preset)
			sub.named = slices.Contains(names, strings.ToLower(sub.String()))
			if sub.preset.Embed && (sub.named || names == nil || slices.Contains(names, strings.ToLower(f.Name))) {
				own = append(own, sub)
			}
		}
		if installed := slices.ContainsFunc(own, (*subject).runs); installed || names != nil {
			for _, sub := range own {
				sub.named = sub.named || !installed
			}
			subjects = append(subjects, own...)
		}
	}
	return subjects
}

// passages cuts the documents' truth into different texts of equal length.
func passages(docs []*document) ([]string, error) {
	var words []string
	for _, d := range docs {
		if truth, err := d.Truth(); err == nil && d.HasTruth() && len(words) < embedTexts*embedWords {
			words = append(words, strings.Fields(*cmp.Or(truth.Text, truth.Markdown))...)
		}
	}
	if least := embedTexts + embedWords; len(words) < least {
		return nil, fmt.Errorf("embedding needs %d words of truth, and the selected fixtures have %d; select more", least, len(words))
	}
	step := min(embedWords, (len(words)-embedWords)/embedTexts)
	texts := make([]string, embedTexts)
	for i := range texts {
		texts[i] = strings.Join(words[i*step:][:embedWords], " ")
	}
	return texts, nil
}

func (s *Suite) embed(ctx context.Context, t *task, texts []string, loop func() bool) record.Case {
	sub := t.subject
	result := sub.newCase(record.Embed)
	result.Outcome, result.Embedding = record.OK, &record.Embedding{BatchSize: t.batchSize}
	if _, err := sub.status(); err != nil {
		result.Outcome, result.Error = record.Unavailable, err.Error()
	} else if err := s.attemptEmbedding(ctx, t, texts, loop, &result); err != nil {
		result.Outcome, result.Error = outcomeOf(err), display.Line(fmt.Sprintf("%.*s", maxMessage, err))
	}
	s.note(ctx, t, result)
	return result
}

func (s *Suite) attemptEmbedding(ctx context.Context, t *task, texts []string, loop func() bool, result *record.Case) (err error) {
	c := newCrew(t.subject, s.options.deadline)
	defer c.close()
	if err := c.hire(1); err != nil {
		return err
	}
	dimensions := t.subject.preset.Dimensions
	accept := func(o observation, count int) bool {
		if err = o.errs[0]; err == nil {
			dimensions, err = checkVectors(o.replies[0].Vectors, count, dimensions)
		}
		return err == nil
	}
	launch := time.Now()
	first := c.call(ctx, []adapters.Request{{Texts: texts[:1], BatchSize: t.batchSize}})
	if !accept(first, 1) {
		return err
	}
	requests := []adapters.Request{{Texts: texts, BatchSize: t.batchSize}}
	spent := steady(ctx, c, requests, s.options.warmup, loop, func(o observation) bool { return accept(o, len(texts)) })
	if err == nil {
		spent.fill(result)
		result.Documents, result.Embedding.Dimensions, result.Embedding.Load = len(texts), dimensions, first.replies[0].Arrived.Sub(launch)
	}
	return err
}

// checkVectors requires count vectors of finite numbers, not all zero, and of
// the given length or, if that is 0, of one length. It returns that length.
func checkVectors(vectors [][]float64, count, dimensions int) (int, error) {
	if len(vectors) != count {
		return 0, fmt.Errorf("it returned %d vectors for %d texts", len(vectors), count)
	}
	dimensions = cmp.Or(dimensions, len(vectors[0]))
	for i, vector := range vectors {
		switch {
		case len(vector) != dimensions:
			return 0, fmt.Errorf("vector %d has %d dimensions, not %d", i, len(vector), dimensions)
		case slices.ContainsFunc(vector, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }):
			return 0, fmt.Errorf("vector %d holds a value that is not a finite number", i)
		case !slices.ContainsFunc(vector, func(v float64) bool { return v != 0 }):
			return 0, errors.New("it returned a vector that is empty or all zeros")
		}
	}
	return dimensions, nil
}
