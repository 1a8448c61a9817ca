package network

import (
	"context"
	"errors"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// The entries in which no watched step can occur bear on a run only by how they
// end, since the outcome of a run is the worst of its entries'. So they are not
// run beside the others: a last move picks the outcome. Entries that the question
// does concern stay together, in every interleaving.
//
// An approximate System allows any outcome, and only a run that is shown needs the
// rest searched, each entry on its own and once.

// A rest is the entries that a System leaves out.
type rest struct {
	*Network
	ctx     context.Context //nolint:containedctx // states are made lazily, for the search that asked for the System
	entries []*entry
	opts    system.Query
	// approximate allows every outcome.
	approximate bool
	// watched says that its entries may have watched steps, which a run must not show in the wrong place.
	watched bool
}

func (n *Network) newRest(ctx context.Context, entries []*entry, opts system.Query) *rest {
	r := &rest{Network: n, ctx: ctx, entries: entries, opts: opts, approximate: opts.Precision == system.Approximate}
	r.opts.Watch = nil
	if r.approximate {
		r.opts.Precision = system.Exact
	}
	return r
}

// worsening lists the outcomes so that a run has the last that any instance has.
var worsening = []system.Outcome{system.Completed, system.Handled, system.Exited, system.Faulted, system.Stuck, system.Endless}

func worse(a, b system.Outcome) system.Outcome {
	return worsening[max(slices.Index(worsening, a), slices.Index(worsening, b))]
}

// outcomes lists how a run can end whose other entries have ended with own. idle says that none of those was started.
func (r *rest) outcomes(own system.Outcome, idle bool) []system.Outcome {
	possible := worsening[slices.Index(worsening, own):]
	if r.approximate {
		return possible
	}
	return slices.DeleteFunc(slices.Clone(possible), func(o system.Outcome) bool { return r.explain(own, o, idle).never })
}

// An answer says whether there is a run of some kind. If it has none and is not
// sure that there never is one, the search was too large.
type answer struct {
	run   *system.Run
	never bool
}

// explain looks for runs of the rest that make own into outcome, and returns the one that does it, or an empty one.
func (r *rest) explain(own, outcome system.Outcome, idle bool) answer {
	sure := true
	for _, e := range r.entries {
		if e.isOptional() {
			continue
		}
		idle = false
		if outcome == system.Endless {
			continue // every entry has some run
		}
		a := r.ending(e, system.Completed, outcome)
		if a.never {
			return a
		}
		sure = sure && a.run != nil
	}
	cause := answer{run: &system.Run{Loop: -1}}
	if outcome != own {
		cause = r.anyEnding(outcome, outcome)
	} else if idle {
		cause = r.anyEnding(system.Completed, outcome)
	}
	if !sure {
		cause.run = nil
	}
	return cause
}

func (r *rest) anyEnding(best, worst system.Outcome) answer {
	all := answer{never: true}
	for _, e := range r.entries {
		a := r.ending(e, best, worst)
		if a.run != nil {
			return a
		}
		all.never = all.never && a.never
	}
	return all
}

// An endingKey is a question to an entry, with all that its answer depends on.
type endingKey struct {
	entry       *entry
	best, worst system.Outcome
	settings
}

// ending looks for a run of an entry with an outcome from best to worst.
func (r *rest) ending(e *entry, best, worst system.Outcome) answer {
	return memoised(r.ctx, r.Network, endingKey{e, best, worst, settingsOf(r.opts)}, func() answer {
		wanted, opts := worsening[slices.Index(worsening, best):slices.Index(worsening, worst)+1], r.opts
		if plain := opts; opts.Faults != system.NoFaults && best == system.Completed { // a run that ends does so in every mode
			plain.Faults = system.NoFaults
			if a := r.search(e, plain, wanted[:min(len(wanted), slices.Index(worsening, system.Stuck))]); a.run != nil {
				return a
			}
		}
		return r.search(e, opts, wanted)
	})
}

// restStates is how many states are spent on one question to one entry.
const restStates = 50_000

func (r *rest) search(e *entry, opts system.Query, wanted []system.Outcome) answer {
	c := r.newComposed(opts)
	if c.place(r.ctx, e.roots) != nil {
		return answer{}
	}
	budget := graph.NewBudget(r.ctx, graph.Limits{MaxStates: restStates, MaxBytes: graph.SmallBytes})
	defer budget.Close()
	s := c.start()
	space := graph.NewSpace(unobserved{s}, budget)
	lifted := func(edges []int32, loop int) answer {
		run, _ := c.Lift(space.Moves(edges), loop) // without a run the answer is unsure
		return answer{run: run}
	}
	for !space.Complete() {
		id, err := space.Expand()
		if err != nil {
			return answer{}
		}
		if space.IsFinal(id) && slices.Contains(wanted, s.Outcome()) {
			return lifted(space.PathTo(id), -1)
		}
	}
	switch traps := space.Graph().Traps(); {
	case len(traps) > 0 && opts.Reduce.Has(system.Stubborn): // it may have put a move off for ever
		opts.Reduce &^= system.Stubborn
		return r.search(e, opts, wanted)
	case len(traps) > 0 && slices.Contains(wanted, system.Endless):
		start := traps[0][0]
		stem := space.PathTo(start)
		lap, _ := space.Graph().Walk(start, func(id int32) bool { return id == start })
		return lifted(slices.Concat(stem, lap), len(stem))
	default:
		return answer{never: true}
	}
}

// complete adds to a run of the other entries what the rest does to its outcome.
func (r *rest) complete(run *system.Run, outcome system.Outcome, idle bool) error {
	cause := r.explain(run.Outcome, outcome, idle).run
	if cause == nil {
		return errors.New("the other entry points are not known to have a run that ends " + outcome.String())
	}
	if cause.Loop >= 0 {
		run.Loop = len(run.Steps) + cause.Loop
	}
	if !r.watched || cause.Loop >= 0 {
		insert(run, cause)
	} else if outcome != run.Outcome {
		run.Assumed = append(run.Assumed, "another entry point ends "+outcome.String())
	}
	run.Outcome = outcome
	if slices.ContainsFunc(r.entries, func(e *entry) bool { return !e.isOptional() }) {
		run.Assumed = append(run.Assumed, "the entry points that are not shown run too, and end no worse")
	}
	return nil
}
