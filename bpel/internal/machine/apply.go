package machine

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Apply takes one of the state's moves.
func (s *State) Apply(m system.Move) {
	u, p := s.locate(m.Who)
	o, way := decode(m)
	if f, ok := s.raisedBy(u, p, o); ok {
		s.failData(u, p)
		if u.recovery != nil {
			s.release(u)
		}
		s.raise(u, f)
		return
	}
	switch p {
	case acting:
		s.act(u, o, way)
	case joining:
		s.join(u, o == proceed)
	case entering:
		if u.startsAtEntry() {
			s.write(u, way)
		}
		s.begin(u)
	case awaiting:
		s.answer(u, o, way)
	case recovering:
		s.resume(u, o, way)
	case finishing:
		s.depart(u)
	case linking:
		s.decideLink(u, o == proceed, way)
	case tallying:
		s.tally(u, o == decline)
	case exiting:
		s.exit(u)
	case launching:
		s.launchChosen(u, way, o == decline)
	case running:
		s.run(u, o)
	case closing, recovered:
		s.closeScope(u, p, o)
	case propagating:
		s.propagate(u)
	}
}

// raisedBy returns the fault that a move raises out of its unit, if it does.
func (s *State) raisedBy(u *unit, p phase, o option) (tree.FaultID, bool) {
	c := s.Catalog
	switch {
	case o >= firstRaise:
		return s.listedFault(u, p, int(o-firstRaise)), true
	case o != refuse:
		return 0, false
	case p == joining:
		return c.JoinFailure, true
	case p == entering:
		return c.ConflictingReceive, true
	case p == acting:
		return c.MissingRequest, true
	case p == misused:
		return c.ConflictingRequest, true
	case p == tallying, p == running:
		return c.CompletionFailure, true
	default:
		return 0, false
	}
}

func (s *State) listedFault(u *unit, p phase, i int) tree.FaultID {
	switch {
	case p == linking:
		return s.Catalog.Links[s.nextLink(u).Link].Early[i].Fault
	case p == recovering:
		return s.options(u)[i].Raises
	case p == awaiting:
		return u.facts.Late[i].Fault
	case u.kind != tree.Summary:
		return u.facts.Early[i].Fault
	case u.node.Outline.Faults[i] == tree.Current:
		return s.currentFault(u)
	default:
		return u.node.Outline.Faults[i]
	}
}

func (s *State) act(u *unit, o option, way int) {
	switch u.kind {
	case tree.Invoke, tree.Call, tree.Opaque:
		if u.stops.has(awaiting) {
			s.spoil(u)
			s.goTo(u, awaiting)
			return
		}
		s.write(u, 0)
		s.finish(u)
	case tree.Branch, tree.While, tree.RepeatUntil:
		s.decide(u, u.node.Cond, u.tracked, o == proceed, way)
		s.follow(u, o == proceed)
	case tree.Receive, tree.OnMessage, tree.OnAlarm:
		s.write(u, way)
		s.take(u)
	case tree.Exit:
		s.exit(u)
	case tree.Compensate:
		s.compensate(u)
	case tree.Summary:
		s.endSummary(u, o)
	default:
		if u.kind == tree.Reply {
			s.set(u.request, 0)
		}
		s.write(u, way)
		s.finish(u)
	}
}

func (s *State) endSummary(u *unit, o option) {
	switch o {
	case exit:
		s.exit(u)
	case exitLate:
		s.goTo(u, exiting)
	default:
		s.finish(u)
	}
}

func (s *State) run(u *unit, o option) {
	switch {
	case u.kind == tree.Scope: // its body is done, and now its event handlers are off
		s.goTo(u, draining)
		if s.v[u.live] == 0 {
			s.drained(u)
		}
	case o == proceed:
		s.spawn(u)
	case s.v[u.live] > 0: // see startsAllAtOnce
		s.goTo(u, draining)
	default:
		s.release(u)
		s.finish(u)
	}
}

func (s *State) write(u *unit, way int) {
	if u.writes {
		s.Plan.Write(s.env(u), s.Catalog.Original(u.node), way)
	}
	s.record(u, store.Event{})
}

// spoil is for code and vendor steps, which unlike the standard's activities
// may have written something by the time that they fail or are terminated.
func (s *State) spoil(u *unit) {
	if !u.node.Clobbers && u.kind != tree.Call {
		return
	}
	if u.writes {
		s.Plan.Spoil(s.env(u), s.Catalog.Original(u.node))
	}
	s.record(u, store.Event{Spoils: true})
}

func (s *State) decide(u *unit, cond *tree.Expr, tracked, value bool, way int) {
	if tracked {
		s.Plan.Test(s.env(u), cond, value, way)
	}
	s.record(u, store.Event{Cond: cond, Value: value})
}
