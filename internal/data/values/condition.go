package values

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
func (cp *Compiler) isTest(e *expr.Expr) bool {
	_, compares := relationOf(e)
	name := cp.Names.Function(e)
	return compares || e.Kind == expr.Operator && (e.Text == "and" || e.Text == "or") ||
		textTests[name] != nil || slices.Contains([]string{"not", "boolean", "exists", "empty", "matches"}, name)
}

// Condition translates an expression as a whole. One with too many cases is
// followed only as a test that may be repeated.
func (cp *Compiler) Condition(e *expr.Expr) *Formula {
	f := cp.formula(e)
	if f.isLarge() {
		return cp.opaque(e)
	}
	return f
}

func (cp *Compiler) formula(e *expr.Expr) *Formula {
	if f := cp.reduce(e); f != nil {
		return f
	}
	return cp.opaque(e)
}

// opaque gives up on a test. It keeps its value while its operands keep theirs.
func (cp *Compiler) opaque(e *expr.Expr) *Formula {
	cp.Approximated = true
	return cp.repeated(e)
}

func (cp *Compiler) repeated(e *expr.Expr) *Formula {
	if t := cp.Names.Derived(e, "test", true); t != nil {
		return cp.Table.atom(first, t, nonEmpty)
	}
	return anything
}

// readings is for a test that engines read in two ways. It is open where they differ.
func (cp *Compiler) readings(e *expr.Expr, a, b *Formula) *Formula {
	return or(and(a, b), and(or(a, b), cp.repeated(e)))
}

// reduce returns nil for a test that it cannot reduce to comparisons.
func (cp *Compiler) reduce(e *expr.Expr) *Formula {
	if relation, ok := relationOf(e); ok {
		return cp.comparison(e, e.Args[0], relation, e.Args[1])
	}
	switch name := cp.Names.Function(e); {
	case e.Kind == expr.Operator && e.Text == "and":
		return and(cp.formula(e.Args[0]), cp.formula(e.Args[1]))
	case e.Kind == expr.Operator && e.Text == "or":
		return or(cp.formula(e.Args[0]), cp.formula(e.Args[1]))
	case len(e.Args) == 1 && (name == "not" || name == "boolean"):
		return cp.formula(e.Args[0]).is(name == "boolean")
	case len(e.Args) == 1 && (name == "exists" || name == "empty"):
		if o, ok := cp.operand(e.Args[0]); ok && o.Kind == Nodes {
			return cp.present(e.Args[0], o).is(name == "exists")
		}
		return nil
	case len(e.Args) == 2 && textTests[name] != nil:
		return cp.textTest(e, textTests[name])
	case cp.isTest(e):
		return nil
	}
	if o, ok := cp.operand(e); ok {
		return cp.truth(e, o)
	}
	return nil
}

// present is the test for a node. The standard gives a variable or part exactly
// one, or raises a fault; some engines find none in one that has no value.
func (cp *Compiler) present(e *expr.Expr, o Operand) *Formula {
	if o.Term.Single && !o.TextNodes {
		return cp.repeated(&expr.Expr{Kind: expr.Call, Text: "exists", Args: []*expr.Expr{e}})
	}
	return cp.test(o, anyClass)
}

// textTest decides a search in a text for the literals, and leaves it open for all else.
func (cp *Compiler) textTest(e *expr.Expr, test func(s, part string) bool) *Formula {
	o, ok := cp.operand(e.Args[0])
	if !ok || o.Term == nil || o.Kind != Text && o.Kind != Nodes || o.spelled || e.Args[1].Kind != expr.String {
		return nil
	}
	o.cast = true
	known := func(c class) bool { return c.literal || c.text == "" }
	passes := func(c class) bool { return known(c) && test(c.text, e.Args[1].Text) }
	return or(cp.test(o, passes), and(negate(cp.test(o, known)), cp.opaque(e)))
}

// truth is the function boolean().
func (cp *Compiler) truth(e *expr.Expr, o Operand) *Formula {
	if o.literal != nil {
		value := class{text: *o.literal, number: ToNumber(*o.literal)}
		return constant(o.Kind == Text && nonEmpty(value) || o.Kind == Number && nonZero(value) || o.Kind == Boolean && value.text == "true")
	}
	switch {
	case o.spelled:
		return always
	case o.Kind == Nodes:
		return cp.present(e, o)
	case o.Kind == Text:
		return cp.test(o, nonEmpty)
	case o.Kind == Boolean:
		return cp.hasValue(o, true)
	case o.Kind == Number:
		return cp.withNumber(o, "!=", 0, nonZero)
	case o.Kind == Numeral:
		return cp.readings(e, cp.test(o, nonZero, "0"), cp.test(o, nonEmpty))
	default:
		return or(cp.hasValue(o, true), cp.repeated(e))
	}
}

func (cp *Compiler) hasValue(o Operand, value bool) *Formula {
	o.Term.mention("true")
	return cp.test(o, spells(booleans[value]...), booleans[value]...)
}

func (cp *Compiler) comparison(e, left *expr.Expr, relation string, right *expr.Expr) *Formula {
	if f := cp.sums(e, left, relation, right); f != nil {
		return f
	}
	a, okA := cp.side(left)
	b, okB := cp.side(right)
	if okA && a.literal != nil && (!okB || b.literal == nil) {
		a, b, okA, okB, left, relation = b, a, okB, okA, right, mirrored[relation]
	}
	if okA && okB && a.Term != nil && b.literal != nil && isEquality(relation) {
		a.Term.mention(*b.literal)
	}
	switch {
	case okB && b.literal != nil && cp.isTest(left):
		if !isEquality(relation) || b.Kind != Boolean && *b.literal != "true" {
			return nil
		}
		return cp.formula(left).is((*b.literal == "true") == (relation == "="))
	case !okA || !okB:
		return nil
	case a.literal != nil:
		return cp.compareLiterals(a, relation, b)
	case b.literal == nil:
		return cp.pair(e, a, b, pairing{relation: relation})
	case b.Kind == Boolean && isEquality(relation):
		return cp.withBoolean(e, a, relation, *b.literal == "true")
	case b.Kind == Boolean:
		return nil
	case b.Kind == Text && isEquality(relation):
		return cp.withText(e, a, relation, *b.literal)
	}
	// XPath 2.0 orders strings by their letters, and so do some engines for XPath 1.0.
	n := ToNumber(*b.literal)
	if math.IsNaN(n) || b.Kind == Text && cp.OrdersText || a.Kind == Boolean || a.spelled {
		return nil
	}
	return cp.withNumber(a, relation, n, nil)
}

func (cp *Compiler) compareLiterals(a Operand, relation string, b Operand) *Formula {
	switch {
	case a.Kind == b.Kind && a.Kind != Number && isEquality(relation):
		return constant((*a.literal == *b.literal) == (relation == "="))
	case a.Kind == Boolean || b.Kind == Boolean || a.Kind == Text && b.Kind == Text:
		return nil
	default:
		return constant(compareNumbers(ToNumber(*a.literal), relation, ToNumber(*b.literal)))
	}
}

// withNumber compares with n, by the relation unless a test is given.
func (cp *Compiler) withNumber(o Operand, relation string, n float64, test func(class) bool) *Formula {
	if test == nil {
		test = func(c class) bool { return compareNumbers(c.number, relation, n) }
	}
	if o.sizeOf == nil {
		o.Term.numeric = true
		return cp.test(o, test, ToText(n))
	}
	// A size is a whole number. Most tests ask only whether it is zero.
	rest := constant(compareNumbers(1, relation, n))
	if n > 1 || n == 1 && relation != "<" && relation != ">=" {
		rest = cp.test(o, test, ToText(n))
	}
	return or(and(o.sizeOf, rest), and(negate(o.sizeOf), constant(compareNumbers(0, relation, n))))
}

// withBoolean compares with true() or false(). XPath 1.0 converts the operand,
// so that any node is true; typed engines look at the node's value.
func (cp *Compiler) withBoolean(e *expr.Expr, o Operand, relation string, value bool) *Formula {
	wanted := value == (relation == "=")
	if o.Kind == Untyped {
		return cp.readings(e, cp.hasValue(o, wanted), constant(wanted))
	}
	converted := cp.truth(&expr.Expr{Kind: expr.Call, Text: "boolean", Args: []*expr.Expr{e}}, o).is(wanted)
	if o.Kind != Nodes {
		return converted
	}
	return cp.readings(e, converted, cp.hasValue(o, wanted))
}

func (cp *Compiler) withText(e *expr.Expr, o Operand, relation, literal string) *Formula {
	equal, n := relation == "=", ToNumber(literal)
	asText := func() *Formula {
		return cp.test(o, func(c class) bool { return (c.text == literal && (c.literal || literal == "")) == equal }, literal)
	}
	switch {
	case o.spelled && (literal == "true" || literal == "false"):
		return cp.hasValue(o, true).is(equal == (literal == "true"))
	case o.Kind == Boolean && literal == "true":
		return cp.hasValue(o, true).is(equal)
	case o.spelled || o.Kind == Boolean: // to XPath 1.0 the text 'false' is true, and to its authors it is not
		return nil
	case o.Kind == Number && !math.IsNaN(n):
		return cp.withNumber(o, relation, n, nil)
	case o.Kind == Number:
		return cp.readings(e, asText(), constant(!equal))
	case o.Kind != Text && o.Kind != Nodes && !math.IsNaN(n):
		return cp.readings(e, asText(), cp.withNumber(o, relation, n, nil))
	default:
		return asText()
	}
}

// sums is comparison for two terms of which one has a constant added, and otherwise nil.
func (cp *Compiler) sums(e, left *expr.Expr, relation string, right *expr.Expr) *Formula {
	x, xPlus := splitSum(left)
	y, yPlus := splitSum(right)
	if x == left && y == right {
		return nil
	}
	a, okA := cp.side(x)
	b, okB := cp.side(y)
	if !okA || !okB || a.Term == nil || b.Term == nil {
		return nil
	}
	a.cast, b.cast = a.cast || x != left, b.cast || y != right
	return cp.pair(e, a, b, pairing{relation: relation, plus: yPlus - xPlus, adds: true})
}

// pair compares two terms.
func (cp *Compiler) pair(e *expr.Expr, a, b Operand, p pairing) *Formula {
	anySide := func(has func(Operand) bool) bool { return has(a) || has(b) }
	orders := !isEquality(p.relation)
	p.other, p.casts = b.Term, [2]bool{a.cast, b.cast}
	p.numeric = p.adds || anySide(func(o Operand) bool { return o.Kind == Number || orders && o.Kind == Numeral && !o.cast })
	if anySide(func(o Operand) bool { return o.Kind == Boolean || o.spelled || o.TextNodes }) || orders && !p.numeric && cp.OrdersText {
		return nil
	}
	open := cp.opaque(e)
	if t := open.term; t != nil && orders {
		t.Smaller, t.Larger, t.OrdersText = a.Term, b.Term, !p.numeric
		if p.relation[0] == '>' {
			t.Smaller, t.Larger = b.Term, a.Term
		}
	}
	return cp.Table.pair(a.Term, p, open)
}

// side is operand, but leaves tests alone.
func (cp *Compiler) side(e *expr.Expr) (Operand, bool) {
	if cp.isTest(e) {
		return Operand{}, false
	}
	return cp.operand(cp.Names.Expand(e))
}
