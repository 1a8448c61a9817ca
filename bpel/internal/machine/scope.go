package machine

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// The fault slot holds a fault, and whether the scope has been told to
// terminate, so that nothing follows its handler.
const doomed = 1

func (s *State) faultOf(u *unit) tree.FaultID { return tree.FaultID(s.v[u.fault]>>1 - 1) }

func (s *State) isDoomed(u *unit) bool { return s.v[u.fault]&doomed != 0 }

func (s *State) setFault(u *unit, f tree.FaultID) {
	s.set(u.fault, int32(f+1)<<1|s.v[u.fault]&doomed)
}

// currentFault returns the fault that the catch around u is handling.
func (s *State) currentFault(u *unit) tree.FaultID {
	for u.kind != tree.Catch {
		u = u.parent
	}
	return s.faultOf(u.parent)
}

// raise sends a fault out of u, to the scope or the compensation around it.
func (s *State) raise(u *unit, f tree.FaultID) {
	via := u.via
	owner := via.parent
	if s.log != nil {
		s.log.raised(u, f)
	}
	switch {
	case owner == nil && s.Catalog.Faults[f].Name == tree.ReplayProcess:
		s.replayProcess()
	case owner == nil:
		s.end(system.Faulted)
	case via.thread.undoes == owner: // it surfaces where compensation was asked for
		caller := s.units[s.v[owner.caller]]
		s.set(caller.todo, 0)
		s.setFault(caller, f)
		s.stopThreads(caller, faulting)
	case via == owner.termination: // it goes no further (section 12.6)
		s.stopThreads(owner, stopping)
	case via == owner.fallback || via.kind == tree.Catch:
		s.setFault(owner, f)
		s.stopThreads(owner, escaping)
	default:
		s.catch(owner, f, u)
	}
}

// catch makes a running scope deal with a fault.
func (s *State) catch(scope *unit, f tree.FaultID, cause *unit) {
	if s.Catalog.Exits(scope.node, f) {
		s.exit(cause)
		return
	}
	s.cutRequests(cause, scope)
	s.setFault(scope, f)
	s.stopThreads(scope, faulting)
}

func (s *State) exit(cause *unit) {
	if s.log != nil {
		s.log.Ended.Exits = true
	}
	s.cutRequests(cause, s.units[0])
	s.end(system.Exited)
}

// stopThreads puts u in phase p and terminates its threads. It is drained when
// the last has ended, which for those with handlers to run is in a later step.
func (s *State) stopThreads(u *unit, p phase) {
	s.goTo(u, p)
	s.add(u.live, 1)
	for _, t := range s.threadsOf(u) {
		s.stop(t)
	}
	s.countDown(u)
}

// stop terminates one thread, innermost scopes first.
func (s *State) stop(t *thread) {
	u, p := s.position(t)
	switch {
	case u == nil, p == exiting, p == dying, p == stopping:
	case p == linking:
		s.set(u.lo, 0)
		s.abandon(u)
	case p == tallying, p == recovered, p == propagating:
		s.halt(u)
	case p < running:
		if u.recovery != nil {
			s.release(u)
		}
		s.abandon(u)
	case u.kind != tree.Scope:
		s.stopThreads(u, stopping)
	case p >= faulting: // a scope that is handling a fault finishes doing so
		s.set(u.fault, s.v[u.fault]|doomed)
	case s.Catalog.Process.Legacy:
		s.set(u.fault, doomed)
		s.setFault(u, s.Catalog.ForcedTermination)
		s.stopThreads(u, faulting)
	default:
		s.stopThreads(u, dying)
	}
}

// halt ends the thread of a unit that has begun, and whose threads have ended.
func (s *State) halt(u *unit) {
	if u.kind == tree.Scope {
		s.leaveScope(u, false)
	}
	s.release(u)
	s.abandon(u)
}

// abandon ends u's thread before its time. What it has not done is a dead path.
func (s *State) abandon(u *unit) {
	s.killLinks(u.top)
	s.endThread(u.thread)
}

// scopeDrained takes a scope with no running threads to its next phase.
func (s *State) scopeDrained(u *unit, p phase) {
	switch p {
	case running:
		if len(u.events) == 0 {
			s.toClose(u, closing)
		}
	case draining:
		s.toClose(u, closing)
	case faulting:
		s.runHandler(u, handling, s.handlerOf(u))
	case dying:
		s.runHandler(u, stopping, u.termination)
	case handling, escaping:
		s.handlerDone(u, p)
	}
}

// handlerOf returns the unit that handles the scope's fault, if any does.
func (s *State) handlerOf(u *unit) *unit {
	f := s.faultOf(u)
	if selected := s.Catalog.Select(u.node, f); selected != nil {
		for _, h := range u.catches {
			if h.node.ID == selected.ID {
				return h
			}
		}
	}
	if s.Catalog.IsJump(f) {
		return nil
	}
	return u.fallback
}

func (s *State) runHandler(u *unit, p phase, handler *unit) {
	s.zero(u.fired, u.fired+slot(len(u.events)))
	if u.facts.Linked {
		for _, other := range u.children {
			if other != handler {
				s.killLinks(other)
			}
		}
	}
	s.goTo(u, p)
	if handler == nil {
		s.drained(u)
		return
	}
	s.add(u.live, 1)
	s.arrive(handler)
}

func (s *State) handlerDone(u *unit, p phase) {
	switch {
	case s.isDoomed(u):
		s.halt(u)
	case p == escaping: // the step that raised the fault has already failed the scope
		s.propagate(u)
	case s.Catalog.Select(u.node, s.faultOf(u)) == nil:
		s.toPropagate(u)
	default:
		s.toClose(u, recovered)
	}
}

func (s *State) toPropagate(u *unit) {
	if u.stops.has(propagating) {
		s.goTo(u, propagating)
		return
	}
	s.propagate(u)
}

// propagate passes the fault of a scope or a compensation on.
func (s *State) propagate(u *unit) {
	f := s.faultOf(u)
	if u.kind == tree.Scope && u.parent != nil {
		s.leaveScope(u, false)
	}
	s.release(u)
	s.goTo(u, acting) // it has no threads any more, and is stopped like a basic activity
	s.raise(u, f)
}

func (s *State) toClose(u *unit, p phase) {
	if u.stops.has(p) {
		s.goTo(u, p)
		return
	}
	s.closeScope(u, p, proceed)
}

// closeScope ends a scope whose body (closing) or fault handler (recovered) is done.
func (s *State) closeScope(u *unit, p phase, o option) {
	switch {
	case o == refuse:
		s.raiseMissingReply(u, p)
		return
	case u.parent == nil && p == recovered:
		s.end(system.Handled)
		return
	case p == closing:
		s.install(u)
	case u.parent.kind == round && u.parent.stops.has(tallying):
		s.set(u.parent.handled, 1)
	}
	again := p == recovered && restarts(s.handlerOf(u))
	s.leaveScope(u, true)
	s.release(u)
	if again {
		s.enter(u)
		return
	}
	s.finish(u)
}

// leaveScope gives up what a scope holds outside its own slots.
func (s *State) leaveScope(u *unit, completed bool) {
	if u.facts.Linked {
		s.closeLinks(u, completed)
	}
	if u.inside != 0 {
		s.set(u.inside, 0)
		for _, x := range u.excludes {
			s.wake(x.thread)
		}
	}
	s.forget(u)
}

// forget drops the records, data and requests of a scope or round.
func (s *State) forget(u *unit) {
	if u.records != 0 {
		s.set(u.records, 0)
	}
	s.zero(u.data, u.data+u.cells)
	s.orphanRequests(u)
}

// excluded returns what an isolated scope has to let go first, or nil. It also
// waits for the links from a scope that it excludes, or each would block the other.
func (s *State) excluded(u *unit) *unit {
	for _, x := range u.excludes {
		if s.v[x.inside] != 0 {
			return x
		}
		for _, l := range leavingLinks(x) {
			if u.contains(l.target) && l.flow.contains(u) && !s.settled(l) {
				return x
			}
		}
	}
	return nil
}
