package engine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A search asks a [system.Shortcutter] when its size in bytes passes firstShortcut, and then each
// time that has grown fourfold. So a small model is only searched, which gives all its
// findings with the shortest runs, and on a large one both get a share of the work.
const (
	firstShortcut  = 1 << 17
	shortcutRounds = 4
	// shortcutShare is the work that a shortcut gets for each byte.
	shortcutShare = 32
	// shortcutWork is what a unit of that costs, in the units of [graph.Second].
	shortcutWork = 2
)

// shortcuts counts how often one search has asked.
type shortcuts int

// due returns the work for another attempt, or 0 if it is not time for one.
func (n *shortcuts) due(space *graph.Space, opts system.Query) int {
	size := firstShortcut << (2 * *n)
	if *n == shortcutRounds || space.Work+16*space.Len() < size || !opts.Reduce.Has(system.Prove) {
		return 0
	}
	*n++
	return shortcutShare * size
}

func (q *question) shortcut(opts system.Query, work int) system.Evidence {
	model, ok := q.model.(system.Shortcutter)
	if !ok {
		return system.Evidence{}
	}
	evidence := model.Shortcut(q.ctx, opts, work)
	_ = q.budget.Spend(shortcutWork * evidence.Work) // the search stops at its next step, and the evidence stands
	return evidence
}

// provedClean reports whether a shortcut shows that there is nothing to find.
// It keeps what a shortcut does find in in.walked.
func (in *inspection) provedClean() bool {
	work := in.asked.due(in.space, in.goal.opts)
	if work == 0 || len(in.sites)+len(in.walked) > 0 || in.goal.opts.Aspect == system.NoAspect {
		return false
	}
	evidence := in.shortcut(in.goal.opts, work)
	for _, moves := range evidence.Paths {
		in.inspectPath(moves)
	}
	return evidence.Clean
}

// inspectPath replays a path, and inspects the state at its end.
func (in *inspection) inspectPath(walk []system.Move) {
	state := in.sys.Start()
	moves := state.Moves(nil)
	for _, m := range walk {
		if !slices.Contains(moves, m) {
			return
		}
		state.Apply(m)
		moves = state.Moves(moves[:0])
	}
	var found []Finding
	if in.Alert != nil {
		for _, a := range state.Alerts(nil) {
			found = append(found, in.Alert(a))
		}
	}
	p := &path{sys: in.sys, moves: walk, loop: -1, partial: len(moves) > 0}
	if !p.partial {
		p.outcome = state.Outcome()
		if in.Stuck != nil && p.outcome == system.Stuck {
			found = append(found, in.Stuck(state.Waits(nil))...)
		}
	}
	for _, f := range found {
		if in.canShow() {
			f.Trace = in.show(p, f.At)
			if f.Trace == nil {
				return
			}
		}
		in.walked = append(in.walked, f)
	}
}

// withWalked adds the findings of shortcuts that the search has not come to itself.
func (in *inspection) withWalked(found []Finding) []Finding {
	for _, f := range in.walked {
		if !in.known[siteKey{OffenderOf(f.At), f.Part, f.Mild}] {
			found = append(found, f)
		}
	}
	return found
}

// tryShortcut marks what a shortcut knows of the candidates, if it is time for one.
func (c *Coverage) tryShortcut(asked *shortcuts, space *graph.Space, candidates []*Candidate) {
	if work := asked.due(space, c.opts); work > 0 {
		opts := c.opts
		opts.Watch, opts.Unordered = c.open(candidates), true
		evidence := c.shortcut(opts, work)
		c.mark(c.seen, evidence.Some)
		c.mark(c.never, evidence.None)
	}
}

// isOpen reports whether it is still unknown if the candidate occurs.
func (c *Coverage) isOpen(s *Candidate) bool {
	return !c.Occurs(s) && slices.ContainsFunc(s.Steps, func(x system.StepID) bool { return !c.never[x] })
}
