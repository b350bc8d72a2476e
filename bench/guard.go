package bench

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures"
	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/scoring"
)

// updatedScores are those that -update gives a new contract.
var updatedScores = []string{"f1_score_text", "f1_score_layout", "teds"}

// A guard holds one run of the quality test to a guardrails file.
type guard struct {
	suite *Suite
	rails *fixtures.Guardrails
	// verdict's File is empty where there are no guardrails.
	verdict   record.Guardrails
	contracts []*contract
	byCase    map[[2]string][]*contract
	changed   bool
}

// A contract is one of the file's, with its names looked up.
type contract struct {
	fixtures.Contract
	// subject is nil for an unknown pipeline, and fixture empty for an unknown document.
	subject *subject
	fixture string
	// fault says which name was not found.
	fault error
}

func (s *Suite) newGuard() (*guard, error) {
	corpus, _ := s.corpus()
	g := &guard{
		suite: s, byCase: map[[2]string][]*contract{},
		rails: &fixtures.Guardrails{ThresholdFactor: fixtures.DefaultThresholdFactor, Profile: s.options.profile},
	}
	file := cmp.Or(session.Resolve(s.options.guardrails), corpus.GuardrailsFile())
	switch update := s.options.updating(); {
	case s.options.guardrails == "none" || (file == "" && !update):
		return g, nil
	case file == "":
		if file = filepath.Join(corpus.Root, "guardrails.json"); !s.wholeCorpus(corpus) {
			return nil, errors.New("-update: name the file to write with -guardrails")
		}
	}
	g.verdict.File = file
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) && s.options.updating() {
		return g, nil
	}
	var err error
	if g.rails, err = fixtures.LoadGuardrails(file); err != nil {
		return nil, err
	}
	if len(g.rails.Contracts) == 0 && !s.options.updating() {
		return nil, fmt.Errorf("%s: contracts: there are none, so nothing is guarded; add some with -update", file)
	}
	g.lookUp(corpus)
	return g, nil
}

// wholeCorpus reports whether a file written at the corpus's root is found again.
func (s *Suite) wholeCorpus(corpus *fixtures.Corpus) bool {
	info, err := os.Stat(cmp.Or(session.Resolve(s.options.fixtures), s.Fixtures, corpus.Root))
	return err == nil && info.IsDir() && corpus.Root != s.scratch
}

func (g *guard) lookUp(corpus *fixtures.Corpus) {
	subjects := map[string]*subject{}
	for _, stored := range g.rails.Contracts {
		c := &contract{Contract: stored, subject: subjects[stored.Pipeline]}
		if c.subject == nil {
			c.subject, c.fault = g.suite.findPipeline(c.Pipeline)
			subjects[c.Pipeline] = c.subject
		}
		if c.fault == nil {
			var f fixtures.Fixture
			f, c.fault = corpus.Find(c.Doc)
			c.fixture = f.ID
			key := [2]string{c.subject.String(), f.ID}
			g.byCase[key] = append(g.byCase[key], c)
		}
		g.contracts = append(g.contracts, c)
	}
}

// further returns the subjects that only contracts name, such as a framework's
// other presets. Unasked, they are only those of the suite's own frameworks.
func (g *guard) further(subjects []*subject, asked bool) (further []*subject) {
	o := &g.suite.options
	for _, c := range g.contracts {
		if c.subject == nil || holds(subjects, c.subject) || holds(further, c.subject) {
			continue
		}
		named := slices.ContainsFunc(list(o.frameworks), func(name string) bool { return strings.EqualFold(name, c.subject.framework.Name) })
		if named || (o.frameworks+o.pipelines == "" && (asked || g.suite.owns(c.subject))) {
			further = append(further, c.subject)
		}
	}
	return further
}

func (g *guard) contractsOf(t *task) []*contract {
	return g.byCase[[2]string{t.subject.String(), t.docs[0].ID}]
}

// contracted keeps the tasks that have a contract.
func (g *guard) contracted(tasks []*task) []*task {
	return slices.DeleteFunc(tasks, func(t *task) bool { return g.contractsOf(t) == nil })
}

// check returns a message for each contract that the case breaks.
func (g *guard) check(t *task, c record.Case) (breaches []string) {
	contracts, updating := g.contractsOf(t), g.suite.options.updating()
	if _, err := t.subject.status(); err != nil || g.verdict.File == "" || (contracts == nil && !updating) {
		return nil
	}
	scores, err := g.score(t, c)
	if err == nil && contracts == nil {
		g.add(t, scores.Values())
	}
	for _, contract := range contracts {
		if err == nil && updating {
			g.update(contract.Min, scores.Values())
		}
		if shortfall := contract.shortfall(scores, err); shortfall != "" {
			breaches = append(breaches, g.fail(contract, shortfall)+explain(scores))
		} else {
			g.verdict.Passed++
		}
	}
	return breaches
}

// score gives the case's scores in the guardrails' profile, whatever -scoring is.
func (g *guard) score(t *task, c record.Case) (*scoring.Result, error) {
	switch {
	case c.Outcome != record.OK:
		return nil, fmt.Errorf("the extraction ended as %s", strings.TrimSuffix(string(c.Outcome)+": "+c.Error, ": "))
	case !t.docs[0].HasTruth():
		return nil, errors.New("the document has no truth to score against")
	case c.Quality != nil && c.Quality.Profile == g.rails.Profile:
		return c.Quality, nil
	}
	truth, err := t.docs[0].Truth()
	if err != nil {
		return nil, err
	}
	scores, err := scoring.Score(g.rails.Profile, truth, t.output)
	scores.Explanation = scores.Top(explained)
	return &scores, err
}

// shortfall says which minimums are not met, or returns "".
func (c *contract) shortfall(scores *scoring.Result, err error) string {
	var misses []string
	for _, key := range slices.Sorted(maps.Keys(c.Min)) {
		if err != nil {
			misses = append(misses, fmt.Sprintf("%s must be at least %v", scoreName(key), c.Min[key]))
		} else if got, ok := scores.Values()[key]; !ok {
			misses = append(misses, fmt.Sprintf("%s must be at least %v, and does not apply to this truth and output", scoreName(key), c.Min[key]))
		} else if got < c.Min[key]-1e-9 {
			misses = append(misses, fmt.Sprintf("%s is %.4f, below the threshold of %v", scoreName(key), math.Floor(got*1e4)/1e4, c.Min[key]))
		}
	}
	if err != nil {
		misses = append(misses, "but "+err.Error())
	}
	return strings.Join(misses, "; ")
}

func (g *guard) fail(c *contract, why string) string {
	line := display.Line(fmt.Sprintf("%s on %s: %s", c.Pipeline, c.Doc, why))
	g.verdict.Failed = append(g.verdict.Failed, line)
	return line
}

// failStrays fails each contract whose pipeline is unknown, or whose document is
// gone while its subject runs. The first shard does so for all.
func (g *guard) failStrays(t *testing.T, subjects []*subject) {
	o := &g.suite.options
	for _, c := range g.contracts {
		framework, preset := c.Pipeline, "unknown"
		if c.subject != nil {
			framework, preset = c.subject.framework.Name, c.subject.config.Preset
			filtered := o.filter != "" && !slices.ContainsFunc(list(o.filter), func(part string) bool {
				return strings.Contains(strings.ToLower(c.Doc), strings.ToLower(part))
			})
			if _, err := c.subject.status(); err != nil || filtered || !holds(subjects, c.subject) {
				continue
			}
		}
		if c.fault == nil || !o.inShard(0) {
			continue
		}
		name := caseName(strings.ReplaceAll(framework, "/", "-"), preset, record.SingleFile, "unknown", strings.ReplaceAll(c.Doc, "/", "-"))
		t.Run(name, func(t *testing.T) {
			assert.Fail(t, g.fail(c, c.fault.Error()), "Correct or remove the contract in %s", g.verdict.File)
		})
	}
}

// add makes a contract for a case that has none.
func (g *guard) add(t *task, values map[string]float64) {
	minimums := map[string]float64{}
	for _, key := range updatedScores {
		if minimum := g.threshold(values[key]); minimum > 0 {
			minimums[key] = minimum
		}
	}
	if len(minimums) > 0 {
		pipeline := record.PipelineName(t.subject.framework.Name, t.subject.config.Preset)
		g.rails.Contracts = append(g.rails.Contracts, fixtures.Contract{Doc: t.docs[0].ID, Pipeline: pipeline, Min: minimums})
		g.changed = true
		g.verdict.Passed++
	}
}

func (g *guard) update(minimums, values map[string]float64) {
	for key, old := range minimums {
		if value, ok := values[key]; ok {
			minimums[key] = g.threshold(value)
			g.changed = g.changed || minimums[key] != old
		}
	}
}

// threshold rounds down, so that a score meets the threshold made from it.
func (g *guard) threshold(score float64) float64 {
	return math.Floor(score*g.rails.ThresholdFactor*1000+1e-7) / 1000
}

// finish records the counts, and saves what -update changed.
func (g *guard) finish(t *testing.T) error {
	v := &g.verdict
	if v.File == "" {
		return nil
	}
	v.Skipped = len(g.rails.Contracts) - v.Passed - len(v.Failed)
	g.suite.session.Guarded(*v)
	t.Log(v)
	if !g.changed {
		return nil
	}
	g.rails.GeneratedAt = time.Now().UTC().Format(time.RFC3339)
	return g.rails.Save(v.File)
}
