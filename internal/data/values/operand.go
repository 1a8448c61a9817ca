package values

import (
	"math"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// An Operand is one side of a comparison, or the source of a copy: a literal or a term.
type Operand struct {
	Kind    Kind
	literal *string
	Term    *Term
	// TextNodes says that it is the text() of the term's nodes, which an empty one lacks.
	TextNodes bool
	// cast says that only the first node counts, converted to the kind.
	cast bool
	// sizeOf, unless nil, is what the term counts the nodes or characters of.
	sizeOf *Formula
	// spelled says that it is string() of a boolean.
	spelled bool
}

func literalOf(k Kind, value string) (Operand, bool) {
	return Operand{Kind: k, literal: &value}, !isDisputed(value)
}

// operand reports false for an expression whose value may change by itself.
func (cp *Compiler) operand(e *expr.Expr) (Operand, bool) {
	switch e.Kind {
	case expr.String:
		return literalOf(Text, e.Text)
	case expr.Number:
		return literalOf(Number, ToText(ToNumber(e.Text)))
	}
	if o, found := cp.Names.Lookup(e); found {
		return o, o.Term != nil
	}
	if o, ok := cp.converted(e); ok {
		return o, true
	}
	o := Operand{Kind: cp.resultKind(e)}
	o.Term, o.sizeOf = cp.Names.Derived(e, "value", o.Kind != Nodes), cp.measured(e)
	return o, o.Term != nil
}

// converted understands casts, boolean literals and negative numbers.
func (cp *Compiler) converted(e *expr.Expr) (o Operand, ok bool) {
	name := cp.Names.Function(e)
	if e.Kind == expr.Operator {
		name = e.Text
	}
	if (name == "true" || name == "false") && len(e.Args) == 0 {
		return literalOf(Boolean, name)
	}
	target, known := map[string]Kind{
		"string": Text, "xsd:string": Text, "number": Number, "xsd:double": Number, "xsd:decimal": Number, "-": Number,
	}[name]
	if !known || len(e.Args) != 1 {
		return o, false
	}
	o, ok = cp.operand(e.Args[0])
	if !ok {
		return o, false
	}
	switch {
	case o.literal != nil && target == Text:
		return literalOf(Text, *o.literal)
	case o.literal != nil:
		n := ToNumber(*o.literal)
		if name == "-" {
			n = -n
		}
		return literalOf(Number, ToText(n)) // NaN is disputed
	case name == "-" || o.spelled || target == Number && o.Kind == Boolean || target == Text && o.cast && o.Kind == Number:
		return o, false
	case target == Text && o.Kind == Boolean:
		o.spelled = true
	case target == Text && (o.Kind == Number || o.Kind == Numeral || o.Kind == Untyped):
		target = Numeral
	}
	o.Kind, o.cast = target, true
	return o, true
}

func (cp *Compiler) resultKind(e *expr.Expr) Kind {
	switch name := cp.Names.Function(e); {
	case e.Kind == expr.Path || e.Text == "|":
		return Nodes
	case cp.isTest(e), name == "xsd:boolean":
		return Boolean
	case e.Kind == expr.Operator, name == "count", name == "string-length", name == "number", name == "sum", name == "round":
		return Number
	case name == "concat", name == "normalize-space", name == "upper-case", name == "lower-case", name == "substring", name == "translate":
		return Text
	default:
		return Untyped
	}
}

// measured returns the condition that a count or a length is not zero, or nil.
func (cp *Compiler) measured(e *expr.Expr) *Formula {
	name := cp.Names.Function(e)
	if len(e.Args) != 1 || name != "count" && name != "string-length" {
		return nil
	}
	switch o, ok := cp.operand(e.Args[0]); {
	case !ok || o.Term == nil:
		return nil
	case name == "count" && o.Kind == Nodes:
		return cp.present(e.Args[0], o)
	case name == "string-length" && o.Kind != Boolean && o.Kind != Number && !o.spelled:
		o.cast = true
		return cp.test(o, nonEmpty)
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
func (cp *Compiler) test(o Operand, test func(class) bool, literals ...string) *Formula {
	filled := func(c class) bool { return nonEmpty(c) && test(c) }
	switch {
	case !o.cast && o.TextNodes:
		return cp.Table.atom(some, o.Term, filled, literals...)
	case !o.cast:
		return cp.Table.atom(some, o.Term, test, literals...)
	case !o.TextNodes || o.Term.Single:
		return cp.Table.atom(first, o.Term, test, literals...)
	}
	// The first text may belong to a later node, if the first node has none.
	later := cp.Names.Companion(o.Term, "text")
	hasText, anyText := cp.Table.atom(first, o.Term, nonEmpty), cp.Table.atom(some, o.Term, nonEmpty)
	return or(
		and(hasText, cp.Table.atom(first, o.Term, test, literals...)),
		and(negate(hasText), negate(anyText), constant(test(class{number: math.NaN()}))),
		and(negate(hasText), cp.Table.atom(some, o.Term, filled), cp.Table.atom(first, later, test, literals...)))
}
