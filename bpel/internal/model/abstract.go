package model

import (
	"context"
	"errors"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/guide"
	"github.com/bpelcheck/bpelcheck/bpel/internal/slice"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An abstraction is a slice that follows only some conditions, with all that writes
// what they read. The others are free choices, which adds paths and loses none. It can
// lose an endless run, by giving a loop a way out that data denies it.
type abstraction struct {
	*process
	followed []*tree.Expr
	// tests are the nodes that were in the way of a path, and that no summary may hide.
	tests []*tree.Node
	// obstacles has what was in the way of each path of this abstraction.
	obstacles [][]*tree.Node
}

// Coarsest implements [system.Refiner]. The first abstraction follows no condition.
func (m *Model) Coarsest(ctx context.Context, opts system.Query, endless bool) (system.Abstraction, error) {
	if opts.Given != "" || !opts.FollowsData() || len(m.trackable()) == 0 {
		return nil, nil
	}
	if endless {
		free, err := m.loopsEnd(ctx, opts.Faults, thorough)
		if !free {
			return nil, err
		}
	}
	return m.abstraction(ctx, opts, nil, nil)
}

func (m *Model) abstraction(ctx context.Context, opts system.Query, followed []*tree.Expr, tests []*tree.Node) (system.Abstraction, error) {
	a, err := m.coarseAnalysis(ctx, opts.Faults)
	if err != nil {
		return nil, err
	}
	p, err := m.sliced(ctx, opts, a, slices.Clone(tests), func(cond *tree.Expr) bool {
		return slices.ContainsFunc(followed, func(other *tree.Expr) bool { return m.tracker().Overlap(cond, other) })
	})
	if err != nil {
		return nil, err
	}
	return &abstraction{process: p, followed: followed, tests: tests}, nil
}

// coarseAnalysis takes every condition that is not constant as free.
func (m *Model) coarseAnalysis(ctx context.Context, faults system.Faults) (*slice.Analysis, error) {
	return m.coarse[faults].Get(ctx, func() *slice.Analysis {
		return slice.Analyse(m.catalog, slice.Setting{Faults: faults, Truth: m.truth(true)})
	})
}

// Lift implements [system.Lifter] for a path that is not endless.
func (a *abstraction) Lift(moves []system.Move, loop int) (*system.Run, error) {
	if loop >= 0 {
		return nil, errors.New("data may give the loop a way out")
	}
	whole, err := a.model.borrow(a.opts)
	if err != nil {
		return nil, err
	}
	defer a.model.giveBack(whole)
	walk, obstacles := guide.Attempt(a.cut, a.Machine, whole.Machine, moves, a.model.tracker().BearsOn)
	if walk == nil {
		a.obstacles = append(a.obstacles, obstacles)
		return nil, errors.New("data rules the path out")
	}
	return a.explained(walk), nil
}

// Refine implements [system.Abstraction]. For each path that could not be lifted it
// follows one more of the conditions that were in its way.
func (a *abstraction) Refine(ctx context.Context) (system.Abstraction, error) {
	followed, tests := slices.Clone(a.followed), slices.Clone(a.tests)
	for _, obstacles := range a.obstacles {
		for _, n := range slices.Backward(obstacles) {
			if !slices.Contains(a.tests, n) && a.model.tracker().Trackable(n.Cond) {
				followed, tests = append(followed, n.Cond), append(tests, n)
				break
			}
		}
	}
	if len(tests) == len(a.tests) {
		return nil, nil
	}
	return a.model.abstraction(ctx, a.opts, followed, tests)
}
