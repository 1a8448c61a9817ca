// Package difference decides conjunctions of comparisons between two values, each plus a
// constant, over whole and real numbers. Texts fit in as reals that are only tested for equality.
//
// A [Zone] is a difference-bound matrix (Dill, 1989) over numbered variables. [Simplify],
// [Project] and [Example] take lists of comparisons over any names, and allow "!=" too.
package difference

import (
	"math"
	"strconv"
)

// A Number is a decimal in millionths, so that sums are exact.
type Number int64

// One is the Number 1.
const One Number = 1e6

// largest leaves room to add two bounds.
const largest = 2e12 * One

// NumberOf reports false for a number with over six decimals, or beyond two trillion.
func NumberOf(f float64) (Number, bool) {
	if math.IsNaN(f) || math.Abs(f) > largest.Float() {
		return 0, false
	}
	whole, fraction := math.Modf(f)
	n := Number(whole)*One + Number(math.Round(fraction*float64(One)))
	return n, n.Float() == f
}

// Float returns the nearest float.
func (n Number) Float() float64 {
	if n%One == 0 {
		return float64(n / One)
	}
	return float64(n) / float64(One)
}

func (n Number) String() string { return strconv.FormatFloat(n.Float(), 'f', -1, 64) }

// floor rounds down to a multiple of a unit.
func (n Number) floor(unit Number) Number { return n - (n%unit+unit)%unit }

// A Bound limits a difference from above. A smaller Bound is tighter.
type Bound int64

// Unbounded limits nothing.
const Unbounded Bound = math.MaxInt64

// AtMost is the bound "<= n".
func AtMost(n Number) Bound { return Bound(n<<1 | 1) }

// Below is the bound "< n".
func Below(n Number) Bound { return Bound(n << 1) }

// Limit returns the number of a bound.
func (b Bound) Limit() Number { return Number(b >> 1) }

// Strict reports whether the limit itself is excluded.
func (b Bound) Strict() bool { return b&1 == 0 }

// Opposite is the bound that y - x obeys if x - y breaks b.
func (b Bound) Opposite() Bound { return 1 - b }

// Plus bounds the sum of two differences. Past the largest number it gives a looser bound.
func (b Bound) Plus(c Bound) Bound {
	if b == Unbounded || c == Unbounded || b.Limit()+c.Limit() > largest {
		return Unbounded
	}
	return max(b+c-(b|c)&1, Below(-largest))
}

// Whole is the same bound for a difference of whole numbers, as tight as it can be.
func (b Bound) Whole() Bound {
	if b == Unbounded {
		return b
	}
	return AtMost((b - 1).Limit().floor(One))
}
