package values

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// A pairing is a comparison of a formula's term with another, plus a constant.
type pairing struct {
	other    *Term
	relation string
	plus     difference.Number
	// numeric says that both sides are taken as numbers, and adds that one has a constant added.
	numeric, adds bool
	// casts says of each side that only its first node counts.
	casts [2]bool
	// gives, unless nil, says whether a pair can have a value, in place of the rules of XPath.
	gives func(x class, relation string, known class, value bool) bool
	// negated says that the formula is true if the comparison is false. given, that it is part of a given condition.
	negated, given bool
}

// splitSum parts an expression into a constant that is added, and the rest.
func splitSum(e *expr.Expr) (rest *expr.Expr, plus difference.Number) {
	if e.Kind != expr.Operator || len(e.Args) != 2 || e.Text != "+" && e.Text != "-" {
		return e, 0
	}
	rest, constant := e.Args[0], e.Args[1]
	if e.Text == "+" && rest.Kind == expr.Number {
		rest, constant = constant, rest
	}
	text, _ := dynamicLiteral(constant)
	plus, exact := difference.NumberOf(ToNumber(text))
	if _, isLiteral := dynamicLiteral(rest); !exact || isLiteral || math.Abs(plus.Float()) > 1e9 {
		return e, 0
	}
	if e.Text == "-" {
		plus = -plus
	}
	return rest, plus
}

func (ts *Table) pair(t *Term, p pairing, open *Formula) *Formula {
	t.join(p.other)
	f := &Formula{op: pair, term: t, pairing: p, args: []*Formula{open}}
	ts.pairs = append(ts.pairs, f)
	return f
}

// pairWays goes by the class of one side where the other is known, and by the relations
// of their family. Each of the two keeps all real cases, so that what passes both does.
func (f *Formula) pairWays(w world, value bool, buf []world) []world {
	if cases := f.plainestWays(w, value); len(cases) > 0 {
		return append(buf, cases...)
	}
	cases, known := f.literalWays(w, value)
	isOne := func(side int, t *Term) bool { return f.casts[side] || w.get(t).one }
	if f.term.family == nil || f.term.family != f.other.family || !isOne(0, f.term) || !isOne(1, f.other) || known && !isEquality(f.relation) {
		if known {
			return append(buf, cases...)
		}
		return f.args[0].ways(w, value, buf)
	}
	if !known {
		cases = []world{w}
	}
	for _, w := range cases {
		related, decided := f.relationWays(w, value)
		for _, w := range related {
			switch {
			case known:
				buf = append(buf, w)
			case decided:
				for _, both := range f.args[0].ways(w, value, nil) {
					buf = append(buf, both.impliedSince(w))
				}
			default:
				buf = f.args[0].ways(w, value, buf)
			}
		}
	}
	return buf
}

// plainestWays, for an example, tries one node for a side that may have several.
func (f *Formula) plainestWays(w world, value bool) []world {
	if !w.explains || f.term.family == nil || f.term.family != f.other.family {
		return nil
	}
	for _, t := range []*Term{f.term, f.other} {
		if alone := t.domain.alone(w.get(t)); !w.get(t).one && alone != "" {
			return f.pairWays(w.with(change{term: t, fact: t.domain.exactly(alone)}), value, nil)
		}
	}
	return nil
}

// impliedSince marks what w knows beyond an earlier world as following from that.
func (w world) impliedSince(earlier world) world {
	w.changes, w.guessed = slices.Clone(w.changes), earlier.guessed
	for i := len(earlier.changes); i < len(w.changes); i++ {
		w.changes[i].implied = true
	}
	return w
}

var opposite = map[string]string{"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

// relationWays returns the case in which the pair has its value, if there is one, and
// whether a relation accounts for that.
func (f *Formula) relationWays(w world, value bool) (cases []world, decided bool) {
	fam, holds := f.term.family, value != f.negated
	l := link{left: f.term, relation: f.relation, right: f.other, plus: f.plus}
	if !holds {
		l.relation = opposite[l.relation]
	}
	// In FEEL a comparison that is not false can be null.
	surely := holds && !f.negated
	switch {
	case !f.numeric && l.relation == "=" && fam.mixed && !f.given:
		return []world{w}, false
	case !f.numeric && isEquality(l.relation):
		l.identity = true
		return w.linked(nil, l), true
	case !f.numeric && surely && (!f.given || fam.hasText):
		return w.linked(nil, l), true
	case f.numeric && !fam.typed && holds != (f.relation == "!="), surely && f.given && f.relation != "!=":
		// In XPath, what is no number is unequal to all, and in no order.
		numbers := f.term.domain.where(class.isNumber)
		for _, w := range w.atom(first, f.term, numbers, true, nil) {
			for _, w := range w.atom(first, f.other, numbers, true, nil) {
				cases = w.linked(cases, l)
			}
		}
		return cases, true
	default:
		// To make a case of a side that is no number would make every loop up to an unknown limit endless.
		l.ifNumbers = true
		return w.linked(nil, l), true
	}
}

// literalWays compares one side with the other, if that is known to be one literal.
func (f *Formula) literalWays(w world, value bool) (cases []world, known bool) {
	sides, relation := [2]*Term{f.term, f.other}, f.relation
	if f.adds || f.casts[0] && !f.term.Single || f.casts[1] && !f.other.Single {
		return nil, false
	}
	for range sides {
		d, fact := sides[1].domain, w.get(sides[1])
		if c, ok := d.only(d.first(fact)); ok && fact.one && c.literal {
			if f.gives != nil {
				return w.atom(first, sides[0], d.where(func(x class) bool { return f.gives(x, relation, c, value) }), true, nil), true
			}
			if !f.numeric && !isEquality(relation) && math.IsNaN(c.number) {
				return f.textOrderWays(w, value, nil), true
			}
			return w.atom(some, sides[0], d.where(func(x class) bool { return f.mayBe(x, relation, c, value) }), value, nil), true
		}
		sides, relation = [2]*Term{sides[1], sides[0]}, mirrored[relation]
	}
	return nil, false
}

// textOrderWays is for an order with a side that is no number. XPath 1.0 makes
// that false, and other engines order texts, dates or durations. So it is open,
// unless the sides are plain dates that are not in that order either.
func (f *Formula) textOrderWays(w world, value bool, buf []world) []world {
	a, b := w.date(f.term), w.date(f.other)
	switch {
	case a == "" || b == "" || compareNumbers(float64(strings.Compare(a, b)), f.relation, 0):
		return f.args[0].ways(w, value, buf)
	case value:
		return buf
	default:
		return append(buf, w)
	}
}

// date returns the value of a term if that is known to be one date, or else "".
func (w world) date(t *Term) string {
	c, ok := t.domain.only(t.domain.first(w.get(t)))
	if _, err := time.Parse(time.DateOnly, c.text); err != nil || !ok || !w.get(t).one {
		return ""
	}
	return c.text
}

// mayBe compares two values as numbers or, where they may be strings, in
// whichever way gives the wanted value.
func (f *Formula) mayBe(a class, relation string, b class, wanted bool) bool {
	result := compareNumbers(a.number, relation, b.number)
	if f.numeric || !isEquality(relation) || result == wanted && !math.IsNaN(b.number) {
		return result
	}
	return (a.text == b.text) == (relation == "=")
}
