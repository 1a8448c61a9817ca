package machine

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A request slot holds the receive that opened it, above these flags.
const (
	// cutOff says that something concurrent has stopped the way to the reply.
	cutOff = 1 << iota
	// reported says that missingReply has been raised. A handler may still reply.
	reported
	requestBits = iota
)

func (s *State) requester(r slot) *tree.Node { return s.Catalog.Process.Nodes[s.v[r]>>requestBits] }

func (s *State) isOpen(r slot) bool { return s.v[r] != 0 && s.v[r]&reported == 0 }

func isEvent(u *unit) bool { return u.kind != tree.Receive && u.parent.kind == tree.Scope }

// take goes on from a receive, a pick's arm or an event handler that has got
// its message or alarm.
func (s *State) take(u *unit) {
	if isEvent(u) {
		scope := u.parent
		s.add(scope.live, 1)
		s.wake(scope.thread)
		if u.kind == tree.OnAlarm && !u.node.Repeats {
			s.set(scope.fired+slot(slices.IndexFunc(scope.events, func(e []*unit) bool { return e[0] == u })), 1)
		}
	}
	if m := u.node.Message; m != nil && m.CreateInstance && s.started != 0 && s.v[s.started] == 0 {
		s.set(s.started, 1)
		for p := u.parent; p != nil; p = p.parent {
			s.wake(p.thread)
		}
	}
	if u.request != 0 {
		if s.isOpen(u.request) {
			s.goTo(u, misused)
			return
		}
		s.set(u.request, int32(u.node.ID)<<requestBits)
	}
	switch {
	case u.kind == tree.Receive:
		s.finish(u)
	case isEvent(u):
		s.arrive(u.children[0])
	default:
		s.choose(u)
	}
}

// listening reports whether a running scope takes events. One that holds a
// start activity does so only once the instance exists (section 12.7.3).
func (s *State) listening(scope *unit) bool { return !scope.facts.Starts || s.v[s.started] != 0 }

// eventMoves lists the events that a running scope can take and, once its
// body is done, the moment at which it stops taking them.
func (s *State) eventMoves(scope *unit, buf moves) moves {
	if len(scope.events) == 0 {
		return buf
	}
	if s.v[scope.body.thread.pc] == 0 {
		buf = append(buf, move(scope, running, system.Tau, proceed, 0))
	}
	if !s.listening(scope) {
		return buf
	}
	for i, instances := range scope.events {
		if s.v[scope.fired+slot(i)] != 0 {
			continue
		}
		if h := s.idle(instances); h != nil {
			buf = s.actMoves(h, buf)
		} else {
			s.bounded = true
		}
	}
	return buf
}

// idle returns the first of some instances whose thread is not running.
func (s *State) idle(instances []*unit) *unit {
	for _, u := range instances {
		if s.v[u.thread.pc] == 0 {
			return u
		}
	}
	return nil
}

// conflictOf returns the receive, of those that u is about to enable, for whose
// message another is already waiting.
func (s *State) conflictOf(u *unit) *unit {
	if u.kind == tree.Receive && s.hasRival(u) {
		return u
	}
	if u.kind == tree.Pick || u.kind == tree.Scope && s.listening(u) {
		for _, arm := range u.children {
			if arm.kind == tree.OnMessage && s.hasRival(arm) {
				return arm
			}
		}
	}
	return nil
}

func (s *State) hasRival(u *unit) bool {
	return slices.ContainsFunc(u.rivals, func(r *unit) bool {
		switch {
		case r.kind == tree.Receive:
			return s.isAt(r, acting)
		case isEvent(r):
			return s.isAt(r.parent, running) && s.listening(r.parent)
		default:
			return s.isAt(r.parent, acting)
		}
	})
}

// closeMoves ends a scope, or raises missingReply if it has requests open
// (section 12.2). The process's own fault handler ends the run whatever is open.
func (s *State) closeMoves(u *unit, p phase, step system.StepID, buf moves) moves {
	before := len(buf)
	for _, r := range u.requests {
		if s.isOpen(r) && (p == closing || u.parent != nil) {
			buf = append(buf, move(u, p, s.Catalog.Of(s.requester(r)).Unanswered, refuse, 0))
		}
	}
	if len(buf) > before {
		return buf
	}
	return append(buf, move(u, p, s.watchedOr(step), proceed, 0))
}

func (s *State) raiseMissingReply(u *unit, p phase) {
	for _, r := range u.requests {
		if s.v[r] != 0 {
			s.set(r, s.v[r]|reported)
		}
	}
	if p == closing {
		s.catch(u, s.Catalog.MissingReply, u)
		return
	}
	s.setFault(u, s.Catalog.MissingReply)
	s.goTo(u, propagating)
}

// orphanRequests leaves the requests of a scope that did not complete to the
// scope around it, which raises missingReply in the end.
func (s *State) orphanRequests(u *unit) {
	for _, r := range u.requests {
		if outer := u.outerScope(); s.isOpen(r) && outer != nil && !s.isOpen(outer.orphans) {
			s.set(outer.orphans, s.v[r])
		}
		s.set(r, 0)
	}
}

// cutRequests notes which requests lose their reply to a concurrent cause that
// stops everything within a scope.
func (s *State) cutRequests(cause, scope *unit) {
	if s.Aspect != system.OpenRequests {
		return
	}
	for _, r := range s.requests {
		if s.isOpen(r) && (s.Catalog.CutsOff(cause.node, scope.node, s.requester(r)) || s.isOfOtherInstance(r, cause, scope)) {
			s.set(r, s.v[r]|cutOff)
		}
	}
}

// isOfOtherInstance reports whether a request belongs to an instance of an event
// handler that could still answer it, and the cause to another instance.
func (s *State) isOfOtherInstance(r slot, cause, scope *unit) bool {
	request := s.requester(r)
	return catalog.IsEventHandler(request) && s.Catalog.IsAnswered(request) && slices.ContainsFunc(s.unitsOf(request.ID), func(u *unit) bool {
		return u.request == r && u.role == itself && scope.contains(u) && !u.contains(cause) && request.Contains(cause.node)
	})
}

func (s *State) missingReplies(buf []system.Alert) []system.Alert {
	for _, r := range s.requests {
		var why string
		switch o := s.Outcome(); {
		case s.v[r] == 0:
			continue
		case s.v[r]&reported != 0:
			why = "the work ends without a reply, which raises missingReply"
		case o == system.Handled:
			why = "the process's fault handler ends without a reply"
		case o == system.Exited:
			why = "the process exits without a reply"
		default:
			continue
		}
		mild := s.v[r]&cutOff != 0
		if mild {
			why += "; a parallel branch or an event handler cut the reply off"
		}
		at := s.Catalog.Info.Activities[s.requester(r).ID]
		buf = append(buf, system.Alert{At: at, Mild: mild, Message: fmt.Sprintf("The caller of %s is left waiting: %s.", at.Port, why)})
	}
	return buf
}
