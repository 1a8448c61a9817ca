package bpmn

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// branch is the step that chooses a flow.
func branch(f *flow) system.Step {
	s := system.Step{Kind: system.Branch, At: f.from.Activity, Link: f.Name, When: cmp.Or(f.condition, f.Name), Note: "to " + f.to.Title()}
	if f.condition != "" {
		s.Assumed = f.condition + " is true"
	}
	return s
}

// evaluates reports whether the condition of a flow is evaluated, and so can be false.
// Any other flow with a condition or a label is a free choice.
func (b *builder) evaluates(f *flow) bool { return b.data != nil && f.data.test != nil }

// along puts tokens on a flow.
func (b *builder) along(sc *scope, f *flow) move {
	return join(move{Give: []tokens.Arc{{Place: b.on(sc, f), Weight: f.from.gives}}}, b.havoc(sc, f.data.hooked))
}

// choosing is the condition for a flow to be chosen.
func (b *builder) choosing(sc *scope, f *flow) move {
	test := b.testing(sc, f.from.parent, f.data.test, true, false)
	if b.data != nil && f.data.test == nil && f.condition != "" {
		test.Ops = []values.Op{{Test: values.Free(), Value: true, Text: f.condition}}
	}
	return test
}

// maxPassed is how many conditions of one node are known to be false when it takes a later flow.
const maxPassed = 100

// passingOver is the condition that those of some flows are all false.
func (b *builder) passingOver(sc *scope, flows []*flow, foreseen bool) move {
	var parts []move
	for _, f := range flows[:min(len(flows), maxPassed)] {
		parts = append(parts, b.testing(sc, f.from.parent, f.data.test, false, foreseen))
	}
	return join(parts...)
}

// departure is what a node does as it completes: it writes, and passes tokens on.
func (b *builder) departure(sc *scope, n *node) move {
	return join(b.lastRound(sc, n), b.writingAtEnd(sc, n), b.testing(sc, n, n.data.awaited, true, false), b.outflow(sc, n))
}

// outflow is how a node passes tokens on: at once along the flows that it
// always takes, and by further steps along those that it may take.
func (b *builder) outflow(sc *scope, n *node) (m move) {
	var optional []*flow
	var fallback *flow
	evaluated := slices.ContainsFunc(n.out, b.evaluates)
	// Camunda 8 looks at conditions only behind gateways.
	takesAll := n.kind == parallel || evaluated && b.platform == camunda8 && n.Shape != system.Gateway
	for _, f := range n.out {
		// A diagram for people labels the flows of an inclusive gateway, and gives them no conditions.
		labelled := n.kind == inclusive && (!evaluated || b.platform == standard && f.Name != "")
		isChoice := len(n.out) > 1 && (f.conditional || n.kind == inclusive)
		if n.kind != parallel && (isChoice || f.isDefault && len(n.out) > 1) {
			b.step(branch(f)) // the translation without data may need it
		}
		switch {
		case takesAll:
			m = join(m, b.along(sc, f))
		case f.isDefault:
			fallback = f
		case b.evaluates(f), isChoice && (f.conditional || labelled):
			optional = append(optional, f)
		default:
			m = join(m, b.along(sc, f))
		}
	}
	// To these a flow without a condition is one whose condition is true.
	if len(m.Give) > 0 && (n.kind == inclusive || b.platform == camunda7 || b.platform == flowable) {
		fallback = nil
	}
	switch {
	case len(optional) > 0:
		// The standard lets a token die in front of a flow that is alone.
		mayTakeNone := len(m.Give) > 0 || len(n.out) == 1 && n.Shape != system.Gateway && b.platform == standard
		return join(m, giving(b.choose(sc, n, optional, fallback, mayTakeNone)))
	case fallback != nil:
		return join(m, b.along(sc, fallback))
	default:
		return m
	}
}

// maxAtOnce is how many flows of one node are decided in a single step.
const maxAtOnce = 6

// choose decides the optional flows, and returns the place on which a token waits for that.
func (b *builder) choose(sc *scope, n *node, optional []*flow, fallback *flow, mayTakeNone bool) placeID {
	if first, built := sc.places[placeKey{n.Activity, "choosing"}]; built {
		return first
	}
	first := b.stage(sc, n)
	sc.places[placeKey{n.Activity, "choosing"}] = first
	if len(optional) > 1 && len(optional) <= maxAtOnce && slices.ContainsFunc(optional[1:], b.evaluates) {
		b.chooseAtOnce(sc, first, optional)
	} else {
		b.chooseInTurn(sc, first, optional)
	}
	switch {
	case fallback != nil:
		b.addOne(b.step(branch(fallback)), taking(first), b.passingOver(sc, optional, false), b.along(sc, fallback))
	case mayTakeNone:
		b.addOne(system.Tau, taking(first), b.passingOver(sc, optional, false))
	default:
		b.noWayOut(sc, n, optional, []move{taking(first)})
	}
	return first
}

// stage adds a place for a token that has left a node and is on no flow yet.
func (b *builder) stage(sc *scope, n *node) placeID {
	p := b.workPlace(sc.inner, n.Activity)
	sc.held[n], sc.deciding[p], b.net.Places[p].Decides = append(sc.held[n], p), true, true
	return p
}

// chooseAtOnce tests all conditions on the same values, as an engine does: no branch can
// write before the last is tested. It needs a transition for each set of flows.
func (b *builder) chooseAtOnce(sc *scope, first placeID, optional []*flow) {
	chosen := make([]placeID, len(optional))
	for i, f := range optional {
		chosen[i] = b.stage(sc, f.from)
		b.addOne(b.step(branch(f)), taking(chosen[i]), b.along(sc, f))
	}
	for set := 1; set < 1<<len(optional); set++ {
		parts := []move{taking(first)}
		for i, f := range optional {
			if set>>i&1 == 1 {
				parts = append(parts, b.choosing(sc, f), giving(chosen[i]))
			} else {
				parts = append(parts, b.passingOver(sc, optional[i:i+1], false))
			}
		}
		b.addOne(system.Tau, parts...)
	}
}

// chooseInTurn needs steps in proportion to the number of flows. A branch that is taken early
// can write what a later condition tests, which only adds runs. One step finds the first flow
// to take, so that a parallel write cannot make all of them fail in turn.
func (b *builder) chooseInTurn(sc *scope, first placeID, optional []*flow) {
	here := first
	for i, f := range optional {
		step, next, onward := b.step(branch(f)), first, move{}
		if i < len(optional)-1 {
			next = b.stage(sc, f.from)
			onward = giving(next)
		}
		take := join(b.choosing(sc, f), b.along(sc, f), onward)
		b.addOne(step, taking(first), b.passingOver(sc, optional[:i], false), take)
		if i > 0 {
			b.addOne(step, taking(here), take)
			b.addOne(system.Tau, taking(here), b.passingOver(sc, optional[i:i+1], false), onward)
		}
		here = next
	}
}

// exclusive takes the first flow whose condition is true, and otherwise the default.
func (b *builder) exclusive(sc *scope, n *node) {
	arrivals := combine(b.arrivals(sc, n), []move{b.writing(sc, n)})
	tested := slices.DeleteFunc(slices.Clone(n.out), func(f *flow) bool { return !b.evaluates(f) })
	count := 0
	if len(n.out) == 1 {
		b.step(n.wholeStep()) // the translation without data needs it
	}
	for _, f := range n.out {
		step, passed := branch(f), tested
		step.Effect, step.Done = true, true
		if !f.isDefault {
			passed = slices.DeleteFunc(slices.Clone(tested[:min(count, maxPassed)]), func(earlier *flow) bool { return !b.triesFirst(earlier, f) })
		}
		b.add(b.step(step), arrivals, b.passingOver(sc, passed, false), b.choosing(sc, f), b.along(sc, f))
		if b.evaluates(f) {
			count++
		}
	}
	b.noWayOut(sc, n, n.out, arrivals)
	for _, p := range b.inputs(sc, n) {
		b.net.Places[p].Decides = n.takes <= 1
	}
}

// triesFirst reports whether a flow that stands earlier in the file is sure to be tried
// before a later one. The engines go by the file, and the standard by the gateway's list
// of outgoing flows. Oracle BPM has an order of its own.
func (b *builder) triesFirst(earlier, later *flow) bool {
	return b.platform != oracle && (b.platform != standard || earlier.data.rank <= later.data.rank)
}

// A deadEnd is a transition for a token that finds no flow. It gets its step if it turns out to be possible.
type deadEnd struct {
	*move
	step system.Step
}

// noWayOut ends the process if the conditions of some flows can all be false. Where that
// takes an unforeseen value it is an unforeseen fault. But a run that has come to know of
// such a value, and has no other way on, dies in any mode.
func (b *builder) noWayOut(sc *scope, n *node, flows []*flow, arrivals []move) {
	if slices.ContainsFunc(flows, func(f *flow) bool { return !b.evaluates(f) }) {
		return
	}
	top := sc
	for top.parent != nil {
		top = top.parent
	}
	foreseen := system.Step{Kind: system.Fault, At: n.Activity, Failed: outermost(n).Activity, Fault: "noWayOut", Shows: system.NoWayOut}
	unforeseen := foreseen
	unforeseen.Injected, unforeseen.Mode = true, system.AllFaults
	add := func(step system.Step, lastResort bool, parts ...move) {
		x := b.add(system.Tau, arrivals, append(parts, b.ending(system.Faulted))...)
		for _, t := range x.moves {
			t.LastResort, b.data.deadEnds = lastResort, append(b.data.deadEnds, deadEnd{t, step})
		}
		b.strand(x, sc, top, n)
	}
	if len(flows) <= maxPassed {
		add(foreseen, false, b.passingOver(sc, flows, true))
	}
	add(unforeseen, false, b.passingOver(sc, flows, false), move{Faults: system.AllFaults})
	add(unforeseen, true, b.passingOver(sc, flows, false))
}

// maxSuddenEnds is like maxSudden, for tokens that find no flow.
const maxSuddenEnds = 256

// strand makes some transitions cancel the scope top, at once or by a further step.
func (b *builder) strand(x batch, sc, top *scope, n *node) {
	if len(b.data.deadEnds) <= maxSuddenEnds {
		x.cancelling(top.inner)
		return
	}
	_, built := top.places[placeKey{top.of.Activity, "stranded"}]
	failing := b.at(top, top.of, "stranded")
	if !built {
		b.addOne(system.Tau, taking(failing)).cancelling(top.inner)
	}
	for _, t := range x.moves {
		t.Give = append(t.Give, tokens.Arcs(b.at(sc, n, "stranded"), failing)...)
	}
}

func (b *builder) keepPossibleDeadEnds() {
	store, impossible := b.data.NewStore(b.data.Terms(), values.IDs(b.data.Terms())), map[*move]bool{}
	unknown := make(values.Cells, len(store.Terms()))
	for _, end := range b.data.deadEnds {
		if store.Ways(unknown, store.Run(end.Ops, "")) == 0 {
			impossible[end.move] = true
		} else {
			end.Step = b.step(end.step)
		}
	}
	b.net.Transitions = slices.DeleteFunc(b.net.Transitions, func(t *move) bool { return impossible[t] })
}
