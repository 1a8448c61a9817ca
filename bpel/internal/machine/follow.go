package machine

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// This file lets a guide walk a large machine in place: one thread at a time,
// at a cost that does not grow with the number of threads, and back again.

// A Thread is a line of control that may have moves.
type Thread struct{ t *thread }

// A Log is what a State reports to the guide that follows it.
type Log struct {
	// Hash identifies the state.
	Hash uint64
	// Woken lists threads whose moves may have changed. The guide empties it.
	// A thread that waits for a dead link can be missing; see [State.Threads].
	Woken []Thread
	// Events are the tests and writes so far. The guide sets their Step.
	Events []store.Event
	// Ended says how the activity in focus has ended, if it has.
	Ended tree.Ends
	focus *unit
}

// Follow returns a cursor at the initial state, and its log.
func (m *Machine) Follow() (*State, *Log) {
	log := &Log{}
	return m.start(log), log
}

func (s *State) wake(t *thread) {
	if s.log != nil {
		s.log.Woken = append(s.log.Woken, Thread{t})
	}
}

func (s *State) record(u *unit, e store.Event) {
	if s.log != nil {
		e.Node = s.Catalog.Original(u.node)
		s.log.Events = append(s.log.Events, e)
	}
}

func (l *Log) raised(u *unit, f tree.FaultID) {
	if l.focus != nil && l.focus.contains(u) && !l.focus.contains(u.via.parent) && len(l.Ended.Faults) == 0 {
		l.Ended.Faults = []tree.FaultID{f}
	}
}

// mix is the finaliser of SplitMix64, over a slot and its value.
func mix(i slot, x int32) uint64 {
	z := uint64(i)<<32 | uint64(uint32(x))
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// A Mark is an earlier state that a followed cursor can go back to.
type Mark struct {
	trail, events int
	log           Log
}

// Mark remembers the state.
func (s *State) Mark() Mark { return Mark{len(s.trail), len(s.log.Events), *s.log} }

// Back goes back to a mark.
func (s *State) Back(m Mark) {
	s.rewind(m.trail)
	s.log.Hash, s.log.Ended, s.log.focus = m.log.Hash, m.log.Ended, m.log.focus
	s.log.Events, s.log.Woken = s.log.Events[:m.events], s.log.Woken[:0]
}

// Threads lists all running threads.
func (s *State) Threads() []Thread {
	var threads []Thread
	s.visit(s.root, func(u *unit, _ phase) { threads = append(threads, Thread{u.thread}) })
	return threads
}

// MovesOf lists the moves of one thread, which need not be running.
func (s *State) MovesOf(t Thread, buf []system.Move) []system.Move {
	if !s.alive(t.t) {
		return buf
	}
	if u, p := s.position(t.t); u != nil {
		return s.movesAt(u, p, buf)
	}
	return buf
}

// An Instance names a unit in every machine made of one process.
type Instance struct {
	ID   int // of the node
	role role
	path uint64
}

// Sibling returns the same instance of another node within the same loops.
func (i Instance) Sibling(n *tree.Node) Instance { return Instance{n.ID, itself, i.path} }

// A Place is where a move is made, in terms that all machines of a process share.
type Place struct {
	Instance
	phase phase
	Link  *tree.Link // the link being set, if one is
}

// Joins reports whether the move starts or skips an activity that has waited for links.
func (p Place) Joins() bool { return p.phase == joining }

// Within reports whether the move is part of the activity's own work, unlike
// waiting for its links and setting them.
func (p Place) Within() bool { return p.phase != joining && p.phase != linking }

// Late reports whether it is the exit of a Summary that had committed to one.
func (p Place) Late() bool { return p.phase == exiting }

// A Choice describes a move.
type Choice struct {
	Place
	option option
	step   system.StepID
	Node   *tree.Node // as the machine has it
	// Ends is how the move ends its unit, if that is by a fault or an exit, or
	// if the unit is a Summary.
	Ends tree.Ends
	// Declines marks a condition found false, a skip, or the end of a forEach.
	Declines bool
	// Event marks a move that starts an event handler.
	Event bool
	// Catcher is the scope that a fault goes to, or whose handler it leaves.
	Catcher Instance
	// Recovers marks a failure that the engine holds back, and what is done about
	// it. Leads are the ends that it brings the call closer to. Retries marks a
	// retry that counts towards giving up.
	Recovers, Retries bool
	Leads             tree.Ends
}

// Same reports whether two choices differ at most in their way through the data.
func (c Choice) Same(d Choice) bool {
	return c.Place == d.Place && c.option == d.option && c.step == d.step
}

func (u *unit) instance() Instance { return Instance{u.node.ID, u.role, u.path} }

// Describe describes one of the state's moves.
func (s *State) Describe(m system.Move) Choice {
	u, p := s.locate(m.Who)
	o, way := decode(m)
	c := Choice{Place: Place{Instance: u.instance(), phase: p}, option: o, step: m.Step, Node: u.node, Declines: o == decline}
	switch {
	case p == linking:
		c.Link = s.nextLink(u).Link
	case p == launching:
		r := s.units[s.heap.unpack(s.v[u.todo])[way].unit]
		c.Instance, c.Node = r.instance(), r.node
	case p == acting && (u.kind == tree.OnMessage || u.kind == tree.OnAlarm):
		c.Event = isEvent(u)
	}
	if f, ok := s.raisedBy(u, p, o); ok {
		c.Ends.Faults = []tree.FaultID{f}
		if u.via.parent != nil {
			c.Catcher = u.via.parent.instance()
		}
	}
	c.Ends.Exits = o == exit || u.kind == tree.Exit && p == acting && o == proceed
	c.Ends.ExitsLate = o == exitLate
	c.Ends.Completes = u.kind == tree.Summary && p == acting && o == proceed
	s.describeRecovery(&c, u, way)
	return c
}

func (m *Machine) unitsOf(id int) []*unit {
	if m.byNode == nil {
		m.byNode = make(map[int][]*unit, len(m.units))
		for _, u := range m.units {
			m.byNode[u.node.ID] = append(m.byNode[u.node.ID], u)
		}
	}
	return m.byNode[id]
}

func (m *Machine) find(i Instance) *unit {
	for _, u := range m.unitsOf(i.ID) {
		if u.instance() == i {
			return u
		}
	}
	return nil
}

// StopsAt reports whether this machine makes a move at the place, where another
// machine of the same process does.
func (m *Machine) StopsAt(p Place) bool {
	u := m.find(p.Instance)
	switch {
	case u == nil:
		return false
	case p.phase == launching:
		return u.owned != nil && u.undo != nil
	case p.phase == linking:
		for _, l := range u.out {
			if l.Link == p.Link {
				return l.slow
			}
		}
		return false
	default:
		return u.stops.has(p.phase)
	}
}

// Focus makes the log report how an activity ends.
func (s *State) Focus(i Instance) { s.log.focus, s.log.Ended = s.find(i), tree.Ends{} }

// ThreadsIn lists the running threads that stand within an activity.
func (s *State) ThreadsIn(i Instance) []Thread {
	var threads []Thread
	if u := s.find(i); u != nil && s.alive(u.thread) {
		s.visit(u.thread, func(x *unit, _ phase) {
			if u.contains(x) {
				threads = append(threads, Thread{x.thread})
			}
		})
	}
	return threads
}

// MovesAt lists the moves of the thread that would make a move at the place.
func (s *State) MovesAt(p Place, buf []system.Move) []system.Move {
	u := s.find(p.Instance)
	switch {
	case u == nil:
		return buf
	case p.phase == launching:
		return s.Moves(buf)
	case p.phase == acting && (u.kind == tree.OnMessage || u.kind == tree.OnAlarm):
		u = u.parent
	}
	return s.MovesOf(Thread{u.thread}, buf)
}

// Around returns the innermost wanted activity whose work a move is part of.
// doomed says that the activity is being terminated. A compensation handler is
// no part of what is around it.
func (s *State) Around(m system.Move, wanted func(*tree.Node) bool) (i Instance, found, doomed bool) {
	u, p := s.locate(m.Who)
	if p == joining || p == linking {
		u = u.parent
	}
	for ; u != nil; u = u.parent {
		doomed = doomed || s.isDying(u)
		if u.role == itself && wanted(u.node) {
			return u.instance(), true, doomed
		}
		if u.top == u && u.thread.undoes != nil {
			break
		}
	}
	return i, false, false
}

func (s *State) isDying(u *unit) bool {
	at, p := s.position(u.thread)
	return at == u && (p == dying || p == stopping || p >= running && u.kind == tree.Scope && s.isDoomed(u))
}

// Launches reports whether the move chooses a record to compensate.
func (p Place) Launches() bool { return p.phase == launching }

// Tests reports whether the move decides a branch or a loop.
func (c Choice) Tests() bool {
	return c.role == itself && (c.phase == acting && c.Node.Cond != nil || c.phase == running && c.Node.Kind == tree.ForEach)
}
