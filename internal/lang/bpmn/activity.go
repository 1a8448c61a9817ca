package bpmn

import (
	"fmt"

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
	case b.unfolds(r):
		b.subProcessBody(r, entries)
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

// unfolds reports whether an activity's body is translated. Recursion is followed
// as deep as the bound on instances allows, and then the call is a task.
func (b *builder) unfolds(r *run) bool {
	depth := 0
	for _, n := range b.entered {
		if n == r.node.body {
			depth++
		}
	}
	if depth == 0 || depth <= b.bounds.Instances && len(b.entered) < maxNesting/2 && b.size() < maxSize/10 {
		return r.node.body != nil
	}
	b.gap(r.Activity, "call", "calls a process from within itself, and beyond the bound on instances is treated as a task")
	b.addOne(system.Tau, reading(r.running), move{Ghost: true})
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
		beginnings := b.beginnings(sc)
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
