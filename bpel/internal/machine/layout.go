package machine

import "github.com/bpelcheck/bpelcheck/bpel/internal/tree"

// layout gives u and all below it their slots from base on, and returns the
// first slot after them. Units that cannot run at the same time share slots.
func layout(u *unit, base slot) slot {
	u.lo, u.hi = base, base
	if u.owned != nil {
		u.reserve()
	} else if u.recovery != nil {
		u.hi += recoverySlots
	}
	top := u.hi
	if len(u.out) > 0 { // setting links comes after all else, and needs one slot
		top = max(top, base+1)
	}
	if len(u.threads) == 0 {
		for _, c := range u.children {
			top = max(top, layout(c, u.hi))
		}
		return top
	}
	for _, c := range u.children {
		switch {
		case c.thread.undoes == u:
		case c.thread.pc == 0:
			c.thread.pc = top
			top = layout(c, top+1)
		default: // a handler, which runs when no other thread of the scope does
			top = max(top, layout(c, u.threads[len(u.threads)-1].pc+1))
		}
	}
	return top
}

// reserve takes the slots that u itself needs.
func (u *unit) reserve() {
	take := func(n int) slot {
		u.hi += slot(n)
		return u.hi - slot(n)
	}
	u.live = take(1)
	switch u.kind {
	case tree.Scope:
		u.fault, u.fired = take(1), take(len(u.events))
	case tree.Compensate:
		u.fault, u.todo = take(1), take(1)
	case tree.ForEach:
		u.spawned, u.good, u.failed = take(1), take(1), take(1)
	case round:
		u.handled = take(1)
	case tree.Flow:
		for _, l := range u.links {
			l.status = take(1)
		}
	}
}
