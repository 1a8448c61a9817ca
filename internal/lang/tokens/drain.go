package tokens

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// A net drains if it can end properly from every marking, reachable or not. That needs no
// search, and so does not care how tokens pile up in a loop around inclusive gateways.
//
// An exit of a place is a transition that takes a token from it, and is enabled whenever the
// place is marked and the exit's blockers are empty. The busy places are those with an exit, and all
// work. Each gets a level, so that some of its exits give only to busy places of lower levels:
// firing such exits comes to an end. If moreover each busy place has such an exit whose blockers
// are busy, and none waits for itself by way of them, one of these exits is enabled as long as a
// busy place is marked. So no marking is stuck, and all can be emptied of busy tokens. That is
// an end if every transition needs one.

// A Yielding is a Guard that is true whenever some places are empty.
type Yielding interface {
	YieldsTo() []PlaceID
}

type exit struct {
	place           PlaceID
	gives, blockers []PlaceID
}

// blockers returns those of a transition that lowers p, if it is an exit of p.
func (g *game) blockers(id int32, p PlaceID) (places []PlaceID, isExit bool) {
	t := g.Transitions[id]
	switch {
	case t.Ghost, t.LastResort, t.Faults > g.opts.Faults, weight(t.Give, p) > 0, len(t.Any) > 0 && !has(t.Any, p),
		slices.ContainsFunc(t.Take, func(a Arc) bool { return a != Arc{p, 1} }),
		slices.ContainsFunc(t.Ops, func(op values.Op) bool { return op.Test != nil && op.Test != values.Free() }),
		len(t.Take) == 0 && len(t.Any) == 0:
		return nil, false
	}
	if t.Guard != nil {
		guard, ok := t.Guard.(Yielding)
		if !ok {
			return nil, false
		}
		places = guard.YieldsTo()
	}
	for _, a := range t.Below {
		places = append(places, a.Place)
	}
	return places, true
}

// drains looks only at the places that can be marked and the transitions that can fire.
func (o *outline) drains(marked, possible []bool) bool {
	var exits []exit
	busy := make([]bool, len(o.Places))
	for i, u := range o.index.places {
		p := PlaceID(i)
		busy[p] = marked[p] && o.workflow.IsWork(p)
		for _, id := range u.lowerers {
			blockers, ok := o.blockers(id, p)
			if !o.spend(len(blockers)) {
				return false
			}
			if ok && marked[p] {
				blockers = slices.DeleteFunc(blockers, func(b PlaceID) bool { return !marked[b] })
				busy[p], exits = true, append(exits, exit{p, o.index.transitions[id].raises, blockers})
			}
		}
	}
	for id, t := range o.Transitions {
		needsBusy := slices.ContainsFunc(t.Take, func(a Arc) bool { return busy[a.Place] }) ||
			len(t.Any) > 0 && !slices.ContainsFunc(t.Any, func(p PlaceID) bool { return marked[p] && !busy[p] })
		if possible[id] && !needsBusy {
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
		return !slices.ContainsFunc(e.blockers, func(p PlaceID) bool { return moves[p] == 0 })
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
