package machine

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A forEach starts its rounds one by one, each in the first idle instance; a
// serial one has a single instance. So the bound on instances limits how many
// rounds overlap, never how many there are.

func (s *State) beginForEach(u *unit) {
	switch {
	case u.rounds == 0:
		s.finish(u)
	case u.node.Each.Parallel && u.rounds == len(u.children):
		s.set(u.spawned, int32(u.rounds))
		s.fork(u, u.children)
	default:
		s.goTo(u, running)
	}
}

func (s *State) roundMoves(u *unit, buf moves) moves {
	if u.rounds == catalog.Unknown && s.v[u.live] == 0 {
		buf = append(buf, move(u, running, u.facts.Else, decline, 0))
		if s.v[u.failed] != 0 {
			buf = append(buf, move(u, running, u.facts.Misuse, refuse, 0))
		}
	}
	if s.startsAllAtOnce(u) && s.v[u.live] > 0 {
		buf = append(buf, move(u, running, u.facts.Else, decline, 0))
	}
	switch {
	case int(s.v[u.spawned]) == u.rounds:
	case s.idle(u.children) != nil:
		buf = append(buf, move(u, running, u.facts.Act, proceed, 0))
	case u.node.Each.Parallel:
		s.bounded = true
	}
	return buf
}

func (s *State) spawn(u *unit) {
	if u.rounds != catalog.Unknown {
		s.add(u.spawned, 1)
	}
	s.add(u.live, 1)
	s.wake(u.thread)
	s.arrive(s.idle(u.children))
}

// counts reports whether a finished round counts towards the completion condition.
func (s *State) counts(r *unit) bool { return !r.node.Each.SuccessfulOnly || s.v[r.handled] == 0 }

// tallyMoves tests the completion condition after a round: the loop goes on,
// ends (decline), or can no longer meet it (section 11.7).
func (s *State) tallyMoves(r *unit, buf moves) moves {
	u := r.parent
	goOn := move(r, tallying, system.Tau, proceed, 0)
	stop := move(r, tallying, system.Tau, decline, 0)
	fail := move(r, tallying, u.facts.Misuse, refuse, 0)
	switch known := u.needed != catalog.Unknown; {
	case !known && s.counts(r):
		return append(buf, goOn, stop)
	case !known:
		return append(buf, goOn, fail)
	case s.counts(r) && int(s.v[u.good])+1 >= u.needed:
		return append(buf, stop)
	case !s.counts(r) && u.rounds != catalog.Unknown && u.rounds-int(s.v[u.failed])-1 < u.needed:
		return append(buf, fail)
	default:
		return append(buf, goOn)
	}
}

func (s *State) tally(r *unit, enough bool) {
	u := r.parent
	switch {
	case enough:
		s.stopThreads(u, draining)
		return
	case u.needed == catalog.Unknown:
	case s.counts(r):
		s.add(u.good, 1)
	case u.rounds == catalog.Unknown:
		s.set(u.failed, 1)
	default:
		s.add(u.failed, 1)
	}
	s.release(r)
	s.pass(r)
}
