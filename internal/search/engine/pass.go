package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Pass is one check at work on one model: what it may read, the searches that
// it may make, and the one way to report. The searches share one budget. An
// error from them that is a limit leaves the check undecided unless it has
// findings, so a check reports what it has and returns the error.
type Pass struct {
	// Info is what is written in the model.
	Info *system.Info

	q      *question
	aspect system.Aspect
}

// Run gives a check its pass. aspect is what [Pass.Inspect] and [Pass.Survey] see of
// states. The findings are in the order of their activities.
func Run(ctx context.Context, model system.Model, aspect system.Aspect, cfg Config, check func(*Pass) error) (*Result, error) {
	q := ask(ctx, system.OneAtATime(model), cfg)
	q.opts.Local = true
	r, err := q.answer(check(&Pass{q.info, q, aspect}))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(rank(a), rank(b)) })
	return r, nil
}

func rank(f Finding) int {
	if f.At == nil {
		return -1
	}
	return f.At.ID
}

// Report adds findings. Of those with one activity and part, the first of the gravest stays.
func (p *Pass) Report(findings ...Finding) {
	for _, f := range findings {
		p.q.report(f)
	}
}

// CanShow reports whether there is room for another run. Later findings come without one.
func (p *Pass) CanShow() bool { return p.q.canShow() }

// MayEnd reports whether some run may end with an outcome. Only a no is certain.
func (p *Pass) MayEnd(o system.Outcome) (bool, error) {
	found, err := p.q.find(p.q.goal(never(), o))
	return found != nil, err
}

// RunEnding returns a run with an outcome, or nil if there is none.
func (p *Pass) RunEnding(o system.Outcome) (*Trace, error) {
	return p.q.findPlainRun(p.q.goal(never(), o))
}

// HasRunThrough is [Pass.RunThrough] for a run that is not going to be shown.
func (p *Pass) HasRunThrough(steps []system.StepID, outcomes ...system.Outcome) (bool, error) {
	return p.q.exists(p.q.goal(atom(absence(steps)), outcomes...))
}

// RunThrough returns a run with one of the steps, which is its offence, and one of
// the outcomes if any are given. It returns nil if there is none.
func (p *Pass) RunThrough(steps []system.StepID, outcomes ...system.Outcome) (*Trace, error) {
	f := atom(absence(steps))
	t, err := p.q.findPlainRun(p.q.goal(f, outcomes...))
	if t != nil {
		t.Decisive = settles(f, t)
		t.Offence = t.Decisive
	}
	return t, err
}

// FollowsData reports whether the searches follow values.
func (p *Pass) FollowsData() bool { return p.q.opts.FollowsData() }
