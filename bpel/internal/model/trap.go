package model

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/machine"
	"github.com/bpelcheck/bpelcheck/bpel/internal/slice"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An effort says how hard to try to show that a loop can always end.
type effort int

const (
	casual effort = iota
	// thorough is for a search that has grown large.
	thorough
)

var loopStates = [...]int{casual: 5000, thorough: 150_000}

// loopsEnd reports whether no run hangs, be its conditions free or decided by data.
func (m *Model) loopsEnd(ctx context.Context, faults system.Faults, e effort) (bool, error) {
	return m.ending[faults][e].Get(ctx, func() bool {
		precise, err := m.analysisAt(ctx, faults, system.Exact)
		if err != nil {
			return false // ctx has ended, so the memo drops this
		}
		coarse, err := m.coarseAnalysis(ctx, faults)
		return err == nil && !coarse.CanHang() && !m.mayTrapWithPartners() &&
			!slices.ContainsFunc(precise.Loops(), func(n *tree.Node) bool { return !precise.CanAlwaysFail(n) && m.mayTrap(ctx, coarse, n, e) })
	})
}

// mayTrap reports whether data may keep a run in the loop for ever.
//
// The loop and the event handlers around it are followed with their data. The
// rest is coarse, and so can do more than it really can. It may lead to states
// of the loop, but is no way out of them: two loops that wait for each other
// would each seem to be freed by the other.
func (m *Model) mayTrap(ctx context.Context, coarse *slice.Analysis, loop *tree.Node, e effort) bool {
	followed := append(eventHandlersAround(loop), loop)
	var keep []*tree.Node
	for _, root := range followed {
		for _, n := range m.catalog.Process.Nodes[root.ID:root.End] {
			if m.isSteered(n) {
				keep = append(keep, n)
			}
		}
	}
	// Stubborn sets would leave out moves of the loop in favour of others.
	opts := system.Query{Faults: coarse.Faults, Precision: system.Approximate, Given: m.given, Reduce: system.AllReductions &^ system.Stubborn}
	sys, err := m.sliced(ctx, opts, coarse, keep, nil)
	if err != nil {
		return true
	}
	budget := graph.NewBudget(ctx, graph.Limits{MaxStates: loopStates[e], MaxBytes: graph.SmallBytes})
	defer budget.Close()
	space, err := graph.Explore(sys, budget)
	if err != nil {
		return true
	}
	turning := movesWithin(space, loop)
	return slices.ContainsFunc(slices.Concat(movesWithin(space, followed...).Traps()...), func(state int32) bool {
		return len(turning.Successors(state)) > 0
	})
}

// mayTrapWithPartners reports whether data here may keep a composition going for
// ever: if its members repeat what they trade, or if a partner can leave this one
// waiting under an event handler that tests data, which is then a loop.
func (m *Model) mayTrapWithPartners() bool {
	nodes := m.catalog.Process.Nodes
	return m.catalog.InCycle || slices.ContainsFunc(nodes, m.isWired) && slices.ContainsFunc(nodes, func(h *tree.Node) bool {
		return catalog.IsEventHandler(h) && slices.ContainsFunc(nodes[h.ID:h.End], m.isSteered)
	})
}

func (m *Model) isWired(n *tree.Node) bool { return m.catalog.Of(n).Wired }

func (m *Model) isSteered(n *tree.Node) bool {
	return slices.ContainsFunc(catalog.Conditions(n), m.tracker().Trackable)
}

func eventHandlersAround(n *tree.Node) (handlers []*tree.Node) {
	for around := n.Parent; around != nil; around = around.Parent {
		if around.Kind != tree.Scope {
			continue
		}
		for _, h := range around.Children {
			if catalog.IsEventHandler(h) {
				handlers = append(handlers, h)
			}
		}
	}
	return handlers
}

// movesWithin returns the graph of a machine's space with only the moves of some subtrees.
func movesWithin(space *graph.Space, roots ...*tree.Node) *graph.Graph {
	whole, part := space.Graph(), &graph.Graph{First: []int32{0}}
	var moves []system.Move
	for id := range int32(whole.Len()) {
		state := space.At(id).(*machine.State)
		moves = state.Moves(moves[:0])
		for i, move := range moves {
			at := state.Describe(move).Node.ID
			if slices.ContainsFunc(roots, func(root *tree.Node) bool { return root.ID <= at && at < root.End }) {
				part.To = append(part.To, whole.Successors(id)[i])
			}
		}
		part.First = append(part.First, int32(len(part.To)))
	}
	return part
}
