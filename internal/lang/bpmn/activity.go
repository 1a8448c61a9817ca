package bpmn

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A run is room for one instance of an activity that takes several steps.
type run struct {
	*node
	sc      *scope
	running placeID
	body    *region
	guards  *listeners
	// active, unless nil, is the region whose work keeps boundary events possible.
	active *region
	// escapes has a place for each error that leaves the process which it calls.
	escapes map[trigger]placeID
}

// activity translates an activity. A token that finds no room for its instance
// waits, and makes the result bounded.
func (b *builder) activity(sc *scope, n *node) {
	if n.isAtomic() {
		b.atomicTask(sc, n)
		return
	}
	arrivals, count := b.arrivals(sc, n), 1
	if sc.crowded[n] {
		count = b.affordable(sc.copies)
	}
	var taken []placeID
	sc.copies *= count
	for i := range count {
		r := &run{node: n, sc: sc, running: b.at(sc, n, fmt.Sprint("running ", i)), body: &region{parent: sc.inner}}
		r.guards = b.listen(r.body, n.listeners())
		b.instance(r, combine(arrivals, []move{join(reading(taken...), shunning(r.running), giving(r.running), r.guards.arming)}))
		taken = append(taken, r.running)
	}
	sc.copies /= count
	b.add(system.Tau, arrivals, reading(taken...), move{Ghost: true})
}

func (b *builder) instance(r *run, entries []move) {
	done, exits := r.leave(), []move{{}}
	switch {
	case r.isWiredSend():
		b.invoke(r, entries)
	case r.leadsOut() || r.node.body != nil:
		if b.unfolds(r, entries) {
			b.subProcessBody(r, entries)
		} else {
			b.call(r, entries)
		}
		exits = b.receiving(r.node)
		b.awaitMessage(r.node, r.running)
	case r.loop != nil:
		b.loopingTask(r, entries)
	default:
		done, exits = b.singleTask(r, entries)
	}
	if r.loop == nil {
		exits = combine(exits, b.remember(r.node))
	}
	b.add(b.step(done), exits, taking(r.running), b.departure(r.sc, r.node)).completing(r.body)
	for _, event := range r.listeners() {
		b.boundaryEvent(r, event)
	}
}

// unfolds reports whether the body that an activity has in its own file is translated.
// Past the bound on recursion, a call is summarised.
func (b *builder) unfolds(r *run, entries []move) bool {
	if r.node.body == nil {
		return false
	}
	if !slices.Contains(b.entered, r.node.body) || b.hasRoomFor(r.node.body) {
		return true
	}
	b.gap(r.Activity, "call", "calls a process from within itself, and beyond the bound on instances is treated as a task")
	b.add(system.Tau, entries, move{Ghost: true})
	return false
}

func (n *node) leave() system.Step {
	return system.Step{Kind: system.Leave, At: n.Activity, Done: true}
}

// rounds counts the runs of an activity's body.
type rounds struct {
	// start sets the counters; needed and optional each use up one round.
	start, needed, optional move
	must                    placeID
	mayRepeat               bool
}

func (b *builder) rounds(r *run) rounds {
	l := r.loop
	c := rounds{must: b.workPlace(r.body, r.Activity), mayRepeat: l.most != l.least}
	c.start, c.needed = move{Give: []tokens.Arc{{Place: c.must, Weight: l.least}}}, taking(c.must)
	if c.mayRepeat {
		may := b.memoryPlace(r.body, r.Activity)
		c.start.Give = append(c.start.Give, tokens.Arc{Place: may, Weight: max(l.most-l.least, 1)})
		c.optional = join(shunning(c.must), taking(may), b.anotherRound(r))
		if l.most < 0 {
			c.optional.Give = tokens.Arcs(may)
		}
	}
	return c
}

func (b *builder) subProcessBody(r *run, entries []move) {
	enter := b.step(system.Step{Kind: system.Enter, At: r.Activity, Effect: true})
	concurrent := r.loop != nil && r.loop.concurrent
	slots, full := b.slots(r.node.body, r.sc, r.body, concurrent)
	var c rounds
	if r.loop != nil {
		c = b.rounds(r)
		b.add(enter, entries, c.start, b.sending(r.node))
	} else if len(r.receives) == 0 {
		r.active = slots[0].inner
	}
	if concurrent {
		b.addOne(system.Tau, c.needed, full)
	}
	if concurrent && c.mayRepeat {
		b.addOne(system.Tau, c.optional, full)
	}
	for _, sc := range slots {
		sc.host = r
		beginnings := b.adHoc(sc, b.beginnings(sc))
		if r.loop == nil {
			b.add(enter, combine(entries, beginnings), sc.opening, b.sending(r.node))
		} else {
			b.add(b.step(system.Step{Kind: system.Branch, At: r.Activity, Note: "next round"}), beginnings, c.needed, sc.opening)
		}
		if c.mayRepeat {
			b.add(b.step(system.Step{Kind: system.Branch, At: r.Activity, Note: "next round"}), beginnings, c.optional, sc.opening)
		}
		b.fill(sc)
		ends := []move{taking(sc.busy)}
		if r.loop != nil {
			ends = combine(ends, b.remember(r.node))
		}
		b.add(system.Tau, ends).completing(sc.inner)
		b.abandon(r, sc, ends)
	}
}

// adHoc lets a round of an ad-hoc sub-process start further activities, once each, so that
// their tokens can meet at a join. It returns the beginnings of a round.
func (b *builder) adHoc(sc *scope, beginnings []move) []move {
	isJoin := func(n *node) bool { return n.takes > 1 || len(n.in) > 1 && (n.kind == parallel || n.kind == inclusive) }
	if sc.of.Tag != "adHocSubProcess" || !slices.ContainsFunc(sc.of.members, isJoin) || len(unconnected(sc.of)) == 0 {
		return beginnings
	}
	beginnings = nil
	for _, n := range unconnected(sc.of) {
		used := b.memoryPlace(sc.inner, n.Activity)
		begin := giving(b.entry(sc, n), used)
		b.addOne(system.Tau, reading(sc.busy), shunning(used), begin).atAnyTime()
		b.addOne(system.Tau, reading(used), move{Ghost: true})
		beginnings = append(beginnings, begin)
	}
	return beginnings
}

// abandon lets an instance that completes meet the completion condition, which
// cancels the others. That of an ad-hoc sub-process can be met at any time.
func (b *builder) abandon(r *run, sc *scope, ends []move) {
	met := system.Step{Kind: system.Branch, At: r.Activity, Note: "completion condition met"}
	switch {
	case r.Tag == "adHocSubProcess":
		b.add(b.step(met), ends).cancelling(r.body)
	case r.loop != nil && r.loop.concurrent && r.loop.abandons:
		b.add(b.step(met), ends, b.testing(sc, r.node, r.data.completion, true, false)).cancelling(r.body).completing(sc.inner)
	}
}

// awaitMessage says that tokens on some places may wait for a node's message.
func (b *builder) awaitMessage(n *node, places ...placeID) {
	if len(n.receives) == 0 || n.open {
		return
	}
	for _, p := range places {
		b.meaning.blocks(p, n, "a message from "+quote(n.receives[0].from))
	}
}
