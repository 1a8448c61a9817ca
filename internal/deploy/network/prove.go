package network

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A part is one search for an aspect: the entry that it starts, and
// which of their own parts the members are asked for.
type part struct {
	entry *entry
	inner int
}

// Parts counts the searches for an aspect.
func (n *Network) Parts(ctx context.Context, opts system.Query) int { return len(n.parts(ctx, opts)) }

// parts gives each entry a search of its own. Its runs then show nothing but what
// it sets off, and what goes wrong in one cannot hide what does in another.
//
// A member's proof carries over, because the network only takes runs away from
// it. What arises between members always needs a search.
func (n *Network) parts(ctx context.Context, opts system.Query) []part {
	own := make([]int, len(n.members))
	for i, m := range n.members {
		own[i] = m.parts(ctx, opts)
		if isJoint(opts.Aspect) {
			own[i] = max(own[i], 1)
		}
	}
	entries := slices.Clone(n.entries)
	if isJoint(opts.Aspect) { // the small ones first, so that a limit costs as few as can be
		slices.SortStableFunc(entries, func(a, b *entry) int { return a.size - b.size })
	}
	var parts []part
	for _, e := range entries {
		count := 0
		for i, shown := range n.showing(e, opts) {
			if shown {
				count = max(count, own[i])
			}
		}
		for inner := range count {
			parts = append(parts, part{e, inner})
		}
	}
	return parts
}

// showing marks the members whose own alerts a search of the entry has to show.
func (n *Network) showing(e *entry, opts system.Query) []bool {
	if n.apart && !isJoint(opts.Aspect) && opts.Reduce.Has(system.Slice) {
		return e.own
	}
	return e.reach
}

func isJoint(aspect system.Aspect) bool {
	return aspect == system.Waits || aspect == system.Ends || aspect == system.Leftovers
}

// Never asks the members.
func (n *Network) Never(ctx context.Context, opts system.Query) (none []system.StepID) {
	for i, watch := range n.split(opts.Watch) {
		m, own := n.members[i], opts
		own.Watch = watch
		if len(watch) == 0 {
			continue
		}
		for _, s := range system.Never(ctx, m.Model, own) {
			none = append(none, m.step(s))
		}
	}
	return none
}

// Occurring finds steps by walking.
func (n *Network) Occurring(ctx context.Context, opts system.Query) (some []system.StepID) {
	opts.Bounds, opts.Unordered = opts.Bounds.OrDefault(), false
	concerned, _ := n.divide(opts.Watch)
	for _, e := range concerned { // what occurs in one entry occurs beside the others too
		own := opts
		own.Watch = slices.DeleteFunc(slices.Clone(opts.Watch), func(s system.StepID) bool { return !e.own[n.owners[s].index] })
		if c := n.newComposed(own); len(own.Watch) > 0 && c.place(ctx, e.roots) == nil { // the search that follows reports an error
			some = append(some, n.walk(ctx, c, own.Watch)...)
		}
	}
	return some
}

// patience is how many walks in a row may find no new step.
const patience = 12

// walk returns the steps seen on seeded random walks, which go on until some
// watched step of each activity has been seen, or they find nothing new.
func (n *Network) walk(ctx context.Context, c *composed, watch []system.StepID) []system.StepID {
	w := sampler{steps: n.info.Steps, taken: map[system.StepID]int{}, ominous: map[system.StepID]bool{}, random: rand.New(rand.NewPCG(1, 1))}
	for _, x := range c.automata {
		if x != nil {
			w.length += 4 * len(x.info.Steps)
		}
	}
	for idle := 0; idle < patience && !w.covers(watch) && ctx.Err() == nil; idle++ {
		before := len(w.seen)
		w.walk(c.start())
		if len(w.seen) > before {
			idle = -1
		}
	}
	return w.seen
}

type sampler struct {
	steps []system.Step
	taken map[system.StepID]int
	// length is the most moves of one walk.
	length int
	// ominous marks the branches that have led to a fault.
	ominous map[system.StepID]bool
	seen    []system.StepID
	walks   int
	random  *rand.Rand
}

func (w *sampler) covers(watch []system.StepID) bool {
	reached := map[*system.Activity]bool{}
	for _, s := range watch {
		reached[w.steps[s].At] = reached[w.steps[s].At] || w.taken[s] > 0
	}
	return !slices.ContainsFunc(watch, func(s system.StepID) bool { return !reached[w.steps[s].At] })
}

// walk prefers steps that are new. It injects a fault only rarely, or one that
// is new, and on the first walk none, so that it gets far.
func (w *sampler) walk(s system.State) {
	var moves []system.Move
	w.walks++
	lastBranch := map[int32]system.StepID{}
	for range w.length {
		moves = s.Moves(moves[:0])
		if len(moves) == 0 {
			return
		}
		best, bestScore := moves[0], -1.0
		for _, m := range moves {
			if score := w.appeal(m) * w.random.Float64(); score > bestScore {
				best, bestScore = m, score
			}
		}
		w.taken[best.Step]++
		if w.taken[best.Step] == 1 {
			w.seen = append(w.seen, best.Step)
		}
		if step := &w.steps[best.Step]; step.Kind == system.Branch {
			lastBranch[best.Who] = best.Step
		} else if step.Fault != "" && !step.Injected && lastBranch[best.Who] != system.Tau {
			w.ominous[lastBranch[best.Who]] = true
		}
		s.Apply(best)
	}
}

func (w *sampler) appeal(m system.Move) float64 {
	_, way := decode(m)
	injected, fresh := w.steps[m.Step].Injected, w.taken[m.Step] == 0
	switch {
	case way == losing && w.steps[m.Step].IsRequest(), m.Arg == declining, injected && w.walks == 1:
		return 0
	case fresh:
		return 20
	case injected, w.ominous[m.Step]:
		return 0.01
	default:
		return 1
	}
}
