package ctl

import (
	"cmp"
	"context"
	"errors"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

const (
	// The formula is first tried on firstLook states, and again whenever there
	// are lookGrowth times as many, which adds a constant share to the work.
	firstLook  = 1 << 12
	lookGrowth = 8
	// pumpGrace is how many states of an infinite system are explored.
	pumpGrace = 50_000
)

// Check judges a query in the initial state of a model. given, unless empty, is
// a condition on the values received.
//
// A large model is reduced if the formula allows it. The search stops once the part
// explored settles the formula. A limit makes the result undecided; an error says that
// the model cannot be built, or a run of it not be replayed.
func Check(ctx context.Context, model system.Model, q *Query, cfg engine.Config, given string) (*engine.Result, error) {
	whole := q.of(cfg, given)
	reduced := whole
	if !cfg.Reference {
		reduced = q.reduced(model, whole, cfg.Without)
	}
	if reduced.Reduce != 0 && !cfg.Eager { // the run of a small model says more: see [engine.Trace.Parts]
		small := cfg
		small.Limits.MaxStates = min(cmp.Or(cfg.Limits.MaxStates, firstLook), firstLook)
		if result, err := check(ctx, model, q, small, whole); err != nil || result.Verdict != engine.Undecided {
			return result, err
		}
	}
	result, err := check(ctx, model, q, cfg, reduced)
	if errors.Is(err, errPutOff) {
		reduced.Reduce &^= system.Stubborn
		result, err = check(ctx, model, q, cfg, reduced)
	}
	if errors.Is(err, system.ErrNotReplayed) {
		return check(ctx, model, q, cfg, whole)
	}
	return result, err
}

func check(ctx context.Context, model system.Model, q *Query, cfg engine.Config, query system.Query) (*engine.Result, error) {
	sys, err := model.System(ctx, query)
	if graph.IsLimit(err) {
		return &engine.Result{Verdict: engine.Undecided, Limit: err.Error(), Faults: cfg.Faults.OrExpected()}, nil
	} else if err != nil {
		return nil, err
	}
	budget := graph.NewBudget(ctx, cfg.Limits)
	defer budget.Close()
	steps := model.Info().Steps
	cursor := sys.Start()
	reducer, reduces := cursor.(system.Reducer)
	reduces = reduces && query.Reduce.Has(system.Stubborn)
	if reduces {
		cursor = stubborn{cursor, reducer}
	}
	space, classes := graph.NewSpace(cursor, budget), classify(q, steps)
	for look := firstLook; ; look *= lookGrowth {
		limit := explore(space, budget, look, cfg.Reference)
		if reduces && (space.Pump != nil || len(space.Graph().Traps()) > 0) {
			return nil, errPutOff
		}
		result := &engine.Result{Verdict: engine.Undecided, Bounded: space.Bounded, States: space.Len(), Faults: cfg.Faults.OrExpected()}
		if ctx.Err() == nil {
			l := &labeller{kripke: newKripke(q, steps, classes, space), ctx: ctx, done: map[labelKey]set{}}
			if err := l.decide(result, model.Info(), sys, cfg.Witness); err != nil {
				return nil, err
			}
			if result.Verdict != engine.Undecided {
				result.Qualify(model.Info(), result.Faults, cfg.Bounds)
				return result, nil
			}
		}
		if limit == nil {
			limit = budget.Err()
		}
		if limit != nil {
			result.Limit = engine.Explain(limit, model.Info(), space, cfg.Data)
			return result, nil
		}
	}
}

// explore expands the space to some size, or with whole as far as it goes.
func explore(space *graph.Space, budget *graph.Budget, size int, whole bool) error {
	for !space.Complete() && (whole || space.Expanded() < size) {
		if _, err := space.Expand(); err != nil {
			return err
		}
		// The Kripke structure takes about as much again.
		if err := budget.Hold(2 * space.Bytes()); err != nil {
			return err
		}
		if space.Pump != nil && space.Len() > pumpGrace {
			return space.Pump.Err()
		}
	}
	return nil
}

// decide fills in the result, if what is explored settles the formula.
func (l *labeller) decide(result *engine.Result, info *system.Info, sys system.System, witness bool) (err error) {
	f := l.query.Formula
	holds, fails := l.certainly(f, true).has(l.initial), l.certainly(f, false).has(l.initial)
	switch {
	case l.ctx.Err() != nil || !holds && !fails:
	case fails:
		result.Verdict, result.Findings = engine.Violated, make([]engine.Finding, 1)
		result.Findings[0].Trace, err = l.explain(f, false).trace(info, sys)
	default:
		result.Verdict = engine.Holds
		if witness {
			result.Witness, err = l.explain(f, true).trace(info, sys)
		}
	}
	return err
}
