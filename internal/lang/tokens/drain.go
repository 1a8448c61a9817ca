package tokens

import "slices"

// A net drains if it can end properly from every marking, reachable or not. That needs no
// search, and so does not care how tokens pile up in a loop around inclusive gateways.
//
// The busy places are all work, and the others that have an exit and no owner. Each gets a level,
// so that some of its exits give only to busy places of lower levels: taking such exits comes to an
// end. If moreover each busy place has such an exit whose blockers are busy, and none waits for
// itself by way of them, one of these exits is open as long as a busy place is marked. So no marking
// is stuck, and all can be emptied of busy tokens. That is an end if every transition needs a token
// that is busy or has an owner.

// drains looks only at the places that can be marked and the transitions that can fire.
func (o *outline) drains(marked, possible []bool) bool {
	var exits []exit
	busy, owners := make([]bool, len(o.Places)), o.owners(possible)
	for i := range o.Places {
		if p := PlaceID(i); marked[p] && owners[p] < 0 {
			own := o.exits(p)
			for _, e := range own {
				if !o.spend(len(e.gives) + len(e.blockers)) {
					return false
				}
			}
			busy[p], exits = len(own) > 0 || o.workflow.IsWork(p), append(exits, own...)
		}
	}
	emptied := func(p PlaceID) bool { return busy[p] || owners[p] >= 0 || !marked[p] }
	for id, t := range o.Transitions {
		ceases := slices.ContainsFunc(t.Take, func(a Arc) bool { return emptied(a.Place) }) ||
			len(t.Any) > 0 && !slices.ContainsFunc(t.Any, func(p PlaceID) bool { return !emptied(p) })
		if possible[id] && !ceases {
			return false
		}
	}
	level := o.order(exits, func(e exit, level []int) bool {
		return !slices.ContainsFunc(e.gives, func(p PlaceID) bool { return busy[p] && level[p] == 0 })
	})
	exits = slices.DeleteFunc(exits, func(e exit) bool {
		return level[e.place] == 0 || slices.ContainsFunc(e.gives, func(p PlaceID) bool { return busy[p] && (level[p] == 0 || level[p] >= level[e.place]) })
	})
	moves := o.order(exits, func(e exit, moves []int) bool {
		return !slices.ContainsFunc(e.blockers, func(p PlaceID) bool { return marked[p] && moves[p] == 0 })
	})
	for p := range busy {
		if busy[p] && moves[p] == 0 {
			return false
		}
	}
	return true
}

// order numbers the places from 1, each as soon as one of its exits is ready. The others keep 0.
func (o *outline) order(exits []exit, ready func(exit, []int) bool) []int {
	number, count := make([]int, len(o.Places)), 0
	for grown := true; grown && o.spend(4*len(exits)); {
		grown = false
		for _, e := range slices.Backward(exits) {
			if number[e.place] == 0 && ready(e, number) {
				count++
				number[e.place], grown = count, true
			}
		}
	}
	return number
}

// owners gives places that are no work an owner, or else -1. That is a place of work which is
// marked whenever they are, as a task is running whenever its boundary event listens.
func (o *outline) owners(possible []bool) []PlaceID {
	owners := slices.Repeat([]PlaceID{-1}, len(o.Places))
	for i, u := range o.index.places {
		p := PlaceID(i)
		if len(u.raisers) == 0 || o.Places[p].Initial > 0 || o.workflow.IsWork(p) {
			continue
		}
		candidates := slices.Clone(o.index.transitions[u.raisers[0]].raises)
		for _, a := range o.Transitions[u.raisers[0]].Take {
			candidates = append(candidates, owners[a.Place])
		}
		for _, w := range candidates {
			if w >= 0 && owners[p] < 0 && o.workflow.IsWork(w) && o.owns(w, p, owners, possible) {
				owners[p] = w
			}
		}
	}
	return owners
}

// owns reports whether w is marked after all that raises p, and p empty after all that can empty w.
func (o *outline) owns(w, p PlaceID, owners []PlaceID, possible []bool) bool {
	raisers, emptiers := o.index.places[p].raisers, slices.Concat(o.index.places[w].lowerers, o.index.places[w].resetters)
	return o.spend(len(raisers)+len(emptiers)) && !slices.ContainsFunc(raisers, func(id int32) bool {
		t := o.Transitions[id]
		return possible[id] && weight(t.Give, w) == 0 && !slices.ContainsFunc(t.Take, func(a Arc) bool { return owners[a.Place] == w })
	}) && !slices.ContainsFunc(emptiers, func(id int32) bool {
		t := o.Transitions[id]
		return possible[id] && weight(t.Give, w) == 0 && (!has(t.Reset, p) || weight(t.Give, p) > 0)
	})
}
