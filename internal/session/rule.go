package session

import (
	"context"

	"github.com/bpelcheck/bpelcheck/internal/gate"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
)

// checkRule decides one of the user's rules on one model. If the work runs out and
// retry is not nil, it records nothing, and tells retry whether the exit status is still open.
func (c *session) checkRule(ctx context.Context, s *rules.Subject, b *rules.Binding, work *graph.Account, retry func(open bool)) (*result.Result, error) {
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
	if work.Overdrawn() && retry != nil {
		// With a baseline, the violation that counts may be one that is yet to be found.
		retry(canFail(s, b.Rule.Severity) && (decision.Verdict == engine.Undecided || c.gate.NeedsWays(s)))
		return nil, nil
	}
	r := b.NewResult(decision.Result)
	r.Witness = decision.Show()
	c.gate.Record(s, r, decision.Result, decision.Describe)
	return r, nil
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
