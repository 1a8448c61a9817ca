package session

import (
	"context"

	"github.com/bpelcheck/bpelcheck/internal/gate"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
)

// decideRule decides one of the user's rules on one model.
func (c *session) decideRule(ctx context.Context, s *rules.Subject, b *rules.Binding, work *graph.Account) (*rules.Decision, error) {
	decision, err := b.DecideAll(func(instance *rules.Binding) (*engine.Result, error) {
		answer, err := c.decide(ctx, s, instance, work)
		if err == nil && answer.Verdict == engine.Violated && c.gate.NeedsWays(s) {
			restricted := *s
			restricted.Model = instance.Model
			return c.withWays(ctx, &restricted, instance, answer)
		}
		return answer, err
	})
	if err != nil {
		return nil, b.Rule.Blame(s, err)
	}
	return decision, nil
}

// isOpen reports whether the exit status may depend on more work for a rule. With a
// baseline or a waiver, the violation that counts may be one that is yet to be found.
func (c *session) isOpen(s *rules.Subject, b *rules.Binding, d *rules.Decision) bool {
	return canFail(s, b.Rule.Severity) && (d.Verdict == engine.Undecided || c.gate.MayAccept(s, b.Rule.Name))
}

func (c *session) record(s *rules.Subject, b *rules.Binding, d *rules.Decision) *result.Result {
	r := b.NewResult(d.Result)
	r.Witness = d.Show()
	c.gate.Record(s, r, d.Result, d.Describe)
	return r
}

func (c *session) decide(ctx context.Context, s *rules.Subject, b *rules.Binding, work *graph.Account) (*engine.Result, error) {
	ctx, config, cancel := c.limit(ctx, b.Config, s.File, b.Rule.Name)
	defer cancel()
	config.Limits.Work = work
	return promptly(ctx, s.File, func() (*engine.Result, error) { return b.Decide(ctx, config) })
}

// withWays returns a violated answer with the ways to each finding, which only
// a baseline needs. A limit that hides some of them becomes that of the answer.
func (c *session) withWays(ctx context.Context, s *rules.Subject, b *rules.Binding, answer *engine.Result) (*engine.Result, error) {
	ctx, config, cancel := c.limit(ctx, b.Config, s.File, b.Rule.Name)
	defer cancel()
	traced, err := promptly(ctx, s.File, func() (*engine.Result, error) { return gate.WithWays(ctx, s, b, config, answer) })
	switch {
	case graph.IsLimit(err):
		answer.Limit = err.Error()
	case err != nil:
		return nil, err
	case traced.Verdict == result.Undecided:
		answer.Limit = traced.Limit
	default:
		return traced, nil
	}
	return answer, nil
}
