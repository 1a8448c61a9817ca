package network

import "github.com/bpelcheck/bpelcheck/internal/system"

// Delay implements [system.Clocked]. A wire takes no time: a message that is
// there is taken at once, and only one from the environment can keep a member waiting.
func (s *state) Delay(m system.Move) system.Delay {
	index, w := decode(m)
	if m.Who == nobody || m.Arg == declining {
		return system.Delay{Span: system.AnyTime}
	}
	at, _ := s.find(m.Who)
	x, l := s.automatonOf(s.instances[at]), s.localOf(s.instances[at])
	if w >= firstMessage && x.effects[l.moves[index].Step].kind == taking {
		return system.Delay{}
	}
	clocked, ok := x.at(l).(system.Clocked)
	if !ok {
		return system.Delay{Span: system.AnyTime}
	}
	d := clocked.Delay(l.moves[index])
	d.Call, d.Clock = s.activity(x.member, d.Call), d.Clock<<20|int64(m.Who)
	return d
}
