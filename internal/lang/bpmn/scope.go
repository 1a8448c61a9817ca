package bpmn

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A scope is room for one instance of a process, a sub-process or a handler.
type scope struct {
	// of has the members that run in it.
	of     *node
	parent *scope
	// host is the activity whose body it is, or nil.
	host *run
	// busy is marked while there is an instance.
	busy placeID
	// opening takes the scope for a new instance.
	opening move
	inner   *region
	guards  *listeners
	places  map[placeKey]placeID
	// held lists the work places in front of and inside each node.
	held map[*node][]placeID
	// armed lists the places that are marked while each boundary event listens.
	armed map[*node][]placeID
	// deciding has the places on which a split chooses its flows.
	deciding map[placeID]bool
	// copies is how many scopes the diagram's net has for the same node.
	copies int
	// crowded has the members that may need room for several instances.
	// recurring has those that are meant to, since only a cyclic timer leads to them.
	crowded, recurring map[*node]bool
}

// maxCopies limits how far concurrent instances within each other multiply.
const maxCopies = 64

// affordable is how many instances get room in each of so many copies of a scope.
func (b *builder) affordable(copies int) int {
	return min(b.bounds.Instances, max(max(maxCopies, b.bounds.Instances)/copies, 1))
}

// slots makes room for the instances of a body within a region, and returns the
// ghost that would open one more. An instance takes the first free slot.
func (b *builder) slots(of *node, parent *scope, within *region, concurrent bool) (slots []*scope, full move) {
	count, copies := 1, 1
	if parent != nil {
		copies = parent.copies
	}
	if concurrent {
		count = b.affordable(copies)
	}
	crowded, recurring := crowded(of), recurring(of)
	var taken []placeID
	for range count {
		sc := &scope{
			of: of, parent: parent, busy: b.workPlace(within, of.Activity), inner: &region{parent: within}, copies: copies * count, crowded: crowded,
			places: make(map[placeKey]placeID, len(of.members)), held: make(map[*node][]placeID, len(of.members)), deciding: map[placeID]bool{},
			recurring: recurring, armed: map[*node][]placeID{},
		}
		b.scopes[of] = append(b.scopes[of], sc)
		sc.guards = b.listen(sc.inner, handlerStarts(of))
		sc.opening = join(reading(taken...), shunning(sc.busy), giving(sc.busy), sc.guards.arming, b.opened(sc))
		slots, taken = append(slots, sc), append(taken, sc.busy)
	}
	return slots, join(taking(taken...), giving(taken...), move{Ghost: true})
}

// handlerStarts lists the start events of a container's event sub-processes.
func handlerStarts(container *node) (starts []*node) {
	for _, n := range container.members {
		if n.byEvent && !n.forCompensation {
			starts = append(starts, startEvents(n)...)
		}
	}
	return starts
}

func startEvents(container *node) []*node {
	return slices.DeleteFunc(slices.Clone(container.members), func(n *node) bool { return n.kind != start })
}

// unconnected lists the nodes that start a container which has no start event.
func unconnected(container *node) []*node {
	return slices.DeleteFunc(slices.Clone(container.members), func(n *node) bool {
		return len(n.in) > 0 || n.kind == boundary || n.byEvent || n.forCompensation || n.kind == catch && n.has("link")
	})
}

// at returns a work place of a node in this scope.
func (b *builder) at(sc *scope, n *node, role string) placeID {
	p, known := sc.places[placeKey{n.Activity, role}]
	if !known {
		p = b.workPlace(sc.inner, n.Activity)
		sc.places[placeKey{n.Activity, role}], sc.held[n] = p, append(sc.held[n], p)
	}
	return p
}

// entry is the place of a token that reaches a node other than by a flow.
func (b *builder) entry(sc *scope, n *node) placeID { return b.at(sc, n, "entry") }

// on returns the place of a flow. The flows after an event-based gateway share
// one, so that their targets compete for the token.
func (b *builder) on(sc *scope, f *flow) placeID {
	if f.from.kind == eventBased {
		return b.at(sc, f.from, "waiting")
	}
	p, known := sc.places[placeKey{at: f.Activity}]
	if !known {
		p = b.workPlace(sc.inner, f.Activity)
		b.net.Places[p].Single = f.from.gives == 1 && f.to.takes == 1 && !sc.recurring[f.from]
		sc.places[placeKey{at: f.Activity}], sc.held[f.to] = p, append(sc.held[f.to], p)
	}
	return p
}

// inputs lists the places from which a node takes tokens.
func (b *builder) inputs(sc *scope, n *node) (places []placeID) {
	for _, f := range n.in {
		places = append(places, b.on(sc, f))
	}
	if n.kind == catch && len(n.links) > 0 {
		b.entry(sc, n)
	}
	if p, ok := sc.places[placeKey{n.Activity, "entry"}]; ok {
		places = append(places, p)
	}
	return places
}

// arrivals lists the ways for a node to get its token from any one input. The
// tokens of an activity that needs several can come by different ones.
func (b *builder) arrivals(sc *scope, n *node) (ways []move) {
	for _, p := range b.inputs(sc, n) {
		ways = append(ways, taking(p))
	}
	if n.takes <= 1 {
		return ways
	}
	gathered := b.at(sc, n, "gathered")
	b.add(system.Tau, ways, giving(gathered))
	b.meaning.blocks(gathered, n, "further tokens")
	return []move{{Take: []tokens.Arc{{Place: gathered, Weight: n.takes}}}}
}

// beginnings lists the ways to put the first tokens into a scope that its
// parent opens.
func (b *builder) beginnings(sc *scope) (ways []move) {
	first := startEvents(sc.of)
	alternatives := sc.of.kind == process || sc.of.byEvent
	plain := slices.DeleteFunc(slices.Clone(first), func(n *node) bool { return len(n.triggers) > 0 })
	switch {
	case len(first) == 0:
		first, alternatives = unconnected(sc.of), sc.of.Tag == "adHocSubProcess"
	case len(plain) > 0:
		first = plain
	}
	var together move
	for _, n := range first {
		ways = append(ways, giving(b.entry(sc, n)))
		together.Give = append(together.Give, ways[len(ways)-1].Give...)
	}
	if alternatives && len(ways) > 0 {
		return ways
	}
	return []move{together}
}

// fill translates the members of a scope. Handlers come last, when it is known
// what is thrown to them.
func (b *builder) fill(sc *scope) {
	if !b.enter(sc.of) {
		return
	}
	defer b.leave()
	for _, n := range sc.of.members {
		if !n.byEvent && (!n.forCompensation || len(n.in) > 0) {
			b.node(sc, n)
		}
	}
	for _, n := range sc.of.members {
		if n.byEvent && !n.forCompensation {
			b.eventSubProcess(sc, n)
		}
	}
}

func (b *builder) node(sc *scope, n *node) {
	switch {
	case n.isActivity():
		b.skip(sc, n)
		b.activity(sc, n)
	case n.kind < start:
		b.gateway(sc, n)
	case n.kind == throw || n.kind == end:
		b.throwEvents(sc, n)
	case n.kind != boundary:
		b.catchEvent(sc, n)
	}
}

// poolStarts lists the nodes that can create an instance of a process.
func poolStarts(p *node) []*node {
	starts := startEvents(p)
	for _, n := range p.members {
		switch {
		case !n.instantiates || len(n.in) > 0:
		case n.kind == task && n.isAtomic(), n.kind == parallel:
			starts = append(starts, n)
		case n.kind == eventBased && !slices.ContainsFunc(n.out, func(f *flow) bool { return f.to.kind != catch && (f.to.kind != task || !f.to.isAtomic()) }):
			for _, f := range n.out {
				starts = append(starts, f.to)
			}
		}
	}
	return starts
}

// pool translates a process that runs on its own. The outside world starts it
// once, by any of its start events; other pools start it as often as they like.
func (b *builder) pool(p *node) {
	starts := poolStarts(p)
	slots, full := b.slots(p, nil, nil, slices.ContainsFunc(starts, b.isWired))
	fresh := b.place(nil, p.Activity)
	b.net.Places[fresh].Initial = 1
	if len(starts) == 0 {
		b.add(system.Tau, b.beginnings(slots[0]), taking(fresh), slots[0].opening)
	}
	for _, n := range starts {
		ways := b.startTriggers(n, fresh)
		b.add(system.Tau, ways, full)
		b.stayUnfired(n, ways)
		for _, sc := range slots {
			b.add(b.step(n.wholeStep()), ways, sc.opening, b.sending(n), b.departure(sc, n))
		}
	}
	for _, sc := range slots {
		b.fill(sc)
		b.addOne(system.Tau, taking(sc.busy)).completing(sc.inner)
	}
}

// isWired reports whether something in the diagram triggers a node.
func (b *builder) isWired(n *node) bool { return len(n.receives) > 0 || len(b.signalsOf(n)) > 0 }

func (b *builder) startTriggers(n *node, fresh placeID) (ways []move) {
	used := move{Reset: []placeID{fresh}}
	for _, f := range n.receives {
		ways = append(ways, join(taking(b.mailbox(f)), used))
	}
	for _, signal := range b.signalsOf(n) {
		always, heard := b.globalPlace(n.Activity, "listening"), b.place(nil, n.Activity)
		b.net.Places[always].Initial = 1
		b.listens[signal] = append(b.listens[signal], tokens.Relay{From: always, To: heard})
		ways = append(ways, join(taking(heard), used))
	}
	if b.isExternal(n) {
		ways = append(ways, taking(fresh))
	}
	return ways
}
