package bench

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/extractbench/extractbench/bench/internal/session"
	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/fixtures/display"
)

// Quality scores every framework on every fixture, in a subtest each, and fails
// those that break a contract of the guardrails. With -update it sets the
// contracts from the present scores.
//
// A plain go test runs only [Suite.Frameworks], so that its result does not depend
// on what is installed. The others run when -run, -frameworks or -pipelines is given.
func (s *Suite) Quality(t *testing.T) {
	subjects := s.subjects
	asked := flag.Lookup("test.run").Value.String() != "" || s.options.frameworks+s.options.pipelines != ""
	if !asked {
		subjects = slices.DeleteFunc(slices.Clone(subjects), func(sub *subject) bool { return !s.owns(sub) })
	}
	docs := s.selected(t)
	g, err := s.newGuard()
	if err != nil {
		s.refuse(err)
	}
	further := g.further(subjects, asked)
	ctx := s.begin(t, further...)
	tasks := slices.Concat(s.tasks(record.Quality, subjects, docs), g.contracted(s.tasks(record.Quality, further, docs)))
	saved := vendor{}
	var warm string
	s.each(ctx, s.plan(t, tasks), func(task *task, c *crew) {
		t.Run(task.name, func(t *testing.T) {
			warmup := 0
			if now := task.subject.String() + " " + task.docs[0].Format; now != warm {
				warm, warmup = now, min(s.options.warmup, 1)
			}
			result := s.measure(ctx, task, c, warmup, once())
			if ctx.Err() != nil {
				t.Skip("interrupted")
			}
			s.session.Record(t, result)
			if s.options.saveVendored != "" {
				saved.add(task, result)
			}
			for _, breach := range g.check(task, result) {
				assert.Fail(t, breach, s.rerun(t, task.subject))
			}
			if task.output.Content = ""; !result.Outcome.Attempted() && !t.Failed() {
				t.Skip(result.Outcome, display.Line(result.Error))
			}
			t.Log(describeScores(result))
		})
	})
	if ctx.Err() != nil {
		return
	}
	g.failStrays(t, slices.Concat(subjects, further))
	assert.NoError(t, g.finish(t))
	assert.NoError(t, saved.save(session.Resolve(s.options.saveVendored)), "-save-vendored")
}

// once is a loop of one turn.
func once() func() bool {
	turns := 0
	return func() bool {
		turns++
		return turns == 1
	}
}

func describeScores(c record.Case) string {
	if c.Outcome != record.OK {
		return fmt.Sprintf("%s: %s", c.Outcome, display.Line(c.Error))
	}
	var parts []string
	for _, m := range c.Metrics() {
		if slices.Contains([]string{"tf1", "sf1", "teds", "quality"}, m.Unit) {
			parts = append(parts, fmt.Sprintf("%s %.3f", m.Unit, m.Value))
		}
	}
	return "ok " + strings.Join(parts, " ")
}
