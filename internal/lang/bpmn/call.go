package bpmn

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A call of a process in another file is translated by its summary. Where the question
// looks inside, the process is written out in its place. Both have the same steps at the
// call itself.

// leadsOut reports whether a node calls a process that is known, or chosen, elsewhere.
func (n *node) leadsOut() bool { return len(n.callees) > 0 || n.isDynamic() }

// call adds the start of a call activity, and all that happens until it can complete.
func (b *builder) call(r *run, entries []move) {
	roundEnds := b.roundEnds(r)
	var openings, crowds []move
	var busy []placeID
	var skipped []*node
	summarised := r.isDynamic() || r.node.body != nil
	for _, p := range r.callees {
		interest := b.interestIn(r.node, p)
		if interest == unwatched {
			summarised = true
			continue
		}
		if interest == remotely || !b.hasRoomFor(p) {
			summarised, skipped = true, append(skipped, p)
			continue
		}
		slots, full := b.slots(p, r.sc, r.body, r.loop != nil && r.loop.concurrent)
		for _, sc := range slots {
			sc.host = r
			openings, busy = append(openings, combine(b.beginnings(sc), []move{sc.opening})...), append(busy, sc.busy)
			b.fill(sc)
			ends := combine(roundEnds, []move{taking(sc.busy)})
			b.add(system.Tau, ends).completing(sc.inner)
			b.abandon(r, sc, ends)
		}
		crowds = append(crowds, full)
	}
	if summarised {
		// Nothing inside is watched, so no question can tell that instances run at once.
		working := b.workPlace(r.body, r.Activity)
		openings, busy = append(openings, join(shunning(working), giving(working))), append(busy, working)
		first := len(b.net.Transitions)
		b.summarised(r, working, roundEnds)
		b.anySteps(working, skipped)
		batch{b, b.net.Transitions[first:]}.atAnyTime()
	}
	b.fail(b.failureOf(r), join(move{Any: busy}, reading(r.running)))
	b.startCall(r, entries, openings, crowds, busy)
}

// roundEnds lists the ways for one call to end, of the several that a loop makes.
func (b *builder) roundEnds(r *run) []move {
	if r.loop == nil {
		return []move{{}}
	}
	return combine(b.remember(r.node), []move{b.writing(r.sc, r.node)})
}

// startCall adds the start of each round, by one of some openings. crowds are the ghosts
// of a further one, and busy the places that are marked during one.
func (b *builder) startCall(r *run, entries, openings, crowds []move, busy []placeID) {
	start := b.step(system.Step{Kind: system.Task, At: r.Activity, Effect: true})
	if r.loop == nil {
		b.add(start, combine(entries, openings), b.sending(r.node))
		return
	}
	c := b.rounds(r)
	rounds := []move{c.needed}
	if c.mayRepeat {
		rounds = append(rounds, c.optional)
	}
	b.add(system.Tau, entries, c.start)
	if r.loop.concurrent {
		b.add(system.Tau, combine(rounds, crowds))
	} else {
		rounds = combine(rounds, []move{shunning(busy...)})
	}
	b.add(start, combine(rounds, openings), b.sending(r.node))
}

// hasRoomFor reports whether a process may be written out here. Recursion is followed as
// deep as the bound on instances allows.
func (b *builder) hasRoomFor(p *node) bool {
	depth := 0
	for _, n := range b.entered {
		if n == p {
			depth++
		}
	}
	return depth <= b.bounds.Instances && len(b.entered) < maxNesting/2 && b.size() < maxSize/10
}

// anySteps lets the watched steps of processes for which there is no room happen any
// number of times and in any order, and makes the result bounded.
func (b *builder) anySteps(working placeID, processes []*node) {
	if len(processes) == 0 {
		return
	}
	b.addOne(system.Tau, reading(working), move{Ghost: true})
	running := map[*node]bool{}
	for _, p := range slices.Concat(processes, calledFrom(processes)) {
		running[p] = true
	}
	for _, id := range slices.Sorted(maps.Keys(b.watched)) {
		if running[b.stepOwners[id]] {
			b.addOne(id, reading(working))
		}
	}
}

// summarised adds the ways in which a call can go on while a place is marked.
func (b *builder) summarised(r *run, working placeID, roundEnds []move) {
	s := summaryOfCall(r.node)
	hang := b.step(system.Step{Kind: system.Branch, At: r.Activity, Note: "the called process never ends"})
	if s.returns {
		b.add(system.Tau, roundEnds, taking(working))
	}
	if !s.returns && !slices.ContainsFunc(s.thrown, func(t trigger) bool { return t.kind == "error" }) {
		b.addOne(hang, reading(working))
	} else if b.mayHang(r.node) {
		b.addOne(hang, taking(working), giving(b.workPlace(r.body, r.Activity)))
	}
	if r.isDynamic() {
		s.add(trigger{kind: "error", code: anyCode, guessed: true})
	}
	for _, t := range s.thrown {
		for _, thrown := range r.variants(t) {
			switch t.kind {
			case "error":
				b.addOne(system.Tau, taking(working), giving(b.escaped(r, thrown))).cancelling(r.body)
			case "escalation":
				b.escalate(r, working, thrown)
			default:
				b.addOne(system.Tau, taking(working), b.ending(system.Exited)).cancelling(r.sc.root().inner)
			}
		}
	}
}

// around stands for the inside of a call, from where things are thrown.
func (r *run) around() *scope {
	return &scope{of: r.node, parent: r.sc, host: r, guards: &listeners{}, inner: r.body}
}

// variants lists what a code that is an expression may turn out to be. If a call of
// an unknown process throws an error that nothing catches, that is an unforeseen fault.
func (r *run) variants(t trigger) (all []trigger) {
	if !isExpression(t.code) {
		return []trigger{t}
	}
	for _, code := range caughtCodes(r.around(), t.kind) {
		all = append(all, trigger{kind: t.kind, code: code, name: t.name, repeats: t.repeats})
	}
	if l, _ := nearestCatcher(r.around(), t); l != nil || t.code != anyCode {
		all = append(all, t)
	}
	return all
}

// escalate lets a summarised callee throw an escalation. It may do so again and again,
// which is followed as far as the bound on instances.
func (b *builder) escalate(r *run, working placeID, thrown trigger) {
	m, interrupted, caught := b.raise(r.around(), thrown)
	switch {
	case !caught:
	case interrupted != nil:
		b.addOne(system.Tau, taking(working), m).cancelling(interrupted)
	default:
		count, limit := b.memoryPlace(r.body, r.Activity), 1
		if thrown.repeats || r.loop != nil {
			limit = b.bounds.Instances
			b.addOne(system.Tau, reading(working), atLeast(count, limit), move{Ghost: true})
		}
		b.addOne(system.Tau, reading(working), below(count, limit), giving(count), m)
	}
}

// escaped returns the place of an error that has left the process which a call runs.
func (b *builder) escaped(r *run, thrown trigger) placeID {
	if p, known := r.escapes[thrown]; known {
		return p
	}
	if r.escapes == nil {
		r.escapes = map[trigger]placeID{}
	}
	p := b.workPlace(r.body, r.Activity)
	r.escapes[thrown] = p
	failed := system.Step{Kind: system.Leave, At: r.Activity, Failed: r.Activity}
	passedOn := b.step(failed)
	m, interrupted, caught := b.raise(r.around(), thrown)
	switch {
	case r.guards.catcher(thrown) != nil: // the boundary event has the step
		b.addOne(system.Tau, taking(p), m)
	case caught:
		b.addOne(passedOn, taking(p), m).cancelling(interrupted)
	default:
		failed.Kind, failed.Fault, failed.Shows = system.Fault, cmp.Or(thrown.name, "unforeseen"), b.uncaught(r.node, thrown)
		step := cmp.Or(b.step(failed), passedOn)
		b.addOne(step, taking(p), b.ending(system.Faulted)).cancelling(interrupted)
		if b.platform == camunda7 { // see ignoreError
			b.addOne(step, taking(p), b.ending(system.Faulted))
		}
	}
	return p
}

// uncaught is the mark of an error that nothing in its process catches. It is not held
// against a process whose callers catch it, nor one that may never call its thrower.
func (d *diagram) uncaught(at *node, thrown trigger) system.Mark {
	if thrown.guessed || d.isDelegated(at, thrown) {
		return system.DelegatedFaults
	}
	return system.UncaughtFaults
}

// crossedCall returns the call of another file's process that an error leaves on its way to
// a listener, or nil.
func crossedCall(from *scope, to *listener) *run {
	for sc := from; sc != nil && !slices.Contains(sc.guards.all, to); sc = sc.parent {
		switch {
		case sc.host == nil:
		case sc.of.kind == process && sc.host.leadsOut():
			return sc.host
		case slices.Contains(sc.host.guards.all, to):
			return nil
		}
	}
	return nil
}

func (sc *scope) root() *scope {
	for sc.parent != nil {
		sc = sc.parent
	}
	return sc
}
