package values

import (
	"math"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// dynamic compiles the expressions of a dialect whose values carry their types.
type dynamic struct {
	*Compiler
	Dialect
}

// dynamicLiteral returns the text of a constant.
func dynamicLiteral(e *expr.Expr) (text string, ok bool) {
	switch {
	case e.Kind == expr.String:
		return "'" + e.Text + "'", true
	case e.Kind == expr.Number: // more digits than a float keeps could make two numbers one
		return ToText(ToNumber(e.Text)), len(e.Text) <= 15 && !math.IsNaN(ToNumber(e.Text))
	case e.Kind == expr.Operator && e.Text == "-" && len(e.Args) == 1 && e.Args[0].Kind == expr.Number:
		text, ok = dynamicLiteral(e.Args[0])
		return ToText(-ToNumber(text)), ok
	case e.Kind != expr.Call || len(e.Args) > 0:
		return "", false
	case e.Text == "null":
		return null, true
	default:
		return e.Text, e.Text == "true" || e.Text == "false"
	}
}

func isCall(e *expr.Expr, name string, args int) bool {
	return e.Kind == expr.Call && e.Text == name && len(e.Args) == args
}

func isJunction(e *expr.Expr) bool {
	return e.Kind == expr.Operator && (e.Text == "and" || e.Text == "or")
}

// isTest reports whether e gives a boolean, or in FEEL perhaps null.
func (dynamic) isTest(e *expr.Expr) bool {
	_, compares := relationOf(e)
	return compares || isJunction(e) || isCall(e, "not", 1) || isCall(e, "empty", 1) || isCall(e, ".equals", 2) || isCall(e, "has variable", 1)
}

// term returns nil for an expression whose value may change by itself.
func (c dynamic) term(e *expr.Expr) *Term {
	if o, found := c.Names.Lookup(e); found {
		return o.Term
	}
	t := c.Names.Derived(e, "value", true)
	if t != nil && e.Kind == expr.Path {
		t.Kind, t.Name = Dynamic, e.Args[0].Text
		for _, s := range e.Steps {
			t.Name += "." + s.Test
		}
	}
	return t
}

// condition is the formula for e being true.
func (c dynamic) condition(e *expr.Expr) *Formula {
	f := c.gives(e, true)
	if f.isLarge() {
		return c.opaque(e)
	}
	return f
}

// gives is the formula for e having a boolean value. In FEEL it may have neither.
func (c dynamic) gives(e *expr.Expr, value bool) *Formula {
	relation, compares := relationOf(e)
	var f *Formula
	switch {
	case isJunction(e) && (e.Text == "and") == value:
		return and(c.gives(e.Args[0], value), c.gives(e.Args[1], value))
	case isJunction(e):
		return or(c.gives(e.Args[0], value), c.gives(e.Args[1], value))
	case isCall(e, "not", 1):
		return c.gives(e.Args[0], !value)
	case isCall(e, "has variable", 1): // one that is there can be null
		isSet := c.test(e.Args[0], true, func(x class) answers { return answer(!x.isNull()) })
		return or(isSet, c.repeated(e)).is(value)
	case isCall(e, "empty", 1):
		return c.test(e.Args[0], value, emptiness, "''")
	case isCall(e, ".equals", 2):
		f = c.identity(e.Args[0], e.Args[1], value)
	case compares:
		f = c.comparison(e.Args[0], relation, e.Args[1], value)
	default:
		c.mention(e, "true")
		return c.test(e, value, c.Dialect.truth, c.beside("true")...)
	}
	if f != nil {
		return f
	}
	return c.unknown(e, value)
}

// unknown is for a test of which only this is known: it gives one answer until its variables change.
func (c dynamic) unknown(e *expr.Expr, value bool) *Formula {
	if value || c.Dialect != FEEL {
		return c.opaque(e).is(value)
	}
	return and(negate(c.opaque(e)), c.repeated(&expr.Expr{Kind: expr.Call, Text: "not", Args: []*expr.Expr{e}}))
}

// test is the formula for a function of the value of e giving an answer.
func (c dynamic) test(e *expr.Expr, value bool, of func(class) answers, literals ...string) *Formula {
	wanted := answer(value)
	if text, ok := dynamicLiteral(e); ok {
		if all := of(classOf(text)); all == wanted || all&wanted == 0 {
			return constant(all == wanted)
		}
		return anything
	}
	t := c.term(e)
	if t == nil {
		return anything
	}
	t.numeric = t.numeric || len(literals) > 0 && classOf(literals[0]).isNumber()
	f := c.Table.atom(first, t, func(x class) bool { return of(x)&wanted != 0 }, literals...)
	f.fails = func(x class) bool { return of(x)&^wanted != 0 }
	return f
}

// beside lists a literal, and those of other types that have to be told apart with it.
func (c dynamic) beside(text string) []string {
	switch x := classOf(text); {
	case x.isBoolean() && c.Dialect == JUEL:
		return []string{"true", "false", oddTrue}
	case x.isBoolean():
		return []string{"true", "false"}
	case c.Dialect == JUEL && x.isString() && !math.IsNaN(ToNumber(x.unquoted())) && !isDisputed(x.unquoted()):
		return []string{text, ToText(x.asNumber())}
	default:
		return []string{text}
	}
}

// mention leaves out the results of functions: which of those foreseen values give is not known.
func (c dynamic) mention(e *expr.Expr, text string) {
	if (e.Kind == expr.Variable || e.Kind == expr.Path) && c.term(e) != nil {
		c.term(e).mention(text)
	}
}

func (c dynamic) identity(left, right *expr.Expr, value bool) *Formula {
	if _, ok := dynamicLiteral(left); ok {
		left, right = right, left
	}
	text, ok := dynamicLiteral(right)
	if !ok {
		return nil
	}
	c.mention(left, text)
	return c.test(left, value, func(x class) answers { return identical(x, classOf(text)) }, text)
}

func (c dynamic) comparison(left *expr.Expr, relation string, right *expr.Expr, value bool) *Formula {
	if _, ok := dynamicLiteral(left); ok {
		left, relation, right = right, mirrored[relation], left
	}
	text, ok := dynamicLiteral(right)
	literal := classOf(text)
	switch {
	case !ok:
		return c.pair(left, relation, right, value)
	case c.isTest(left) && literal.isBoolean() && isEquality(relation):
		return c.gives(left, literal.asBoolean()).is(value == (relation == "="))
	case isEquality(relation):
		c.mention(left, text)
	case !literal.isNumber():
		return nil
	}
	return c.test(left, value, func(x class) answers { return c.compare(x, relation, literal) }, c.beside(text)...)
}

// pair compares two terms, each plus a constant. Where their relations leave that open,
// a test and its opposite are at least not both true.
func (c dynamic) pair(left *expr.Expr, relation string, right *expr.Expr, value bool) *Formula {
	if relation == ">" || relation == "<=" {
		left, relation, right = right, mirrored[relation], left
	}
	open := c.unknown(&expr.Expr{Kind: expr.Operator, Text: "=", Args: []*expr.Expr{left, right}}, value == (relation == "="))
	if !isEquality(relation) {
		below := c.opaque(&expr.Expr{Kind: expr.Operator, Text: "<", Args: []*expr.Expr{left, right}})
		ordered := c.repeated(&expr.Expr{Kind: expr.Operator, Text: "<>", Args: []*expr.Expr{left, right}})
		open = and(ordered, below.is(relation == "<")).is(value)
		if c.Dialect == FEEL && !value {
			open = and(open, or(ordered, anything))
		}
	}
	x, xPlus := splitSum(left)
	y, yPlus := splitSum(right)
	a, b, adds := c.term(x), c.term(y), x != left || y != right
	if a == nil || b == nil {
		return open
	}
	gives := func(x class, relation string, known class, wanted bool) bool {
		result := yes | no | neither
		if x.isNumber() && known.isNumber() || known.isString() && (x.isString() || x.isUnnamed() && math.IsNaN(known.asNumber())) {
			result = c.compare(x, relation, known)
		}
		if wanted {
			return result&answer(value) != 0
		}
		return result&^answer(value) != 0
	}
	return c.Table.pair(a, pairing{other: b, relation: relation, plus: yPlus - xPlus, numeric: adds, adds: adds, gives: gives, negated: !value}, open)
}

// assign returns the action that gives target the value of e, which is written as text.
func (c dynamic) assign(target *Term, e *expr.Expr, text string) Action {
	if isCall(e, "if", 3) && isCall(e.Args[1], "true", 0) && isCall(e.Args[2], "false", 0) {
		return c.flag(target, e.Args[0], text)
	}
	if literals := alternatives(e); literals != nil {
		return Action{Target: target, Literals: literals}
	}
	switch {
	case c.isTest(e):
		a := c.flag(target, e, text)
		if c.Dialect == FEEL {
			a.untrue = c.gives(e, false)
		}
		if a.untrue != nil && a.untrue.isLarge() {
			return Action{Target: target}
		}
		return a
	case e.Kind == expr.Variable || e.Kind == expr.Path:
		return Action{Target: target, Source: c.term(e), Takes: OnlyNode}
	case e.Kind == expr.Operator && len(e.Args) == 2 && (e.Text == "+" || e.Text == "-") && c.Dialect != Groovy:
		step, ok := dynamicLiteral(e.Args[1])
		plus := map[string]float64{"+": 1, "-": -1}[e.Text] * ToNumber(step)
		if ok && plus == math.Trunc(plus) && e.Args[0].Kind == expr.Variable && c.term(e.Args[0]) != nil {
			return Action{Target: target, Source: c.term(e.Args[0]), Takes: Sum, Plus: plus}
		}
	}
	return Action{Target: target}
}

func (c dynamic) flag(target *Term, e *expr.Expr, text string) Action {
	target.literals = append(target.literals, "true", "false")
	target.mention("true")
	return Action{Target: target, test: c.condition(e), text: text}
}

// alternatives lists the constants of which e is one, or returns nil.
func alternatives(e *expr.Expr) []string {
	if text, ok := dynamicLiteral(e); ok {
		return []string{text}
	}
	if !isCall(e, "if", 3) {
		return nil
	}
	if a, b := alternatives(e.Args[1]), alternatives(e.Args[2]); a != nil && b != nil {
		return slices.Concat(a, b)
	}
	return nil
}
