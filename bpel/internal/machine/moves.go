package machine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

type moves = []system.Move

func move(u *unit, p phase, step system.StepID, o option, way int) system.Move {
	return system.Move{Step: step, Who: u.at(p), Arg: int32(way)<<optionBits | int32(o)}
}

func decode(m system.Move) (o option, way int) {
	return option(m.Arg & (1<<optionBits - 1)), int(m.Arg >> optionBits)
}

// Moves lists the moves of all threads, in document order.
func (s *State) Moves(buf []system.Move) []system.Move {
	s.bounded = false
	return s.movesBelow(s.root, buf)
}

func (s *State) movesBelow(t *thread, buf moves) moves {
	u, p := s.position(t)
	if u == nil {
		return buf
	}
	if p >= running {
		for _, inner := range s.threadsOf(u) {
			buf = s.movesBelow(inner, buf)
		}
	}
	return s.movesAt(u, p, buf)
}

// visit calls f for every running thread at or below t.
func (s *State) visit(t *thread, f func(*unit, phase)) {
	u, p := s.position(t)
	if u == nil {
		return
	}
	f(u, p)
	if p >= running {
		for _, inner := range s.threadsOf(u) {
			s.visit(inner, f)
		}
	}
}

// threadsOf lists the threads that u may be waiting for.
func (s *State) threadsOf(u *unit) []*thread {
	if u.kind != tree.Compensate {
		return u.threads
	}
	var threads []*thread
	for _, k := range s.compensating(u) {
		threads = append(threads, k.undo.thread)
	}
	return threads
}

// movesAt lists the moves of the one thread that stands at u.
func (s *State) movesAt(u *unit, p phase, buf moves) moves {
	switch p {
	case acting:
		return s.actMoves(u, buf)
	case joining:
		return s.joinMoves(u, buf)
	case entering:
		return s.enterMoves(u, buf)
	case awaiting:
		return s.holdMoves(u, raiseMoves(u, p, u.late, s.writeMoves(u, p, u.facts.Response, buf)))
	case recovering:
		return s.recoveryMoves(u, buf)
	case misused:
		return append(buf, move(u, p, u.facts.Misuse, refuse, 0))
	case finishing:
		return append(buf, move(u, p, u.facts.Done, proceed, 0))
	case linking:
		return s.linkMoves(u, buf)
	case tallying:
		return s.tallyMoves(u, buf)
	case exiting:
		return append(buf, move(u, p, system.Tau, exit, 0))
	case running:
		return s.runMoves(u, buf)
	case closing:
		return s.closeMoves(u, p, u.facts.Done, buf)
	case recovered:
		return s.closeMoves(u, p, u.facts.Handled, buf)
	case propagating:
		return append(buf, move(u, p, s.watchedOr(u.facts.Failed), proceed, 0))
	default:
		return buf
	}
}

func (s *State) runMoves(u *unit, buf moves) moves {
	switch u.kind {
	case tree.Scope:
		return s.eventMoves(u, buf)
	case tree.ForEach:
		return s.roundMoves(u, buf)
	case tree.Compensate:
		return s.launchMoves(u, buf)
	default:
		return buf
	}
}

func (s *State) enterMoves(u *unit, buf moves) moves {
	if u.kind == tree.Scope && s.excluded(u) != nil {
		return buf
	}
	if rival := s.conflictOf(u); rival != nil {
		return append(buf, move(u, entering, rival.facts.Conflict, refuse, 0))
	}
	step := s.watchedOr(u.facts.Enter)
	switch {
	case s.watchesCatch(u):
		for way, caught := range u.facts.CaughtSteps(s.faultOf(u.parent)) {
			buf = append(buf, move(u, entering, s.watchedOr(caught), proceed, way))
		}
		return buf
	case !u.startsAtEntry():
		return append(buf, move(u, entering, step, proceed, 0))
	case u.kind != tree.ForEach || u.rounds == catalog.Unknown || u.needed <= u.rounds:
		buf = s.writeMoves(u, entering, step, buf)
	}
	return raiseMoves(u, entering, u.early, buf)
}

// watchesCatch reports whether the question asks for which fault the handler u starts.
func (m *Machine) watchesCatch(u *unit) bool {
	return slices.ContainsFunc(u.facts.Caught, func(r catalog.Raise) bool { return m.Watched[r.Step] })
}

func (s *State) actMoves(u *unit, buf moves) moves {
	f := u.facts
	switch u.kind {
	case tree.Invoke, tree.Call, tree.Opaque: // they write when they succeed
		s.bounded = s.bounded || u.node.Cutoff
		buf = append(buf, move(u, acting, f.Act, proceed, 0))
	case tree.Summary:
		return summaryMoves(u, buf)
	case tree.Branch, tree.While, tree.RepeatUntil:
		buf = s.testMoves(u, acting, test{u.node.Cond, u.truth, u.tracked, f.Act, f.Else}, buf)
	case tree.Pick:
		for _, arm := range u.children {
			buf = s.actMoves(arm, buf)
		}
		return buf
	case tree.Throw:
	case tree.Rethrow:
		return s.rethrowMoves(u, buf)
	case tree.Reply:
		if s.v[u.request] == 0 {
			return append(buf, move(u, acting, f.Misuse, refuse, 0))
		}
		fallthrough
	default:
		buf = s.writeMoves(u, acting, f.Act, buf)
	}
	return raiseMoves(u, acting, u.early, buf)
}

func (s *State) writeMoves(u *unit, p phase, step system.StepID, buf moves) moves {
	ways := 1
	if u.writes {
		ways = s.Plan.Writes(s.env(u), s.Catalog.Original(u.node))
	}
	for way := range ways {
		buf = append(buf, move(u, p, step, proceed, way))
	}
	return buf
}

// A test is a condition with the steps for its two values.
type test struct {
	cond    *tree.Expr
	truth   tree.Truth
	tracked bool
	yes, no system.StepID
}

func (s *State) testMoves(u *unit, p phase, t test, buf moves) moves {
	yes, no := 1, 1
	switch {
	case t.tracked:
		yes, no = s.Plan.Tests(s.env(u), t.cond, true), s.Plan.Tests(s.env(u), t.cond, false)
	case t.truth == tree.True:
		no = 0
	case t.truth == tree.False:
		yes = 0
	}
	for way := range yes {
		buf = append(buf, move(u, p, t.yes, proceed, way))
	}
	for way := range no {
		buf = append(buf, move(u, p, t.no, decline, way))
	}
	return buf
}

func raiseMoves(u *unit, p phase, raises []raise, buf moves) moves {
	for _, r := range raises {
		buf = append(buf, move(u, p, r.step, r.option, 0))
	}
	return buf
}

func (s *State) rethrowMoves(u *unit, buf moves) moves {
	f := s.currentFault(u)
	for _, r := range u.early {
		if r.fault == f {
			return append(buf, move(u, acting, r.step, r.option, 0))
		}
	}
	panic("machine: a catch holds a fault that the catalog did not foresee")
}

func summaryMoves(u *unit, buf moves) moves {
	ends := u.node.Outline
	if ends.Completes {
		buf = append(buf, move(u, acting, system.Tau, proceed, 0))
	}
	for i := range ends.Faults {
		buf = append(buf, move(u, acting, system.Tau, firstRaise+option(i), 0))
	}
	if ends.Exits {
		buf = append(buf, move(u, acting, system.Tau, exit, 0))
	}
	if ends.ExitsLate && u.facts.Concurrent {
		buf = append(buf, move(u, acting, system.Tau, exitLate, 0))
	}
	return buf
}
