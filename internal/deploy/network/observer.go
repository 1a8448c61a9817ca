package network

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A memberObserver is the observer that a member sees: the search's own, and the rest of the network.
type memberObserver struct {
	*state
	self  instance
	outer system.Observer
	// whole says that all moves of the instance go first, not only some.
	whole bool
}

// unresolvable is a conflict that no member can resolve.
var unresolvable = []system.StepID{system.Tau}

// Conflicts lists the member's own steps whose order with one matters.
func (j memberObserver) Conflicts(step system.StepID) []system.StepID {
	if !j.isSettled(step) {
		return unresolvable
	}
	x := j.automatonOf(j.self)
	return j.ownConflicts(x, step, j.outer.Conflicts(x.step(step)))
}

// ownConflicts lists the steps of a member that are among the rivals, that start
// an instance which may take one, or that bear on the messages for a step.
func (s *state) ownConflicts(x *automaton, step system.StepID, rivals []system.StepID) []system.StepID {
	list := s.scratch.conflicts[:0]
	leadingTo := func(m *member) {
		for _, p := range x.ports {
			if p.spawns() && x.summaries[p.Request] == nil && p.targets[0].member.leadsTo(m) {
				list = append(list, p.Request)
			}
		}
	}
	var previous *member
	for _, rival := range rivals {
		owner := s.owners[rival]
		if owner == x.member {
			list = append(list, rival-x.stepBase)
		}
		if owner != previous {
			leadingTo(owner)
		}
		previous = owner
	}
	switch r := x.effects[step]; r.kind {
	case succeeding, failing:
		if !r.port.once {
			list = append(list, r.port.Request, r.port.Response)
		}
	case taking, replying, missingReply:
		list = append(append(list, r.inbox.takes...), r.inbox.replies...)
		for _, p := range r.inbox.feeders {
			leadingTo(p.member)
		}
	}
	s.scratch.conflicts = list
	return list
}

func (j memberObserver) isSettled(step system.StepID) bool {
	if step == system.Tau {
		return true
	}
	x := j.automatonOf(j.self)
	if rivals := j.outer.Conflicts(x.step(step)); len(rivals) > 0 && j.hasRival(rivals) {
		return false
	}
	switch r := x.effects[step]; r.kind {
	case sending:
		return !slices.ContainsFunc(r.port.copies, func(p *port) bool {
			return p.spawns() && (p.route != toNew || p.targets[0].member.joinable) || j.isHeldBack(j.self.slot, p)
		})
	case succeeding, failing:
		return !slices.ContainsFunc(j.messages, func(m message) bool {
			return m.caller == j.self.slot && m.port == r.port.index && (m.stage < answered || m.to != nobody)
		})
	case taking:
		return j.isSettledReceipt(r.inbox)
	default:
		return true
	}
}

// hasRival reports whether another instance may take one of the steps first. An
// ancestor cannot if it has to hear from this instance before.
func (j memberObserver) hasRival(steps []system.StepID) bool {
	able := func(i instance) bool {
		return slices.ContainsFunc(steps, func(s system.StepID) bool { return j.automatonOf(i).leadsTo(j.owners[s]) })
	}
	h := hold{state: j.state, rivals: steps, frozen: []int32{j.self.slot}}
	for _, i := range slices.Backward(j.instances) { // children before their parents
		h.self = i
		switch {
		case i == j.self:
		case !j.whole || !j.within(j.self.slot, i.slot):
			if able(i) {
				return true
			}
		case h.blocks(j.localOf(i).moves):
			h.frozen = append(h.frozen, i.slot)
		case able(i) && !h.blocks(j.stubbornWithin(i, h)):
			return true
		}
	}
	return false
}

// A hold is the observer with which a member shows that the rivals cannot occur
// in an instance until one of the frozen instances has moved.
type hold struct {
	*state
	self   instance
	rivals []system.StepID
	frozen []int32
}

func (h hold) Conflicts(step system.StepID) []system.StepID {
	if !h.isBlocked(step) {
		return unresolvable
	}
	return h.ownConflicts(h.automatonOf(h.self), step, h.rivals)
}

func (h hold) blocks(moves []system.Move) bool {
	return !slices.ContainsFunc(moves, func(m system.Move) bool { return !h.isBlocked(m.Step) })
}

// isBlocked reports whether a step is disabled, and only a frozen instance or a
// step of its own can change that.
func (h hold) isBlocked(step system.StepID) bool {
	id := h.self.slot
	switch r := h.automatonOf(h.self).effects[step]; r.kind {
	case succeeding, failing:
		return r.port.Waits && !slices.ContainsFunc(h.messages, func(m message) bool {
			pending := m.stage > sent && m.stage < answered && slices.Contains(h.frozen, m.to)
			return m.caller == id && m.port == r.port.index && !pending
		})
	case taking:
		loud := func(p *port) bool { return p.route != toAncestor || h.hasSenderBelow(id, p, h.frozen) }
		return !h.isFree(h.self, step, false) && !h.hasMessage(id, r.inbox) && !slices.ContainsFunc(r.inbox.feeders, loud)
	default:
		return false
	}
}

func (s *state) hasMessage(slot int32, in *inbox) bool {
	return slices.ContainsFunc(s.messages, func(m message) bool { return m.inbox == in.index && s.isFor(m, slot) })
}

// hasSenderBelow reports whether an instance below a slot, other than those
// excepted, may yet send at a port or start one that does.
func (s *state) hasSenderBelow(slot int32, p *port, except []int32) bool {
	return slices.ContainsFunc(s.instances, func(i instance) bool {
		return i.slot != slot && s.automatonOf(i).leadsTo(p.member) && s.within(i.slot, slot) && !slices.Contains(except, i.slot)
	})
}

// isSettledReceipt reports whether no other instance can send a message that
// would make a difference to a receive, nor take one away from it.
func (j memberObserver) isSettledReceipt(in *inbox) bool {
	if !slices.ContainsFunc(in.feeders, func(p *port) bool { return !j.isQuiet(p) }) {
		return true
	}
	// More messages of the one kind that is there already change nothing.
	p := in.feeders[0]
	alike := len(in.feeders) == 1 && !p.spawns() && (p.route == toAncestor && !p.Waits || p.route == toChild && p.sole && (p.once || !p.Waits))
	return alike && j.hasMessage(j.self.slot, in)
}

// isQuiet reports whether the instance already has all that it will get from a
// port, unless it starts a sender itself.
func (j memberObserver) isQuiet(p *port) bool {
	id := j.self.slot
	switch p.route {
	case toNew:
		return true
	case toAncestor:
		return !j.hasSenderBelow(id, p, nil)
	case toChild:
		parent := j.slots[id].parent
		return parent == nobody || j.slots[parent].automaton.member != p.member || p.sole && !j.runs(parent) && !p.member.joinable
	default:
		return false
	}
}
