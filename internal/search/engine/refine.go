package engine

import (
	"errors"
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A search that grows large turns to counterexample-guided abstraction refinement
// (Clarke and others 2000). An abstraction has every path of the model, so what it
// lacks the model lacks. What it has counts only once it is lifted to a run of the whole
// model; if that fails, the abstraction is refined. Where that does not settle the
// question soon, the search goes on as if nothing had happened.
const (
	// refineAfter is the size of a search at which abstractions are tried.
	refineAfter = 200
	// refineStates bounds the searches of all the abstractions for one goal.
	refineStates   = 100_000
	maxRefinements = 16
	// sliceWork is the work of making an abstraction, for each activity of the model.
	sliceWork = 400
)

// A refinement is the one turn that abstractions get during the searches for a goal.
type refinement struct {
	*question
	made bool
}

// due reports whether it is time for the refinement, in a search of so many states. Once
// abstractions have settled one goal of a question, they come first for the others.
func (a *refinement) due(opts system.Query, states int) bool {
	if a.made || states < refineAfter && !a.refineFirst || !a.canRefine(opts) {
		return false
	}
	a.made = true
	return true
}

func (q *question) canRefine(opts system.Query) bool {
	_, ok := q.model.(system.Refiner)
	return ok && opts.FollowsData() && opts.Reduce.Has(system.Slice) && opts.Reduce.Has(system.Refine)
}

// refining has ever finer abstractions searched, and reports whether one of the searches
// got by without a path that could not be lifted.
func (q *question) refining(opts system.Query, endless bool, search func(system.System) error) (settled bool) {
	budget, latest := q.budget, q.latest
	q.budget = budget.Within(min(refineStates, budget.Room(1)))
	defer func() {
		budget.States += q.budget.States
		q.budget, q.latest, q.refineFirst = budget, latest, settled || q.eager
	}()
	sys, err := q.model.(system.Refiner).Coarsest(q.ctx, opts, endless) //nolint:forcetypeassert // see canRefine
	for range maxRefinements {
		if sys == nil || err != nil || q.budget.Spend(sliceWork*len(q.info.Activities)) != nil {
			return false
		}
		if err := search(sys); !errors.Is(err, system.ErrNotReplayed) {
			return err == nil
		}
		sys, err = sys.Refine(q.ctx)
	}
	return false
}

// findByRefining is find, if it settles the goal. The path has its run.
func (q *question) findByRefining(g goal) (p *path, settled bool) {
	// A run that breaks a safety formula has a start which does, however it goes on.
	endless := g.judges(system.Endless) && (len(g.outcomes) > 0 || !g.against.isSafety(true))
	settled = q.refining(g.opts, endless, func(sys system.System) (err error) {
		p, err = q.findIn(sys, g, &refinement{made: true})
		if p != nil {
			p.run, err = q.replay(p)
		}
		return err
	})
	return p, settled
}

// isSafety reports whether f, once it has lost a value, can never get it back.
func (f *formula) isSafety(value bool) bool {
	value = value != f.negated
	if f.leaf == nil {
		return f.op != propols.Xor && !slices.ContainsFunc(f.args, func(arg *formula) bool { return !arg.isSafety(value) })
	}
	for s, fate := range f.leaf.fates {
		if fate == fsa.Open && f.leaf.dfa.Final(fsa.State(s)) != value {
			return false
		}
	}
	return true
}

// errEndless ends the inspection of an abstraction whose traps the model may not have.
var errEndless = &graph.LimitError{Reason: "an abstraction has an endless run"}

// inspectByRefining returns findings that are proved by a run. If it has settled the
// inspection, there are no others.
func (q *question) inspectByRefining(opts system.Query, how Inspection) (found []Finding, settled bool) {
	proved := map[siteKey]bool{}
	settled = q.refining(opts, how.Trap != nil, func(sys system.System) (failed error) {
		in := q.newInspection(sys, opts, how)
		if err := in.explore(nil); err != nil {
			return err
		}
		if len(in.space.Graph().Traps()) > 0 {
			return errEndless
		}
		for _, s := range in.sites {
			if err := q.budget.Err(); err != nil {
				return err
			}
			if proved[keyOf(s.Finding)] {
				continue
			}
			shown := q.canShow()
			t, err := q.lift(in.through(in.space.PathTo(s.state), s.state))
			if err != nil {
				failed = err
				continue
			}
			if shown {
				in.point(t, s.At)
				s.Trace = t
			}
			proved[keyOf(s.Finding)], found = true, append(found, s.Finding)
		}
		return failed
	})
	return found, settled
}
