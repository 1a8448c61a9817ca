package network

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A call past the bound on instances is taken to be answered. That would hide
// members that always call each other, so a call to one that can never answer is
// made again and again instead, and the run is endless.

// recursionStates is how many states of a member are searched for a way to answer.
const recursionStates = 20_000

// canAnswer reports whether an instance of a member may reply or end, after
// any finite number of nested calls. Only a no is certain.
func (c *composed) canAnswer(m *member) bool {
	if c.answering == nil {
		c.answering = make([]bool, len(c.members))
		for i, x := range c.automata {
			c.answering[i] = x == nil || !x.reach[i]
		}
		for changed := true; changed; {
			changed = false
			for i, x := range c.automata {
				if !c.answering[i] && c.findsAnswer(x) {
					c.answering[i], changed = true, true
				}
			}
		}
	}
	return c.answering[m.index]
}

// findsAnswer looks for a path that waits only for members that are known to answer.
func (c *composed) findsAnswer(x *automaton) bool {
	agenda, seen := []*local{x.locals[0]}, map[*local]bool{x.locals[0]: true}
	for ; len(agenda) > 0; agenda = agenda[1:] {
		l := agenda[0]
		if len(l.moves) == 0 || len(seen) > recursionStates {
			return true
		}
		for index, m := range l.moves {
			switch r := x.effects[m.Step]; {
			case r.kind == replying, r.kind == rollingBack, x.info.Steps[m.Step].Kind == system.Receive && !x.info.Steps[m.Step].At.Port.Creates:
				return true
			case r.kind == succeeding || r.kind == failing && !x.info.Steps[m.Step].Injected:
				if r.port.waitsForEnd() && !c.answering[r.port.targets[0].Member] {
					continue
				}
			}
			if next := x.after(l, index); !seen[next] {
				agenda, seen[next] = append(agenda, next), true
			}
		}
	}
	return false
}

// waitsForEnd reports whether only a reply or the end of a new instance lets the sender go on.
func (p *port) waitsForEnd() bool { return p.Waits && p.route == toNew && !p.letsGo() }

// recursion returns the move that repeats a call which can never be answered.
func (s *state) recursion() (move system.Move, found bool) {
	at := slices.IndexFunc(s.messages, func(m message) bool { return m.stage == bottomless })
	if at < 0 {
		return move, false
	}
	p := s.ports[s.messages[at].port]
	return system.Move{Step: p.member.step(p.Request), Who: nobody}, true
}
