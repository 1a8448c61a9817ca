package data

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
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
func (t *Tracker) copied(x *term, w write) (values.Action, bool) {
	forget := values.Action{Target: x.Term}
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
	case x.Smaller != nil && !w.copy.Optional:
		return t.compared(x, to.place, w), true
	case x.place == nil:
		return forget, true
	case t.key(*x.place) == t.key(to.place):
		return t.assigned(x, w), true
	}
	if from, ok := t.sourceSelection(w); ok && from.isPlain() && !from.text && !to.text {
		if source, ok := x.place.moved(from.place, to.place); ok {
			return values.Action{Target: x.Term, Source: t.at(source)}, true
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
func (t *Tracker) compared(x *term, to place, w write) values.Action {
	counter, other, sign := t.origin(x.Smaller), t.origin(x.Larger), 1.0
	if slices.ContainsFunc(other.reads, to.overlaps) {
		counter, other, sign = other, counter, -1
	}
	if counter.place == nil || t.key(*counter.place) != t.key(to) || slices.ContainsFunc(other.reads, to.overlaps) {
		return values.Action{Target: x.Term}
	}
	count := t.assigned(counter, w)
	if count.Takes != values.Sum || count.Source != counter.Term || count.Step != nil {
		return values.Action{Target: x.Term}
	}
	a := values.Action{Target: x.Term, Source: x.Term, Takes: values.IfTrue}
	if sign*count.Plus > 0 {
		a.Takes = values.IfFalse
	}
	if x.OrdersText { // it may order texts
		a.Counter = counter.Term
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
func (t *Tracker) assigned(x *term, w write) values.Action {
	a, from := values.Action{Target: x.Term}, w.copy.From
	r := t.readerAt(w.node, from.Expr)
	switch {
	case from.Literal != nil: // engines differ on the space around it
		return a.OfLiterals(*from.Literal, strings.TrimSpace(*from.Literal))
	case from.Ref != nil && isProperty(from.Ref) && r.follows(from.Ref.Variable):
		return a.OfOperand(values.Operand{Term: t.propertyOf(from.Ref.Variable, from.Ref.Property)})
	case from.Ref != nil:
		s, understood := r.reference(from.Ref)
		if !understood {
			return a
		}
		if o := r.of(from.Ref.Query).selection(s); o.Term != nil {
			return a.OfOperand(o)
		}
	case from.Expr != nil && t.parse(from.Expr) != nil:
		return r.compiler().Assign(x.Term, t.parse(from.Expr), from.Expr.Text)
	}
	return a
}
