package data

import (
	"math"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
)

// readerAt returns a reader for an expression of a node.
func (t *Tracker) readerAt(n *tree.Node, source *tree.Expr) *reader {
	r := &reader{terms: &t.terms, source: source}
	for ; t.process.Legacy && n != nil && r.frozen == nil; n = n.Parent {
		if n.Kind == tree.CompensationHandler {
			r.frozen = n.Parent
		}
	}
	return r
}

// parse returns nil for what is not XPath.
func (t *Tracker) parse(source *tree.Expr) *expr.Expr {
	e, ok := t.parsed[source]
	if !ok && !source.Foreign {
		e, _ = xpath.Parse(source.Text) // what does not parse is left open
		t.parsed[source] = e
	}
	return e
}

func (t *Tracker) target(w write) (selection, bool) {
	r := t.readerAt(w.node, w.copy.ToExpr)
	if w.copy.To != nil {
		return r.reference(w.copy.To)
	}
	if e := t.parse(w.copy.ToExpr); e != nil {
		return r.selects(e)
	}
	return selection{}, false
}

// copied returns what a copy does to a term, and whether it does anything.
func (t *Tracker) copied(x *term, w write) (action, bool) {
	forget := action{target: x}
	to, understood := t.target(w)
	if !understood {
		if ref := w.copy.To; ref != nil && x.property != "" && ref.Property == x.property && isProperty(ref) && !w.copy.Optional &&
			t.readerAt(w.node, nil).follows(ref.Variable) {
			return t.assigned(x, w), true
		}
		return forget, true
	}
	to.place = t.canonical(to.place)
	if w.copy.Renames { // the target leaves one path and joins another beside it
		to.place = to.parent()
	}
	switch {
	case !slices.ContainsFunc(x.reads, to.overlaps):
		return forget, false
	case w.copy.Renames || !to.isPlain() || w.copy.Optional && (!to.isWhole() || t.mayBeSkipped(w)):
		return forget, true
	case x.smaller != nil && !w.copy.Optional:
		return t.compared(x, to.place, w), true
	case x.place == nil:
		return forget, true
	case t.key(*x.place) == t.key(to.place):
		return t.assigned(x, w), true
	}
	if from, ok := t.sourceSelection(w); ok && from.isPlain() && !from.text && !to.text {
		if source, ok := x.place.moved(from.place, to.place); ok {
			return action{target: x, source: t.at(source)}, true
		}
	}
	return forget, true
}

// isProperty reports whether a reference is to a property or a header as a whole.
func isProperty(ref *tree.Ref) bool { return ref.Property != "" && ref.Part == "" && ref.Query == nil }

// mayBeSkipped reports whether the source of an optional copy can be missing,
// which leaves the target as it was. Only a literal is always there.
func (t *Tracker) mayBeSkipped(w write) bool {
	from := w.copy.From
	return from.Literal == nil && (from.Expr == nil || len(from.Expr.Variables) > 0)
}

// compared returns what a copy to one side of an order does to the order's
// value: a counter that moves away from the other side cannot change it.
func (t *Tracker) compared(x *term, to place, w write) action {
	counter, other, sign := x.smaller, x.larger, 1.0
	if slices.ContainsFunc(other.reads, to.overlaps) {
		counter, other, sign = other, counter, -1
	}
	if counter.place == nil || t.key(*counter.place) != t.key(to) || slices.ContainsFunc(other.reads, to.overlaps) {
		return action{target: x}
	}
	count := t.assigned(counter, w)
	if count.takes != sum || count.source != counter || count.step != nil {
		return action{target: x}
	}
	a := action{target: x, source: x, takes: ifTrue}
	if sign*count.plus > 0 {
		a.takes = ifFalse
	}
	if x.ordersText { // it may order texts
		a.counter = counter
	}
	return a
}

func (t *Tracker) sourceSelection(w write) (selection, bool) {
	from := w.copy.From
	r := t.readerAt(w.node, from.Expr)
	if from.Ref != nil {
		return r.reference(from.Ref)
	}
	if from.Expr != nil && t.parse(from.Expr) != nil {
		return r.selects(t.parse(from.Expr))
	}
	return selection{}, false
}

// assigned returns the action of a copy whose target is just the term.
func (t *Tracker) assigned(x *term, w write) action {
	a, from := action{target: x}, w.copy.From
	r := t.readerAt(w.node, from.Expr)
	var o operand
	ok := false
	switch {
	case from.Literal != nil: // engines differ on the space around it
		return a.ofLiterals(*from.Literal, strings.TrimSpace(*from.Literal))
	case from.Ref != nil && isProperty(from.Ref) && r.follows(from.Ref.Variable):
		o, ok = operand{term: t.propertyOf(from.Ref.Variable, from.Ref.Property)}, true
	case from.Ref != nil:
		if s, understood := r.reference(from.Ref); understood {
			o, ok = r.of(from.Ref.Query).selection(s)
		}
	case from.Expr == nil || t.parse(from.Expr) == nil:
	case r.isTest(t.parse(from.Expr)):
		a.test, a.text = r.condition(t.parse(from.Expr)), from.Expr.Text
		x.literals = append(x.literals, "true", "false")
	default:
		o, ok = r.summand(t.parse(from.Expr), &a)
	}
	if !ok {
		return action{target: x, test: a.test, text: a.text}
	}
	return a.ofOperand(o)
}

func (a action) ofLiterals(texts ...string) action {
	isBoolean := a.target.place != nil && a.target.place.kind() == boolean
	for _, text := range texts {
		if isDisputed(text) || isBoolean && !slices.Contains(slices.Concat(booleans[true], booleans[false]), text) {
			return action{target: a.target}
		}
	}
	return action{target: a.target, literals: texts}
}

func (a action) ofOperand(o operand) action {
	switch {
	case o.literal != nil && a.takes == sum:
		return a.ofLiterals(toText(toNumber(*o.literal) + a.plus))
	case o.literal != nil:
		return a.ofLiterals(*o.literal)
	case o.spelled, o.kind == boolean && a.takes == sum, o.text && !o.term.single && (o.cast || a.takes == sum):
		return action{target: a.target}
	case a.takes == sum, o.cast && o.kind == number:
		a.takes = sum
	case o.cast:
		a.takes = firstNode
	case o.text:
		a.takes = someNode
	default:
		a.takes = onlyNode
	}
	a.source = o.term
	return a
}

// summand reads an operand, and notes in a what is added to it, if anything.
func (r *reader) summand(e *expr.Expr, a *action) (operand, bool) {
	if e.Kind != expr.Operator || len(e.Args) != 2 || e.Text != "+" && e.Text != "-" {
		return r.operand(e)
	}
	o, okO := r.operand(e.Args[0])
	step, okStep := r.operand(e.Args[1])
	if e.Text == "+" && step.literal == nil && (o.literal != nil || step.term == a.target) {
		o, step = step, o
	}
	if !okO || !okStep {
		return o, false
	}
	a.takes, a.plus = sum, 1
	if e.Text == "-" {
		a.plus = -1
	}
	if step.literal != nil {
		a.plus *= toNumber(*step.literal)
		return o, !math.IsNaN(a.plus)
	}
	a.step = step.term
	return o, o.term == a.target && step.term.place != nil && step.kind != boolean && !step.spelled && !step.text
}
