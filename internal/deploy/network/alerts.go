package network

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Waits lists who waits within a member, and who for a message from another.
func (s *state) Waits(buf []system.Wait) []system.Wait {
	for _, i := range s.instances {
		x := s.automatonOf(i)
		buf = s.messageWaits(i, buf)
		for _, w := range x.at(s.localOf(i)).Waits(nil) {
			buf = append(buf, system.Wait{At: s.activity(x.member, w.At), For: w.For})
		}
	}
	return buf
}

// messageWaits lists the invokes, receives and picks of an instance that cannot
// go on in any way.
func (s *state) messageWaits(i instance, buf []system.Wait) []system.Wait {
	x, l := s.automatonOf(i), s.localOf(i)
	stalled := len(s.stalled)
	settled := map[*system.Activity]bool{}
	for index, m := range l.moves {
		if at := x.info.Steps[m.Step].At; at != nil && len(s.ways(i, index, nil)) > 0 {
			settled[choiceOf(at)] = true
		}
	}
	s.stalled = s.stalled[:stalled]
	for _, m := range l.moves {
		r, at := x.effects[m.Step], x.info.Steps[m.Step].At
		if r.kind != taking && r.kind != succeeding || at.Shape == system.Handler || settled[choiceOf(at)] || s.cut {
			continue
		}
		settled[choiceOf(at)] = true
		buf = append(buf, system.Wait{At: s.activity(x.member, at), For: r.awaited()})
	}
	return buf
}

// awaited completes "waits for ...".
func (r effect) awaited() string {
	switch {
	case r.kind == taking && len(r.inbox.feeders) == 0:
		return fmt.Sprintf("the message %s, which no partner sends", r.inbox.Operation)
	case r.kind == taking:
		var names []string
		for _, p := range r.inbox.feeders {
			names = append(names, p.member.info.Name)
		}
		return fmt.Sprintf("the message %s from %s", r.inbox.Operation, strings.Join(slices.Compact(names), " or "))
	case r.port.Subprocess || r.port.Inline:
		return "the end of " + r.port.receivers()
	default:
		return fmt.Sprintf("the reply to %s from %s", r.port.targets[0].Operation, r.port.receivers())
	}
}

func (p *port) receivers() string {
	var names []string
	for _, in := range p.targets {
		names = append(names, in.member.info.Name)
	}
	return strings.Join(slices.Compact(names), " or ")
}

// Alerts lists those of the members, and the messages that a run leaves behind.
func (s *state) Alerts(buf []system.Alert) []system.Alert { return s.alerts(buf, nil) }

// alerts does not count the message of the port except as left behind.
func (s *state) alerts(buf []system.Alert, except *port) []system.Alert {
	if s.opts.Aspect == system.Leftovers {
		return s.leftovers(buf, except)
	}
	for _, i := range append(slices.Clip(s.instances), s.last) {
		if i == noInstance || s.automatonOf(i).opts.Aspect == system.NoAspect {
			continue
		}
		x := s.automatonOf(i)
		for _, a := range x.at(s.localOf(i)).Alerts(nil) {
			a.At, a.Other = s.activity(x.member, a.At), s.activity(x.member, a.Other)
			buf = append(buf, a)
		}
	}
	return buf
}

func (s *state) leftovers(buf []system.Alert, except *port) []system.Alert {
	if len(s.instances) > 0 {
		return buf
	}
	report := func(p *port) {
		awaited := slices.ContainsFunc(p.targets, func(in *inbox) bool { return len(in.takes) > 0 })
		buf = append(buf, system.Alert{At: p.at, Mild: p.route == toAncestor && !awaited, Message: fmt.Sprintf("A run ends with a message left: %s never takes the %s that %s sends.",
			p.receivers(), p.targets[0].Operation, p.member.info.Name)})
	}
	if s.wasted != nobody {
		report(s.ports[s.wasted])
	}
	for _, m := range s.messages {
		if p := s.ports[m.port]; p != except && !p.Broadcast {
			report(p)
		}
	}
	return buf
}
