package guarded

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// An atom bounds x - y.
type atom struct {
	x, y  int
	bound difference.Bound
}

func (a atom) negated() atom { return atom{a.y, a.x, a.bound.Opposite()} }

// A formula has no negation. It is an atom, or else all or any of its args.
type formula struct {
	atom *atom
	any  bool
	args []*formula
	// equates says that the args make two variables differ by a constant.
	equates bool
}

func and(args ...*formula) *formula { return &formula{args: args} }
func or(args ...*formula) *formula  { return &formula{any: true, args: args} }

func test(x, y int, b difference.Bound) *formula { return &formula{atom: &atom{x, y, b}} }

func equal(x, y int, plus difference.Number) *formula {
	return &formula{equates: true, args: []*formula{test(x, y, difference.AtMost(plus)), test(y, x, difference.AtMost(-plus))}}
}

func (f *formula) isTrue() bool { return f.atom == nil && !f.any && len(f.args) == 0 }

func (f *formula) atoms() iter.Seq[atom] {
	return func(yield func(atom) bool) { f.visit(yield) }
}

func (f *formula) visit(yield func(atom) bool) bool {
	if f.atom != nil {
		return yield(*f.atom)
	}
	return !slices.ContainsFunc(f.args, func(a *formula) bool { return !a.visit(yield) })
}

func (f *formula) has(x int) bool {
	return !f.visit(func(a atom) bool { return a.x != x && a.y != x })
}

// choices bounds the ways in which f can be true once the earlier values are known.
func (f *formula) choices() float64 {
	if f.atom != nil || f.visit(func(a atom) bool { return a.x >= 0 && a.y >= 0 }) {
		return 1
	}
	sum, product := 0.0, 1.0
	for _, a := range f.args {
		count := a.choices()
		sum, product = sum+count, product*count
	}
	if f.any {
		return sum
	}
	return product
}

// fixes reports whether f computes a written value from a constant or an earlier value.
func (f *formula) fixes(x int) bool {
	if f.equates {
		a := f.args[0].atom
		return a.x == -x && a.y >= 0 || a.y == -x && a.x >= 0
	}
	return !f.any && slices.ContainsFunc(f.args, func(a *formula) bool { return a.fixes(x) })
}

// A compiler turns expressions into formulas.
type compiler struct {
	*Net
	// renamed has the variables that stand for others.
	renamed map[int]int
	// open is set if a part is not understood.
	open *bool
}

func (c *compiler) index(name string) int {
	name, written := strings.CutSuffix(name, "'")
	x := c.byName[name]
	switch {
	case written:
		return -x
	case c.renamed[x] != 0:
		return c.renamed[x]
	default:
		return x
	}
}

var opposite = map[string]string{"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

// formula is the condition that e has a value.
func (c *compiler) formula(e *expr.Expr, value bool) *formula {
	var f *formula
	switch {
	case e == nil:
		return and()
	case e.Kind == expr.Call && len(e.Args) == 0 && (e.Text == "true" || e.Text == "false"):
		return &formula{any: (e.Text == "true") != value}
	case e.Kind == expr.Call && len(e.Args) == 1 && e.Text == "not":
		return c.formula(e.Args[0], !value)
	case e.Kind == expr.Operator && (e.Text == "and" || e.Text == "or"):
		return &formula{any: (e.Text == "or") == value, args: []*formula{c.formula(e.Args[0], value), c.formula(e.Args[1], value)}}
	case e.Kind == expr.Variable && c.at(c.index(e.Text)).Type == Boolean:
		return isSet(c.index(e.Text), value)
	case e.Kind == expr.Operator && opposite[e.Text] != "" && value:
		f = c.comparison(e.Args[0], e.Text, e.Args[1])
	case e.Kind == expr.Operator && opposite[e.Text] != "":
		f = c.comparison(e.Args[0], opposite[e.Text], e.Args[1])
	}
	if f == nil {
		return c.unknown(e, value)
	}
	return f
}

func isSet(flag int, value bool) *formula {
	if value {
		return equal(flag, 0, difference.One)
	}
	return equal(flag, 0, 0)
}

// unknown makes a test a flag, which gets any value whenever one of its variables is written.
// One about the values written is taken to be possible.
func (c *compiler) unknown(e *expr.Expr, value bool) *formula {
	*c.open = true
	var inputs []int
	for _, name := range Names(e) {
		inputs = append(inputs, c.index(name))
	}
	if len(inputs) == 0 || slices.Min(inputs) < 0 {
		return and()
	}
	if e.Kind == expr.Operator && slices.Contains([]string{"!=", ">=", ">"}, e.Text) {
		e, value = &expr.Expr{Kind: expr.Operator, Text: opposite[e.Text], Args: e.Args}, !value
	}
	key := " " + e.String()
	if c.byName[key] == 0 {
		c.byName[key] = c.flag(nil)
		c.at(c.byName[key]).inputs = inputs
	}
	return isSet(c.byName[key], value)
}

func (n *Net) flag(initial *expr.Expr) int {
	v := n.bounded(Variable{Type: Boolean, Initial: initial})
	v.hidden = true
	return n.declare(v)
}

// Names lists the variables of an expression as they are spelled, some more than once.
func Names(e *expr.Expr) (names []string) {
	if e == nil {
		return nil
	}
	if e.Kind == expr.Variable {
		return []string{e.Text}
	}
	for _, a := range e.Args {
		names = append(names, Names(a)...)
	}
	return names
}

// A sum has variables, each with a factor, and a constant.
type sum struct {
	factors  map[int]int
	constant difference.Number
}

// comparison returns nil unless the sides differ by one variable minus another plus a constant.
func (c *compiler) comparison(left *expr.Expr, relation string, right *expr.Expr) *formula {
	kind, s := Real, sum{factors: map[int]int{}}
	for _, side := range []*expr.Expr{left, right} {
		if side.Kind == expr.Variable {
			kind = max(kind, c.at(c.index(side.Text)).Type)
		}
	}
	if kind == Text && relation != "=" && relation != "!=" || !c.add(&s, left, 1, kind) || !c.add(&s, right, -1, kind) {
		return nil
	}
	var x, y int
	for v, factor := range s.factors {
		switch {
		case factor == 1 && x == 0:
			x = v
		case factor == -1 && y == 0:
			y = v
		case factor != 0:
			return nil
		}
	}
	less, more := test(x, y, difference.Below(-s.constant)), test(y, x, difference.Below(s.constant))
	same := equal(x, y, -s.constant)
	return map[string]*formula{"=": same, "!=": or(less, more), "<": less, ">": more, "<=": same.args[0], ">=": same.args[1]}[relation]
}

func (c *compiler) add(s *sum, e *expr.Expr, sign int, kind Type) bool {
	if n, ok := c.literal(e, kind); ok {
		s.constant += difference.Number(sign) * n
		_, fits := difference.NumberOf(s.constant.Float())
		return fits
	}
	switch {
	case e.Kind == expr.Variable:
		s.factors[c.index(e.Text)] += sign
		return (c.at(c.index(e.Text)).Type == Text) == (kind == Text)
	case e.Kind != expr.Operator || kind == Text:
		return false
	case e.Text == "-" && len(e.Args) == 1:
		return c.add(s, e.Args[0], -sign, kind)
	case e.Text == "-":
		return c.add(s, e.Args[0], sign, kind) && c.add(s, e.Args[1], -sign, kind)
	default:
		return e.Text == "+" && c.add(s, e.Args[0], sign, kind) && c.add(s, e.Args[1], sign, kind)
	}
}

// literal returns the number for a constant, which may be nil, as a value of some type.
func (n *Net) literal(e *expr.Expr, kind Type) (difference.Number, bool) {
	switch {
	case e == nil:
		return 0, false
	case kind == Text && e.Kind == expr.String:
		if !slices.Contains(n.texts, e.Text) {
			n.texts = append(n.texts, e.Text)
		}
		return difference.Number(slices.Index(n.texts, e.Text)+1) * difference.One, true
	case kind == Boolean && (e.Kind == expr.Call || e.Kind == expr.String):
		return map[string]difference.Number{"true": difference.One}[e.Text], e.Text == "true" || e.Text == "false"
	case kind == Text || e.Kind != expr.Number:
		return 0, false
	}
	// Mined thresholds have many decimals. Rounding keeps their order unless it makes two of them one.
	f, err := strconv.ParseFloat(e.Text, 64)
	number, exact := difference.NumberOf(f)
	if other, met := n.rounded[number]; err != nil || met && other != f || !exact && (number%difference.One == 0 || math.Abs(f) > 1e9) {
		return 0, false
	}
	n.rounded[number] = f
	return number, true
}
