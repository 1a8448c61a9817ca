package bpmn

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

func (b *builder) gateway(sc *scope, n *node) {
	inputs := b.inputs(sc, n)
	switch passed := n.wholeStep(); {
	case len(inputs) == 0:
	case n.kind == exclusive && (len(n.out) > 1 || slices.ContainsFunc(n.out, b.evaluates)):
		b.exclusive(sc, n)
	case n.kind == eventBased && len(n.out) > 0:
		b.add(b.step(passed), b.arrivals(sc, n), giving(b.on(sc, n.out[0])), b.writing(sc, n))
	case n.kind == parallel && n.Tag != "eventBasedGateway":
		b.addOne(b.step(passed), taking(inputs...), b.departure(sc, n))
		b.meaning.joins(n, inputs)
	case n.Tag == "complexGateway" && len(n.in) > 1:
		b.complexJoin(sc, n, inputs)
	case n.kind == inclusive && len(n.in) > 1:
		b.addOne(b.step(passed), move{Any: inputs, Skim: inputs}, b.departure(sc, n)).then(func(t *move) {
			t.Guard = newUpstream(sc, n, inputs)
		})
		b.meaning.joins(n, inputs)
	default:
		b.add(b.step(passed), b.arrivals(sc, n), b.departure(sc, n))
	}
}

// complexJoin fires at any time after its first token, since its condition is not
// evaluated. It then waits for the others as an inclusive join does, and takes
// them away. If its flows have conditions, these may pass tokens on again.
func (b *builder) complexJoin(sc *scope, n *node, inputs []placeID) {
	passed, fired := b.step(n.wholeStep()), b.memoryPlace(sc.inner, n.Activity)
	b.addOne(passed, move{Any: inputs, Skim: inputs}, shunning(fired), giving(fired), b.departure(sc, n))
	reset, wait := join(taking(fired), move{Skim: inputs}), func(t *move) { t.Guard = newUpstream(sc, n, inputs) }
	b.addOne(system.Tau, reset).then(wait)
	if slices.ContainsFunc(n.out, func(f *flow) bool { return f.conditional }) {
		b.addOne(passed, reset, b.departure(sc, n)).then(wait)
	}
	b.meaning.joins(n, inputs)
}

// upstream is the condition of an inclusive join (BPMN 2.0, "Inclusive Gateway"
// in the execution semantics): it waits for every token that can reach one of
// its empty flows and none of its marked ones.
type upstream struct {
	inputs  []placeID
	sources []origin
}

// An origin is a place from which a token can reach some inputs of a join.
type origin struct {
	place  placeID
	inputs []placeID
	// undecided marks a split that has yet to choose, which is always waited for.
	undecided bool
}

func newUpstream(sc *scope, join *node, inputs []placeID) *upstream {
	var order []*node
	reaches := map[*node][]placeID{}
	for i, f := range join.in {
		for _, n := range reach(f.from, join, (*node).predecessors) {
			if reaches[n] == nil {
				order = append(order, n)
			}
			reaches[n] = append(reaches[n], inputs[i])
		}
	}
	// What can reach every input never holds the join up.
	misses := func(n *node) bool { return len(reaches[n]) < len(join.in) }
	u := &upstream{inputs: inputs}
	for _, n := range order {
		splits := slices.ContainsFunc(n.out, func(f *flow) bool { return misses(f.to) })
		for _, p := range sc.held[n] {
			if misses(n) || sc.deciding[p] && splits {
				u.sources = append(u.sources, origin{p, reaches[n], sc.deciding[p]})
			}
		}
	}
	return u
}

func (u *upstream) Reads() []placeID { return append(u.YieldsTo(), u.inputs...) }

func (u *upstream) YieldsTo() (places []placeID) {
	for _, s := range u.sources {
		places = append(places, s.place)
	}
	return places
}

func (u *upstream) Blockers(m tokens.Marking, buf []placeID) []placeID {
	for _, s := range u.sources {
		switch {
		case m[s.place] == 0:
		case s.undecided:
			return append(buf, s.place)
		case !slices.ContainsFunc(s.inputs, func(p placeID) bool { return m[p] > 0 }):
			return append(append(buf, s.place), s.inputs...)
		}
	}
	return buf
}
