package bpmn

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// buffers reports whether the platform keeps a message until its receiver waits.
func (p platform) buffers() bool { return p != camunda7 && p != flowable }

// loseMessages lets a message vanish while none of its receivers waits. It may also stay,
// since a sender can try again. Pools that are not executable only illustrate, and a message
// that starts an instance is always awaited.
func (b *builder) loseMessages() {
	if b.platform.buffers() {
		return
	}
	receivers := map[*flow][]*node{}
	for _, n := range b.nodes {
		for _, f := range n.receives {
			receivers[f] = append(receivers[f], n)
		}
	}
	alwaysTakes := func(n *node) bool { return !outermost(n).executable || slices.Contains(poolStarts(outermost(n)), n) }
	for _, n := range b.nodes {
		for _, f := range n.receives {
			if f.to != n || !outermost(f.from).executable || slices.ContainsFunc(receivers[f], alwaysTakes) {
				continue
			}
			lost := b.step(system.Step{Kind: system.Branch, At: n.Activity, Shows: system.LostMessages, Note: fmt.Sprintf("the message from %s is lost", quote(f.from))})
			m := taking(b.mailbox(f))
			for _, to := range receivers[f] {
				m = join(m, shunning(b.aboutToWait(to)...))
			}
			if b.showsHangs || b.watched[lost] {
				b.addOne(lost, m).atAnyTime()
			}
		}
	}
}

// aboutToWait lists the places of a token that waits at a node, or is on its way there
// in the same transaction of the engine.
func (b *builder) aboutToWait(n *node) (places []placeID) {
	if n.kind == start {
		n = n.parent
	}
	if n.byEvent {
		n = n.parent
	}
	if n.kind == boundary && n.host != nil {
		n = n.host
	}
	for _, sc := range b.scopes[n] {
		places = append(places, sc.busy)
	}
	way := reach(n, nil, func(m *node, yield func(*node)) {
		for _, f := range m.in {
			if f.from.Shape == system.Gateway && (len(f.from.in) < 2 || f.from.kind == exclusive || f.from.kind == eventBased) || f.from.kind == start && !f.from.parent.byEvent {
				yield(f.from)
			}
		}
	})
	for _, sc := range b.scopes[n.parent] {
		for _, m := range way {
			places = append(places, sc.held[m]...)
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// subscribed lists the places of a token for which a node of a scope waits for its message.
func (b *builder) subscribed(sc *scope, n *node) (places []placeID) {
	if n.kind == boundary {
		return sc.armed[n]
	}
	if n.kind != catch && n.Tag != "receiveTask" {
		return nil
	}
	for _, f := range n.in {
		if f.from.kind == eventBased {
			places = append(places, b.on(sc, f))
		}
	}
	return append(places, sc.held[n]...)
}

// A subscription is a node that waits for a named message while one of some places is marked.
type subscription struct {
	*node
	places []placeID
}

// competeForMessages adds a step on demand for each node that can wait for a message while
// another of the same instance does. An engine cannot tell which of them is meant.
func (b *builder) competeForMessages() {
	type topic struct {
		instance *scope
		message  string
	}
	earlier := map[topic][]subscription{}
	for _, n := range b.nodes {
		if n.message == "" || b.platform == standard || !outermost(n).executable {
			continue
		}
		for _, sc := range b.scopes[n.parent] {
			key, own := topic{sc.process(), n.message + "\x00" + n.correlation}, b.subscribed(sc, n)
			if len(own) == 0 {
				continue
			}
			for _, other := range earlier[key] {
				if other.node != n {
					b.compete(subscription{n, own}, other)
				}
			}
			earlier[key] = append(earlier[key], subscription{n, own})
		}
	}
}

func (b *builder) compete(one, other subscription) {
	step := b.onDemand(system.Step{
		Kind: system.Branch, At: one.Activity, Shows: system.CompetingReceives, OnDemand: true, Note: "waits for the same message as " + quote(other.node),
	})
	if step == system.Tau {
		return
	}
	seen := b.globalPlace(one.Activity, "competing")
	for _, p := range one.places {
		b.addOne(step, reading(p), move{Any: other.places}, shunning(seen), giving(seen))
	}
}

// mayReceiveFirst reports whether a task that sends and receives could do so in either
// order. It cannot if its message only ever comes in answer to its own.
func (n *node) mayReceiveFirst() bool {
	if !n.asks() || n.Tag == "sendTask" {
		return false
	}
	return slices.ContainsFunc(n.receives, func(answer *flow) bool {
		return !slices.ContainsFunc(n.sends, func(request *flow) bool {
			return slices.Contains(reach(request.to, n, (*node).consequences), answer.from)
		})
	})
}

// consequences yields the nodes that a node can set off.
func (n *node) consequences(yield func(*node)) {
	n.successors(yield)
	for _, f := range n.sends {
		yield(f.to)
	}
	for _, m := range n.members {
		yield(m)
	}
	if len(n.out) == 0 && n.parent != nil && n.parent.kind != process {
		n.parent.successors(yield)
	}
}

// receiveFirst adds the runs in which a task that asks gets its message before it sends its
// own, and returns the ways for it to complete in either order.
func (b *builder) receiveFirst(r *run, start system.Step, entries []move) []move {
	if !r.mayReceiveFirst() {
		return b.receiving(r.node)
	}
	silent, served := b.workPlace(r.body, r.Activity), b.memoryPlace(r.body, r.Activity)
	b.add(b.step(start), entries, giving(silent))
	b.add(system.Tau, b.receiving(r.node), taking(silent), giving(served), b.sending(r.node)).atAnyTime()
	b.awaitMessage(r.node, silent)
	return append(combine(b.receiving(r.node), []move{shunning(served)}), taking(served))
}
