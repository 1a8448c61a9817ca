package structure

import (
	"fmt"
	"math/big"
)

// An equation is the state equation of a net: a reachable marking is the initial
// one plus the effect of each transition, times how often it has fired.
type equation struct {
	initial []int64
	// column numbers the transitions by their effect, for those with the same are one unknown.
	column  []int
	columns int
	// rows has, by place, what each column does to it.
	rows [][]entry
}

type entry struct {
	column int
	by     int64
}

func newEquation(n *Net) *equation {
	e := &equation{initial: n.Initial, rows: make([][]entry, len(n.Initial))}
	known := map[string]int{}
	for _, t := range n.Transitions {
		key := fmt.Sprint(t.Effect)
		if _, ok := known[key]; !ok {
			known[key] = len(known)
			for _, c := range t.Effect {
				e.rows[c.Place] = append(e.rows[c.Place], entry{known[key], c.By})
			}
		}
		e.column = append(e.column, known[key])
	}
	e.columns = len(known)
	return e
}

// separate checks, in exact arithmetic, that weights on places prove that no reachable
// marking lies between low and high. If so, it returns a clause that is true of all
// reachable markings and false of all those.
//
// If no transition raises the weighted sum of tokens, no reachable marking has a larger
// sum than the initial one. The least sum between the bounds is that with low on the
// places of positive weight, and high on those of negative weight. If even that is
// larger, a reachable marking has to pass one of these bounds. Nothing here depends on
// how the weights were found, or on when a transition is enabled.
func (e *equation) separate(weights []Change, low, high []int64) (c Clause, ok bool) {
	var excess, x, y big.Int
	gains := map[int]*big.Int{}
	for _, w := range weights {
		bound := Bound{w.Place, false, low[w.Place]}
		if w.By < 0 {
			bound = Bound{w.Place, true, high[w.Place]}
		}
		if bound.Count == unlimited {
			return nil, false
		}
		c = append(c, bound.Not())
		y.SetInt64(w.By)
		excess.Add(&excess, x.Mul(x.SetInt64(bound.Count-e.initial[w.Place]), &y))
		for _, entry := range e.rows[w.Place] {
			if gains[entry.column] == nil {
				gains[entry.column] = new(big.Int)
			}
			gain := gains[entry.column]
			gain.Add(gain, x.Mul(x.SetInt64(entry.by), &y))
		}
	}
	for _, gain := range gains {
		if gain.Sign() > 0 {
			return nil, false
		}
	}
	return c, excess.Sign() > 0
}
