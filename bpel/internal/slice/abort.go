package slice

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// An aborter is an unwatched child of a link graph, or a link, that can end the
// whole flow by a fault or an exit.
//
// All that can be seen of it is when: after the children that it waits for, and
// before those that wait for it. So it is not missed if another one always runs,
// can end the flow in the same ways, and has no more of the children that stay
// before it or after it.
type aborter struct {
	child int32
	ends  tree.Ends
	// before and after have a bit for each of the children that stay.
	before, after uint64
	always        bool
}

func (s aborter) covers(t aborter) bool {
	return s.always && s.before&^t.before == 0 && s.after&^t.after == 0 && equal(s.ends.Or(abnormal(t.ends)), s.ends)
}

// keepAborters marks the aborters that have to stay as well. It reports false if
// that is a link.
func (c *cutter) keepAborters(n *tree.Node, stays []bool) bool {
	g := c.of(n).plain
	own, before, after := g.neighbours(stays)
	var aborters, kept []aborter
	for i, child := range n.Children {
		if e := c.of(child).inner; !stays[i] && hasLinks(child) && !e.Trivial() {
			aborters = append(aborters, aborter{int32(i), e, before[i], after[i], g.always[i] && own != nil})
		}
	}
	freedom := func(s aborter) int {
		return bits.OnesCount64(s.before) + bits.OnesCount64(s.after) + int(boolByte(!s.always))
	}
	slices.SortStableFunc(aborters, func(a, b aborter) int { return cmp.Compare(freedom(a), freedom(b)) })
	covered := func(t aborter) bool { return slices.ContainsFunc(kept, func(s aborter) bool { return s.covers(t) }) }
	for _, s := range aborters {
		if !covered(s) {
			kept, stays[s.child] = append(kept, s), true
		}
	}
	for i, arcs := range g.out {
		for _, a := range arcs {
			e := c.raises(c.catalog.Links[a.Link].Early)
			if !isNone(e) && (own == nil || !covered(aborter{ends: e, before: before[i] | own[i], after: after[a.other] | own[a.other]})) {
				return false
			}
		}
	}
	return true
}

// neighbours gives each child that stays a bit, and returns for every child its
// own bit and those before and after it. own is nil if there are too many.
func (g *linkGraph) neighbours(stays []bool) (own, before, after []uint64) {
	own, before, after = make([]uint64, len(stays)), make([]uint64, len(stays)), make([]uint64, len(stays))
	next := uint64(1)
	for i, staying := range stays {
		if staying && next == 0 {
			return nil, before, after
		} else if staying {
			own[i], next = next, next<<1
		}
	}
	for _, i := range g.order {
		for _, a := range g.in[i] {
			before[i] |= before[a.other] | own[a.other]
		}
	}
	for _, i := range slices.Backward(g.order) {
		for _, a := range g.out[i] {
			after[i] |= after[a.other] | own[a.other]
		}
	}
	return own, before, after
}
