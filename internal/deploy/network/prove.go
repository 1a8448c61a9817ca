package network

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A part is one search for an aspect: the roots that it starts, and
// which of their own parts the members are asked for.
type part struct {
	roots []*member
	inner int
}

// Parts counts the searches for an aspect.
func (n *Network) Parts(ctx context.Context, opts system.Query) int { return len(n.parts(ctx, opts)) }

// parts gives each root a search of its own, unless its family trades with
// others. Its runs then show nothing but what it sets off, and what goes wrong
// in one family cannot hide what does in another.
//
// A member's proof carries over, because the network only takes runs away from
// it. What arises between members always needs a search.
func (n *Network) parts(ctx context.Context, opts system.Query) []part {
	var groups [][]*member
	var trading []*member
	for _, root := range n.roots() {
		if root.global {
			trading = append(trading, root)
		} else {
			groups = append(groups, []*member{root})
		}
	}
	if len(trading) > 0 {
		groups = append(groups, trading)
	}
	own := make([]int, len(n.members))
	for i, m := range n.members {
		own[i] = m.parts(ctx, opts)
		if isJoint(opts.Aspect) {
			own[i] = max(own[i], 1)
		}
	}
	var parts []part
	for _, roots := range groups {
		count := 0
		for i, started := range n.started(slices.Clone(roots), nil) {
			if started {
				count = max(count, own[i])
			}
		}
		for inner := range count {
			parts = append(parts, part{roots, inner})
		}
	}
	return parts
}

func isJoint(aspect system.Aspect) bool {
	return aspect == system.Waits || aspect == system.Ends || aspect == system.Leftovers
}

// Occurring takes from the members which steps never occur, and finds some
// that do by walking.
func (n *Network) Occurring(ctx context.Context, opts system.Query) (some, none []system.StepID) {
	wanted := make([]bool, len(n.info.Steps))
	for _, s := range opts.Watch {
		wanted[s] = true
	}
	for i, watch := range n.split(opts.Watch) {
		m, own := n.members[i], opts
		own.Watch = watch
		if len(watch) == 0 {
			continue
		}
		_, never, _ := system.Occurring(ctx, m.Model, own)
		for _, s := range never {
			none, wanted[m.step(s)] = append(none, m.step(s)), false
		}
	}
	opts.Watch = slices.DeleteFunc(slices.Clone(opts.Watch), func(s system.StepID) bool { return !wanted[s] })
	if len(opts.Watch) == 0 {
		return nil, none
	}
	if sys, err := n.System(ctx, opts); err == nil { // the search that follows reports an error
		some = n.walk(ctx, sys, opts.Watch)
	}
	return some, none
}

// patience is how many walks in a row may find no new step.
const patience = 12

// walk returns the steps seen on seeded random walks, which go on until some
// watched step of each activity has been seen, or they find nothing new.
func (n *Network) walk(ctx context.Context, sys system.System, watch []system.StepID) []system.StepID {
	w := sampler{steps: n.info.Steps, taken: make([]int, len(n.info.Steps)), random: rand.New(rand.NewPCG(1, 1))}
	w.ominous = make([]bool, len(n.info.Steps))
	for idle := 0; idle < patience && !w.covers(watch) && ctx.Err() == nil; idle++ {
		before := len(w.seen)
		w.walk(sys.Start())
		if len(w.seen) > before {
			idle = -1
		}
	}
	return w.seen
}

type sampler struct {
	steps []system.Step
	taken []int
	// ominous marks the branches that have led to a fault.
	ominous []bool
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
	for range 4 * len(w.steps) {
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
	case way == losing, way == declining, injected && w.walks == 1:
		return 0
	case fresh:
		return 20
	case injected, w.ominous[m.Step]:
		return 0.01
	default:
		return 1
	}
}
