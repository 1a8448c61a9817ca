package guarded

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/data/difference"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// A group is the variables that guards compare with each other. Its case has a byte for each predicate.
type group struct {
	members    []int
	predicates []atom
	// term holds the case, and is nil if there is only one.
	term *values.Term
}

func termsOf(groups []*group) (terms []*values.Term) {
	for _, g := range groups {
		terms = append(terms, g.term)
	}
	return terms
}

// findGroups leaves out the variables that no guard has.
func (n *Net) findGroups() {
	for _, s := range n.steps {
		for a := range s.guard.atoms() {
			n.join(max(a.x, -a.x), max(a.y, -a.y))
		}
	}
	for x, v := range n.variables {
		if v.group != nil && v.group.members[0] == x {
			n.groups = append(n.groups, v.group)
		}
		v.unread = v.unread && v.group != nil
	}
	for _, s := range n.steps {
		n.number(s)
	}
}

func (n *Net) join(pair ...int) {
	var g *group
	for _, x := range pair {
		v := n.at(x)
		if x == 0 {
			continue
		}
		v.group = cmp.Or(v.group, &group{members: []int{x}})
		g = cmp.Or(g, v.group)
		if v.group != g {
			g.members = append(g.members, v.group.members...)
			for _, y := range v.group.members {
				n.at(y).group = g
			}
		}
	}
}

// findInvariants bounds each variable by the least and the largest constant that it meets, as far
// as no step can take it past them while all those bounds hold. That ends the predicates of a counter.
func (n *Net) findInvariants() {
	declared, constants := map[int]variable{}, map[int][]difference.Number{}
	for _, s := range n.steps {
		for a := range s.guard.atoms() {
			switch x := max(a.x+a.y, -a.x-a.y); {
			case x == 0:
			case a.y == 0:
				constants[x] = append(constants[x], a.bound.Limit())
			case a.x == 0:
				constants[x] = append(constants[x], -a.bound.Limit())
			}
		}
	}
	for x, list := range constants {
		v := n.at(x)
		declared[x] = *v
		v.below, v.above = min(v.below, difference.AtMost(-slices.Min(list))), min(v.above, difference.AtMost(slices.Max(list)))
	}
	for again := true; again; {
		again = n.dropBrokenBound(declared)
	}
}

// dropBrokenBound gives some variable a declared bound back, if a step can break its tighter one.
func (n *Net) dropBrokenBound(declared map[int]variable) (dropped bool) {
	for i, s := range n.steps {
		s.limits = declared
		for _, x := range s.writes {
			v := n.at(x)
			if _, tightened := declared[x]; !tightened || i == len(n.steps)-1 && v.unread && v.Initial == nil && v.hasValues() {
				continue
			}
			if v.above < declared[x].above && (!v.hasValues() || n.mayFire(s, test(0, -x, v.above.Opposite()))) {
				v.above, dropped = declared[x].above, true
			}
			if v.below < declared[x].below && (!v.hasValues() || n.mayFire(s, test(-x, 0, v.below.Opposite()))) {
				v.below, dropped = declared[x].below, true
			}
		}
		s.limits = nil
	}
	return dropped
}

func (v *variable) hasValues() bool {
	if v.isWhole() {
		return v.above.Whole().Plus(v.below.Whole()) >= difference.AtMost(0)
	}
	return v.above.Plus(v.below) >= difference.AtMost(0)
}

// A group gets at most so many predicates beyond those that decide its guards: enough for
// one variable to count to 250, and fewer for several, whose cases multiply.
const maxDerivedAlone, maxDerived = 256, 100

// findPredicates goes backwards through the steps until nothing is added. The first round decides
// which transitions are enabled. If there is no end in sight, the later ones bring no new constants.
func (n *Net) findPredicates(g *group) {
	found, exact := map[atom]bool{}, true
	round := func() {
		predicates := slices.Collect(maps.Keys(found))
		for _, s := range n.steps {
			if slices.Contains(s.groups, g) {
				exact = n.preconditions(s, g, predicates, found) && exact
			}
		}
	}
	round()
	first, most := maps.Clone(found), maxDerived
	if len(g.members) == 1 {
		most = maxDerivedAlone
	}
	converges := func(isOut func(atom, bool) bool) bool {
		for before := -1; before < len(found) && len(found) <= len(first)+most; {
			before = len(found)
			round()
			maps.DeleteFunc(found, isOut)
		}
		if len(found) <= len(first)+most {
			return true
		}
		found, exact = maps.Clone(first), false
		return false
	}
	if !converges(func(atom, bool) bool { return false }) {
		converges(isNewConstant(first))
	}
	g.predicates = slices.SortedFunc(maps.Keys(found), func(a, b atom) int {
		return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.x, b.x), cmp.Compare(a.bound, b.bound))
	})
	if len(found) > 0 {
		g.term = n.Table.Intern(strconv.Itoa(g.members[0]), func() values.Term { return values.Term{} })
	}
	for _, x := range g.members {
		if !exact && !n.at(x).hidden {
			n.Inexact = append(n.Inexact, n.at(x).Name)
		}
	}
}

// isNewConstant allows the order of two variables, and the bounds that some known predicate of the same shape has.
func isNewConstant(known map[atom]bool) func(atom, bool) bool {
	shape := func(a atom) atom { return atom{y: min(a.y, 1), bound: a.bound} }
	shapes := map[atom]bool{{0, 1, difference.AtMost(0)}: true, {0, 1, difference.Below(0)}: true, {0, 1, difference.Below(0).Whole()}: true}
	for a := range known {
		shapes[shape(a)] = true
	}
	return func(a atom, _ bool) bool { return !shapes[shape(a)] }
}

// A boundSet has atoms by their variables.
type boundSet map[[2]int]map[difference.Bound]bool

// maxBounds limits the work of one elimination.
const maxBounds = 20000

func (n *Net) put(set boundSet, a atom) {
	if a.x == a.y || a.bound == difference.Unbounded {
		return
	}
	key := [2]int{a.x, a.y}
	if set[key] == nil {
		set[key] = map[difference.Bound]bool{}
	}
	set[key][n.tightened(a).bound] = true
}

func (n *Net) tightened(a atom) atom {
	if n.at(a.x).isWhole() && n.at(a.y).isWhole() {
		a.bound = a.bound.Whole()
	}
	return a
}

// preconditions adds the predicates that decide whether a step can lead to a case. That is
// so if some of the guard's atoms and of the case's have a solution in the values written, and
// Fourier-Motzkin elimination of those from all atoms at once yields the conditions for every choice.
// It reports false if the result is not exact, as where a whole number has to fit between reals.
func (n *Net) preconditions(s *step, g *group, predicates []atom, found map[atom]bool) (exact bool) {
	set := boundSet{}
	for a := range s.guard.atoms() {
		if n.at(a.x).group == g || n.at(a.y).group == g {
			n.put(set, a)
		}
	}
	written := slices.DeleteFunc(slices.Clone(s.writes), func(x int) bool { return n.at(x).group != g })
	for _, p := range predicates {
		if a := s.after(p); a != p && s.keeps(p) {
			n.put(set, a)
			n.put(set, a.negated())
		}
	}
	exact = true
	for _, x := range written {
		n.put(set, atom{-x, 0, n.at(x).above})
		n.put(set, atom{0, -x, n.at(x).below})
		exact = n.eliminate(set, -x) && exact
	}
	for key, bounds := range set {
		for b := range bounds {
			a := atom{key[0], key[1], b}
			if a.x < a.y {
				a = a.negated()
			}
			a = n.tightened(a)
			if !n.isImplied(a) && !n.isImplied(n.tightened(a.negated())) {
				found[a] = true
			}
		}
	}
	return exact
}

func (n *Net) isImplied(a atom) bool { return n.at(a.x).above.Plus(n.at(a.y).below) <= a.bound }

func (n *Net) eliminate(set boundSet, x int) (exact bool) {
	lower, upper, work := map[int][]difference.Bound{}, map[int][]difference.Bound{}, 0
	exact = true
	for key, bounds := range set {
		switch x {
		case key[0]:
			upper[key[1]] = slices.Collect(maps.Keys(bounds))
		case key[1]:
			lower[key[0]] = slices.Collect(maps.Keys(bounds))
		default:
			continue
		}
		exact = exact && (!n.at(x).isWhole() || n.at(key[0]).isWhole() && n.at(key[1]).isWhole())
		delete(set, key)
	}
	var pairs [][2]int
	for u := range lower {
		for v := range upper {
			if u != v {
				pairs, work = append(pairs, [2]int{u, v}), work+len(lower[u])*len(upper[v])
			}
		}
	}
	if work > maxBounds {
		return false
	}
	for _, pair := range pairs {
		for _, a := range lower[pair[0]] {
			for _, b := range upper[pair[1]] {
				n.put(set, atom{pair[0], pair[1], a.Plus(b)})
			}
		}
	}
	return exact
}
