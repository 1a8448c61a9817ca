package tokens

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// A Yielding is a Guard that is true whenever some places are empty.
type Yielding interface {
	YieldsTo() []PlaceID
}

// An exit is a way to take a token from a place that is open, whatever the data, whenever the
// place is marked and the blockers are empty. It gives tokens to no other places than those listed.
type exit struct {
	place           PlaceID
	gives, blockers []PlaceID
}

// blockers returns those of a transition that lowers p. ok is false if it may
// need more than a token there, their being empty, and its data.
func (g *game) blockers(id int32, p PlaceID) (places []PlaceID, ok bool) {
	t := g.Transitions[id]
	if t.Ghost || t.Faults > g.opts.Faults || weight(t.Give, p) > 0 || len(t.Take)+len(t.Any) == 0 ||
		len(t.Any) > 0 && !has(t.Any, p) || slices.ContainsFunc(t.Take, func(a Arc) bool { return a != Arc{p, 1} }) {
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

func (t *Transition) dependsOnData() bool {
	return t.LastResort || slices.ContainsFunc(t.Ops, func(op values.Op) bool { return op.Test != nil && op.Test != values.Free() })
}

// exits lists those of a place: each transition that does not depend on data, by itself and
// with the tests that it lets pass, and all the alternatives of a decision as one.
func (g *game) exits(p PlaceID) (found []exit) {
	alternatives := exit{place: p}
	for _, id := range g.index.places[p].lowerers {
		blockers, ok := g.blockers(id, p)
		if !ok {
			continue
		}
		e := exit{p, g.index.transitions[id].raises, blockers}
		alternatives.gives, alternatives.blockers = append(alternatives.gives, e.gives...), append(alternatives.blockers, blockers...)
		if g.Transitions[id].dependsOnData() {
			continue
		}
		found = append(found, e)
		if g.values != nil {
			steps := maxLookahead
			found = g.lookAhead(found, e, id, "", &steps)
		}
	}
	keepsToken := func(id int32) bool {
		_, ok := g.blockers(id, p)
		return !ok && g.Transitions[id].Faults <= g.opts.Faults
	}
	if g.Places[p].Decides && !slices.ContainsFunc(g.index.places[p].takers, keepsToken) {
		found = append(found, alternatives)
	}
	return found
}

// maxLookahead is how many transitions are tried behind one that forgets data.
const maxLookahead = 32

// lookAhead adds the exits that go on at once after the last transition of one. A test can
// then have any result that it has for unknown data, if it reads only what has just been forgotten.
// So a loop can be left if a task in it writes what its condition reads.
func (g *game) lookAhead(found []exit, e exit, last int32, unknown values.Set, steps *int) []exit {
	if effects := g.values.effects[last]; effects.Forgets {
		unknown = unknown.Or(effects.Writes)
	} else {
		unknown = unknown.Minus(effects.Reads).Minus(effects.Writes)
	}
	if unknown == "" {
		return found
	}
	for _, a := range g.Transitions[last].Give {
		for _, id := range g.index.places[a.Place].lowerers {
			*steps--
			at := slices.Index(e.gives, a.Place)
			if *steps < 0 || a.Weight > 1 || at < 0 || len(g.Transitions[last].Relays) > 0 || !g.isOpen(id, a.Place, unknown) {
				continue
			}
			further := exit{e.place, slices.Concat(e.gives[:at], e.gives[at+1:], g.index.transitions[id].raises), e.blockers}
			found = g.lookAhead(append(found, further), further, id, unknown, steps)
		}
	}
	return found
}

// isOpen reports whether a transition is sure to take a token from p while some terms are unknown.
func (g *game) isOpen(id int32, p PlaceID, unknown values.Set) bool {
	t := g.Transitions[id]
	if blockers, ok := g.blockers(id, p); !ok || len(blockers) > 0 || t.LastResort {
		return false
	}
	return !t.dependsOnData() || g.values.effects[id].Reads.Minus(unknown) == "" &&
		g.values.store.Ways(make(values.Cells, len(g.values.store.Terms())), g.point(id)) > 0
}
