package data

import (
	"math"
	"slices"
	"strings"
	"time"
)

// A formula is a condition over terms.
type formula struct {
	op   op
	args []*formula
	// term and test belong to the atoms. classes are those that pass the test.
	term    *term
	test    func(class) bool
	classes set
	// other and relation belong to a pair.
	other    *term
	relation string
	numeric  bool
}

type op uint8

const (
	every  op = iota // all args are true
	either           // one is
	not              // the one arg is not
	free             // nothing is known, each time anew
	first            // the first node, or missing, passes the test
	some             // some node passes the test
	pair             // term stands in relation to other; the one arg stands in while neither is known
)

var always, never, anything = &formula{op: every}, &formula{op: either}, &formula{op: free}

func and(args ...*formula) *formula { return &formula{op: every, args: args} }
func or(args ...*formula) *formula  { return &formula{op: either, args: args} }
func negate(f *formula) *formula    { return &formula{op: not, args: []*formula{f}} }

func constant(value bool) *formula {
	if value {
		return always
	}
	return never
}

// is returns f, or for false its negation.
func (f *formula) is(value bool) *formula {
	if value {
		return f
	}
	return negate(f)
}

// walk calls visit for f and all below it.
func (f *formula) walk(visit func(*formula)) {
	visit(f)
	for _, a := range f.args {
		a.walk(visit)
	}
}

// terms lists the terms that f reads, some more than once.
func (f *formula) terms() (list []*term) {
	f.walk(func(g *formula) {
		list = append(list, g.term, g.other)
	})
	return slices.DeleteFunc(list, func(t *term) bool { return t == nil })
}

// maxWays bounds the cases that one condition or write is split into.
const maxWays = 512

// mostWays bounds the ways in which f can be true, and false.
func (f *formula) mostWays() (yes, no float64) {
	switch f.op {
	case not:
		no, yes = f.args[0].mostWays()
		return yes, no
	case every, either:
		passed, stopped := 1.0, 0.0
		for _, a := range f.args {
			goOn, stop := a.is(f.op == every).mostWays()
			passed, stopped = passed*goOn, stopped+passed*stop
		}
		if f.op == every {
			return passed, stopped
		}
		return stopped, passed
	default:
		return 1, 1
	}
}

// A world is one case of what is known: the facts before a test or a write,
// and what this case changes. Copies share nothing that changes.
type world struct {
	before  func(*term) fact
	changes []change
	// guessed says that the case rests on something free.
	guessed bool
}

type change struct {
	term *term
	fact fact
	// written says that the term has a new value; from, unless nil, whose it was.
	written bool
	from    *term
}

func (w world) get(t *term) fact {
	for _, c := range slices.Backward(w.changes) {
		if c.term == t {
			return t.normal(c.fact)
		}
	}
	return t.normal(w.before(t))
}

func (w world) with(c change) world {
	w.changes = append(slices.Clip(w.changes), c)
	return w
}

// narrowed appends the world in which f is known of t, if that is possible.
func (w world) narrowed(buf []world, t *term, f fact, possible bool) []world {
	switch {
	case !possible:
		return buf
	case f == w.get(t):
		return append(buf, w)
	default:
		return append(buf, w.with(change{term: t, fact: f}))
	}
}

// ways appends the cases of w in which f has the value.
func (f *formula) ways(w world, value bool, buf []world) []world {
	switch f.op {
	case every, either:
		return f.junction(w, value, buf)
	case not:
		return f.args[0].ways(w, !value, buf)
	case free:
		w.guessed = true
		return append(buf, w)
	case pair:
		return f.pairWays(w, value, buf)
	default:
		return w.atom(f.op, f.term, f.classes, value, buf)
	}
}

func (w world) atom(o op, t *term, classes set, value bool, buf []world) []world {
	d, narrow := t.domain, t.domain.withFirst
	switch {
	case o == some && value:
		narrow = d.withSome
	case o == some:
		narrow = d.withNone
	case !value:
		classes = d.values.or(noNode).minus(classes)
	}
	f, possible := narrow(w.get(t), classes)
	return w.narrowed(buf, t, f, possible)
}

// junction goes through the args in order, until one decides the whole.
func (f *formula) junction(w world, value bool, buf []world) []world {
	neutral, open := f.op == every, []world{w}
	for _, a := range f.args {
		var next []world
		for _, w := range open {
			next = a.ways(w, neutral, next)
			if value != neutral {
				buf = a.ways(w, value, buf)
			}
		}
		open = next
	}
	if value == neutral {
		return append(buf, open...)
	}
	return buf
}

// pairWays compares one side with the other, if that is known to be one literal.
func (f *formula) pairWays(w world, value bool, buf []world) []world {
	sides, relation := [2]*term{f.term, f.other}, f.relation
	for range sides {
		d, known := sides[1].domain, w.get(sides[1])
		if c, ok := d.only(d.first(known)); ok && known.one && c.literal {
			if !f.numeric && !isEquality(relation) && math.IsNaN(c.number) {
				return f.textOrderWays(w, value, buf)
			}
			return w.atom(some, sides[0], d.where(func(x class) bool { return f.mayBe(x, relation, c, value) }), value, buf)
		}
		sides, relation = [2]*term{sides[1], sides[0]}, mirrored[relation]
	}
	return f.args[0].ways(w, value, buf)
}

// textOrderWays is for an order with a side that is no number. XPath 1.0 makes
// that false, and other engines order texts, dates or durations. So it is open,
// unless the sides are plain dates that are not in that order either.
func (f *formula) textOrderWays(w world, value bool, buf []world) []world {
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
func (w world) date(t *term) string {
	c, ok := t.domain.only(t.domain.first(w.get(t)))
	if _, err := time.Parse(time.DateOnly, c.text); err != nil || !ok || !w.get(t).one {
		return ""
	}
	return c.text
}

// mayBe compares two values as numbers or, where they may be strings, in
// whichever way gives the wanted value.
func (f *formula) mayBe(a class, relation string, b class, wanted bool) bool {
	result := compareNumbers(a.number, relation, b.number)
	if f.numeric || !isEquality(relation) || result == wanted && !math.IsNaN(b.number) {
		return result
	}
	return (a.text == b.text) == (relation == "=")
}

// mirrored has every comparison, and the one that swaps its sides.
var mirrored = map[string]string{"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

func isEquality(relation string) bool { return relation == "=" || relation == "!=" }

func compareNumbers(a float64, relation string, b float64) bool {
	switch relation {
	case "=":
		return a == b
	case "!=":
		return a != b
	case "<":
		return a < b
	case "<=":
		return a <= b
	case ">":
		return a > b
	default:
		return a >= b
	}
}
