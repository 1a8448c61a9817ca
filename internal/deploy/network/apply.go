package network

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Apply takes one of the state's moves.
func (s *state) Apply(m system.Move) {
	s.last = noInstance
	switch {
	case m.Who == nobody:
		s.applyOwn(m)
		return
	case m.Arg == declining:
		s.remove(m.Who)
	default:
		s.step(m)
	}
	s.tidy()
}

// applyOwn takes a move of the network itself. It picks an entry, or the outcome
// that the rest gives the run, or it repeats a call without end and changes nothing.
func (s *state) applyOwn(m system.Move) {
	switch {
	case s.isChoosing():
		s.entry = m.Arg
		s.enter(func(root *member) bool { return slices.Contains(s.choices[m.Arg].roots, root) })
	case m.Step == system.Tau:
		s.over, s.worst = true, system.Outcome(m.Arg)
	}
}

// step takes a move of an instance.
func (s *state) step(m system.Move) {
	at, _ := s.find(m.Who)
	i := s.instances[at]
	x, l := s.automatonOf(i), s.localOf(i)
	index, w := decode(m)
	s.begun = s.begun || s.hasOptional
	if s.mayEnterCycle(i) { // the environment starts a cycle once, at any one of its members
		s.instances = slices.DeleteFunc(s.instances, func(other instance) bool {
			y := s.automatonOf(other)
			return other != i && s.mayEnterCycle(other) && x.leadsTo(y.member) && y.leadsTo(x.member) && !s.isAwaited(other)
		})
	}
	r := x.effects[l.moves[index].Step]
	if r.commits {
		s.commit(i.slot)
	}
	switch {
	case r.kind == sending && w == losing:
		s.messages = append(s.messages, message{port: r.port.index, to: nobody, caller: i.slot, stage: lost, revoker: nobody})
	case r.kind == sending:
		for _, p := range r.port.copies {
			s.send(i.slot, p)
		}
	case r.kind == rollingBack:
		s.rollBack(i.slot, w)
	case r.kind == missingReply:
		s.leaveUnanswered(i.slot, r.inbox)
	case w >= firstMessage:
		s.handle(int(w-firstMessage), i.slot, r.kind, m.Step)
	}
	s.arrive(i.slot, x.finish(x.after(l, index)))
}

func (s *state) send(sender int32, p *port) {
	m, spawns := s.address(sender, p)
	switch {
	case spawns:
		born, _ := s.vacancy(sender, p)
		if born == nobody {
			s.cut = true
			if p.waitsForEnd() && !s.canAnswer(p.targets[0].member) {
				s.messages = append(s.messages, message{port: p.index, to: nobody, caller: sender, stage: bottomless, revoker: nobody})
			}
			return
		}
		at, _ := s.find(born)
		s.instances = slices.Insert(s.instances, at, instance{slot: born})
		m.to, m.stage = born, addressed
	case m.stage == addressed && m.to == nobody: // it calls back the environment, or a caller that does not listen
		m.stage = answered
	}
	if p.Waits {
		m.caller = sender
	}
	s.messages = append(s.messages, m)
}

func (s *state) leaveUnanswered(slot int32, in *inbox) {
	for at, m := range s.messages {
		if m.isHeld(slot) && m.inbox == in.index {
			s.messages[at].stage = unanswered
		}
	}
}

// handle does to a message what a step of the instance at a slot does.
func (s *state) handle(at int, slot int32, kind effectKind, step system.StepID) {
	m := &s.messages[at]
	switch p := s.ports[m.port]; {
	case kind == replying, kind == taking && p.letsGo():
		m.stage, m.to = answered, nobody
		if kind == replying {
			m.reply = step
		}
		if p.provisional {
			m.to = slot
		}
	case kind == taking && p.Waits:
		m.stage, m.to = taken, slot
	default:
		s.messages = slices.Delete(s.messages, at, at+1)
	}
}

// arrive moves an instance to a state of its member.
func (s *state) arrive(slot int32, l *local) {
	at, _ := s.find(slot)
	s.instances[at].local = l.id
	// A thread that has been terminated no longer waits for its answer.
	for k := range s.messages {
		if m := &s.messages[k]; m.caller == slot && s.calls(slot, s.ports[m.port]) > l.awaiting(s.ports[m.port]) {
			m.caller = nobody
		}
	}
	if l.ended() {
		if x := s.slots[slot].automaton; x.opts.Aspect != system.NoAspect && len(x.at(l).Alerts(nil)) > 0 {
			s.last = s.instances[at]
		}
		s.settle(slot, l.outcome)
		s.instances = slices.Delete(s.instances, at, at+1)
	}
}

// settle ends the requests that an instance has left open at its end. A fault that
// escapes reaches their callers; any other end leaves those waiting who await a reply.
func (s *state) settle(slot int32, outcome system.Outcome) {
	counts := outcome
	for k := range s.messages {
		m := &s.messages[k]
		if m.isProvisional(slot) && outcome == system.Faulted {
			m.stage, m.to = overruled, nobody
		}
		if !m.isHeld(slot) {
			continue
		}
		p := s.ports[m.port]
		switch subprocess := p.Subprocess; {
		case p.Inline && outcome != system.Faulted:
			m.stage = answered
		case p.Inline && p.targets[0].member.Joins: // it is not documented whether the fault reaches the caller
			m.stage = overruled
		case subprocess && outcome <= system.Handled:
			m.stage, counts = answered, system.Completed
		case subprocess && outcome == system.Faulted:
			m.stage, counts = crashed, system.Completed // the fault is now the caller's
		case subprocess, outcome == system.Faulted && m.stage == taken:
			m.stage = crashed
		default:
			m.stage, m.caller = lost, nobody
		}
		m.to = nobody
	}
	s.commit(slot)
	if counts != system.Completed {
		s.worst = worse(s.worst, counts)
	}
}

// tidy drops the messages that can have no more effect, and sorts the rest.
func (s *state) tidy() {
	slices.SortFunc(s.messages, compareMessages)
	kept, limit := s.messages[:0], bufferSlack*s.opts.Bounds.Buffer
	for _, m := range s.messages {
		switch {
		case m.stage >= answered && m.caller == nobody:
		case m.stage == addressed && !s.runs(m.to), m.stage == sent && m.to != nobody && !s.occupied(m.to):
			if s.opts.Aspect == system.Leftovers && !s.ports[m.port].Broadcast && (s.wasted == nobody || m.port < s.wasted) {
				s.wasted = m.port
			}
		case m.caller == nobody && len(kept) >= limit && kept[len(kept)-limit] == m:
			s.cut = true
		default:
			kept = append(kept, m)
		}
	}
	s.messages = kept
}
