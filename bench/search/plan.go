package search

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/search/internal/backend"
	"github.com/extractbench/extractbench/bench/search/internal/queries"
	"github.com/extractbench/extractbench/bench/search/results"
)

// A plan is every request of a run, made ready before any is timed.
type plan struct {
	setup   results.Setup
	queries []queries.Query
	client  *backend.Client
	// requests are indexed by variant, then by query.
	requests [][]*backend.Request
}

// newPlan reads the user's files, and starts the local service if it is needed.
func (s *Suite) newPlan(tb testing.TB) (*plan, error) {
	o := s.options
	file, err := o.openBackend()
	if err != nil {
		return nil, err
	}
	p := &plan{setup: results.Setup{
		Backend: filepath.Base(o.backendFile), Warmup: o.warmup, Timeout: o.Timeout,
		MaxErrorRate: o.maxErrorRate, Rate: o.rate, Duration: o.duration,
	}}
	if o.queriesFile == "" {
		p.queries, _, err = queries.Legal()
	} else {
		p.queries, p.setup.Notes, err = queries.Load(session.Resolve(o.queriesFile))
	}
	if err != nil {
		return nil, err
	}
	if o.URL == "" {
		if backend.StartLocal == nil {
			return nil, errors.New("there is no service to measure; give -backend-url or BACKEND_URL")
		}
		local, err := backend.StartLocal(tb)
		if err != nil {
			return nil, fmt.Errorf("starting the embedded backend: %w", err)
		}
		o.URL, p.setup.Backend = local.URL, local.Description
		if o.queriesFile == "" {
			p.queries = local.Queries
		}
	}
	if o.rate > 0 && o.requests() < len(p.queries) {
		return nil, fmt.Errorf("-rate %v for %s makes %d requests, too few to send each of %d queries; raise either", o.rate, o.duration, o.requests(), len(p.queries))
	}
	p.client, err = backend.NewClient(file, o.Options)
	if err != nil {
		return nil, err
	}
	p.setup.BackendURL = p.client.URL
	p.describeQueries(file)
	for _, v := range file.Variants {
		if err := p.addVariant(v); err != nil {
			return nil, fmt.Errorf("%s: variant %q: %w", o.backendFile, v.Name, err)
		}
	}
	return p, nil
}

// describeQueries puts the queries into the setup, with a note on keys that
// nothing reads: one may be "relevant", misspelt.
func (p *plan) describeQueries(file *backend.File) {
	unused, judges := map[string]bool{}, map[string]bool{}
	for _, q := range p.queries {
		p.setup.Queries = append(p.setup.Queries, results.Query{Text: q.Text, Category: q.Category, Language: q.Language, Judged: q.Judgements != nil})
		for key := range q.Values {
			unused[key] = true
		}
		if q.JudgedBy != "" {
			judges[q.JudgedBy] = true
		}
	}
	p.setup.JudgedBy = strings.Join(slices.Sorted(maps.Keys(judges)), "; ")
	for _, v := range file.Variants {
		for _, key := range v.Keys() {
			delete(unused, key)
		}
	}
	if len(unused) > 0 {
		p.setup.Notes = append(p.setup.Notes, fmt.Sprintf(`nothing reads the queries' keys %q; judgements belong under "relevant"`, slices.Sorted(maps.Keys(unused))))
	}
}

func (p *plan) addVariant(v backend.Variant) error {
	minimum := results.Relevance{NDCG: v.MinNDCG, ReciprocalRank: v.MinReciprocalRank, Recall: v.MinRecall}
	if minimum != (results.Relevance{}) && !slices.ContainsFunc(p.setup.Queries, func(q results.Query) bool { return q.Judged }) {
		return errors.New(`relevance has a minimum, and no query has judgements; add "relevant" to the queries file`)
	}
	requests := make([]*backend.Request, len(p.queries))
	for i, q := range p.queries {
		var err error
		requests[i], err = p.client.Prepare(v, q)
		if err != nil {
			return fmt.Errorf("query %q: %w", q.Text, err)
		}
	}
	p.requests = append(p.requests, requests)
	p.setup.Variants = append(p.setup.Variants, results.Variant{
		Name: v.Name, Mode: v.Mode, Alpha: v.Alpha, Description: v.Description, TargetMS: v.TargetMS, Minimum: minimum,
	})
	return nil
}
