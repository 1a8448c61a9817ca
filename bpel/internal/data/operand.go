package data

import (
	"math"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// An operand is one side of a comparison, or the source of a copy: a literal or a term.
type operand struct {
	kind    kind
	literal *string
	term    *term
	// text says that it is the text() of the term's nodes, which an empty one lacks.
	text bool
	// cast says that only the first node counts, converted to the kind.
	cast bool
	// sizeOf, unless nil, is what the term counts the nodes or characters of.
	sizeOf *formula
	// spelled says that it is string() of a boolean.
	spelled bool
}

func literalOf(k kind, value string) (operand, bool) {
	return operand{kind: k, literal: &value}, !isDisputed(value)
}

// operand reports false for an expression whose value may change by itself.
func (r *reader) operand(e *expr.Expr) (operand, bool) {
	switch e.Kind {
	case expr.String:
		return literalOf(text, e.Text)
	case expr.Number:
		return literalOf(number, toText(toNumber(e.Text)))
	}
	if s, ok := r.selects(e); ok {
		return r.selection(s)
	}
	if t := r.property(e); t != nil {
		return operand{kind: untyped, term: t}, true
	}
	if o, ok := r.converted(e); ok {
		return o, true
	}
	o := operand{kind: r.resultKind(e)}
	o.term, o.sizeOf = r.derived(e, "value", o.kind != nodes), r.measured(e)
	return o, o.term != nil
}

func (r *reader) selection(s selection) (operand, bool) {
	o := operand{kind: nodes, term: r.selected(s), text: s.text}
	if s.isPlain() && !s.text {
		o.kind = r.canonical(s.place).kind()
	}
	return o, o.term != nil
}

// converted understands casts, boolean literals and negative numbers.
func (r *reader) converted(e *expr.Expr) (o operand, ok bool) {
	name := r.function(e)
	if e.Kind == expr.Operator {
		name = e.Text
	}
	if (name == "true" || name == "false") && len(e.Args) == 0 {
		return literalOf(boolean, name)
	}
	target, known := map[string]kind{
		"string": text, "xsd:string": text, "number": number, "xsd:double": number, "xsd:decimal": number, "-": number,
	}[name]
	if !known || len(e.Args) != 1 {
		return o, false
	}
	o, ok = r.operand(e.Args[0])
	if !ok {
		return o, false
	}
	switch {
	case o.literal != nil && target == text:
		return literalOf(text, *o.literal)
	case o.literal != nil:
		n := toNumber(*o.literal)
		if name == "-" {
			n = -n
		}
		return literalOf(number, toText(n)) // NaN is disputed
	case name == "-" || o.spelled || target == number && o.kind == boolean || target == text && o.cast && o.kind == number:
		return o, false
	case target == text && o.kind == boolean:
		o.spelled = true
	case target == text && (o.kind == number || o.kind == numeral || o.kind == untyped):
		target = numeral
	}
	o.kind, o.cast = target, true
	return o, true
}

func (r *reader) resultKind(e *expr.Expr) kind {
	switch name := r.function(e); {
	case e.Kind == expr.Path || e.Text == "|":
		return nodes
	case r.isTest(e), name == "xsd:boolean":
		return boolean
	case e.Kind == expr.Operator, name == "count", name == "string-length", name == "number", name == "sum", name == "round":
		return number
	case name == "concat", name == "normalize-space", name == "upper-case", name == "lower-case", name == "substring", name == "translate":
		return text
	default:
		return untyped
	}
}

// measured returns the condition that a count or a length is not zero, or nil.
func (r *reader) measured(e *expr.Expr) *formula {
	name := r.function(e)
	if len(e.Args) != 1 || name != "count" && name != "string-length" {
		return nil
	}
	switch o, ok := r.operand(e.Args[0]); {
	case !ok || o.term == nil:
		return nil
	case name == "count" && o.kind == nodes:
		return r.present(e.Args[0], o)
	case name == "string-length" && o.kind != boolean && o.kind != number && !o.spelled:
		o.cast = true
		return r.test(o, nonEmpty)
	default:
		return nil
	}
}

func anyClass(class) bool   { return true }
func nonEmpty(c class) bool { return c.text != "" }
func nonZero(c class) bool  { return c.number != 0 && !math.IsNaN(c.number) }

// spells returns the test for the texts, which is false of a missing node.
func spells(texts ...string) func(class) bool {
	return func(c class) bool { return c.literal && (c.text == texts[0] || c.text == texts[len(texts)-1]) }
}

// booleans are the spellings of XML Schema.
var booleans = map[bool][]string{true: {"true", "1"}, false: {"false", "0"}}

// test applies a test to an operand as a comparison would: to any of its nodes,
// or after a cast to the first.
func (r *reader) test(o operand, test func(class) bool, literals ...string) *formula {
	filled := func(c class) bool { return nonEmpty(c) && test(c) }
	switch {
	case !o.cast && o.text:
		return r.atom(some, o.term, filled, literals...)
	case !o.cast:
		return r.atom(some, o.term, test, literals...)
	case !o.text || o.term.single:
		return r.atom(first, o.term, test, literals...)
	}
	// The first text may belong to a later node, if the first node has none.
	later := r.intern("text of "+toText(float64(o.term.id)), func() term { return term{reads: o.term.reads, single: true} })
	hasText, anyText := r.atom(first, o.term, nonEmpty), r.atom(some, o.term, nonEmpty)
	return or(
		and(hasText, r.atom(first, o.term, test, literals...)),
		and(negate(hasText), negate(anyText), constant(test(class{number: math.NaN()}))),
		and(negate(hasText), r.atom(some, o.term, filled), r.atom(first, later, test, literals...)))
}
