package values

import (
	"iter"
	"math/bits"
	"strings"
)

// A Set holds small numbers, one bit each. It is a string without zero bytes at
// its end, so that it never changes and equal sets compare equal.
type Set string

// SetOf returns the set of some numbers.
func SetOf(members ...int) Set {
	var b []byte
	for _, i := range members {
		for len(b) <= i/8 {
			b = append(b, 0)
		}
		b[i/8] |= 1 << (i % 8)
	}
	return Set(b)
}

// Has reports whether i is a member.
func (s Set) Has(i int) bool { return i/8 < len(s) && s[i/8]&(1<<(i%8)) != 0 }

// Or returns the union.
func (s Set) Or(t Set) Set {
	if len(s) < len(t) {
		s, t = t, s
	}
	if t == "" || s == t {
		return s
	}
	b := []byte(s)
	for i := range len(t) {
		b[i] |= t[i]
	}
	return Set(b)
}

// Minus returns the difference.
func (s Set) Minus(t Set) Set {
	if s == "" || t == "" {
		return s
	}
	b := []byte(s)
	for i := range min(len(s), len(t)) {
		b[i] &^= t[i]
	}
	return Set(strings.TrimRight(string(b), "\x00"))
}

// Meets reports whether the sets have a member in common.
func (s Set) Meets(t Set) bool {
	for i := range min(len(s), len(t)) {
		if s[i]&t[i] != 0 {
			return true
		}
	}
	return false
}

// And returns the intersection.
func (s Set) And(t Set) Set { return s.Minus(s.Minus(t)) }

// All yields the members in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range len(s) {
			for b := s[i]; b != 0; b &= b - 1 {
				if !yield(8*i + bits.TrailingZeros8(b)) {
					return
				}
			}
		}
	}
}
