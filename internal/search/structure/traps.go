package structure

import "slices"

// traps finds sets of places that can never lose their last token: each transition that
// lowers one of the places leaves a token on one, by its effect or because it needs
// more there than it takes. So a trap that is marked at first is marked for ever.
type traps struct {
	*Net
	work *allowance
	// fillers lists, by place, the transitions after which it is certainly marked.
	// fills counts those places by transition.
	fillers [][]int32
	fills   []int
}

func newTraps(n *Net, work *allowance) *traps {
	x := &traps{n, work, make([][]int32, len(n.Initial)), make([]int, len(n.Transitions))}
	least := make([]int64, len(n.Initial))
	for id, t := range n.Transitions {
		var touched []int32
		for _, need := range t.Needs {
			if !need.AtMost {
				least[need.Place], touched = max(least[need.Place], need.Count), append(touched, need.Place)
			}
		}
		for _, c := range t.Effect {
			least[c.Place], touched = least[c.Place]+c.By, append(touched, c.Place)
		}
		for _, p := range touched {
			if least[p] > 0 {
				x.fillers[p] = append(x.fillers[p], int32(id))
				x.fills[id]++
			}
			least[p] = 0
		}
	}
	return x
}

// emptyIn returns a small trap that is marked at first and empty in a marking, as the
// clause that it has a token. It returns nil if there is none.
func (x *traps) emptyIn(marking []int64) (c Clause) {
	inside := make([]bool, len(marking))
	for p, count := range marking {
		inside[p] = count == 0
	}
	if !x.shrink(inside) {
		return nil
	}
	for p := range inside {
		if inside[p] && !x.work.spent() {
			smaller := slices.Clone(inside)
			smaller[p] = false
			if x.shrink(smaller) {
				copy(inside, smaller)
			}
		}
	}
	for p := range inside {
		if inside[p] {
			c = append(c, Bound{int32(p), false, 1})
		}
	}
	return c
}

// shrink cuts a set down to the largest trap in it, and reports whether that is marked at first.
func (x *traps) shrink(inside []bool) bool {
	fills := slices.Clone(x.fills)
	var out []int32
	drop := func(id int32) {
		for _, c := range x.Transitions[id].Effect {
			if c.By < 0 && inside[c.Place] {
				inside[c.Place], out = false, append(out, c.Place)
			}
		}
	}
	for p := range inside {
		if !inside[p] {
			out = append(out, int32(p))
		}
	}
	for id, count := range fills {
		if count == 0 {
			drop(int32(id))
		}
	}
	x.work.left -= 4 * (len(inside) + len(fills))
	for i := 0; i < len(out); i++ {
		x.work.left -= 2 * len(x.fillers[out[i]])
		for _, id := range x.fillers[out[i]] {
			fills[id]--
			if fills[id] == 0 {
				drop(id)
			}
		}
	}
	for p, count := range x.Initial {
		if inside[p] && count > 0 {
			return true
		}
	}
	return false
}
