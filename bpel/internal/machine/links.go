package machine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A link is one instance of a link.
type link struct {
	*tree.Link
	flow, source, target *unit
	status               slot
	// heldBy is the isolated scope that it leaves, which hides its status until it ends.
	heldBy *unit
	// slow says that setting it is a step.
	slow    bool
	truth   tree.Truth
	tracked bool
	yes, no system.StepID
	early   []raise
	awaits  []*link // see awaited
}

// The statuses of a link.
const (
	unset = iota
	isTrue
	isFalse
	// dead will be false once the links that its source awaits have a status.
	dead
	// held will be true if its isolated scope completes.
	held
)

// leavingLinks lists the links that start at or below u and are declared above it.
func leavingLinks(u *unit) []*link {
	if u.leaving != nil || !u.facts.Linked {
		return u.leaving
	}
	u.leaving = append([]*link{}, u.out...)
	for _, c := range u.children {
		for _, l := range leavingLinks(c) {
			if l.flow != u {
				u.leaving = append(u.leaving, l)
			}
		}
	}
	return u.leaving
}

// awaited lists the links that must have a status before a dead l is false.
func (s *State) awaited(l *link) []*link {
	if l.awaits != nil {
		return l.awaits
	}
	l.awaits = []*link{}
	if s.Catalog.Links[l.Link] == nil || l.source.parent == l.flow && len(l.source.children) == 0 {
		l.awaits = append(l.awaits, l.source.in...)
		return l.awaits
	}
	for _, w := range s.Catalog.Awaited(l.Link) {
		// A slice may have removed it.
		if flow := enclosing(l.flow, s.Catalog.Links[w].Flow); flow != nil {
			if i := slices.IndexFunc(flow.links, func(x *link) bool { return x.Link == w }); i >= 0 {
				l.awaits = append(l.awaits, flow.links[i])
			}
		}
	}
	return l.awaits
}

// settled reports whether the link's target can read it.
func (s *State) settled(l *link) bool {
	if status := s.v[l.status]; status != dead {
		return status == isTrue || status == isFalse
	}
	s.visited = s.visited[:0]
	return s.deadSettled(l)
}

func (s *State) deadSettled(l *link) bool {
	for _, w := range s.awaited(l) {
		switch s.v[w.status] {
		case unset, held:
			return false
		case dead:
			if slices.Contains(s.visited, w) {
				continue
			}
			s.visited = append(s.visited, w)
			if !s.deadSettled(w) {
				return false
			}
		}
	}
	return true
}

func (s *State) setStatus(l *link, status int32) {
	s.set(l.status, status)
	s.wake(l.target.thread)
}

// killLinks makes the links out of a dead path false, those that have no
// status yet. An isolated scope around the path does that when it ends.
func (s *State) killLinks(u *unit) {
	for _, l := range leavingLinks(u) {
		if l.heldBy == nil || u.contains(l.heldBy) {
			s.kill(l)
		}
	}
}

func (s *State) kill(l *link) {
	if status := s.v[l.status]; status != unset && status != held {
		return
	}
	s.setStatus(l, dead)
	if s.settled(l) {
		s.set(l.status, isFalse)
	}
}

// closeLinks gives a status to every link out of the inside of a scope that ends.
// One that has handled a fault has not completed, so the links that it held
// back are false (WS-BPEL 2.0, sections 12.5 and 12.8).
func (s *State) closeLinks(scope *unit, completed bool) {
	for _, l := range leavingLinks(scope) {
		switch {
		case l.source == scope || l.heldBy != nil && !scope.contains(l.heldBy):
		case completed && s.v[l.status] == held && s.v[scope.fault] == 0:
			s.setStatus(l, isTrue)
		default:
			s.kill(l)
		}
	}
}

// setLinks sets u's links from the i'th on, and stops at one that is a step.
// taken says whether an earlier link with a condition became true.
func (s *State) setLinks(u *unit, i int, taken bool) {
	for ; i < len(u.out); i++ {
		if u.out[i].slow {
			progress := int32(i) << 1
			if taken && u.out[len(u.out)-1].Otherwise {
				progress |= 1
			}
			s.set(u.lo, progress)
			s.goTo(u, linking)
			return
		}
		s.setLink(u.out[i], true)
	}
	s.pass(u)
}

func (s *State) setLink(l *link, value bool) {
	switch {
	case l.heldBy == nil && value:
		s.setStatus(l, isTrue)
	case l.heldBy == nil:
		s.setStatus(l, isFalse)
	case value:
		s.set(l.status, held)
	}
}

func (s *State) nextLink(u *unit) *link { return u.out[s.v[u.lo]>>1] }

func (s *State) linkMoves(u *unit, buf moves) moves {
	l := s.nextLink(u)
	t := test{l.Cond, l.truth, l.tracked, l.yes, l.no}
	if l.Otherwise && s.v[u.lo]&1 != 0 {
		t.truth = tree.False
	}
	return raiseMoves(u, linking, l.early, s.testMoves(u, linking, t, buf))
}

func (s *State) decideLink(u *unit, value bool, way int) {
	l, progress := s.nextLink(u), s.v[u.lo]
	if l.Cond != nil {
		s.decide(u, l.Cond, l.tracked, value, way)
	}
	s.set(u.lo, 0)
	s.setLink(l, value)
	s.setLinks(u, int(progress>>1)+1, progress&1 != 0 || value && l.Cond != nil)
}

// unsettled returns a link that u still waits for, or nil.
func (s *State) unsettled(u *unit) *link {
	for _, l := range u.in {
		if !s.settled(l) {
			return l
		}
	}
	return nil
}

func (s *State) joinMoves(u *unit, buf moves) moves {
	if s.unsettled(u) != nil {
		return buf
	}
	value := tree.False
	if u.node.Join != nil {
		value = s.evaluate(u, u.node.Join)
	} else if slices.ContainsFunc(u.in, func(l *link) bool { return s.v[l.status] == isTrue }) {
		value = tree.True
	}
	if value != tree.False {
		buf = append(buf, move(u, joining, system.Tau, proceed, 0))
	}
	switch {
	case value == tree.True:
		return buf
	case u.node.SuppressJoinFailure:
		return append(buf, move(u, joining, u.facts.Skip, decline, 0))
	default:
		return append(buf, move(u, joining, u.facts.JoinFailure, refuse, 0))
	}
}

// evaluate gives the value of a join condition in Kleene's three-valued logic.
func (s *State) evaluate(u *unit, j *tree.Join) tree.Truth {
	switch j.Op {
	case tree.JoinUnknown:
		return tree.Unknown
	case tree.JoinLink:
		if slices.ContainsFunc(u.in, func(l *link) bool { return l.Link == j.Link && s.v[l.status] == isTrue }) {
			return tree.True
		}
		return tree.False
	case tree.JoinNot:
		return s.evaluate(u, j.Args[0]).Not()
	}
	value := tree.True
	if j.Op == tree.JoinOr {
		value = tree.False
	}
	decisive := value.Not()
	for _, arg := range j.Args {
		switch s.evaluate(u, arg) {
		case decisive:
			return decisive
		case tree.Unknown:
			value = tree.Unknown
		}
	}
	return value
}

// join starts or skips u. Its links are never read again, so they all get one
// status, and states that differ only in them become one.
func (s *State) join(u *unit, start bool) {
	for _, l := range u.in {
		s.set(l.status, isFalse)
	}
	if start {
		s.enter(u)
		return
	}
	s.killLinks(u)
	s.pass(u)
}
