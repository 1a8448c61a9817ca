package network

import (
	"iter"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A way tells apart the moves of the network that are one move of a member. For
// a step that consumes or answers a message, it is firstMessage plus its index.
type way int32

const (
	plainly      way = 0 // no message is involved, or one is sent
	losing       way = 1 // the message is sent and does not arrive
	firstMessage way = revoking + aborting + 1

	wayBits = 14
)

// declining is the Arg of the move by which an instance never starts: the
// environment leaves a root alone, or an event is not delivered. A move whose Who
// is nobody belongs to no instance; see [state.applyOwn].
const declining int32 = 1<<wayBits - 1

// A bound holds a send back for as long as anything else can happen. After that
// it gives way, up to these multiples, so that it never shows as a deadlock.
const (
	bufferSlack   = 4
	instanceSlack = 2
)

func (s *state) move(i instance, index int, w way) system.Move {
	step := s.automatonOf(i).step(s.localOf(i).moves[index].Step)
	return system.Move{Step: step, Who: i.slot, Arg: int32(index)<<wayBits | int32(w)}
}

func decode(m system.Move) (index int, w way) {
	return int(m.Arg >> wayBits), way(m.Arg & (1<<wayBits - 1))
}

// Moves lists the moves of each instance that the messages at hand allow.
func (s *state) Moves(buf []system.Move) []system.Move {
	s.bounded, s.stalled = s.cut, s.stalled[:0]
	if s.isChoosing() {
		for i := range s.choices {
			buf = append(buf, system.Move{Who: nobody, Arg: int32(i)})
		}
	}
	if s.isChoosing() || s.over {
		return buf
	}
	before := len(buf)
	for _, i := range s.instances {
		l := s.localOf(i)
		s.bounded = s.bounded || l.bounded
		for index := range l.moves {
			buf = s.ways(i, index, buf)
		}
		if s.mayDecline(i) || s.mayBeFiltered(i) {
			buf = append(buf, system.Move{Who: i.slot, Arg: declining})
		}
	}
	s.bounded = s.bounded || len(s.stalled) > 0
	s.forced = len(buf) == before
	if s.forced {
		buf = append(buf, s.stalled...)
	}
	if len(buf) == before && s.cut {
		if again, endless := s.recursion(); endless {
			return append(buf, again)
		}
		buf = s.releases(buf)
	}
	if len(buf) == before && s.rests != nil {
		for _, o := range s.rest().outcomes(s.Outcome(), s.isIdle()) {
			buf = append(buf, system.Move{Who: nobody, Arg: int32(o)})
		}
	}
	return buf
}

// isUndecided reports whether an instance is an optional root that has not moved.
func (s *state) isUndecided(i instance) bool {
	return i.local == 0 && s.slots[i.slot].parent == nobody && s.automatonOf(i).optional
}

// mayEnterCycle reports whether an undecided root lies on a cycle of members.
func (s *state) mayEnterCycle(i instance) bool {
	x := s.automatonOf(i)
	return s.isUndecided(i) && x.reach[x.index]
}

// mayDecline keeps a run from starting nothing at all.
func (s *state) mayDecline(i instance) bool {
	return s.isUndecided(i) && (s.begun || len(s.instances) > 1 || s.rests != nil) && !s.isAwaited(i)
}

// mayBeFiltered reports whether an instance is new, and its event need not be delivered.
func (s *state) mayBeFiltered(i instance) bool {
	maker := s.slots[i.slot].maker
	return i.local == 0 && maker != nil && maker.optional && s.hasMessage(i.slot, maker.targets[0])
}

// isAwaited reports whether a member has sent a start message that an instance can take.
func (s *state) isAwaited(i instance) bool {
	return slices.ContainsFunc(s.automatonOf(i).inboxes, func(in *inbox) bool { return in.starts && s.hasMessage(i.slot, in) })
}

// ways appends the ways in which an instance can make one of its moves.
func (s *state) ways(i instance, index int, buf []system.Move) []system.Move {
	step := s.localOf(i).moves[index].Step
	r := s.automatonOf(i).effects[step]
	if r.kind == sending {
		return s.sendWays(i, index, r.port, buf)
	}
	if r.kind == rollingBack {
		return s.rollbackWays(i, index, buf)
	}
	before := len(buf)
	for at := range s.candidates(i, step) {
		buf = append(buf, s.move(i, index, firstMessage+way(at)))
	}
	if s.isFree(i, step, len(buf) > before) {
		buf = append(buf, s.move(i, index, plainly))
	}
	return buf
}

// isFree reports whether a step can happen without a message. served says that
// there is one for it.
func (s *state) isFree(i instance, step system.StepID, served bool) bool {
	x, root := s.automatonOf(i), s.slots[i.slot].parent == nobody
	switch r := x.effects[step]; r.kind {
	case starting:
		return root || x.multiStart
	case taking:
		return root && r.inbox.outside
	case replying:
		return !served
	case succeeding:
		return !r.port.Waits && s.localOf(i).awaiting(r.port) > s.calls(i.slot, r.port)
	case failing:
		return !r.port.Waits && !served && !s.needsLoss(r.port, step)
	default:
		return true
	}
}

// calls counts the messages of a port on which a slot is waiting.
func (s *state) calls(slot int32, p *port) (count int) {
	for _, m := range s.messages {
		if m.caller == slot && m.port == p.index {
			count++
		}
	}
	return count
}

// candidates yields the indexes of the different messages that a step can
// consume or answer.
func (s *state) candidates(i instance, step system.StepID) iter.Seq[int] {
	return func(yield func(int) bool) {
		r := s.automatonOf(i).effects[step]
		if r.kind == private {
			return
		}
		for at, m := range s.messages {
			if (at == 0 || m != s.messages[at-1]) && s.serves(m, i, step, r) && !yield(at) {
				return
			}
		}
	}
}

func (s *state) serves(m message, i instance, step system.StepID, r effect) bool {
	switch r.kind {
	case taking:
		return m.inbox == r.inbox.index && s.isFor(m, i.slot)
	case replying:
		return m.isHeld(i.slot) && m.inbox == r.inbox.index
	case succeeding, failing:
		return m.caller == i.slot && m.port == r.port.index && s.ends(m, r.port, step) && (m.stage == lost || !s.needsLoss(r.port, step))
	default:
		return false
	}
}

// needsLoss reports whether a send ends with a step only if its message is lost.
// That a one-way message fails and yet arrives is more than anybody expects.
func (s *state) needsLoss(p *port, step system.StepID) bool {
	own := &p.member.info.Steps[step]
	return (!p.Waits || p.Inline) && own.Injected && own.Mode == system.ExpectedFaults && s.opts.Faults == system.ExpectedFaults
}

// ends reports whether a send can end with a step, now that its message has come so far.
func (n *Network) ends(m message, p *port, step system.StepID) bool {
	own, replied, fault := &p.member.info.Steps[step], m.stage == answered || m.stage == overruled, n.info.Steps[m.reply].Fault
	if step == p.Response {
		return replied && fault == ""
	}
	return own.Injected && m.stage >= answered || replied && fault != "" && own.Fault == fault ||
		(m.stage == crashed || m.stage == overruled) && slices.Contains(p.Crashes, step)
}

// isHeld reports whether a slot has taken the message and owes its answer.
func (m message) isHeld(slot int32) bool {
	return m.to == slot && (m.stage == taken || m.stage == unanswered)
}

// isFor reports whether the instance at a slot may take a message for its member.
func (s *state) isFor(m message, id int32) bool {
	if m.stage != sent {
		return m.stage == addressed && m.to == id
	}
	p, slot := s.ports[m.port], &s.slots[id]
	return p.route == toAny || slot.parent == m.to && (!p.ownLink || slot.maker.Link == p.Link)
}

func (s *state) sendWays(i instance, index int, p *port, buf []system.Move) []system.Move {
	if slices.ContainsFunc(p.copies, func(each *port) bool { return s.isHeldBack(i.slot, each) }) {
		s.stalled = append(s.stalled, s.move(i, index, plainly))
		return buf
	}
	buf = append(buf, s.move(i, index, plainly))
	if p.canBeLost(s.opts.Faults) {
		buf = append(buf, s.move(i, index, losing))
	}
	return buf
}

// canBeLost reports whether the sender can fail without a cause in a fault mode.
func (p *port) canBeLost(faults system.Faults) bool {
	return faults == system.AllFaults || slices.ContainsFunc(p.Failures, func(id system.StepID) bool {
		step := &p.member.info.Steps[id]
		return step.Injected && step.Mode != system.NoFaults && step.Mode <= faults
	})
}

func (s *state) isHeldBack(sender int32, p *port) bool {
	m, spawns := s.address(sender, p)
	if spawns {
		_, number := s.vacancy(sender, p)
		return max(number, s.inCycle(sender, p.targets[0].member)) >= s.opts.Bounds.Instances
	}
	count := 0
	for _, other := range s.messages {
		if other == m {
			count++
		}
	}
	return count >= s.opts.Bounds.Buffer
}

// inCycle counts the instances of a member in a slot's family, if it lies on a cycle.
func (s *state) inCycle(slot int32, m *member) (count int) {
	for _, i := range s.instances {
		if m.reach[m.index] && s.automatonOf(i).member == m && s.slots[i.slot].family == s.slots[slot].family {
			count++
		}
	}
	return count
}

// address makes the message that a slot sends at a port, without its caller.
// spawns says that it is for an instance that has yet to be started.
func (s *state) address(sender int32, p *port) (m message, spawns bool) {
	m = message{port: p.index, inbox: p.targets[0].index, to: nobody, caller: nobody, revoker: nobody}
	if p.member.undoable && !p.Waits {
		m.revoker = sender
	}
	switch p.route {
	case toNew:
		return m, true
	case toAncestor:
		m.stage = addressed
		if to, in := s.ancestor(sender, p); in != nil {
			m.to, m.inbox = to, in.index
		}
		return m, false
	case toChild:
		m.to = sender
	}
	return m, p.spawns() && !slices.ContainsFunc(s.instances, func(i instance) bool {
		return s.automatonOf(i).member == p.targets[0].member && s.isFor(m, i.slot)
	})
}

// ancestor returns the nearest slot above the sender that the port leads to,
// with the inbox on the partner link over which that has called, if it can.
func (s *state) ancestor(sender int32, p *port) (int32, *inbox) {
	for child := s.slots[sender]; child.parent != nobody; child = s.slots[child.parent] {
		var found *inbox
		for _, in := range p.targets {
			if in.member == s.slots[child.parent].automaton.member && (found == nil || in.Link == child.maker.Link) {
				found = in
			}
		}
		if found != nil && child.maker.isUnheard(p, found) {
			break
		}
		if found != nil {
			return child.parent, found
		}
	}
	return nobody, nil
}

// vacancy returns the slot for an instance that a port starts, or nobody past
// all bounds, and how many of the port's are taken. In a cycle of members the
// slot of an ancestor that has ended is used again, so the tree stays finite.
func (s *state) vacancy(sender int32, p *port) (id int32, number int) {
	limit := instanceSlack * s.opts.Bounds.Instances
	isTaken := s.occupied
	if target := p.targets[0].member; target.reach[target.index] {
		isTaken = s.runs
		depth := 0
		for up := sender; up != nobody; up = s.slots[up].parent {
			if slot := s.slots[up]; slot.automaton.member == target {
				if slot.parent != nobody && !s.runs(up) {
					return up, 0
				}
				depth++
			}
		}
		if depth > s.opts.Bounds.Instances {
			return nobody, 0
		}
	}
	for ; number < limit; number++ {
		id = s.slot(slotKey{sender, p, number})
		if !isTaken(id) {
			return id, number
		}
	}
	return nobody, number
}

// releases lets those go on who may be waiting for an instance that was cut.
func (s *state) releases(buf []system.Move) []system.Move {
	for _, i := range s.instances {
		x := s.automatonOf(i)
		for index, m := range s.localOf(i).moves {
			if kind := x.effects[m.Step].kind; kind == succeeding || kind == taking && x.info.Steps[m.Step].At.Shape != system.Handler {
				buf = append(buf, s.move(i, index, plainly))
			}
		}
	}
	return buf
}
