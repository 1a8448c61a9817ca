package data

import (
	"math"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// comparisonWords are those of XPath 2.0. They differ from the signs only where
// they raise an error, or for an empty operand, of which both are false.
var comparisonWords = map[string]string{"eq": "=", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}

var textTests = map[string]func(s, part string) bool{
	"starts-with": strings.HasPrefix, "ends-with": strings.HasSuffix, "contains": strings.Contains,
}

func relationOf(e *expr.Expr) (relation string, ok bool) {
	relation = e.Text
	if comparisonWords[relation] != "" {
		relation = comparisonWords[relation]
	}
	return relation, e.Kind == expr.Operator && mirrored[relation] != ""
}

// isTest reports whether e is boolean whatever it reads.
func (r *reader) isTest(e *expr.Expr) bool {
	_, compares := relationOf(e)
	name := r.function(e)
	return compares || e.Kind == expr.Operator && (e.Text == "and" || e.Text == "or") ||
		textTests[name] != nil || slices.Contains([]string{"not", "boolean", "exists", "empty", "matches"}, name)
}

// condition translates an expression as a whole. One with too many cases is
// followed only as a test that may be repeated.
func (r *reader) condition(e *expr.Expr) *formula {
	f := r.formula(e)
	if yes, no := f.mostWays(); max(yes, no) > maxWays || math.IsNaN(yes+no) {
		return r.opaque(e)
	}
	return f
}

func (r *reader) formula(e *expr.Expr) *formula {
	if f := r.reduce(e); f != nil {
		return f
	}
	return r.opaque(e)
}

// opaque gives up on a test. It keeps its value while its operands keep theirs.
func (r *reader) opaque(e *expr.Expr) *formula {
	r.gaveUp = true
	return r.repeated(e)
}

func (r *reader) repeated(e *expr.Expr) *formula {
	if t := r.derived(e, "test", true); t != nil {
		return r.atom(first, t, nonEmpty)
	}
	return anything
}

// readings is for a test that engines read in two ways. It is open where they differ.
func (r *reader) readings(e *expr.Expr, a, b *formula) *formula {
	return or(and(a, b), and(or(a, b), r.repeated(e)))
}

// reduce returns nil for a test that it cannot reduce to comparisons.
func (r *reader) reduce(e *expr.Expr) *formula {
	if relation, ok := relationOf(e); ok {
		return r.comparison(e, e.Args[0], relation, e.Args[1])
	}
	switch name := r.function(e); {
	case e.Kind == expr.Operator && e.Text == "and":
		return and(r.formula(e.Args[0]), r.formula(e.Args[1]))
	case e.Kind == expr.Operator && e.Text == "or":
		return or(r.formula(e.Args[0]), r.formula(e.Args[1]))
	case len(e.Args) == 1 && (name == "not" || name == "boolean"):
		return r.formula(e.Args[0]).is(name == "boolean")
	case len(e.Args) == 1 && (name == "exists" || name == "empty"):
		if o, ok := r.operand(e.Args[0]); ok && o.kind == nodes {
			return r.present(e.Args[0], o).is(name == "exists")
		}
		return nil
	case len(e.Args) == 2 && textTests[name] != nil:
		return r.textTest(e, textTests[name])
	case r.isTest(e):
		return nil
	}
	if o, ok := r.operand(e); ok {
		return r.truth(e, o)
	}
	return nil
}

// present is the test for a node. The standard gives a variable or part exactly
// one, or raises a fault; some engines find none in one that has no value.
func (r *reader) present(e *expr.Expr, o operand) *formula {
	if o.term.single && !o.text {
		return r.repeated(&expr.Expr{Kind: expr.Call, Text: "exists", Args: []*expr.Expr{e}})
	}
	return r.test(o, anyClass)
}

// textTest decides a search in a text for the literals, and leaves it open for all else.
func (r *reader) textTest(e *expr.Expr, test func(s, part string) bool) *formula {
	o, ok := r.operand(e.Args[0])
	if !ok || o.term == nil || o.kind != text && o.kind != nodes || o.spelled || e.Args[1].Kind != expr.String {
		return nil
	}
	o.cast = true
	known := func(c class) bool { return c.literal || c.text == "" }
	passes := func(c class) bool { return known(c) && test(c.text, e.Args[1].Text) }
	return or(r.test(o, passes), and(negate(r.test(o, known)), r.opaque(e)))
}

// truth is the function boolean().
func (r *reader) truth(e *expr.Expr, o operand) *formula {
	if o.literal != nil {
		value := class{text: *o.literal, number: toNumber(*o.literal)}
		return constant(o.kind == text && nonEmpty(value) || o.kind == number && nonZero(value) || o.kind == boolean && value.text == "true")
	}
	switch {
	case o.spelled:
		return always
	case o.kind == nodes:
		return r.present(e, o)
	case o.kind == text:
		return r.test(o, nonEmpty)
	case o.kind == boolean:
		return r.hasValue(o, true)
	case o.kind == number:
		return r.withNumber(o, "!=", 0, nonZero)
	case o.kind == numeral:
		return r.readings(e, r.test(o, nonZero, "0"), r.test(o, nonEmpty))
	default:
		return or(r.hasValue(o, true), r.repeated(e))
	}
}

func (r *reader) hasValue(o operand, value bool) *formula {
	return r.test(o, spells(booleans[value]...), booleans[value]...)
}

func (r *reader) comparison(e, left *expr.Expr, relation string, right *expr.Expr) *formula {
	a, okA := r.side(left)
	b, okB := r.side(right)
	if okA && a.literal != nil && (!okB || b.literal == nil) {
		a, b, okA, okB, left, relation = b, a, okB, okA, right, mirrored[relation]
	}
	switch {
	case okB && b.literal != nil && r.isTest(left):
		if !isEquality(relation) || b.kind != boolean && *b.literal != "true" {
			return nil
		}
		return r.formula(left).is((*b.literal == "true") == (relation == "="))
	case !okA || !okB:
		return nil
	case a.literal != nil:
		return r.compareLiterals(a, relation, b)
	case b.literal == nil:
		return r.pair(e, a, relation, b)
	case b.kind == boolean && isEquality(relation):
		return r.withBoolean(e, a, relation, *b.literal == "true")
	case b.kind == boolean:
		return nil
	case b.kind == text && isEquality(relation):
		return r.withText(e, a, relation, *b.literal)
	}
	// XPath 2.0 orders strings by their letters, and so do some engines for XPath 1.0.
	n := toNumber(*b.literal)
	if math.IsNaN(n) || b.kind == text && r.source.Later || a.kind == boolean || a.spelled {
		return nil
	}
	return r.withNumber(a, relation, n, nil)
}

// side is operand, but leaves tests alone and reads Oracle's countNodes as count.
func (r *reader) side(e *expr.Expr) (operand, bool) {
	if r.isTest(e) {
		return operand{}, false
	}
	if e.Kind == expr.Call && r.qname(e.Text).Local == "countNodes" {
		e = &expr.Expr{Kind: expr.Call, Text: "count", Args: []*expr.Expr{{Kind: expr.Call, Text: "getVariableData", Args: e.Args}}}
	}
	return r.operand(e)
}

func (r *reader) compareLiterals(a operand, relation string, b operand) *formula {
	switch {
	case a.kind == b.kind && a.kind != number && isEquality(relation):
		return constant((*a.literal == *b.literal) == (relation == "="))
	case a.kind == boolean || b.kind == boolean || a.kind == text && b.kind == text:
		return nil
	default:
		return constant(compareNumbers(toNumber(*a.literal), relation, toNumber(*b.literal)))
	}
}

// withNumber compares with n, by the relation unless a test is given.
func (r *reader) withNumber(o operand, relation string, n float64, test func(class) bool) *formula {
	if test == nil {
		test = func(c class) bool { return compareNumbers(c.number, relation, n) }
	}
	if o.sizeOf == nil {
		o.term.numeric = true
		return r.test(o, test, toText(n))
	}
	// A size is a whole number. Most tests ask only whether it is zero.
	rest := constant(compareNumbers(1, relation, n))
	if n > 1 || n == 1 && relation != "<" && relation != ">=" {
		rest = r.test(o, test, toText(n))
	}
	return or(and(o.sizeOf, rest), and(negate(o.sizeOf), constant(compareNumbers(0, relation, n))))
}

// withBoolean compares with true() or false(). XPath 1.0 converts the operand,
// so that any node is true; typed engines look at the node's value.
func (r *reader) withBoolean(e *expr.Expr, o operand, relation string, value bool) *formula {
	wanted := value == (relation == "=")
	if o.kind == untyped {
		return r.readings(e, r.hasValue(o, wanted), constant(wanted))
	}
	converted := r.truth(&expr.Expr{Kind: expr.Call, Text: "boolean", Args: []*expr.Expr{e}}, o).is(wanted)
	if o.kind != nodes {
		return converted
	}
	return r.readings(e, converted, r.hasValue(o, wanted))
}

func (r *reader) withText(e *expr.Expr, o operand, relation, literal string) *formula {
	equal, n := relation == "=", toNumber(literal)
	asText := func() *formula {
		return r.test(o, func(c class) bool { return (c.text == literal && (c.literal || literal == "")) == equal }, literal)
	}
	switch {
	case o.spelled && (literal == "true" || literal == "false"):
		return r.hasValue(o, true).is(equal == (literal == "true"))
	case o.kind == boolean && literal == "true":
		return r.hasValue(o, true).is(equal)
	case o.spelled || o.kind == boolean: // to XPath 1.0 the text 'false' is true, and to its authors it is not
		return nil
	case o.kind == number && !math.IsNaN(n):
		return r.withNumber(o, relation, n, nil)
	case o.kind == number:
		return r.readings(e, asText(), constant(!equal))
	case o.kind != text && o.kind != nodes && !math.IsNaN(n):
		return r.readings(e, asText(), r.withNumber(o, relation, n, nil))
	default:
		return asText()
	}
}

// pair compares two terms. That is decided where one of them is known.
func (r *reader) pair(e *expr.Expr, a operand, relation string, b operand) *formula {
	anySide := func(has func(operand) bool) bool { return has(a) || has(b) }
	orders := !isEquality(relation)
	numeric := anySide(func(o operand) bool { return o.kind == number || orders && o.kind == numeral && !o.cast })
	if anySide(func(o operand) bool { return o.kind == boolean || o.spelled || o.text }) || orders && !numeric && r.source.Later {
		return nil
	}
	open := r.opaque(e)
	if t := open.term; t != nil && orders {
		t.smaller, t.larger, t.ordersText = a.term, b.term, !numeric
		if relation[0] == '>' {
			t.smaller, t.larger = b.term, a.term
		}
	}
	if anySide(func(o operand) bool { return o.cast && !o.term.single }) {
		return open
	}
	a.term.join(b.term)
	return &formula{op: pair, term: a.term, other: b.term, relation: relation, numeric: numeric, args: []*formula{open}}
}
