package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A question is the searches for one rule or check, which share its limits.
type question struct {
	ctx       context.Context
	model     system.Model
	info      *system.Info
	reference bool
	opts      system.Query
	budget    *graph.Budget
	result    Result
	// reported indexes result.Findings.
	reported findingIndex
	encore   int64
	// shown counts the work of the runs made so far.
	shown int
	// whole is the reference engine's latest transition system.
	whole *explicit
	// latest is the space of the latest search.
	latest *graph.Space
	// refineFirst has abstractions tried before a search, and eager keeps it so.
	refineFirst, eager bool
}

func ask(ctx context.Context, model system.Model, cfg Config) *question {
	return &question{
		ctx: ctx, model: model, info: model.Info(), reference: cfg.Reference, opts: cfg.reduced(),
		budget: graph.NewBudget(ctx, cfg.Limits), reported: findingIndex{}, refineFirst: cfg.Eager, eager: cfg.Eager, encore: cfg.Encore,
	}
}

// answer closes the question, whose searches ended with err.
func (q *question) answer(err error) (*Result, error) {
	defer q.budget.Close()
	r := q.result
	r.States, r.Verdict, r.Faults = q.budget.States, Holds, cmp.Or(r.Faults, q.opts.Faults)
	if err != nil && !graph.IsLimit(err) {
		return nil, err
	}
	if err != nil {
		r.Verdict, r.Limit = Undecided, Explain(err, q.info, q.latest, q.opts.FollowsData())
	}
	if len(r.Findings) > 0 {
		r.Verdict = Violated
	}
	if r.Verdict == Holds && r.Bounded {
		r.Assumes = []string{assumedBounds(q.info, q.opts.Bounds.OrDefault())}
	}
	return &r, nil
}

func (q *question) report(f Finding) { q.result.Findings = q.reported.add(q.result.Findings, f) }

// maxShown bounds the work that one built-in check spends on runs, each of which
// costs its steps and the model's activities. Later findings come without a run,
// or thousands of findings in a huge process would take quadratic time.
const maxShown = 50_000

func (q *question) canShow() bool { return q.shown < maxShown }

// A goal describes the runs that a search looks for.
type goal struct {
	// against is false of them.
	against *formula
	// outcomes, unless empty, lists how they may end.
	outcomes []system.Outcome
	// early accepts a path as soon as the formula can no longer be true.
	early bool
	opts  system.Query
}

func (q *question) goal(against *formula, outcomes ...system.Outcome) goal {
	return goal{against: against, outcomes: outcomes, opts: q.opts}
}

func (g *goal) judges(o system.Outcome) bool {
	return len(g.outcomes) == 0 || slices.Contains(g.outcomes, o)
}

// A path is what a search has found in one system.
type path struct {
	sys     system.System
	moves   []system.Move
	loop    int // where the lap of an endless run starts, or -1
	outcome system.Outcome
	partial bool
	// run is set if the path has been lifted.
	run *system.Run
}

// find returns a path that meets the goal, or nil if there is none.
func (q *question) find(g goal) (*path, error) {
	if err := q.budget.Err(); err != nil {
		return nil, err
	}
	g.opts.Watch = g.against.needed(q.info)
	if q.reference {
		return q.findInWhole(g)
	}
	return q.findLazily(g)
}

// Retries is told, unless it is nil, each time that a path could not be replayed.
// Tests use it to see that the reductions do not merely fall back.
var Retries func(error)

// retrying runs a search. If its run cannot be replayed, it searches again with
// exact slices, and then without any.
func retrying(opts system.Query, search func(system.Query) error) error {
	err := search(opts)
	for _, keep := range []system.Reductions{system.AllReductions, system.AllReductions &^ system.Slice} {
		next := exactly(opts, keep)
		if errors.Is(err, system.ErrNotReplayed) && (next.Precision != opts.Precision || next.Reduce != opts.Reduce) {
			if Retries != nil {
				Retries(err)
			}
			opts = next
			err = search(opts)
		}
	}
	return err
}

// findRun is find for a run that is going to be shown.
func (q *question) findRun(g goal) (t *Trace, err error) {
	err = retrying(g.opts, func(opts system.Query) error {
		g.opts = opts
		p, err := q.find(g)
		t = nil
		if p != nil {
			t, err = q.lift(p)
		}
		return err
	})
	return t, err
}

// exists reports whether the whole model has a run that meets the goal.
func (q *question) exists(g goal) (bool, error) {
	quick := g
	quick.early = len(g.outcomes) == 0
	p, err := q.find(quick)
	if p == nil || p.run != nil || !system.OverApproximates(p.sys) {
		return p != nil, err
	}
	t, err := q.findRun(g)
	return t != nil, err
}

// liftWork is the work of lifting a run, for each of its steps and of the model's activities.
const liftWork = 1000

// lift makes a run of the unreduced model out of a path.
func (q *question) lift(p *path) (*Trace, error) {
	run, err := q.replay(p)
	if err != nil {
		return nil, err
	}
	q.shown += len(run.Steps) + len(q.info.Activities)
	return &Trace{Run: run, Decisive: -1, Offence: -1, Partial: p.partial}, nil
}

func (q *question) replay(p *path) (*system.Run, error) {
	if p.run != nil {
		return p.run, nil
	}
	_ = q.budget.Spend(liftWork * (len(p.moves) + len(q.info.Activities))) // the run stands, and the next search stops
	return system.Lift(q.info, p.sys, p.moves, p.loop, p.outcome)
}
