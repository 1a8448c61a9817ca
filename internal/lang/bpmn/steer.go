package bpmn

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/outputs"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// This file has the conditions that steer an activity or an event, not a flow.

// skip lets a token pass an activity whose skip expression is true. Running it stays
// possible, since a variable of the instance has to switch such expressions on.
func (b *builder) skip(sc *scope, n *node) {
	if x := n.data.skip; x != nil {
		step := system.Step{Kind: system.Branch, At: n.Activity, Note: "skipped", Instead: true, When: x.text, Assumed: x.text + " is true"}
		b.add(b.step(step), b.arrivals(sc, n), b.havoc(sc, n.data.hooked), b.testing(sc, n, x, true, false), b.havoc(sc, n.data.hooked), b.outflow(sc, n))
	}
}

// anotherRound is the condition for a round that an activity need not make.
func (b *builder) anotherRound(r *run) move {
	if r.loop.concurrent || r.loop.least == 0 { // the first round needs no leave from the completion condition
		return b.testing(r.sc, r.node, r.data.again, true, false)
	}
	return join(b.testing(r.sc, r.node, r.data.again, true, false), b.testing(r.sc, r.node, r.data.completion, false, false))
}

// lastRound is the condition for a loop to end. Engines that run a loop's activity only once end it anyway.
func (b *builder) lastRound(sc *scope, n *node) move {
	if n.loop == nil || n.loop.most >= 0 || b.platform != standard {
		return move{}
	}
	return b.testing(sc, n, n.data.again, false, false)
}

// writingAtEnd is what a node writes after its last round. A task has written in each.
func (b *builder) writingAtEnd(sc *scope, n *node) move {
	if n.loop != nil && n.kind == task {
		return b.havoc(sc, n.data.unknown)
	}
	return b.writing(sc, n)
}

// thrownCode returns the expression that computes the code of a thrown error or escalation, or nil.
func thrownCode(n *node) *expression {
	if t := mainTrigger(n); (n.kind == throw || n.kind == end) && (t.kind == "error" || t.kind == "escalation") {
		return readExpression(t.code, "")
	}
	return nil
}

// throwEvents translates an event once for each code that it may throw: those that
// something around it catches, and then any other.
func (b *builder) throwEvents(sc *scope, n *node) {
	x, thrown := thrownCode(n), mainTrigger(n)
	if x == nil {
		b.throwEvent(sc, n)
		return
	}
	b.inputs(sc, n)
	b.outflow(sc, n) // the places belong to n, not to its copies
	var others move
	variant := func(code string, condition move) {
		first, event := len(b.net.Transitions), *n
		event.triggers = []trigger{thrown}
		event.triggers[0].code = code
		b.throwEvent(sc, &event)
		for _, t := range b.net.Transitions[first:] {
			t.Ops = slices.Concat(condition.Ops, t.Ops)
		}
	}
	for _, code := range caughtCodes(sc, thrown.kind) {
		is := &expression{text: x.text + " = " + strconv.Quote(code), dialect: x.dialect, acts: x.acts}
		if x.tree != nil {
			is.tree = &expr.Expr{Kind: expr.Operator, Text: "=", Args: []*expr.Expr{x.tree, outputs.Text(code)}}
		}
		variant(code, join(b.havoc(sc, n.data.hooked), b.testing(sc, n, is, true, false)))
		others = join(others, b.testing(sc, n, is, false, false))
	}
	variant(thrown.code, join(b.havoc(sc, n.data.hooked), others))
}

// caughtCodes lists the codes that the listeners around a scope name.
func caughtCodes(from *scope, kind string) (codes []string) {
	for sc := from; sc != nil; sc = sc.parent {
		around := sc.guards.all
		if sc.host != nil {
			around = slices.Concat(around, sc.host.guards.all)
		}
		for _, l := range around {
			for _, t := range l.triggers {
				if t.kind == kind && t.code != "" && !slices.Contains(codes, t.code) {
					codes = append(codes, t.code)
				}
			}
		}
	}
	return codes
}

// Flaws implements [system.Linter].
func (m *model) Flaws() []system.Flaw {
	if !m.isSteered() {
		return nil
	}
	return []system.Flaw{system.ConstantTest}
}

// Suspects implements [system.Linter] with the conditions that have one value whatever the data.
func (m *model) Suspects(_ system.Flaw, confirm func(system.Suspect) bool) {
	for _, n := range m.nodes {
		for _, f := range n.out {
			x := f.data.test
			if x == nil || x.tree == nil || expr.IsSwitch(x.tree) || n.kind == parallel || n.kind == eventBased {
				continue
			}
			if value, ok := x.onlyValue(); ok {
				confirm(system.Suspect{At: n.Activity, Part: f.Key, Message: fmt.Sprintf("The condition %s is always %t.", x.text, value)})
			}
		}
	}
}
