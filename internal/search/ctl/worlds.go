package ctl

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Worlds is the structure on which a query is judged, spelled out for another
// checker. World 0 is the initial one, and a world without successors ends its path.
type Worlds struct {
	Next [][]int32
	// True lists the worlds in which each atom of the query is true.
	True map[*Formula][]int32
}

// Unfold explores the whole model, as [Check] would.
func Unfold(ctx context.Context, model system.Model, q *Query, cfg engine.Config, given string) (*Worlds, error) {
	sys, err := model.System(ctx, q.of(cfg, given))
	if err != nil {
		return nil, err
	}
	budget := graph.NewBudget(ctx, cfg.Limits)
	defer budget.Close()
	space, err := graph.Explore(sys, budget)
	if err != nil {
		return nil, err
	}
	steps := model.Info().Steps
	k := newKripke(q, steps, classify(q, steps), space)
	w := &Worlds{True: map[*Formula][]int32{}}
	for i := range int32(len(k.worlds)) {
		w.Next = append(w.Next, k.worldsAfter(k.initial+i))
	}
	for f := range q.Atoms {
		nodes := k.atom(f, false)
		for i := range int32(len(k.worlds)) {
			if nodes.has(k.initial + i) {
				w.True[f] = append(w.True[f], i)
			}
		}
	}
	return w, nil
}

// worldsAfter looks through the junctions, and numbers worlds from the initial one.
func (k *kripke) worldsAfter(n int32) (worlds []int32) {
	seen := map[int32]bool{}
	for queue := []int32{n}; len(queue) > 0; queue = queue[1:] {
		for _, next := range k.next.Successors(queue[0]) {
			if !k.isJunction(next) {
				worlds = append(worlds, next-k.initial)
			} else if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	slices.Sort(worlds)
	return slices.Compact(worlds)
}
