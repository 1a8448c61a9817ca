package machine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Stubborn sets (Valmari 1989) of whole threads. A thread's moves can go first,
// with all others put off, in two cases.
//
// If nothing can terminate the thread, its moves need only be local: they read
// and write nothing that another thread does, apart from links, whose status
// never changes once set. Such moves commute with all others and stay enabled.
// Their steps may be watched, if the threads of all conflicting steps go along.
//
// If it can be terminated, its moves must also be unwatched, and of a kind that
// termination wipes out. Then a run in which the thread never moves again ends
// just as it would have with any of those moves in front. Everything that
// termination can tell apart is a step of its own (see configureScope), so the
// bookkeeping that follows a move is of that kind too.

// independence is what is known of a unit before any run.
type independence struct {
	// disturbs says that it may exit, or let a fault out.
	disturbs, exits bool
	// exposed says that another thread may terminate it.
	exposed bool
	// repeats says that it lies in a loop; undoing, in a compensation handler.
	repeats, undoing bool
}

// survey sets the independence of every unit.
func (b *builder) survey() {
	for _, u := range slices.Backward(b.units) {
		u.exits = u.exits || u.kind == tree.Exit || u.kind == tree.Summary && u.node.Outline.Exits ||
			u.kind == tree.Scope && u.node.ExitOnStandardFault || u.recovery.Ends(b.Faults).Exits
		u.disturbs = u.disturbs || u.exits || u.mayRaise()
		if p := u.parent; p != nil {
			p.exits = p.exits || u.exits
			p.disturbs = p.disturbs || u.disturbs && !b.absorbs(p, u)
		}
	}
	b.units[0].repeats = b.Catalog.ReplaysProcess()
	for _, p := range b.units {
		disturbing := 0
		for _, c := range p.children {
			if c.disturbs && c.thread != p.thread {
				disturbing++
			}
		}
		forks := len(p.threads) > 1
		for _, c := range p.children {
			c.undoing = p.undoing || c.thread.undoes != nil
			c.repeats = p.repeats || p.kind == tree.While || p.kind == tree.RepeatUntil || p.kind == tree.ForEach ||
				p.kind == tree.Scope && (len(p.events) > 0 || slices.ContainsFunc(p.catches, restarts))
			c.exposed = p.exposed || c.undoing || forks && (disturbing > 1 || disturbing == 1 && !c.disturbs)
		}
	}
}

func (u *unit) mayRaise() bool {
	return len(u.early) > 0 || len(u.late) > 0 || u.recovery != nil && len(u.recovery.Ends(system.AllFaults).Faults) > 0 || u.request != 0 || len(u.rivals) > 0 || u.stops.has(tallying) ||
		u.stops.has(joining) && !u.node.SuppressJoinFailure ||
		u.kind == tree.Summary && len(u.node.Outline.Faults) > 0 ||
		u.kind == tree.Scope && len(u.requests) > 0 ||
		slices.ContainsFunc(u.out, func(l *link) bool { return len(l.early) > 0 })
}

// absorbs reports whether no fault of the child gets past the scope p.
func (b *builder) absorbs(p, child *unit) bool {
	if p.kind != tree.Scope || child != p.body || len(p.kept) > 0 || b.Catalog.Jumps {
		return false
	}
	return slices.ContainsFunc(p.catches, func(h *unit) bool { return h.node.Catches.All })
}

// groups are the moves of a state by thread.
type groups struct {
	list     []group
	byThread []int32 // one more than the index in list
	members  []int32
	best     []int32
	kept     moves
	round    int // counts closures
}

type group struct {
	thread   *thread
	from, to int
	local    bool
	round    int // the last closure that it was put in
}

// Stubborn returns the smallest stubborn set that it finds.
func (s *State) Stubborn(all []system.Move, o system.Observer) []system.Move {
	g := &s.groups
	s.group(all)
	g.best = g.best[:0]
	// Small sets are looked for first, since each attempt costs as much as its limit.
	for limit := 2; len(g.best) == 0 && limit < 8*len(g.list); limit *= 8 {
		for i := 0; i < len(g.list) && len(g.best) != 1; i++ {
			if s.closure(all, int32(i), min(limit, len(g.list)), o) {
				g.best = append(g.best[:0], g.members...)
			}
		}
	}
	g.kept = g.kept[:0]
	for _, i := range g.best {
		g.kept = append(g.kept, all[g.list[i].from:g.list[i].to]...)
	}
	for _, x := range g.list {
		g.byThread[x.thread.id] = 0
	}
	if len(g.kept) == 0 {
		return all
	}
	return all[:copy(all, g.kept)]
}

func (s *State) group(all moves) {
	g := &s.groups
	if g.byThread == nil {
		g.byThread = make([]int32, s.threads)
	}
	g.list = g.list[:0]
	for i, m := range all {
		u, p := s.locate(m.Who)
		if n := len(g.list); n == 0 || g.list[n-1].thread != u.thread {
			g.list = append(g.list, group{thread: u.thread, from: i, local: true})
			g.byThread[u.thread.id] = int32(n + 1)
		}
		last := &g.list[len(g.list)-1]
		last.to, last.local = i+1, last.local && s.isLocal(u, p, m)
	}
}

// isLocal reports whether a move is of one of the two kinds that can go first.
func (s *State) isLocal(u *unit, p phase, m system.Move) bool {
	o, _ := decode(m)
	if u.writes || u.tracked || u.request != 0 || u.exits && len(u.children) == 0 || s.receives(u, p) {
		return false
	}
	if o >= refuse || p == propagating { // a fault that stops no other thread
		scope := u.via.parent
		return !u.exposed && u.kind != round && scope != nil && u.via == scope.body && u.thread == u.via.thread &&
			len(scope.events) == 0 && !scope.exits && len(scope.requests) == 0
	}
	if u.exposed && s.Watched[m.Step] {
		return false
	}
	switch {
	case p == linking:
		l := s.nextLink(u)
		return !l.tracked && (!u.exposed || l.source.via == l.flow.via)
	case p == joining, p == awaiting, p == finishing:
		return true
	case u.kind == tree.Scope:
		return !u.exposed && p != running && u.inside == 0 && len(u.requests) == 0 && !s.Catalog.Process.Legacy
	case u.kind == tree.ForEach:
		return len(u.threads) == 1
	default:
		return u.kind != tree.Compensate && u.kind != round
	}
}

// receives reports whether the move starts or ends a wait that others can see.
func (s *State) receives(u *unit, p phase) bool {
	shared := func(r *unit) bool {
		return len(r.rivals) > 0 || r.request != 0 || r.node.Message != nil && r.node.Message.CreateInstance && s.started != 0
	}
	switch u.kind {
	case tree.Receive:
		return shared(u)
	case tree.OnMessage, tree.OnAlarm:
		return isEvent(u) || slices.ContainsFunc(u.parent.children, shared)
	case tree.Pick, tree.Scope:
		return p == entering && slices.ContainsFunc(u.children, func(c *unit) bool { return len(c.rivals) > 0 })
	default:
		return false
	}
}

// closure collects the groups that have to go along with one, and reports
// whether they are all local, and fewer than the limit and the best so far.
func (s *State) closure(all moves, seed int32, limit int, o system.Observer) bool {
	g := &s.groups
	g.round++
	if len(g.best) > 0 {
		limit = len(g.best)
	}
	g.members = append(g.members[:0], seed)
	g.list[seed].round = g.round
	for i := 0; i < len(g.members); i++ {
		x := g.list[g.members[i]]
		if !x.local || len(g.members) >= limit {
			return false
		}
		for _, m := range all[x.from:x.to] {
			if m.Step != system.Tau && !s.addConflicts(x.thread, o.Conflicts(m.Step), g.round) {
				return false
			}
		}
	}
	return len(g.members) < limit
}

// addConflicts adds the groups that must move before any of the steps can occur.
func (s *State) addConflicts(own *thread, steps []system.StepID, round int) bool {
	g := &s.groups
	for _, step := range steps {
		n := s.Catalog.NodeOf(step)
		if n == nil || s.Catalog.Of(n).Unanswered == step {
			return false
		}
		for _, x := range s.unitsOf(n.ID) {
			t, ok := s.gate(own, x)
			if !ok || t != nil && g.byThread[t.id] == 0 {
				return false
			}
			if t != nil && g.list[g.byThread[t.id]-1].round != round {
				g.list[g.byThread[t.id]-1].round = round
				g.members = append(g.members, g.byThread[t.id]-1)
			}
		}
	}
	return true
}

// gate returns a thread that has to move before x can take a step, or nil if
// that is the thread own, which nothing can terminate. ok is false if there is
// no single such thread.
func (s *State) gate(own *thread, x *unit) (t *thread, ok bool) {
	if x.undoing || len(x.rivals) > 0 {
		return nil, false
	}
	for t = x.thread; !s.alive(t) || s.v[t.pc] == 0; {
		t = t.owner.thread
	}
	u, p := s.position(t)
	switch {
	case t == own:
		return nil, true
	case p < running && x.end <= u.index && !x.repeats:
		return nil, true // it lies behind its thread for good
	case p < running:
		return t, !u.exposed && u.top.contains(x)
	case u.kind == tree.ForEach || u.kind == tree.Scope && len(u.events) > 0:
		return nil, false // it can start another instance
	}
	for o := own.owner; o != nil; o = o.thread.owner {
		if o == u {
			return nil, true // it waits for own
		}
	}
	return nil, false
}
