package graph

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Space is the graph of a system's states, numbered breadth first from the
// state 0 where it starts. Edges are in the order of the moves. A state that
// has not been expanded yet has no edges.
type Space struct {
	// Step is the step of each edge.
	Step []system.StepID
	// Bounded says that an expanded state met a modelling bound.
	Bounded bool
	// Pump, unless nil, shows that the space is infinite.
	Pump *Pump
	// Work is the number of bytes packed so far, or that could have been in the time of the cursor's toil.
	Work int

	graph    Graph
	table    Table
	via      []int32 // the edge that first led to each state
	expanded int32
	cursor   system.State
	budget   *Budget
	growth   Growth
	moves    []system.Move
	key      []byte
}

// Explore returns the whole space of a system. If that is too large or
// infinite, it returns the part explored and a *LimitError.
func Explore(sys system.System, b *Budget) (*Space, error) {
	s := NewSpace(sys.Start(), b)
	for !s.Complete() {
		if _, err := s.Expand(); err != nil {
			return s, err
		}
		if s.Pump != nil {
			return s, s.Pump.Err()
		}
	}
	return s, nil
}

// NewSpace starts a space where the cursor stands, and takes the cursor over.
func NewSpace(cursor system.State, b *Budget) *Space {
	s := &Space{cursor: cursor, budget: b, growth: NewGrowth(cursor), via: []int32{-1}}
	s.graph.First = []int32{0}
	s.key = cursor.Pack(nil)
	s.table.Intern(s.key)
	b.States++
	return s
}

// Len returns the number of states seen.
func (s *Space) Len() int { return s.table.Len() }

// Expanded returns how many states, from 0 up, have their edges.
func (s *Space) Expanded() int { return int(s.expanded) }

// Complete reports whether every state has been expanded.
func (s *Space) Complete() bool { return int(s.expanded) == s.Len() }

// Graph returns the graph so far. It is valid until the next Expand.
func (s *Space) Graph() *Graph {
	for len(s.graph.First) <= s.Len() {
		s.graph.First = append(s.graph.First, int32(len(s.graph.To)))
	}
	return &s.graph
}

// IsFinal reports whether a state is known to have no moves.
func (s *Space) IsFinal(id int32) bool {
	return id < s.expanded && s.graph.First[id] == s.graph.First[id+1]
}

// At moves the space's cursor to a state and returns it.
func (s *Space) At(id int32) system.State {
	s.cursor.Load(s.table.Key(id))
	return s.cursor
}

// Expand gives the next state its edges, and leaves the cursor on it. After an
// error the space is as valid as before, but must not be expanded further.
func (s *Space) Expand() (id int32, err error) {
	id = s.expanded
	s.graph.First = s.graph.First[:id+1]
	s.moves = s.At(id).Moves(s.moves[:0])
	s.Bounded = s.Bounded || s.cursor.Bounded()
	toil := system.Toil(s.cursor)
	s.Work += toil / byteWork
	if err := s.budget.Spend(toil); err != nil {
		return id, err
	}
	s.graph.To, s.Step = withRoom(s.graph.To, len(s.moves)), withRoom(s.Step, len(s.moves))
	for _, m := range s.moves {
		if err := s.follow(m); err != nil {
			return id, err
		}
	}
	s.graph.First = append(s.graph.First, int32(len(s.graph.To)))
	s.expanded++
	if s.Pump == nil && s.growth.Due() {
		s.findPump(id)
	}
	return id, nil
}

// withRoom doubles a list that is full, where append would copy it five times as
// often. A huge one is left to append, which wastes less memory.
func withRoom[T any](list []T, more int) []T {
	if len(list)+more > cap(list) && len(list) < 1<<23 {
		return slices.Grow(list, len(list)+more)
	}
	return list
}

func (s *Space) follow(m system.Move) error {
	s.cursor.Apply(m)
	s.key = s.cursor.Pack(s.key[:0])
	s.cursor.Revert()
	s.Work += len(s.key)
	to, fresh := s.table.Intern(s.key)
	s.graph.To, s.Step = append(s.graph.To, to), append(s.Step, m.Step)
	err := s.budget.Work(len(s.key))
	if fresh {
		s.via = append(s.via, int32(len(s.Step)-1))
		if err == nil {
			err = s.budget.Store(s.Bytes())
		}
	}
	if err != nil {
		s.dropUnfinished()
	}
	return err
}

// dropUnfinished forgets the edges of a state that was expanded only in part,
// which might otherwise seem to close a trap.
func (s *Space) dropUnfinished() {
	first := s.graph.First[s.expanded]
	s.graph.To, s.Step = s.graph.To[:first], s.Step[:first]
}

// Bytes returns the memory in use, with that of finding the components.
func (s *Space) Bytes() int { return s.table.Bytes() + 10*cap(s.Step) + 24*cap(s.via) }

// PathTo returns the edges of a shortest path from state 0 to a state that has
// been expanded, or whose predecessor has.
func (s *Space) PathTo(id int32) []int32 {
	var edges []int32
	for ; id != 0; id = s.graph.Source(s.via[id]) {
		edges = append(edges, s.via[id])
	}
	slices.Reverse(edges)
	return edges
}

// Moves returns the moves behind edges. It moves the cursor.
func (s *Space) Moves(edges []int32) []system.Move {
	moves := make([]system.Move, len(edges))
	for i, e := range edges {
		from := s.graph.Source(e)
		s.moves = s.At(from).Moves(s.moves[:0])
		moves[i] = s.moves[e-s.graph.First[from]]
	}
	return moves
}

func (s *Space) findPump(id int32) {
	edges := s.PathTo(id)
	from, to, at := s.growth.Find(len(edges), func(i int) []byte {
		if i == 0 {
			return s.table.Key(0)
		}
		return s.table.Key(s.graph.To[edges[i-1]])
	})
	if at != nil {
		s.Pump = &Pump{Moves: s.Moves(edges[:to]), Loop: from, At: at}
	}
	s.At(id)
}

// A Pump is a path whose end can be repeated for ever, with more tokens each time.
type Pump struct {
	Moves []system.Move
	Loop  int              // where the repeated part starts
	At    *system.Activity // what fills up
}

// Err returns the *LimitError of a search that gave up because of the pump.
func (p *Pump) Err() error {
	return &LimitError{Reason: fmt.Sprintf("the model is unbounded: %s can hold any number of tokens", p.At.Title())}
}
