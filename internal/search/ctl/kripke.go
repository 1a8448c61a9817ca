package ctl

import (
	"math/bits"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A kripke is the structure on which formulas are judged. Its worlds are the
// states just after a step, told apart by which selectors that step matches.
//
// Silent steps are none for CTL. Leaving them out could square the number of
// edges, so they stay, between junctions: one node for each state, which stands
// for "whatever can come next from here". Nodes are numbered: the junctions,
// then beyond, which stands for all that is not explored, then the worlds.
type kripke struct {
	query   *Query
	steps   []system.Step
	classes *classes
	space   *graph.Space
	states  *graph.Graph

	beyond, initial int32
	worlds          []world
	// plain numbers the worlds of class 0 by state, and marked the others.
	plain  []int32
	marked map[world]int32
	// ahead says for each state what silent steps can lead to.
	ahead          []prospect
	next, previous *graph.Graph
}

type world struct {
	state, class int32
	// ends, unless it is empty, is the one outcome of a world without a next.
	ends prospect
}

// A prospect has a bit for each outcome, and two more.
type prospect uint8

const (
	visible  prospect = 1 << system.Endless // a step that is not silent
	unknown           = visible << 1        // a state that is not explored
	outcomes          = visible - 1
)

func newKripke(q *Query, steps []system.Step, c *classes, space *graph.Space) *kripke {
	k := &kripke{
		query: q, steps: steps, classes: c, space: space, states: space.Graph(), beyond: int32(space.Len()),
		plain: make([]int32, space.Len()), marked: map[world]int32{},
	}
	k.lookAhead()
	k.initial = k.enter(0, 0)
	k.next = &graph.Graph{First: []int32{0}, To: make([]int32, 0, len(k.states.To)+space.Len())}
	for s := range k.beyond {
		k.leaveJunction(s)
	}
	k.connect() // beyond
	for i := 0; i < len(k.worlds); i++ {
		k.leaveWorld(k.worlds[i])
	}
	k.previous, _ = k.next.Reverse()
	return k
}

func (k *kripke) size() int               { return int(k.beyond) + 1 + len(k.worlds) }
func (k *kripke) isJunction(n int32) bool { return n < k.beyond }
func (k *kripke) world(n int32) world     { return k.worlds[n-k.beyond-1] }
func (k *kripke) stops(n int32) bool      { return len(k.next.Successors(n)) == 0 }
func (k *kripke) isSilent(e int32) bool   { return k.steps[k.space.Step[e]].Kind == system.Silent }
func (k *kripke) goesOn(s int32) bool     { return k.ahead[s]&(visible|unknown) != 0 }

// lookAhead spreads each state's own prospects backwards along silent steps.
func (k *kripke) lookAhead() {
	k.ahead = make([]prospect, k.beyond)
	silent := graph.Graph{First: []int32{0}}
	for s := range k.beyond {
		if int(s) >= k.space.Expanded() {
			k.ahead[s] = unknown
		} else if k.space.IsFinal(s) {
			k.ahead[s] = 1 << k.space.At(s).Outcome()
		}
		for e := k.states.First[s]; e < k.states.First[s+1]; e++ {
			if k.isSilent(e) {
				silent.To = append(silent.To, k.states.To[e])
			} else {
				k.ahead[s] |= visible
			}
		}
		silent.First = append(silent.First, int32(len(silent.To)))
	}
	back, _ := silent.Reverse()
	stack := make([]int32, k.beyond)
	for s := range k.beyond {
		stack[s] = s
	}
	for len(stack) > 0 {
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, from := range back.Successors(s) {
			if k.ahead[s]&^k.ahead[from] != 0 {
				k.ahead[from] |= k.ahead[s]
				stack = append(stack, from)
			}
		}
	}
}

// enter returns the world after a step of some class into a state.
func (k *kripke) enter(state, class int32) int32 {
	w := world{state: state, class: class}
	if ends := k.ahead[state]; !k.goesOn(state) && bits.OnesCount8(uint8(ends)) == 1 {
		w.ends = ends
	}
	if class == 0 {
		if k.plain[state] == 0 {
			k.plain[state] = k.add(w)
		}
		return k.plain[state]
	}
	if k.marked[w] == 0 {
		k.marked[w] = k.add(w)
	}
	return k.marked[w]
}

func (k *kripke) add(w world) int32 {
	k.worlds = append(k.worlds, w)
	return int32(k.size() - 1)
}

// connect ends the edges of the next node.
func (k *kripke) connect(to ...int32) {
	k.next.To = append(k.next.To, to...)
	k.next.First = append(k.next.First, int32(len(k.next.To)))
}

func (k *kripke) leaveJunction(s int32) {
	if int(s) >= k.space.Expanded() {
		k.connect(k.beyond)
		return
	}
	for e := k.states.First[s]; e < k.states.First[s+1]; e++ {
		to := k.states.To[e]
		if !k.isSilent(e) {
			k.next.To = append(k.next.To, k.enter(to, k.classes.of[k.space.Step[e]]))
		} else if k.goesOn(to) {
			k.next.To = append(k.next.To, to)
		}
	}
	k.connect()
}

// leaveWorld gives a world in which a run may end, but need not, a last world of
// its own for that end. Otherwise "AF end:completed" would be true too early.
func (k *kripke) leaveWorld(w world) {
	ahead := k.ahead[w.state]
	if w.ends == 0 {
		if k.goesOn(w.state) {
			k.next.To = append(k.next.To, w.state)
		}
		for o := range system.Endless {
			if ahead&unknown == 0 && ahead&outcomes&(1<<o) != 0 {
				k.next.To = append(k.next.To, k.add(world{w.state, w.class, 1 << o}))
			}
		}
	}
	k.connect()
}

// classes sorts steps by the selectors that they match, and by whether they are
// injected faults. Class 0 matches none.
type classes struct {
	of       []int32
	matched  [][]*Formula
	injected []bool
}

func classify(q *Query, steps []system.Step) *classes {
	c := &classes{of: make([]int32, len(steps)), matched: [][]*Formula{nil, nil}, injected: []bool{false, true}}
	for id := range steps {
		if steps[id].Injected {
			c.of[id] = 1
		}
	}
	q.Formula.Walk(func(f *Formula) {
		if f.Op != Event {
			return
		}
		fresh, split := int32(len(c.matched)), map[int32]int32{}
		for _, step := range q.Atoms[f].Steps {
			old := c.of[step]
			if old >= fresh {
				continue
			}
			if split[old] == 0 {
				split[old] = int32(len(c.matched))
				c.matched, c.injected = append(c.matched, append(slices.Clip(c.matched[old]), f)), append(c.injected, c.injected[old])
			}
			c.of[step] = split[old]
		}
	})
	return c
}

func (c *classes) matches(class int32, f *Formula) bool { return slices.Contains(c.matched[class], f) }
