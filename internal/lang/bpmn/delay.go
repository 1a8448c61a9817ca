package bpmn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A timer says when a timer event fires first, and when again.
type timer struct{ first, again system.Span }

// readTimer takes a date, and whatever is no literal, as any time. A cycle with a
// count may be over after any round.
func readTimer(definition *source.Element) timer {
	t := timer{system.AnyTime, system.AnyTime}
	if e := definition.Child("timeDuration"); e != nil {
		t.first = system.SpanOf(e.Value())
	} else if e := definition.Child("timeCycle"); e != nil {
		count, period, _ := strings.Cut(strings.Trim(e.Value(), `=" `), "/")
		if strings.TrimRight(count, "0123456789") == "R" && count != "R0" {
			t.first = system.SpanOf(period)
		}
		if count == "R" {
			t.again = t.first
		}
	}
	return t
}

// A timing says how long the transitions of a diagram's net take.
type timing struct {
	*meaning
	b     *builder
	nodes map[*system.Activity]*node
}

// addTiming makes the net's states [system.Clocked].
func (b *builder) addTiming() {
	t := timing{b.meaning, b, map[*system.Activity]*node{}}
	for _, n := range b.nodes {
		t.nodes[n.Activity] = n
	}
	for _, p := range b.callees {
		for _, n := range p.home.nodes {
			if own := b.adopted[n.Activity]; own != nil {
				t.nodes[own] = n
			}
		}
	}
	b.net.Meaning, b.timed = t, true
}

// atAnyTime lets the transitions wait for any time.
func (x batch) atAnyTime() {
	for _, t := range x.moves {
		x.untimed[t] = true
	}
}

var anyTime = system.Delay{Span: system.AnyTime}

// Delay implements [tokens.Timing].
func (m timing) Delay(s *tokens.State, t *move) system.Delay {
	step := &m.b.info.Steps[t.Step]
	n := m.nodes[step.At]
	switch {
	case m.b.untimed[t]:
		return anyTime
	case slices.ContainsFunc(t.Take, func(a tokens.Arc) bool { return s.Places[a.Place].Initial > 0 }):
		return anyTime // the outside world starts a pool
	case t.Step == system.Tau:
		return m.ofRound(s, t)
	case n == nil || len(t.Take) == 0:
		return system.Delay{}
	case step.Kind == system.Recovery, n.Tag == "adHocSubProcess" && step.Kind != system.Enter, n.Tag == "complexGateway" && len(n.in) > 1:
		return anyTime
	case n.isActivity():
		return m.ofActivity(s, t, n, step)
	case m.takesMessage(t), !m.isUnprompted(s, t, n):
		return system.Delay{}
	case len(n.triggers) != 1 || !n.has("timer"):
		return anyTime
	}
	timer, armed := n.triggers[0].timer, m.placeOf(s, t, n)
	d := system.Delay{Span: timer.first, Again: &timer.again, Clock: int64(t.Step)<<20 | int64(armed), Tokens: int(s.Marking[armed])}
	if n.kind == boundary && slices.Contains(t.Give, tokens.Arc{Place: armed, Weight: 1}) { // it has fired before
		d.Span = timer.again
	}
	return d
}

func (m timing) takesMessage(t *move) bool {
	return slices.ContainsFunc(t.Take, func(a tokens.Arc) bool { return m.roles[a.Place].message != nil })
}

// isUnprompted reports whether an event waits here for something outside the diagram.
func (m timing) isUnprompted(s *tokens.State, t *move, n *node) bool {
	switch {
	case n.kind == boundary, n.kind == start && n.parent.byEvent:
		return !m.roles[m.placeOf(s, t, n)].work // what is thrown to a listener is work
	case n.kind == catch, n.kind == start && len(n.triggers) > 0:
		return !n.has("link") && slices.ContainsFunc(n.triggers, func(t trigger) bool { return m.b.comesFromOutside(n, t) }) || len(n.triggers) == 0
	default:
		return false
	}
}

func (m timing) ofActivity(s *tokens.State, t *move, n *node, step *system.Step) system.Delay {
	awaits := len(n.receives) > 0 && !m.takesMessage(t) // a message that may come from outside
	switch {
	case step.Kind == system.Fault && !n.asks():
		return m.callOf(s, t, n)
	case step.Injected, step.Kind == system.Fault:
		return anyTime
	case step.Kind == system.Task && n.Tag == "receiveTask" && len(n.receives) > 0 && n.loop == nil && !awaits:
		return system.Delay{}
	case step.Kind == system.Task && (n.waits() || (n.isEvent() || n.receivesFirst()) && !m.takesMessage(t)):
		return anyTime
	case step.Kind == system.Branch && n.loop != nil && n.loop.concurrent && n.loop.most != n.loop.least:
		return anyTime // there may be no further instance
	case !step.Done || step.Kind == system.Task:
		return m.ofOptionalRound(s, t, n)
	case n.kind == subProcess && n.body == nil, awaits && (n.body != nil || n.asks()) && n.loop == nil:
		return anyTime
	case n.body == nil && n.loop == nil:
		return m.callOf(s, t, n)
	default:
		return system.Delay{}
	}
}

// ofOptionalRound lets time pass beside a parallel instance of a task that need not start.
func (m timing) ofOptionalRound(s *tokens.State, t *move, n *node) system.Delay {
	isOptional := func(a tokens.Arc) bool { return s.Places[a.Place].At == m.own(n) && !m.roles[a.Place].work }
	if n.loop != nil && n.loop.concurrent && n.body == nil && slices.ContainsFunc(t.Take, isOptional) {
		return anyTime
	}
	return system.Delay{}
}

// ofRound times the end of one round of a task that acts, which is no step.
func (m timing) ofRound(s *tokens.State, t *move) system.Delay {
	for _, a := range t.Take {
		n := m.nodes[s.Places[a.Place].At]
		if n == nil || n.loop == nil || n.body != nil || n.waits() || !m.roles[a.Place].work || slices.Contains(t.Give, a) {
			continue
		}
		if n.kind == subProcess || n.asks() && !m.takesMessage(t) {
			return anyTime
		}
		return m.callOf(s, t, n)
	}
	return system.Delay{}
}

func (m timing) callOf(s *tokens.State, t *move, n *node) system.Delay {
	working := m.placeOf(s, t, n)
	return system.Delay{Call: m.own(n), Clock: int64(working), Tokens: int(s.Marking[working])}
}

// own returns the activity that steps and places have for a node, which may be a callee's.
func (m timing) own(n *node) *system.Activity { return cmp.Or(m.b.adopted[n.Activity], n.Activity) }

// placeOf returns the place whose token waits at a node: the node's own, or else the flow into it.
func (m timing) placeOf(s *tokens.State, t *move, n *node) placeID {
	own := slices.IndexFunc(t.Take, func(a tokens.Arc) bool { return s.Places[a.Place].At == m.own(n) })
	return t.Take[max(own, 0)].Place
}
