package bpmn

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A task that acts takes effect when it starts, and one that waits when it
// completes. The other end of each is a step of its own only if the question
// needs it, so that a plain task costs one state.

// waits reports whether a task waits for a person or a message.
func (n *node) waits() bool {
	return n.kind == task && slices.Contains([]string{"task", "userTask", "manualTask", "receiveTask"}, n.Tag)
}

// mayFail reports whether an activity that is taken as a task can fail unforeseen.
func (n *node) mayFail() bool { return !n.waits() && n.kind != subProcess }

// isEvent reports whether a task stands for the arrival of its message, which
// starts an instance or decides an event-based gateway. It then takes no time.
func (n *node) isEvent() bool {
	return n.instantiates || slices.ContainsFunc(n.in, func(f *flow) bool { return f.from.kind == eventBased })
}

// asks reports whether a task sends a request and then waits for the answer.
func (n *node) asks() bool { return len(n.receives) > 0 && !n.receivesFirst() }

// otherEnd is the start of a task that waits, or the completion of one that acts.
func (n *node) otherEnd() system.Step {
	if n.waits() {
		return system.Step{Kind: system.Enter, At: n.Activity, Started: true, OnDemand: true}
	}
	return system.Step{Kind: system.Leave, At: n.Activity, Done: true, OnDemand: true}
}

// onDemand numbers a step, and returns Tau unless the question watches it.
func (b *builder) onDemand(s system.Step) system.StepID {
	if id := b.step(s); b.watched[id] {
		return id
	}
	return system.Tau
}

// keepsScopeOpen reports whether a task that acts may be the last work in a scope that listens
// for events. These can still occur after it has started, so it must not end in the same step.
func (n *node) keepsScopeOpen(sc *scope) bool {
	return !n.waits() && len(n.out) == 0 &&
		(sc.parent != nil || slices.ContainsFunc(sc.of.members, func(c *node) bool { return c.byEvent }))
}

// atomicTask translates a task without loop, boundary events or answer to wait for.
func (b *builder) atomicTask(sc *scope, n *node) {
	arrivals, whole, other := b.arrivals(sc, n), b.step(n.wholeStep()), system.Tau
	if !n.isEvent() {
		other = b.onDemand(n.otherEnd())
	}
	failure := b.unforeseen(sc, n)
	b.awaitMessage(n, b.inputs(sc, n)...)
	if other == system.Tau && failure == nil && !n.keepsScopeOpen(sc) {
		b.add(whole, combine(combine(arrivals, b.receiving(n)), b.remember(n)), b.sending(n), b.departure(sc, n))
		return
	}
	working := b.at(sc, n, "working")
	if n.waits() {
		b.add(other, arrivals, giving(working))
		b.awaitMessage(n, working)
		b.add(whole, combine(b.receiving(n), b.remember(n)), taking(working), b.sending(n), b.departure(sc, n))
		return
	}
	arrivals = combine(arrivals, b.receiving(n))
	b.add(whole, arrivals, b.sending(n), giving(working))
	b.add(other, b.remember(n), taking(working), b.departure(sc, n))
	b.fail(failure, taking(working))
	if failure != nil && len(n.sends) > 0 {
		unsent := b.at(sc, n, "unsent")
		b.add(whole, arrivals, giving(unsent))
		b.fail(failure, taking(unsent))
	}
}

// singleTask adds the start of a task that runs once, and returns the step and
// the ways by which it completes.
func (b *builder) singleTask(r *run, entries []move) (system.Step, []move) {
	if r.waits() {
		return b.waitingTask(r, entries)
	}
	var begun move
	if r.receivesFirst() {
		idle := b.workPlace(r.body, r.Activity)
		b.add(system.Tau, entries, giving(idle))
		b.awaitMessage(r.node, idle)
		entries, begun = combine(b.receiving(r.node), []move{taking(idle)}), shunning(idle)
	}
	b.act(r, entries, move{}, join(reading(r.running), begun))
	if !r.asks() {
		return r.leave(), []move{{}}
	}
	b.awaitMessage(r.node, r.running)
	return r.leave(), b.receiveFirst(r, system.Step{Kind: system.Task, At: r.Activity, Effect: true}, entries)
}

func (b *builder) waitingTask(r *run, entries []move) (system.Step, []move) {
	start, exits := r.otherEnd(), b.receiving(r.node)
	b.awaitMessage(r.node, r.running)
	if r.receivesFirst() {
		b.add(b.onDemand(start), entries)
		return r.wholeStep(), combine(exits, []move{b.sending(r.node)})
	}
	// A run shows this start, since it explains a message or a boundary event.
	start.OnDemand = false
	if r.asks() {
		b.add(b.step(start), entries, b.sending(r.node))
		return r.wholeStep(), b.receiveFirst(r, start, entries)
	}
	b.add(b.step(start), entries)
	return r.wholeStep(), []move{b.sending(r.node)}
}

// act adds the start of a task that acts, which has the given effect, and its
// failure while it is busy. One that fails may not have sent its messages.
func (b *builder) act(r *run, entries []move, effect, busy move) {
	start, failure := b.step(system.Step{Kind: system.Task, At: r.Activity, Effect: true}), b.failureOf(r)
	b.add(start, entries, b.sending(r.node), effect)
	b.fail(failure, busy)
	if failure != nil && len(r.sends) > 0 {
		unsent := b.workPlace(r.body, r.Activity)
		b.add(start, entries, giving(unsent))
		b.fail(failure, taking(unsent))
	}
}

// loopingTask adds the rounds of a task with a loop or several instances.
func (b *builder) loopingTask(r *run, entries []move) {
	c, effect, start := b.rounds(r), b.step(system.Step{Kind: system.Task, At: r.Activity, Effect: true}), system.Tau
	b.add(system.Tau, entries, c.start)
	entries = []move{c.needed}
	if c.mayRepeat {
		entries = append(entries, c.optional)
	} else {
		r.active = r.body
	}
	if r.receivesFirst() {
		entries = combine(entries, b.receiving(r.node))
		b.awaitMessage(r.node, c.must)
	}
	if r.waits() {
		start = b.onDemand(r.otherEnd())
	}
	exits, overlap := combine(b.remember(r.node), []move{b.writing(r.sc, r.node)}), r.asks() || start != system.Tau || len(c.optional.Ops) > 0
	if b.failureOf(r) == nil && !overlap && !b.timed {
		b.add(effect, combine(entries, exits), b.sending(r.node))
		return
	}
	working := b.workPlace(r.body, r.Activity)
	begin := join(giving(working), b.room(r, working, entries, overlap))
	if r.asks() {
		exits = combine(exits, b.receiving(r.node))
		b.awaitMessage(r.node, working)
	}
	end := effect
	switch {
	case !r.waits():
		b.act(r, entries, begin, taking(working))
		end = system.Tau
	case r.asks():
		b.add(start, entries, begin, b.sending(r.node))
	default:
		b.add(start, entries, begin)
		exits = combine(exits, []move{b.sending(r.node)})
	}
	b.add(end, exits, taking(working))
	if r.loop.concurrent && r.loop.abandons {
		b.add(end, exits, taking(working), move{Reset: []placeID{working}}, b.testing(r.sc, r.node, r.data.completion, true, false))
	}
}

// room is the condition for a further round to start while others are working.
// Unless overlap is set, no question could tell that rounds run at once.
func (b *builder) room(r *run, working placeID, entries []move, overlap bool) move {
	switch {
	case !r.loop.concurrent || !overlap:
		return shunning(working)
	case r.loop.most >= 0:
		return move{}
	}
	full := []tokens.Arc{{Place: working, Weight: int64(b.bounds.Instances)}}
	b.add(system.Tau, entries, move{Take: full, Give: full, Ghost: true})
	return move{Below: full}
}

// A failure is the unforeseen fault of a task, and what it sets off.
type failure struct {
	step        system.StepID
	effect      move
	interrupted *region
}

// failureOf leaves it to a boundary event that takes any error to make its task fail.
func (b *builder) failureOf(r *run) *failure {
	if r.guards.catcher(trigger{kind: "error"}) != nil {
		return nil
	}
	return b.unforeseen(r.sc, r.node)
}

// unforeseen returns nil unless a task can fail so in the question's fault mode.
func (b *builder) unforeseen(sc *scope, n *node) *failure {
	if !n.mayFail() {
		return nil
	}
	s := system.Step{Kind: system.Fault, At: n.Activity, Failed: n.Activity, Fault: "unforeseen", Injected: true, Mode: system.CaughtFaults}
	l, interrupted := nearestCatcher(sc, trigger{kind: "error"})
	if l == nil {
		s.Failed, s.Mode, s.Shows = outermost(n).Activity, system.AllFaults, system.UncaughtFaults
	}
	switch step := b.step(s); {
	case b.faults < s.Mode:
		return nil
	case l == nil:
		return &failure{step, b.ending(system.Faulted), interrupted}
	default:
		l.fed = true
		return &failure{step, giving(l.caught), interrupted}
	}
}

// maxSudden is how many faults of tasks cancel one region in the same step. Any
// others share a further step that does, which adds runs but keeps the net from
// growing with the square of the diagram.
const maxSudden = 16

func (b *builder) fail(f *failure, when move) {
	if f == nil {
		return
	}
	r := f.interrupted
	r.failures++
	if r.failures <= maxSudden {
		b.addOne(f.step, when, f.effect).cancelling(r)
		return
	}
	if r.failures == maxSudden+1 { // the region decides who catches, and so the effect
		r.failing = b.workPlace(r, b.info.Activities[0])
		b.addOne(system.Tau, taking(r.failing), f.effect).cancelling(r)
	}
	b.addOne(f.step, when, shunning(r.failing), giving(r.failing))
}
