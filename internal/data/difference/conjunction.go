package difference

import (
	"cmp"
	"slices"
)

// A Comparison says that Left stands in a Relation (= != < <= > >=) to Right plus a
// constant. The zero name stands for the number 0.
type Comparison[Name cmp.Ordered] struct {
	Left     Name
	Relation string
	Right    Name
	Plus     Number
}

// Compare puts comparisons in a fixed order.
func Compare[Name cmp.Ordered](a, b Comparison[Name]) int {
	return cmp.Or(cmp.Compare(a.Left, b.Left), cmp.Compare(a.Right, b.Right), cmp.Compare(a.Relation, b.Relation), cmp.Compare(a.Plus, b.Plus))
}

// A system is a conjunction with its names numbered in order.
type system[Name cmp.Ordered] struct {
	names []Name
	zone  Zone
	apart []Comparison[int]
}

func newSystem[Name cmp.Ordered](list []Comparison[Name], isWhole func(Name) bool) (s system[Name], ok bool) {
	var zero Name
	for _, c := range list {
		s.names = append(s.names, c.Left, c.Right)
	}
	slices.Sort(s.names)
	s.names = slices.Insert(slices.DeleteFunc(slices.Compact(s.names), func(n Name) bool { return n == zero }), 0, zero)
	whole := make([]bool, len(s.names))
	for i, name := range s.names {
		whole[i] = i > 0 && isWhole != nil && isWhole(name)
	}
	s.zone = NewZone(whole)
	for _, c := range list {
		x, y := slices.Index(s.names, c.Left), slices.Index(s.names, c.Right)
		if c.Relation == "!=" {
			s.apart = append(s.apart, Comparison[int]{x, "!=", y, c.Plus})
			continue
		}
		s.zone, ok = s.zone.Obeying(Comparison[int]{x, c.Relation, y, c.Plus})
		if !ok {
			return s, false
		}
	}
	return s, true
}

// Obeying is [Zone.With] for a comparison other than "!=".
func (z Zone) Obeying(c Comparison[int]) (Zone, bool) {
	switch c.Relation {
	case "<":
		return z.With(c.Left, c.Right, Below(c.Plus))
	case "<=":
		return z.With(c.Left, c.Right, AtMost(c.Plus))
	case ">":
		return z.With(c.Right, c.Left, Below(-c.Plus))
	case ">=":
		return z.With(c.Right, c.Left, AtMost(-c.Plus))
	default:
		return z.Fixed(c.Left, c.Right, c.Plus)
	}
}

// avoiding returns a part of z that obeys some disequalities. Over the reals the first try
// nearly always succeeds. Over whole numbers the problem is NP-complete, and this a search.
func (z Zone) avoiding(apart []Comparison[int]) (Zone, bool) {
	if len(apart) == 0 {
		return z, true
	}
	if slices.ContainsFunc(apart, func(c Comparison[int]) bool {
		n, fixed := z.distance(c.Left, c.Right)
		return fixed && n == c.Plus
	}) {
		return z, false
	}
	c := apart[0]
	for _, c.Relation = range []string{">", "<"} {
		if side, ok := z.Obeying(c); ok {
			if part, ok := side.avoiding(apart[1:]); ok {
				return part, true
			}
		}
	}
	return z, false
}

// Simplify reports whether some values obey all comparisons, and returns a normal form of them:
// the tightest bound on each difference, and the disequalities that those leave open. The form does
// not depend on order, spelling or repeats. Without "!=" and without a mix of whole and real
// numbers it is canonical: two lists that mean the same have one form. A nil isWhole makes all real.
func Simplify[Name cmp.Ordered](list []Comparison[Name], isWhole func(Name) bool) ([]Comparison[Name], bool) {
	return Project(list, isWhole, func(Name) bool { return true })
}

// Project is [Simplify], but returns only what follows for the names that are kept.
func Project[Name cmp.Ordered](list []Comparison[Name], isWhole, keep func(Name) bool) ([]Comparison[Name], bool) {
	s, ok := newSystem(list, isWhole)
	if !ok {
		return nil, false
	}
	if _, ok := s.zone.avoiding(s.apart); !ok {
		return nil, false
	}
	s.trim()
	var kept []int
	for i, name := range s.names {
		if i == 0 || keep(name) {
			kept = append(kept, i)
		}
	}
	form := slices.Concat(s.bounds(kept), s.disequalities(kept))
	slices.SortFunc(form, Compare)
	return slices.Compact(form), true
}

// trim turns each disequality at the edge of the zone into a bound. The system has to have a solution.
func (s *system[Name]) trim() {
	for again := true; again; {
		again = false
		for _, c := range s.apart {
			switch {
			case s.zone.Bound(c.Left, c.Right) == AtMost(c.Plus):
				c.Relation = "<"
			case s.zone.Bound(c.Right, c.Left) == AtMost(-c.Plus):
				c.Relation = ">"
			default:
				continue
			}
			s.zone, again = s.zone.Obeying(c)
		}
	}
}

func (s *system[Name]) bounds(kept []int) (list []Comparison[Name]) {
	relations := map[bool][2]string{true: {"<", ">"}, false: {"<=", ">="}}
	for i, x := range kept {
		for _, y := range kept[:i] {
			if n, fixed := s.zone.distance(x, y); fixed {
				list = append(list, Comparison[Name]{s.names[x], "=", s.names[y], n})
				continue
			}
			if b := s.zone.Bound(x, y); b != Unbounded {
				list = append(list, Comparison[Name]{s.names[x], relations[b.Strict()][0], s.names[y], b.Limit()})
			}
			if b := s.zone.Bound(y, x); b != Unbounded {
				list = append(list, Comparison[Name]{s.names[x], relations[b.Strict()][1], s.names[y], -b.Limit()})
			}
		}
	}
	return list
}

// disequalities states each of the first kept variables that are at a fixed distance from its sides.
func (s *system[Name]) disequalities(kept []int) (list []Comparison[Name]) {
	first := func(x int) (int, Number) {
		for _, y := range kept {
			if n, fixed := s.zone.distance(x, y); fixed {
				return y, n
			}
		}
		return -1, 0
	}
	for _, c := range s.apart {
		x, xPlus := first(c.Left)
		y, yPlus := first(c.Right)
		plus := c.Plus + yPlus - xPlus
		if x < y {
			x, y, plus = y, x, -plus
		}
		if _, open := s.zone.Fixed(c.Left, c.Right, c.Plus); open && y >= 0 {
			list = append(list, Comparison[Name]{s.names[x], "!=", s.names[y], plus})
		}
	}
	return list
}

// Example returns round values that obey all comparisons, or nil if it finds none.
func Example[Name cmp.Ordered](list []Comparison[Name], isWhole func(Name) bool) map[Name]Number {
	s, ok := newSystem(list, isWhole)
	if !ok {
		return nil
	}
	zone, ok := s.zone.avoiding(s.apart)
	point, found := zone.Point()
	if !ok || !found {
		return nil
	}
	values := map[Name]Number{}
	for i, name := range s.names {
		values[name] = point[i]
	}
	return values
}
