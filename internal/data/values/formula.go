package values

import (
	"math"
	"slices"
)

// A Formula is a condition over terms.
type Formula struct {
	op   op
	args []*Formula
	// term and passes belong to the atoms. classes are those that pass the test.
	term    *Term
	passes  func(class) bool
	classes Set
	// fails, unless nil, is true of the classes that can fail the test. Some of them may also pass.
	fails   func(class) bool
	failing Set
	pairing
	computation *computation
}

type op uint8

const (
	every    op = iota // all args are true
	either             // one is
	not                // the one arg is not
	free               // nothing is known, each time anew
	first              // the first node, or missing, passes the test
	some               // some node passes the test
	computed           // its owner works out the cases
	pair               // term stands in relation to other; the one arg says that it repeats its value
)

var always, never, anything = &Formula{op: every}, &Formula{op: either}, &Formula{op: free}

// Free returns the condition that can go either way, each time anew.
func Free() *Formula { return anything }

func and(args ...*Formula) *Formula { return &Formula{op: every, args: args} }
func or(args ...*Formula) *Formula  { return &Formula{op: either, args: args} }
func negate(f *Formula) *Formula    { return &Formula{op: not, args: []*Formula{f}} }

func constant(value bool) *Formula {
	if value {
		return always
	}
	return never
}

// is returns f, or for false its negation.
func (f *Formula) is(value bool) *Formula {
	if value {
		return f
	}
	return negate(f)
}

// walk calls visit for f and all below it.
func (f *Formula) walk(visit func(*Formula)) {
	visit(f)
	for _, a := range f.args {
		a.walk(visit)
	}
}

// Terms lists the terms that f reads, some more than once.
func (f *Formula) Terms() (list []*Term) {
	f.walk(func(g *Formula) {
		if g.op == computed {
			list = slices.Concat(list, g.computation.reads, g.computation.writes)
		}
		for _, t := range []*Term{g.term, g.other} {
			list = append(list, t)
			if t != nil && t.family != nil {
				list = append(append(list, t.family.term), t.family.members...)
			}
		}
	})
	return slices.DeleteFunc(list, func(t *Term) bool { return t == nil })
}

// CanBe reports whether f can have a value while nothing is known.
func (f *Formula) CanBe(value bool) bool {
	return len(f.ways(world{before: func(*Term) fact { return fact{} }}, value, nil)) > 0
}

// maxWays bounds the cases that one condition or write is split into.
const maxWays = 512

// isLarge reports whether f may have too many cases.
func (f *Formula) isLarge() bool {
	yes, no := f.mostWays()
	return max(yes, no) > maxWays || math.IsNaN(yes+no)
}

// mostWays bounds the ways in which f can be true, and false.
func (f *Formula) mostWays() (yes, no float64) {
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
	before  func(*Term) fact
	changes []change
	// guessed says that the case rests on something free.
	guessed bool
	// explains says that an example is sought, so that odd cases can be left out.
	explains bool
}

type change struct {
	term *Term
	fact fact
	// written says that the term has a new value; from, unless nil, whose it was.
	written bool
	from    *Term
	// link, unless nil, is the relation that it brings about. implied says that it follows from other changes.
	link    *link
	implied bool
}

func (w world) get(t *Term) fact {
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
func (w world) narrowed(buf []world, t *Term, f fact, possible bool) []world {
	switch {
	case !possible:
		return buf
	case f == w.get(t):
		return append(buf, w)
	case t.family != nil:
		return w.with(change{term: t, fact: f}).settled(buf, t.family)
	default:
		return append(buf, w.with(change{term: t, fact: f}))
	}
}

// ways appends the cases of w in which f has the value.
func (f *Formula) ways(w world, value bool, buf []world) []world {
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
	}
	if f.fails != nil && !value {
		return w.atom(f.op, f.term, f.failing, true, buf)
	}
	return w.atom(f.op, f.term, f.classes, value, buf)
}

func (w world) atom(o op, t *Term, classes Set, value bool, buf []world) []world {
	d, narrow := t.domain, t.domain.withFirst
	switch {
	case o == some && value:
		narrow = d.withSome
	case o == some:
		narrow = d.withNone
	case !value:
		classes = d.values.Or(noNode).Minus(classes)
	}
	f, possible := narrow(w.get(t), classes)
	return w.narrowed(buf, t, f, possible)
}

// junction goes through the args in order, until one decides the whole.
func (f *Formula) junction(w world, value bool, buf []world) []world {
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
