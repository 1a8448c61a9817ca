package network

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Transactions only add runs to those of members that have none, because it is
// seldom certain that a binding takes part in one:
//
//   - A rollback may take back the one-way messages that were sent since the last
//     commit. It need only reach those that are still on their way, since any
//     receiver can be slow.
//   - It may end the callers that share the transaction, and no handler of theirs runs.
//   - A reply may be held until the transaction ends, so a fault that ends the
//     callee before it commits may reach the caller in place of the reply.

// Transaction says how the transaction of a member bears on its callers.
type Transaction struct {
	// Joins says that it may run in its caller's transaction.
	Joins bool
	// HoldsReplies says that its replies may wait for its transaction to end.
	HoldsReplies bool
}

// The ways of a rollback are plainly and the sums of these.
const (
	revoking way = 1 << iota // messages are taken back
	aborting                 // callers end
)

// findTransactions works out who can be rolled back, and has the steps watched that bear on it.
func (n *Network) findTransactions() {
	for changed := true; changed; {
		changed = false
		for _, m := range n.members {
			if !m.undoable && (len(m.Rollbacks) > 0 || slices.ContainsFunc(m.ports, (*port).aborts)) {
				m.undoable, changed = true, true
			}
		}
	}
	for _, p := range n.ports {
		callee := p.targets[0].member
		p.provisional = p.Waits && !p.Subprocess && callee.HoldsReplies && (len(p.Crashes) > 0 || p.aborts())
		callee.transacts = callee.transacts || p.provisional && len(callee.Commits) > 0
	}
	for _, m := range n.members {
		for _, s := range m.Rollbacks {
			m.setEffect(s, effect{kind: rollingBack})
		}
		m.transacts = m.transacts || m.undoable
		if !m.transacts {
			continue
		}
		for _, s := range m.Commits {
			r := m.effects[s]
			r.commits = true
			m.setEffect(s, r)
		}
	}
}

// aborts reports whether a rollback in the callee can end the caller.
func (p *port) aborts() bool {
	callee := p.targets[0].member
	return p.Waits && !p.Subprocess && callee.Joins && callee.undoable
}

// isProvisional reports whether a slot has answered the message, and not yet committed.
func (m message) isProvisional(slot int32) bool { return m.stage == answered && m.to == slot }

// commit makes final what a slot has sent and answered.
func (s *state) commit(slot int32) {
	for k := range s.messages {
		m := &s.messages[k]
		if m.revoker == slot {
			m.revoker = nobody
		}
		if m.isProvisional(slot) {
			m.to = nobody
		}
	}
}

// sharing returns a slot, and then the callers that may share its transaction.
func (s *state) sharing(slot int32) []int32 {
	slots := []int32{slot}
	for i := 0; i < len(slots); i++ {
		for _, m := range s.messages {
			waiting := m.caller != nobody && (m.isHeld(slots[i]) || m.isProvisional(slots[i]))
			if waiting && s.ports[m.port].aborts() && s.runs(m.caller) && !slices.Contains(slots, m.caller) {
				slots = append(slots, m.caller)
			}
		}
	}
	return slots
}

func (s *state) rollbackWays(i instance, index int, buf []system.Move) []system.Move {
	sharing := s.sharing(i.slot)
	sent := func(by ...int32) bool {
		return slices.ContainsFunc(s.messages, func(m message) bool { return slices.Contains(by, m.revoker) })
	}
	for w, possible := range [...]bool{
		plainly: true, revoking: sent(i.slot), aborting: len(sharing) > 1, revoking | aborting: len(sharing) > 1 && sent(sharing...),
	} {
		if possible {
			buf = append(buf, s.move(i, index, way(w)))
		}
	}
	return buf
}

// rollBack does to the others what a rollback of the instance at a slot does.
func (s *state) rollBack(slot int32, w way) {
	undone := []int32{slot}
	if w&aborting != 0 {
		undone = s.sharing(slot)
	}
	s.messages = slices.DeleteFunc(s.messages, func(m message) bool {
		revoked := w&revoking != 0 && slices.Contains(undone, m.revoker)
		if revoked && s.ports[m.port].route == toNew {
			s.remove(m.to) // the instance that it was to start
		}
		return revoked
	})
	for _, caller := range undone[1:] {
		for k := range s.messages {
			if s.messages[k].caller == caller {
				s.messages[k].caller = nobody
			}
		}
		s.settle(caller, system.Faulted)
		s.remove(caller)
	}
}

// isExposed reports whether a rollback can disable a move of an instance, or one
// of its moves is a rollback. No stubborn set is then made of its moves alone.
func (s *state) isExposed(i instance) bool {
	x := s.automatonOf(i)
	return slices.ContainsFunc(s.localOf(i).moves, func(m system.Move) bool { return x.effects[m.Step].kind == rollingBack }) ||
		slices.ContainsFunc(s.messages, func(m message) bool {
			pending := m.stage < answered || m.to != nobody
			return m.caller == i.slot && pending && s.ports[m.port].aborts() ||
				m.revoker != nobody && s.inboxes[m.inbox].member == x.member && s.isFor(m, i.slot)
		})
}
