package difference

import "slices"

// A Zone is a convex set of values of some variables, which is never empty and never
// changes. Variable 0 is the constant zero. Every bound is as tight as the others make it.
type Zone struct {
	whole  []bool
	bounds []Bound
}

// NewZone returns all values of as many variables as whole has entries, the zero included.
func NewZone(whole []bool) Zone {
	z := Zone{slices.Clone(whole), slices.Repeat([]Bound{Unbounded}, len(whole)*len(whole))}
	z.whole[0] = true
	for x := range whole {
		z.bounds[x*len(whole)+x] = AtMost(0)
	}
	return z
}

// Bound returns the bound on x - y.
func (z Zone) Bound(x, y int) Bound { return z.bounds[x*len(z.whole)+y] }

// With returns the part in which x - y obeys b, and whether there is any.
//
// That is exact for a mix of whole and real variables. Closed bounds among the whole ones say
// all that the real ones demand of them, and once those are whole too they have a whole solution.
func (z Zone) With(x, y int, b Bound) (Zone, bool) {
	if z.Bound(x, y) <= b {
		return z, true
	}
	if z.Bound(y, x).Plus(b) < AtMost(0) {
		return z, false
	}
	n, next := len(z.whole), Zone{z.whole, slices.Clone(z.bounds)}
	for i := range n {
		if toY := z.Bound(i, x).Plus(b); toY < z.Bound(i, y) {
			for j := range n {
				next.bounds[i*n+j] = min(z.Bound(i, j), toY.Plus(z.Bound(y, j)))
			}
		}
	}
	for at, bound := range next.bounds {
		if bound != z.bounds[at] && z.whole[at/n] && z.whole[at%n] {
			rounded, ok := next.With(at/n, at%n, bound.Whole())
			if !ok {
				return z, false
			}
			next = rounded
		}
	}
	return next, true
}

// Fixed returns the part in which x - y is n, and whether there is any.
func (z Zone) Fixed(x, y int, n Number) (Zone, bool) {
	z, ok := z.With(x, y, AtMost(n))
	if !ok {
		return z, false
	}
	return z.With(y, x, AtMost(-n))
}

// distance returns x - y if that has only one value.
func (z Zone) distance(x, y int) (Number, bool) {
	return z.Bound(x, y).Limit(), z.Bound(x, y).Plus(z.Bound(y, x)) == AtMost(0)
}

// Point returns round values near zero that lie in the zone. It fails if they need over six decimals.
func (z Zone) Point() (values []Number, ok bool) {
	values = make([]Number, len(z.whole))
	for _, whole := range []bool{true, false} {
		for x := range values {
			if z.whole[x] != whole {
				continue
			}
			values[x] = z.roundest(x)
			z, ok = z.Fixed(x, 0, values[x])
			if !ok {
				return nil, false
			}
		}
	}
	return values, true
}

func (z Zone) roundest(x int) (n Number) {
	for unit := One; unit > 0; unit /= 10 {
		high, low := (z.Bound(x, 0) - 1).Limit().floor(unit), -(z.Bound(0, x) - 1).Limit().floor(unit)
		n = min(max(0, low), high)
		if low <= high {
			break
		}
	}
	return n
}

// Union adds some zones to others of the same variables, and leaves out each that lies within another.
func Union(zones, more []Zone) []Zone {
	for _, z := range more {
		if !slices.ContainsFunc(zones, z.isWithin) {
			zones = append(slices.DeleteFunc(zones, func(other Zone) bool { return other.isWithin(z) }), z)
		}
	}
	return zones
}

func (z Zone) isWithin(other Zone) bool {
	for at, bound := range z.bounds {
		if bound > other.bounds[at] {
			return false
		}
	}
	return true
}
