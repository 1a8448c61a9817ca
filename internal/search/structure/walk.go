package structure

import (
	"context"
	"math/bits"
	"math/rand/v2"
)

// A Walker plays seeded random runs. A step costs only the arcs around the places that it
// changes. It belongs to one goroutine.
type Walker struct {
	// Fired tells the transitions that some walk has found enabled.
	Fired []bool

	net    *Net
	work   allowance
	random *rand.Rand
	walks  uint
	// tests lists, by place, the needs that concern it.
	tests   [][]test
	marking []int64
	// unmet counts, by transition, the needs that are not met. position is its index in enabled.
	unmet, position, enabled []int32
	rank                     []int64
}

type test struct {
	Bound
	transition int32
}

const (
	// Half of the walks have at most shortWalk steps, a quarter twice as many, and so on up to longWalk.
	shortWalk = 1 << 8
	longWalk  = 1 << 16
)

// NewWalker allows so much work for all walks together.
func NewWalker(ctx context.Context, n *Net, work int) *Walker {
	count := len(n.Transitions)
	w := &Walker{
		Fired: make([]bool, count), net: n, work: allow(ctx, work), random: rand.New(rand.NewPCG(uint64(work), 0)),
		tests: make([][]test, len(n.Initial)), unmet: make([]int32, count), position: make([]int32, count), rank: make([]int64, count),
	}
	for id, t := range n.Transitions {
		for _, need := range t.Needs {
			w.tests[need.Place] = append(w.tests[need.Place], test{need, int32(id)})
		}
	}
	return w
}

// Work returns the work done so far.
func (w *Walker) Work() int { return w.work.used() }

// A Goal says whether a marking is looked for. dead says that it enables nothing, and last
// is the effect that led to it, or nil.
type Goal func(marking []int64, dead bool, last []Change) bool

// Find returns the transitions of a run to the goal. Some walks follow firings, unless that is nil.
func (w *Walker) Find(goal Goal, firings []int64) (run []int32, found bool) {
	for !w.work.spent() {
		run, found = w.walk(goal, firings, run[:0])
		if found {
			return run, true
		}
	}
	return nil, false
}

// walk makes one run, with a bias of its own. A uniform walk seldom empties a place
// that has many tokens, or starves a process; one that keeps to its preferences does.
func (w *Walker) walk(goal Goal, firings []int64, run []int32) ([]int32, bool) {
	w.restart()
	w.walks++
	length := min(shortWalk<<bits.TrailingZeros(w.walks), longWalk)
	draws, repeat, guided := 1<<w.random.IntN(5), w.random.IntN(3) == 0, firings != nil && w.random.IntN(2) == 0
	for id := range w.rank {
		w.rank[id] = w.random.Int64N(1 << 30)
	}
	if guided {
		copy(w.rank, firings)
		draws, repeat = 4*draws, false
	}
	var last []Change
	for id := int32(-1); !goal(w.marking, len(w.enabled) == 0, last); {
		if len(w.enabled) == 0 || len(run) == length || w.work.spent() {
			return run, false
		}
		if !repeat || id < 0 || w.unmet[id] > 0 || w.random.IntN(64) == 0 {
			id = w.choose(draws)
		}
		if guided {
			w.rank[id]--
		}
		last, run = w.net.Transitions[id].Effect, append(run, id)
		w.fire(last)
	}
	return run, true
}

// choose draws some enabled transitions, and returns the one of highest rank.
func (w *Walker) choose(draws int) int32 {
	best := w.enabled[w.random.IntN(len(w.enabled))]
	draws = min(draws, 2*len(w.enabled)-1)
	for range draws - 1 {
		if id := w.enabled[w.random.IntN(len(w.enabled))]; w.rank[id] > w.rank[best] {
			best = id
		}
	}
	w.work.left -= 4 * draws
	return best
}

func (w *Walker) restart() {
	w.marking, w.enabled = append(w.marking[:0], w.net.Initial...), w.enabled[:0]
	w.work.left -= 1 + len(w.marking)
	for id, t := range w.net.Transitions {
		w.unmet[id] = 0
		for _, need := range t.Needs {
			if !need.admits(w.marking[need.Place]) {
				w.unmet[id]++
			}
		}
		if w.unmet[id] == 0 {
			w.enable(int32(id))
		}
		w.work.left -= 4 + len(t.Needs)
	}
}

func (w *Walker) enable(id int32) {
	w.Fired[id], w.position[id], w.enabled = true, int32(len(w.enabled)), append(w.enabled, id)
}

func (w *Walker) disable(id int32) {
	last := w.enabled[len(w.enabled)-1]
	w.enabled[w.position[id]], w.position[last] = last, w.position[id]
	w.enabled = w.enabled[:len(w.enabled)-1]
}

// fire counts the needs that are lost before those that are met, so that no
// transition seems enabled half way.
func (w *Walker) fire(effect []Change) {
	w.work.left -= 8
	for _, c := range effect {
		before := w.marking[c.Place]
		for _, t := range w.tests[c.Place] {
			if t.admits(before) && !t.admits(before+c.By) {
				w.unmet[t.transition]++
				if w.unmet[t.transition] == 1 {
					w.disable(t.transition)
				}
			}
		}
	}
	for _, c := range effect {
		before := w.marking[c.Place]
		for _, t := range w.tests[c.Place] {
			if !t.admits(before) && t.admits(before+c.By) {
				w.unmet[t.transition]--
				if w.unmet[t.transition] == 0 {
					w.enable(t.transition)
				}
			}
		}
		w.marking[c.Place] += c.By
		w.work.left -= 2 + 2*len(w.tests[c.Place])
	}
}
