package data

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// A term is a [values.Term] with what it stands for in the process: a place, a
// property, or the result of an expression without side effects.
type term struct {
	*values.Term
	// place is set if it can be assigned to. reads are the places that it depends on.
	place    *place
	property string
	reads    []place
	// home is the scope whose instances have a cell for it.
	home *tree.Node
	// given, unless nil, holds the value that it has when first received.
	given *values.Term
}

// terms makes each term once.
type terms struct {
	table     values.Table
	origins   map[*values.Term]*term
	variables map[*tree.Variable]int
	root      *tree.Node
	// givens are the places that a rule's condition names, without namespaces.
	// named are then the paths that the process names.
	givens, named []place
	// setsPreferences says that the process may change a preference itself.
	setsPreferences bool
}

// intern returns the term with a key, which lives in the innermost scope of what it reads.
func (ts *terms) intern(key string, create func() (values.Term, term)) *values.Term {
	var origin *term
	x := ts.table.Intern(key, func() values.Term {
		value, t := create()
		t.home = cmp.Or(t.home, ts.root)
		for _, p := range t.reads {
			if home := homeOf(p.variable); t.home.Contains(home) {
				t.home = home
			}
		}
		value.Scope, value.Auxiliary, origin = t.home.ID, len(t.reads) == 0, &t
		return value
	})
	if origin != nil {
		origin.Term, ts.origins[x] = x, origin
	}
	return x
}

// origin returns what a term stands for.
func (ts *terms) origin(x *values.Term) *term {
	if t := ts.origins[x]; t != nil {
		return t
	}
	return &term{Term: x, home: ts.root}
}

// auxiliary returns a single term that depends on no variable.
func (ts *terms) auxiliary(key string, home *tree.Node) *values.Term {
	return ts.intern(key, func() (values.Term, term) { return values.Term{Single: true}, term{home: home} })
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
func (ts *terms) at(p place) *values.Term {
	return ts.intern(ts.key(p), func() (values.Term, term) {
		p := ts.canonical(p)
		return values.Term{Name: p.String(), Assignable: true, Kind: p.kind(), Single: p.isWhole() && !p.variable.Optional},
			term{place: &p, reads: []place{p}}
	})
}

func (ts *terms) propertyOf(v *tree.Variable, name string) *values.Term {
	whole := place{variable: v}
	return ts.intern(ts.key(whole)+"#"+name, func() (values.Term, term) {
		return values.Term{Name: "property " + name + " of " + whole.String(), Single: true}, term{property: name, reads: []place{whole}}
	})
}
