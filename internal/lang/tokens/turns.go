package tokens

import "slices"

// findTurns marks the transitions that need use up no token, and those that
// close a cycle in a depth-first search along the flow of tokens. A cycle of
// markings puts back every token that it uses up, so it has one of them.
func (x *index) findTurns(n *Net) {
	const unseen, open, closed = 0, 1, 2
	type frame struct {
		id          int32
		place, user int
	}
	status := make([]uint8, len(x.transitions))
	var stack []frame
	for root, t := range n.Transitions {
		if !slices.ContainsFunc(t.Take, func(a Arc) bool { return a.Weight > weight(t.Give, a.Place) }) {
			x.transitions[root].turns = true
		}
		if status[root] == unseen {
			status[root], stack = open, append(stack, frame{id: int32(root)})
		}
		for len(stack) > 0 {
			f := &stack[len(stack)-1]
			e := &x.transitions[f.id]
			if f.place == len(e.raises) {
				status[f.id], stack = closed, stack[:len(stack)-1]
				continue
			}
			users := x.places[e.raises[f.place]].lowerers
			if f.user == len(users) {
				f.place, f.user = f.place+1, 0
				continue
			}
			next := users[f.user]
			f.user++
			e.turns = e.turns || status[next] == open
			if status[next] == unseen {
				status[next], stack = open, append(stack, frame{id: next})
			}
		}
	}
}
