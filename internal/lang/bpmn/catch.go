package bpmn

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// signalsOf lists the signals that an event catches and the diagram throws.
func (b *builder) signalsOf(n *node) (signals []string) {
	for _, t := range n.triggers {
		if t.kind == "signal" && b.signalled[t.code] && !slices.Contains(signals, t.code) {
			signals = append(signals, t.code)
		}
	}
	return signals
}

// isExternal reports whether the outside world or the clock can trigger a node.
func (b *builder) isExternal(n *node) bool {
	if len(n.receives) > 0 && len(n.triggers) < 2 {
		return n.open
	}
	if n.needsAll {
		return !slices.ContainsFunc(n.triggers, func(t trigger) bool { return !b.comesFromOutside(n, t) })
	}
	return len(n.triggers) == 0 || slices.ContainsFunc(n.triggers, func(t trigger) bool { return b.comesFromOutside(n, t) })
}

func (b *builder) comesFromOutside(n *node, t trigger) bool {
	return (t.kind != "message" || len(n.receives) == 0 || n.open) && (t.kind != "signal" || !b.signalled[t.code] || b.shared[t.code])
}

// otherInstances is the condition for an event to get from outside a signal that the diagram
// throws. There may be no other instance to throw it, so that can stop being true at any time.
func (b *builder) otherInstances(n *node) move {
	if len(n.triggers) != 1 || len(b.signalsOf(n)) == 0 || n.home != b.diagram {
		return move{}
	}
	const role = "other instances"
	_, known := b.global[placeKey{b.info.Activities[0], role}]
	others := b.globalPlace(b.info.Activities[0], role)
	if !known {
		b.net.Places[others].Initial = 1
		b.addOne(system.Tau, taking(others))
	}
	return reading(others)
}

// catchAll translates an intermediate event that needs all its triggers. It needs as
// many messages as it has definitions of one, by any of its flows.
func (b *builder) catchAll(sc *scope, n *node, inputs []placeID, arrivals []move) {
	var needed move
	messages := 0
	for _, t := range n.triggers {
		switch {
		case t.kind == "message" && len(n.receives) > 0:
			messages++
		case !b.comesFromOutside(n, t):
			heard := b.memoryPlace(sc.inner, n.Activity)
			needed = join(needed, taking(heard), move{Reset: []placeID{heard}})
			for _, p := range inputs {
				b.listens[t.code] = append(b.listens[t.code], tokens.Relay{From: p, To: heard})
				b.meaning.blocks(p, n, "all its triggers")
			}
		}
	}
	if messages > 0 {
		got := b.memoryPlace(sc.inner, n.Activity)
		b.add(system.Tau, b.receiving(n), move{Any: inputs}, below(got, messages), giving(got)).atAnyTime()
		needed = join(needed, move{Take: atLeast(got, messages).Take})
		b.awaitMessage(n, inputs...)
	}
	b.add(b.step(n.wholeStep()), arrivals, needed, b.departure(sc, n))
}

// stayUnfired lets a start or boundary event that needs all its triggers take one without firing.
func (b *builder) stayUnfired(n *node, triggers []move) {
	if n.needsAll {
		b.add(system.Tau, triggers)
	}
}

// catchEvent translates an intermediate event, or a start event that a token reaches.
func (b *builder) catchEvent(sc *scope, n *node) {
	inputs, arrivals := b.inputs(sc, n), b.arrivals(sc, n)
	if len(inputs) == 0 {
		return
	}
	if n.needsAll && n.kind == catch {
		b.catchAll(sc, n, inputs, arrivals)
		return
	}
	var ways []move
	for _, f := range n.receives {
		ways = append(ways, combine(arrivals, []move{taking(b.mailbox(f))})...)
	}
	for _, signal := range b.signalsOf(n) {
		for _, p := range inputs {
			b.listens[signal] = append(b.listens[signal], tokens.Relay{From: p, To: b.at(sc, n, "heard"), Move: true})
			b.meaning.blocks(p, n, "the signal "+signal)
		}
	}
	if len(b.signalsOf(n)) > 0 {
		ways = append(ways, taking(b.at(sc, n, "heard")))
	}
	b.awaitMessage(n, inputs...)
	if b.isExternal(n) {
		ways = append(ways, combine(arrivals, []move{b.otherInstances(n)})...)
	}
	b.add(b.step(n.wholeStep()), ways, b.departure(sc, n))
}

// listeners are the boundary events of an activity, or the start events of the
// event sub-processes of a scope.
type listeners struct {
	region *region
	all    []*listener
	// arming makes them listen, until the region completes or is cancelled.
	arming move
}

type listener struct {
	*node
	armed placeID
	// caught holds what has been thrown to it. Raised says that an event can throw
	// to it, and fed that an unforeseen fault can.
	caught      placeID
	raised, fed bool
}

func (b *builder) listen(r *region, events []*node) *listeners {
	ls := &listeners{region: r}
	for _, n := range events {
		l := &listener{node: n, armed: b.memoryPlace(r, n.Activity), caught: b.workPlace(r, n.Activity)}
		for _, signal := range b.signalsOf(n) {
			b.listens[signal] = append(b.listens[signal], tokens.Relay{From: l.armed, To: l.caught})
			l.raised = true
		}
		b.stayUnfired(n, append(b.messages(l), taking(l.caught)))
		ls.all, ls.arming.Give = append(ls.all, l), append(ls.arming.Give, tokens.Arc{Place: l.armed, Weight: 1})
	}
	return ls
}

func (ls *listeners) of(n *node) *listener {
	return ls.all[slices.IndexFunc(ls.all, func(l *listener) bool { return l.node == n })]
}

// catcher returns the listener for what is thrown: one that names it, or else
// one that takes any of its kind.
func (ls *listeners) catcher(thrown trigger) *listener {
	for _, code := range []string{thrown.code, ""} {
		for _, l := range ls.all {
			if slices.ContainsFunc(l.triggers, func(t trigger) bool { return t.kind == thrown.kind && t.code == code }) {
				return l
			}
		}
	}
	return nil
}

func (l *listener) repeats() bool {
	return !l.interrupting && slices.ContainsFunc(l.triggers, func(t trigger) bool { return t.repeats })
}

// messages lists the ways for a message flow to trigger a listener.
func (b *builder) messages(l *listener) (ways []move) {
	for _, f := range l.receives {
		ways = append(ways, join(reading(l.armed), taking(b.mailbox(f))))
	}
	return ways
}

// unprompted returns the way for a listener to fire although nothing in the
// diagram triggers it. For an error that is an injected fault.
func (b *builder) unprompted(l *listener) (ways []move) {
	m := taking(l.armed)
	switch thrown := l.has("error") || l.has("escalation") || l.has("cancel"); {
	case l.has("error"):
		m.Faults = l.mode()
	case thrown && l.raised, !b.isExternal(l.node):
		return nil
	}
	return []move{m}
}

// mode is the first in which an error listener fires unprompted. One that no event
// throws to must have been drawn for the faults of tasks.
func (l *listener) mode() system.Faults {
	if l.raised {
		return system.CaughtFaults
	}
	return system.ExpectedFaults
}

// failure is the step at which an activity ends in the error that a listener catches.
func (b *builder) failure(at *node, l *listener, injected bool) system.StepID {
	s := system.Step{Kind: system.Leave, At: at.Activity, Failed: at.Activity, Injected: injected}
	if injected {
		s.Fault, s.Mode = cmp.Or(l.triggers[0].name, "unforeseen"), l.mode()
	}
	return b.step(s)
}

func (b *builder) boundaryEvent(r *run, n *node) {
	l, fired := r.guards.of(n), b.step(n.wholeStep())
	r.sc.armed[n] = append(r.sc.armed[n], l.armed)
	prompted, thrown, effect := fired, fired, b.departure(r.sc, n)
	if n.has("error") {
		b.addOne(fired, taking(b.entry(r.sc, n)), effect)
		prompted, thrown, effect = b.failure(r.node, l, true), b.failure(r.node, l, false), giving(b.entry(r.sc, n))
	}
	add := func(step system.StepID, ways []move, parts ...move) batch {
		if !n.interrupting {
			return b.add(step, ways, append(parts, effect)...)
		}
		return b.add(step, combine(ways, b.forget(r.node)), taking(r.running), effect).cancelling(r.body)
	}
	if l.raised || l.fed {
		add(thrown, []move{taking(l.caught)})
	}
	outside := []batch{add(prompted, b.messages(l))}
	if ways := b.unprompted(l); len(ways) > 0 && l.repeats() {
		again := b.memoryPlace(r.body, n.Activity)
		outside = append(outside, b.whileFew(r, n, add(prompted, ways, giving(again))), b.whileFew(r, n, b.add(system.Tau, ways, move{Ghost: true})),
			b.whileFew(r, n, add(prompted, []move{reading(again)})), b.whileFew(r, n, b.addOne(system.Tau, reading(again), move{Ghost: true})))
	} else {
		outside = append(outside, add(prompted, ways))
	}
	for _, x := range outside {
		if r.active != nil {
			x.during(r.active)
		}
	}
}

// whileFew bounds the tokens that a repeating boundary event has under way.
func (b *builder) whileFew(r *run, event *node, x batch) batch {
	return x.then(func(t *move) {
		crowd := crowd{limit: int64(b.bounds.Instances), wanted: t.Ghost}
		for _, n := range reach(event, r.node, (*node).successors) {
			crowd.places = append(crowd.places, r.sc.held[n]...)
		}
		for _, f := range r.in {
			crowd.places = append(crowd.places, b.on(r.sc, f))
		}
		t.Guard = crowd
	})
}

// A crowd is a guard on whether some places hold as many tokens as a limit.
type crowd struct {
	places []placeID
	limit  int64
	wanted bool
}

func (c crowd) Reads() []placeID { return c.places }

func (c crowd) Blockers(m tokens.Marking, buf []placeID) []placeID {
	var sum int64
	for _, p := range c.places {
		sum += m[p]
	}
	if (sum >= c.limit) == c.wanted {
		return buf
	}
	return append(buf, c.places...)
}

func (b *builder) eventSubProcess(parent *scope, n *node) {
	starts := startEvents(n)
	if len(starts) == 0 {
		b.gap(n.Activity, "start", "is triggered by an event but has no start event, and never runs")
		return
	}
	// Each round of an ad-hoc sub-process has its own handlers, which gives them room enough.
	concurrent := parent.of.Tag != "adHocSubProcess" && slices.ContainsFunc(starts, func(e *node) bool { return !e.interrupting })
	slots, full := b.slots(n, parent, parent.inner, concurrent)
	for _, sc := range slots {
		if len(n.listeners()) > 0 { // Camunda 7 allows boundary events here
			sc.host = &run{node: n, sc: parent, running: sc.busy, body: sc.inner, guards: b.listen(sc.inner, n.listeners())}
			sc.opening = join(sc.opening, sc.host.guards.arming)
		}
	}
	for _, event := range starts {
		l := parent.guards.of(event)
		for _, sc := range slots {
			b.triggerHandler(parent, l, join(sc.opening, giving(b.at(sc, event, "triggered"))))
			b.addOne(b.step(system.Step{Kind: system.Enter, At: n.Activity, Effect: true}), taking(b.at(sc, event, "triggered")), b.departure(sc, event))
		}
		if !event.interrupting {
			b.triggerHandler(parent, l, full)
		}
	}
	for _, sc := range slots {
		b.fill(sc)
		for _, event := range n.listeners() {
			b.boundaryEvent(sc.host, event)
		}
		done := taking(sc.busy)
		if parent.parent == nil && slices.ContainsFunc(starts, func(e *node) bool { return e.has("error") }) {
			done = join(done, b.ending(system.Handled))
		}
		b.addOne(b.step(system.Step{Kind: system.Leave, At: n.Activity, Done: true}), done).completing(sc.inner)
	}
}

// triggerHandler adds the steps of the start event of an event sub-process.
func (b *builder) triggerHandler(parent *scope, l *listener, opening move) {
	step, unprompted := l.wholeStep(), b.unprompted(l)
	var added []batch
	thrown := b.step(step)
	if l.raised || l.fed {
		added = append(added, b.addOne(thrown, taking(l.caught), opening))
	}
	if l.repeats() {
		unprompted = combine(unprompted, []move{giving(l.armed)})
	}
	if l.has("error") {
		step.Injected, step.Fault, step.Mode = true, cmp.Or(l.triggers[0].name, "unforeseen"), l.mode()
	}
	outside := b.add(b.step(step), append(b.messages(l), unprompted...), opening)
	outside.during(parent.inner)
	for _, x := range append(added, outside) {
		if l.interrupting {
			x.cancelling(parent.inner)
		}
	}
}
