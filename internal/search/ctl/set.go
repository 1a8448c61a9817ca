package ctl

// A set holds nodes or states by their number. Bits past its size are arbitrary.
type set []uint64

func newSet(size int) set { return make(set, (size+63)/64) }

func (s set) has(i int32) bool { return s[i>>6]>>(i&63)&1 != 0 }

func (s set) put(i int32, member bool) {
	if member {
		s[i>>6] |= 1 << (i & 63)
	} else {
		s[i>>6] &^= 1 << (i & 63)
	}
}

func (s set) complement() set {
	c := make(set, len(s))
	for i, word := range s {
		c[i] = ^word
	}
	return c
}

func (s set) intersect(t set) set {
	c := make(set, len(s))
	for i, word := range s {
		c[i] = word & t[i]
	}
	return c
}
