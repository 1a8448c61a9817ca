package bpmn

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

func (b *builder) throwEvent(sc *scope, n *node) {
	step, effects := n.wholeStep(), []move{b.sending(n)}
	var cancelled *region
	switch t := mainTrigger(n); t.kind {
	case "terminate":
		cancelled = terminated(sc, t)
		if cancelled == sc.root().inner {
			effects = append(effects, b.ending(system.Exited))
		}
	case "error":
		step.Fault, step.Done = cmp.Or(t.name, n.Name, "unforeseen"), false
		t.name = step.Fault
		m, interrupted, caught := b.raise(sc, t)
		if !caught {
			m, step.Shows = b.ending(system.Faulted), b.uncaught(sc.root().of, t)
			b.ignoreError(sc, n, step)
		}
		effects, cancelled = append(effects, m), interrupted
	case "escalation":
		m, interrupted, caught := b.raise(sc, t)
		effects = append(effects, m)
		if caught && interrupted != nil {
			cancelled = interrupted
		} else {
			effects = append(effects, b.departure(sc, n))
		}
	case "cancel":
		m, interrupted, _ := b.raise(sc, t)
		begin, finish := b.compensation(sc, n, nil)
		x := b.addOne(system.Tau, finish, m)
		if len(m.Give) > 0 {
			x.cancelling(interrupted)
		}
		effects, cancelled = append(effects, begin), sc.inner
	case "compensate":
		begin, finish := b.compensation(sc, n, t.target)
		step.Done, effects = false, append(effects, begin)
		if t.detached {
			effects = append(effects, b.departure(sc, n))
		} else {
			finish = join(finish, b.departure(sc, n))
		}
		b.addOne(b.step(n.leave()), finish)
	default:
		for _, target := range n.links {
			effects = append(effects, giving(b.entry(sc, target)))
		}
		effects = append(effects, b.departure(sc, n))
	}
	x := b.add(b.step(step), b.arrivals(sc, n), effects...)
	if cancelled != nil {
		x.cancelling(cancelled)
	}
	b.broadcast(x, n)
}

// terminated returns the region that a terminate event cancels.
func terminated(from *scope, t trigger) *region {
	if t.endsAll {
		return from.root().inner
	}
	for sc := from; t.endsRounds && sc != nil; sc = sc.parent {
		if sc.host != nil && sc.host.loop != nil {
			return sc.host.body
		}
	}
	return from.inner
}

// ignoreError adds Camunda 7's default for an error end event that nothing catches: only its own
// token ends, and the rest of the instance and its callers go on. The run still counts as faulted.
func (b *builder) ignoreError(sc *scope, n *node, step system.Step) {
	if b.platform == camunda7 {
		b.add(b.step(step), b.arrivals(sc, n), b.sending(n), b.ending(system.Faulted))
	}
}

// mainTrigger returns the trigger that decides where the token goes, if any does.
func mainTrigger(n *node) trigger {
	for _, kind := range []string{"error", "cancel", "terminate", "compensate", "escalation"} {
		if i := slices.IndexFunc(n.triggers, func(t trigger) bool { return t.kind == kind }); i >= 0 {
			return n.triggers[i]
		}
	}
	return trigger{}
}

// broadcast passes an event's signals to all who listen at that moment.
func (b *builder) broadcast(x batch, n *node) {
	for _, signal := range b.signalsOf(n) {
		x.then(func(t *move) { t.Relays = append(t.Relays, b.listens[signal]...) })
	}
}

// raise hands what is thrown to the nearest listener, and returns the region
// that this interrupts, or nil.
func (b *builder) raise(from *scope, thrown trigger) (m move, interrupted *region, caught bool) {
	l, interrupted := nearestCatcher(from, thrown)
	if r := crossedCall(from, l); r != nil && thrown.kind == "error" && (l != nil || b.platform != camunda7) {
		return giving(b.escaped(r, thrown)), r.body, true
	}
	if l == nil {
		return move{}, interrupted, false
	}
	l.raised = true
	return giving(l.caught), interrupted, true
}

// nearestCatcher returns the listener for what is thrown, and the region that it
// interrupts, or nil. If there is no listener, that is the whole process.
func nearestCatcher(from *scope, thrown trigger) (*listener, *region) {
	for sc, skip := from, false; ; sc, skip = sc.parent, sc.of.byEvent {
		var around []*listeners
		if !skip { // a scope's event sub-processes do not catch from each other
			around = append(around, sc.guards)
		}
		if sc.host != nil {
			around = append(around, sc.host.guards)
		}
		for _, ls := range around {
			if l := ls.catcher(thrown); l != nil && l.interrupting {
				return l, ls.region
			} else if l != nil {
				return l, nil
			}
		}
		if sc.parent == nil {
			return nil, sc.inner
		}
	}
}
