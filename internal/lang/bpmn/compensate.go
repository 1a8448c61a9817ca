package bpmn

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Each activity with a compensation handler has a place that counts how often it
// has completed and not been compensated. Past the bound another place says that
// there are more, and the handler can then run any number of times more.

func (b *builder) completed(n *node) placeID { return b.globalPlace(n.Activity, "completed") }

func (b *builder) uncounted(n *node) placeID { return b.globalPlace(n.Activity, "uncounted") }

// remember lists the ways to note that an activity has completed.
func (b *builder) remember(n *node) []move {
	if n.handler == nil || !b.compensates {
		return []move{{}}
	}
	full := []tokens.Arc{{Place: b.completed(n), Weight: int64(b.bounds.Compensations)}}
	return []move{join(move{Below: full}, giving(b.completed(n))), join(move{Take: full, Give: full}, setting(b.uncounted(n)))}
}

// forget lists the ways to withdraw what has completed inside an activity that is
// interrupted. In a loop, that of earlier rounds stays and cannot be told apart.
func (b *builder) forget(n *node) []move {
	var m move
	if n.body == n && b.compensates {
		for _, u := range undoable(n.members) {
			m.Reset = append(m.Reset, b.completed(u.node), b.uncounted(u.node))
		}
	}
	if len(m.Reset) > 0 && mayRepeat(n) {
		return []move{m, {}}
	}
	return []move{m}
}

// An undo is an activity to compensate, with those that have to go first.
type undo struct {
	*node
	after []*node
}

// undoable lists the activities with a handler among some nodes and inside
// them. What comes later in the flow is compensated first.
func undoable(nodes []*node) (all []undo) {
	inside, downstream := map[*node][]undo{}, map[*node][]*node{}
	for _, n := range nodes {
		switch {
		case n.forCompensation || n.byEvent:
		case n.handler != nil:
			inside[n] = []undo{{node: n}}
		default:
			inside[n] = undoable(n.members)
		}
		if len(inside[n]) > 0 {
			downstream[n] = reach(n, nil, (*node).successors)
		}
	}
	for _, n := range nodes {
		var later []*node
		for _, next := range downstream[n] {
			if len(inside[next]) > 0 && !slices.Contains(downstream[next], n) {
				for _, u := range inside[next] {
					later = append(later, u.node)
				}
			}
		}
		for _, u := range inside[n] {
			all = append(all, undo{u.node, slices.Concat(u.after, later)})
		}
	}
	return all
}

// compensation returns the moves that begin and finish the compensation which
// an event asks for: of one activity, or of all in its scope. The handlers run
// one at a time, or else all at once.
func (b *builder) compensation(sc *scope, event, target *node) (begin, finish move) {
	nodes := event.parent.members
	if target != nil {
		nodes = []*node{target}
	} else if event.parent.byEvent {
		nodes = event.parent.parent.members
	}
	turn := b.at(sc, event, "compensating")
	begin, finish = giving(turn), taking(turn)
	for _, u := range undoable(nodes) {
		if slices.Contains(b.entered, u.handler) {
			continue
		}
		b.addOne(system.Tau, reading(turn, b.uncounted(u.node)), move{Ghost: true})
		before, after := taking(turn), giving(turn)
		if b.platform.compensatesAtOnce() {
			u.after, before, after = nil, reading(turn), move{}
		}
		busy := b.runHandler(sc, event, u, combine(b.undoing(u), []move{before}), after)
		finish = join(finish, shunning(append(busy, b.completed(u.node))...))
	}
	return begin, finish
}

// undoing lists the ways to pick one completion of an activity. Of several, all but
// the earliest may be more recent than those of the activities that follow it.
func (b *builder) undoing(u undo) []move {
	completed, counted := b.completed(u.node), move{Reset: []placeID{b.uncounted(u.node)}}
	inOrder := join(taking(completed), counted)
	for _, first := range u.after {
		inOrder = join(inOrder, shunning(b.completed(first)))
	}
	ways := []move{inOrder, reading(b.uncounted(u.node))}
	if b.platform == camunda8 && u.loop != nil { // one handler stands for all instances
		ways = append(ways, join(inOrder, move{Reset: []placeID{completed}}))
	}
	if len(u.after) > 0 && mayRepeat(u.parent) {
		ways = append(ways, join(taking(completed), reading(completed), counted))
	}
	return ways
}

// runHandler translates the compensation handler of an activity, which has the effect
// after when it is done. It returns the places that are marked while it runs.
func (b *builder) runHandler(parent *scope, event *node, u undo, ready []move, after move) (busy []placeID) {
	handler := u.handler
	if !b.enter(handler) {
		return nil
	}
	defer b.leave()
	holder := handler
	if !handler.byEvent {
		holder = &node{Activity: handler.Activity}
	}
	concurrent := b.platform.compensatesAtOnce() && mayRepeat(u.node)
	slots, full := b.slots(holder, parent, parent.inner, concurrent)
	if concurrent {
		b.add(system.Tau, ready, full)
	}
	for _, sc := range slots {
		b.handlerInstance(sc, event, handler, ready, after)
		busy = append(busy, sc.busy)
	}
	return busy
}

func (b *builder) handlerInstance(sc *scope, event, handler *node, ready []move, after move) {
	parent, done := sc.parent, system.Tau
	parent.held[event] = append(parent.held[event], sc.busy)
	if handler.byEvent {
		b.add(b.step(system.Step{Kind: system.Enter, At: handler.Activity, Effect: true}), combine(b.beginnings(sc), ready), sc.opening)
		b.fill(sc)
		done = b.step(system.Step{Kind: system.Leave, At: handler.Activity, Done: true})
	} else {
		b.add(system.Tau, ready, sc.opening, giving(b.entry(sc, handler)))
		alone := *handler
		alone.in, alone.out, alone.boundaries, alone.takes = nil, nil, nil, 1
		if alone.body == handler {
			alone.body = &alone
		}
		b.activity(sc, &alone)
	}
	b.addOne(done, taking(sc.busy), after).completing(sc.inner)
}

// mayRepeat reports whether an activity lies in a loop.
func mayRepeat(n *node) bool {
	for ; n != nil; n = n.parent {
		returns := func(f *flow) bool { return slices.Contains(reach(f.to, nil, (*node).successors), n) }
		if n.loop != nil || slices.ContainsFunc(n.out, returns) {
			return true
		}
	}
	return false
}
