package export

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A stateSpace lists the arrows that leave each state. State 0 is the start, and
// the end of every run leads to the last state, which has none.
type stateSpace struct {
	arrows  [][]arrow
	bounded bool
}

// An arrow is a watched step, an end, or Tau.
type arrow struct {
	symbol symbol
	to     int
}

func (m *stateSpace) last() int { return len(m.arrows) - 1 }

// defaultMaxStates is about what a C compiler still takes from Spin.
const defaultMaxStates = 200_000

func (p *part) build(ctx context.Context, model system.Model) (*stateSpace, error) {
	slices.Sort(p.opts.Watch)
	p.opts.Watch = slices.Compact(p.opts.Watch)
	sys, err := model.System(ctx, p.opts)
	if err != nil {
		return nil, err
	}
	limits := p.config.Limits
	limits.MaxStates = cmp.Or(limits.MaxStates, defaultMaxStates)
	budget := graph.NewBudget(ctx, limits)
	defer budget.Close()
	space, err := graph.Explore(sys, budget)
	if err != nil {
		return nil, err
	}
	g, m := space.Graph(), &stateSpace{arrows: make([][]arrow, space.Len()+1), bounded: space.Bounded}
	for s := range int32(space.Len()) {
		for e := g.First[s]; e < g.First[s+1]; e++ {
			a := arrow{system.Tau, int(g.To[e])}
			if _, watched := slices.BinarySearch(p.opts.Watch, space.Step[e]); watched {
				a.symbol = space.Step[e]
			}
			m.arrows[s] = append(m.arrows[s], a)
		}
		if space.IsFinal(s) {
			m.arrows[s] = []arrow{{endOf(space.At(s).Outcome()), m.last()}}
		}
	}
	for size := 0; size != len(m.arrows); {
		size = len(m.arrows)
		m.shrink()
	}
	return m, nil
}

// shrink skips the states whose only arrow is silent, and merges those with the
// same arrows. That keeps the runs, and the loops that cannot be left.
func (m *stateSpace) shrink() {
	same := make([]int, len(m.arrows))
	for s := range same {
		same[s] = s
	}
	find := func(s int) int {
		for ; same[s] != s; s = same[s] {
			same[s] = same[same[s]]
		}
		return s
	}
	known := map[string]int{}
	for s := m.last() - 1; s >= 0; s-- { // most arrows lead to later states
		arrows := m.redirect(s, find)
		if len(arrows) == 1 && arrows[0].symbol == system.Tau && arrows[0].to != s {
			same[s] = arrows[0].to
			continue
		}
		var key []byte
		for _, a := range arrows {
			key = binary.AppendVarint(binary.AppendVarint(key, int64(a.symbol)), int64(a.to))
		}
		if twin, ok := known[string(key)]; ok {
			same[s] = find(twin)
		} else {
			known[string(key)] = s
		}
	}
	m.renumber(find)
}

func (m *stateSpace) redirect(s int, to func(int) int) []arrow {
	arrows := m.arrows[s]
	for i := range arrows {
		arrows[i].to = to(arrows[i].to)
	}
	slices.SortFunc(arrows, func(a, b arrow) int { return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.symbol, b.symbol)) })
	m.arrows[s] = slices.Compact(arrows)
	return m.arrows[s]
}

// renumber keeps the states that stand for themselves, breadth first.
func (m *stateSpace) renumber(find func(int) int) {
	order, number := []int{find(0)}, map[int]int{find(0): 0}
	for i := 0; i < len(order); i++ {
		for _, a := range m.redirect(order[i], find) {
			if _, ok := number[a.to]; !ok && a.to != m.last() {
				number[a.to], order = len(order), append(order, a.to)
			}
		}
	}
	number[m.last()] = len(order)
	arrows := make([][]arrow, len(order)+1)
	for i, s := range order {
		arrows[i] = m.redirect(s, func(to int) int { return number[to] })
	}
	m.arrows = arrows
}
