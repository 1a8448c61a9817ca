package machine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// A call that the engine recovers goes from awaiting to recovering, and from
// there back to acting or to one of its ends. It has these slots, from lo on.
const (
	heldSlot    slot = iota // the fault that is held back, counted from catalog.Succeeded
	retriesSlot             // the retries that its policies have made
	innerSlot               // those that its adapter has made within this attempt
	recoverySlots
)

// configureRecovery leaves out a recovery that no fault of this mode sets off.
func (b *builder) configureRecovery(u *unit) {
	r := u.facts.Recovery
	if r == nil || !slices.ContainsFunc(r.Held, func(h catalog.Raise) bool { return h.Mode <= b.Faults }) {
		return
	}
	u.recovery = r
	u.stopAt(awaiting, true)
	u.stopAt(recovering, true)
}

func (s *State) options(u *unit) []catalog.Option {
	return u.recovery.Options[tree.FaultID(s.v[u.lo+heldSlot])+catalog.Succeeded]
}

func (s *State) allows(u *unit, o catalog.Option) bool {
	count := int(s.v[u.lo+retriesSlot])
	if o.Inner {
		count = int(s.v[u.lo+innerSlot])
	}
	return o.Mode <= s.Faults && o.From <= count && count < o.Until
}

// holdMoves lists the failures that the engine would hold back just now.
func (s *State) holdMoves(u *unit, buf moves) moves {
	if u.recovery == nil {
		return buf
	}
	for i, h := range u.recovery.Held {
		if h.Mode <= s.Faults && slices.ContainsFunc(u.recovery.Options[h.Fault], func(o catalog.Option) bool { return s.allows(u, o) }) {
			buf = append(buf, move(u, awaiting, h.Step, decline, i))
		}
	}
	return buf
}

// answer goes on from a call that has succeeded, or whose fault is held back.
func (s *State) answer(u *unit, o option, way int) {
	switch {
	case o == decline:
		s.failData(u, awaiting)
		s.hold(u, u.recovery.Held[way].Fault)
	case u.recovery != nil && s.v[u.lo+retriesSlot] > 0 && u.recovery.Options[catalog.Succeeded] != nil:
		s.write(u, way)
		s.hold(u, catalog.Succeeded)
	default:
		s.succeed(u, way)
	}
}

func (s *State) hold(u *unit, f tree.FaultID) {
	s.set(u.lo+heldSlot, int32(f-catalog.Succeeded))
	s.goTo(u, recovering)
}

func (s *State) succeed(u *unit, way int) {
	s.release(u)
	s.write(u, way)
	s.finish(u)
}

func (s *State) recoveryMoves(u *unit, buf moves) moves {
	for i, o := range s.options(u) {
		switch {
		case !s.allows(u, o):
		case o.Kind == tree.Continue:
			buf = s.writeMoves(u, recovering, o.Step, buf)
		case o.Kind == tree.Abort:
			buf = append(buf, move(u, recovering, o.Step, exit, 0))
		case o.Kind == tree.Raise || o.Kind == tree.Replay:
			buf = append(buf, move(u, recovering, o.Step, firstRaise+option(i), 0))
		default:
			buf = append(buf, move(u, recovering, o.Step, decline, i))
		}
	}
	return buf
}

// resume takes an option that raises no fault.
func (s *State) resume(u *unit, o option, way int) {
	switch o {
	case proceed:
		s.succeed(u, way)
	case exit:
		s.exit(u)
	default:
		s.retry(u, s.options(u)[way])
	}
}

func (s *State) retry(u *unit, o catalog.Option) {
	retries, inner := s.v[u.lo+retriesSlot], s.v[u.lo+innerSlot]
	s.release(u)
	if o.Inner {
		s.set(u.lo+retriesSlot, retries)
		if o.Until != catalog.Unbounded {
			s.set(u.lo+innerSlot, inner+1)
		}
	} else if o.Kind == tree.Retry {
		s.set(u.lo+retriesSlot, min(retries+1, int32(u.recovery.Retries)))
	}
	s.goTo(u, acting)
}

// replayProcess forgets all of the run so far.
func (s *State) replayProcess() {
	s.zero(0, s.width)
	s.arrive(s.units[0])
}

// describeRecovery says where a move that fails an attempt, or retries, can lead.
func (s *State) describeRecovery(c *Choice, u *unit, way int) {
	c.Recovers = c.phase == recovering || c.phase == awaiting && c.Declines
	switch {
	case !c.Recovers:
	case c.phase == awaiting:
		c.Leads = u.recovery.After(u.recovery.Held[way].Fault, s.Faults)
	case !c.Declines:
		c.Leads = c.Ends
		c.Leads.Completes = c.option == proceed
	default:
		o := s.options(u)[way]
		c.Retries = o.Kind == tree.Retry && !o.Inner
	}
}
