package network

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Apply takes one of the state's moves.
func (s *state) Apply(m system.Move) {
	at, _ := s.find(m.Who)
	i := s.instances[at]
	x, l := s.automatonOf(i), s.localOf(i)
	index, w := decode(m)
	s.last = noInstance
	if w == declining {
		s.instances = slices.Delete(s.instances, at, at+1)
		return
	}
	s.begun = s.begun || s.hasOptional
	if s.mayEnterCycle(i) { // the environment starts a cycle once, at any one of its members
		s.instances = slices.DeleteFunc(s.instances, func(other instance) bool {
			y := s.automatonOf(other)
			return other != i && s.mayEnterCycle(other) && x.leadsTo(y.member) && y.leadsTo(x.member) && !s.isAwaited(other)
		})
	}
	switch r := x.effects[l.moves[index].Step]; {
	case r.kind == sending:
		s.send(i.slot, r.port, w == losing)
	case r.kind == missingReply:
		s.leaveUnanswered(i.slot, r.inbox)
	case w >= firstMessage:
		s.handle(int(w-firstMessage), i.slot, r.kind, m.Step)
	}
	s.arrive(i.slot, x.finish(x.after(l, index)))
	s.tidy()
}

func (s *state) send(sender int32, p *port, loses bool) {
	m, spawns := s.address(sender, p)
	switch {
	case loses:
		s.messages = append(s.messages, message{port: p.index, to: nobody, caller: sender, stage: lost})
		return
	case spawns:
		born, _ := s.vacancy(sender, p)
		if born == nobody {
			s.cut = true
			return
		}
		at, _ := s.find(born)
		s.instances = slices.Insert(s.instances, at, instance{slot: born})
		m.to, m.stage = born, addressed
	case m.stage == addressed && m.to == nobody: // a root calls back the environment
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
	switch m := &s.messages[at]; {
	case kind == taking && s.ports[m.port].Waits:
		m.stage, m.to = taken, slot
	case kind == replying:
		m.stage, m.to, m.reply = answered, nobody, step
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
		s.end(s.instances[at], l.outcome)
		s.instances = slices.Delete(s.instances, at, at+1)
	}
}

// severity orders the ends of instances.
var severity = [...]int{system.Completed: 0, system.Handled: 1, system.Exited: 2, system.Faulted: 3}

// end settles the requests that an instance has left open. A fault that escapes
// reaches their callers; any other end leaves them waiting.
func (s *state) end(i instance, outcome system.Outcome) {
	if x := s.automatonOf(i); x.opts.Aspect != system.NoAspect && len(x.at(s.localOf(i)).Alerts(nil)) > 0 {
		s.last = i
	}
	counts := outcome
	for k := range s.messages {
		m := &s.messages[k]
		if !m.isHeld(i.slot) {
			continue
		}
		switch subprocess := s.ports[m.port].Subprocess; {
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
	if severity[counts] > severity[s.worst] {
		s.worst = counts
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
			if s.opts.Aspect == system.Leftovers && (s.wasted == nobody || m.port < s.wasted) {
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
