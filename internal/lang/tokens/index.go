package tokens

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An index is what can be known of a net before any run.
type index struct {
	places      []uses
	transitions []effects
	// unkeyed are the transitions that need no token.
	unkeyed  []int32
	byStep   map[system.StepID][]int32
	standFor map[*system.Activity][]PlaceID
	// many has for each place the count from which on all are alike, if the net says so.
	many []int64
}

// uses lists the transitions that have to do with one place.
type uses struct {
	// keyed are tried whenever the place is marked.
	keyed []int32
	// takers need tokens, shunners need few, and readers depend on it otherwise.
	takers, shunners, readers []int32
	// raisers and lowerers can change it so; resetters empty it.
	raisers, lowerers, resetters []int32
	// resetLike is a place with the same resetters, which those of one region tend to share.
	resetLike PlaceID
}

// effects lists the places that one transition has to do with.
type effects struct {
	reads, raises, lowers []PlaceID
	// rivals can make its Any false, or it theirs.
	rivals []int32
	// rank orders transitions so that none helps to enable one of lower rank.
	rank int32
	// key is the place under which it is filed.
	key PlaceID
	// resetsLike is the first transition that resets the same places.
	resetsLike int32
	// turns is set for at least one transition of every cycle of markings.
	turns bool
}

func newIndex(n *Net) *index {
	x := &index{
		places: make([]uses, len(n.Places)), transitions: make([]effects, len(n.Transitions)),
		byStep: make(map[system.StepID][]int32, len(n.Transitions)), standFor: make(map[*system.Activity][]PlaceID, len(n.Places)),
	}
	for p, place := range n.Places {
		x.standFor[place.At] = append(x.standFor[place.At], PlaceID(p))
	}
	for id, t := range n.Transitions {
		t.Take, t.Give, t.Reset, t.Any = merged(t.Take), merged(t.Give), set(t.Reset), set(t.Any)
		x.transitions[id], t.limits = effectsOf(t), limitsOf(t)
		x.enter(int32(id), t)
	}
	for id, t := range n.Transitions {
		x.key(int32(id), t)
		x.findRivals(int32(id), n)
	}
	x.groupResets(n)
	x.rank(n)
	x.findTurns(n)
	x.many = findMany(n)
	return x
}

// longBelow is the length from which Below is looked up, not gone through.
const longBelow = 64

func limitsOf(t *Transition) map[PlaceID]int64 {
	if len(t.Below) < longBelow {
		return nil
	}
	limits := make(map[PlaceID]int64, len(t.Below))
	for _, a := range t.Below {
		limits[a.Place] = min(cmp.Or(limits[a.Place], a.Weight), a.Weight)
	}
	return limits
}

// merged sorts arcs by place and adds up those to the same one. It drops those that
// move no token, as for a loop that need not run, so that an arc is always a token.
func merged(arcs []Arc) []Arc {
	if isEmpty := func(a Arc) bool { return a.Weight == 0 }; slices.ContainsFunc(arcs, isEmpty) {
		arcs = slices.DeleteFunc(slices.Clone(arcs), isEmpty)
	}
	if len(arcs) < 2 {
		return arcs
	}
	arcs = slices.Clone(arcs)
	slices.SortFunc(arcs, func(a, b Arc) int { return cmp.Compare(a.Place, b.Place) })
	sums := arcs[:1]
	for _, a := range arcs[1:] {
		if last := &sums[len(sums)-1]; last.Place == a.Place {
			last.Weight += a.Weight
		} else {
			sums = append(sums, a)
		}
	}
	return sums
}

func set(places []PlaceID) []PlaceID {
	places = slices.Clone(places)
	slices.Sort(places)
	return slices.Compact(places)
}

func has(sorted []PlaceID, p PlaceID) bool {
	_, found := slices.BinarySearch(sorted, p)
	return found
}

func weight(sorted []Arc, p PlaceID) int64 {
	if i, found := slices.BinarySearchFunc(sorted, p, func(a Arc, p PlaceID) int { return cmp.Compare(a.Place, p) }); found {
		return sorted[i].Weight
	}
	return 0
}

func effectsOf(t *Transition) effects {
	var e effects
	for _, a := range t.Take {
		if a.Weight > weight(t.Give, a.Place) {
			e.lowers = append(e.lowers, a.Place)
		}
	}
	for _, a := range t.Give {
		if a.Weight > weight(t.Take, a.Place) {
			e.raises = append(e.raises, a.Place)
		}
	}
	if t.Guard != nil {
		e.reads = append(e.reads, t.Guard.Reads()...)
	}
	e.reads, e.lowers = append(e.reads, t.Skim...), append(e.lowers, t.Skim...)
	for _, r := range t.Relays {
		e.reads, e.raises = append(e.reads, r.From), append(e.raises, r.To)
		if r.Move {
			e.lowers = append(e.lowers, r.From)
		}
	}
	return e
}

func (x *index) enter(id int32, t *Transition) {
	e := &x.transitions[id]
	x.byStep[t.Step] = append(x.byStep[t.Step], id)
	for _, a := range t.Take {
		x.places[a.Place].takers = append(x.places[a.Place].takers, id)
	}
	for _, a := range t.Below {
		x.places[a.Place].shunners = append(x.places[a.Place].shunners, id)
	}
	for _, p := range e.reads {
		x.places[p].readers = append(x.places[p].readers, id)
	}
	for _, p := range e.raises {
		x.places[p].raisers = append(x.places[p].raisers, id)
	}
	for _, p := range e.lowers {
		x.places[p].lowerers = append(x.places[p].lowerers, id)
	}
	for _, p := range t.Reset {
		x.places[p].resetters = append(x.places[p].resetters, id)
	}
}

// groupResets sets resetsLike and resetLike. Transitions that cancel one region are many, and their lists long.
func (x *index) groupResets(n *Net) {
	type ends struct{ first, last PlaceID }
	groups := map[ends][]int32{}
	for id, t := range n.Transitions {
		if len(t.Reset) == 0 {
			continue
		}
		key := ends{t.Reset[0], t.Reset[len(t.Reset)-1]}
		i := slices.IndexFunc(groups[key], func(other int32) bool { return slices.Equal(n.Transitions[other].Reset, t.Reset) })
		if i < 0 {
			i, groups[key] = len(groups[key]), append(groups[key], int32(id))
		}
		x.transitions[id].resetsLike = groups[key][i]
	}
	for p := 1; p < len(x.places); p++ {
		x.places[p].resetLike = PlaceID(p)
		if slices.Equal(x.places[p].resetters, x.places[p-1].resetters) {
			x.places[p].resetLike = x.places[p-1].resetLike
		}
	}
}

// key files a transition under the input that it shares with the fewest others.
func (x *index) key(id int32, t *Transition) {
	if len(t.Take) == 0 {
		x.unkeyed = append(x.unkeyed, id)
		return
	}
	p := slices.MinFunc(t.Take, func(a, b Arc) int {
		return cmp.Compare(len(x.places[a.Place].takers), len(x.places[b.Place].takers))
	}).Place
	x.places[p].keyed, x.transitions[id].key = append(x.places[p].keyed, id), p
}

// findRivals pairs a transition with those that can empty all of its Any. One
// that takes from it and gives to it cannot.
func (x *index) findRivals(id int32, n *Net) {
	wanted := n.Transitions[id].Any
	var drains []int32
	for _, p := range wanted {
		drains = append(append(drains, x.places[p].lowerers...), x.places[p].resetters...)
	}
	slices.Sort(drains)
	for _, other := range slices.Compact(drains) {
		t := n.Transitions[other]
		refills := slices.ContainsFunc(t.Give, func(a Arc) bool { return has(wanted, a.Place) && a.Weight > weight(t.Take, a.Place) })
		if !refills || len(t.Reset)+len(t.Skim)+len(t.Relays) > 0 {
			x.transitions[id].rivals = append(x.transitions[id].rivals, other)
			x.transitions[other].rivals = append(x.transitions[other].rivals, id)
		}
	}
}

// rank sorts the graph of who helps to enable whom. It has a node for each
// transition, and for each place one for its rise and one for its fall.
func (x *index) rank(n *Net) {
	count := int32(len(n.Transitions))
	rise := func(p PlaceID) int32 { return count + 2*p }
	anyOf := map[PlaceID][]int32{}
	g := graph.Graph{First: make([]int32, 1, 1+len(n.Transitions)+2*len(n.Places))}
	done := func() { g.First = append(g.First, int32(len(g.To))) }
	for id, t := range n.Transitions {
		for _, p := range x.transitions[id].raises {
			g.To = append(g.To, rise(p))
		}
		for _, p := range x.transitions[id].lowers {
			g.To = append(g.To, rise(p)+1)
		}
		for _, p := range t.Reset {
			g.To = append(g.To, rise(p)+1)
		}
		for _, p := range t.Any {
			anyOf[p] = append(anyOf[p], int32(id))
		}
		done()
	}
	for p, u := range x.places {
		g.To = append(append(append(g.To, u.takers...), u.readers...), anyOf[PlaceID(p)]...)
		done()
		g.To = append(append(g.To, u.shunners...), u.readers...)
		done()
	}
	component, _ := g.Components()
	for id := range x.transitions {
		x.transitions[id].rank = -component[id]
	}
}
