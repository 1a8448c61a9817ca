package data

import (
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// A term is something whose value is followed: a place, a property, or the
// result of an expression without side effects.
type term struct {
	id   int
	name string
	// place is set if it can be assigned to. reads are the places that it depends on.
	place    *place
	property string
	reads    []place
	// single says that it is exactly one value, not a set of nodes.
	single bool
	// home is the scope whose instances have a cell for it.
	home *tree.Node
	// loose says that it can change without that cell being in reach.
	loose bool
	// smaller and larger, unless nil, are what it compares: it is true if the first is below the second.
	smaller, larger *term
	// ordersText says that those need not be numbers.
	ordersText bool
	// given, unless nil, holds the value that it has when first received.
	given *term

	// group leads to the term that stands for all which share a domain.
	group    *term
	literals []string
	// counts says that it is added to; numeric, that it is compared with a number.
	counts, numeric bool
	domain          *domain
}

// normal adds what is true of the term in every run.
func (t *term) normal(f fact) fact {
	if t.single && !f.one {
		return fact{one: true, notFirst: noNode}
	}
	return f
}

func (t *term) leader() *term {
	for t.group != t {
		t.group = t.group.group
		t = t.group
	}
	return t
}

func (t *term) join(u *term) { t.leader().group = u.leader() }

// terms makes each term once.
type terms struct {
	list      []*term
	byKey     map[string]*term
	variables map[*tree.Variable]int
	root      *tree.Node
	// givens are the places that a rule's condition names, without namespaces.
	// named are then the paths that the process names.
	givens, named []place
	atoms         []*formula
}

func (ts *terms) intern(key string, create func() term) *term {
	if t := ts.byKey[key]; t != nil {
		return t
	}
	t := create()
	t.id, t.group = len(ts.list), &t
	if t.home == nil {
		t.home = ts.root
	}
	for _, p := range t.reads {
		if home := homeOf(p.variable); t.home.Contains(home) {
			t.home = home
		}
	}
	ts.list, ts.byKey[key] = append(ts.list, &t), &t
	return &t
}

func homeOf(v *tree.Variable) *tree.Node {
	if v.Scope.Kind == tree.Catch {
		return v.Scope.Parent
	}
	return v.Scope
}

// canonical returns the one spelling of a place.
func (ts *terms) canonical(p place) place {
	p = p.relative()
	for _, g := range ts.givens {
		named := func(steps []tree.QName) bool { return slices.EqualFunc(g.steps, steps, sameLocal) }
		if g.variable == p.variable && g.part == p.part && (named(p.steps) || p.rooted && !g.isWhole() && named(p.steps[1:])) {
			return g
		}
	}
	return p
}

// key is equal for places that are certainly the same.
func (ts *terms) key(p place) string {
	if _, ok := ts.variables[p.variable]; !ok {
		ts.variables[p.variable] = len(ts.variables)
	}
	p = ts.canonical(p)
	return strconv.Itoa(ts.variables[p.variable]) + strconv.FormatBool(p.rooted) +
		p.spell(func(q tree.QName) string { return "{" + q.Space + "}" + q.Local })
}

// at returns the term of a place.
func (ts *terms) at(p place) *term {
	return ts.intern(ts.key(p), func() term {
		p := ts.canonical(p)
		return term{name: p.String(), place: &p, reads: []place{p}, single: p.isWhole() && !p.variable.Optional}
	})
}

func (ts *terms) propertyOf(v *tree.Variable, name string) *term {
	whole := place{variable: v}
	return ts.intern(ts.key(whole)+"#"+name, func() term {
		return term{name: "property " + name + " of " + whole.String(), property: name, reads: []place{whole}, single: true}
	})
}

// atom returns a test of a term, which has to tell the literals from all else.
func (ts *terms) atom(o op, t *term, test func(class) bool, literals ...string) *formula {
	t.literals = append(t.literals, literals...)
	f := &formula{op: o, term: t, test: test}
	ts.atoms = append(ts.atoms, f)
	return f
}

// maxBlocks is the most cases that a copy splits a value into, so that later
// tests of its source and of its target agree.
const maxBlocks = 16

// divide gives every group its domain, and every atom its classes.
func (ts *terms) divide() {
	for _, t := range ts.list {
		if l := t.leader(); l != t {
			l.literals = append(l.literals, t.literals...)
			l.counts, l.numeric = l.counts || t.counts, l.numeric || t.numeric
		}
	}
	tooLarge := map[*domain]bool{}
	for _, t := range ts.list {
		l := t.leader()
		if l.domain == nil {
			slices.Sort(l.literals)
			l.literals = slices.Compact(l.literals)
			l.domain = newDomain(l.literals[:min(len(l.literals), maxLiterals)], l.counts)
			l.domain.blocks, tooLarge[l.domain] = []set{l.domain.values}, len(l.literals) > maxLiterals
		}
		t.domain, t.numeric, t.loose = l.domain, l.numeric, t.loose || tooLarge[l.domain]
	}
	for _, f := range ts.atoms {
		d := f.term.domain
		if tooLarge[d] {
			*f = *anything
			continue
		}
		f.classes = d.where(f.test)
		d.splitAt(f.classes)
	}
	for _, t := range ts.list {
		if t.leader() == t && t.counts {
			t.domain.splitByOrder(t.literals)
		}
	}
}

// splitByOrder parts a counter that has passed a literal from one that has not,
// as far as maxBlocks allows. Only one of them may come to it by counting on.
func (d *domain) splitByOrder(literals []string) {
	for _, text := range literals {
		coarser, n := d.blocks, toNumber(text)
		d.splitAt(d.where(func(c class) bool { return c.number > n }))
		if d.blocks == nil {
			d.blocks = coarser
		}
	}
}

func (d *domain) splitAt(classes set) {
	var blocks []set
	for _, b := range d.blocks {
		blocks = append(blocks, b.and(classes), b.minus(classes))
	}
	d.blocks = slices.DeleteFunc(blocks, func(b set) bool { return b == "" })
	if len(d.blocks) > maxBlocks {
		d.blocks = nil
	}
}
