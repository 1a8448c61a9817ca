// Package tokens plays the token game on a Petri net with the few extensions
// that BPMN needs. It gives nets and diagrams one state space, one
// partial-order reduction and one test for unboundedness.
package tokens

import (
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A PlaceID is an index into [Net.Places].
type PlaceID = int32

// A Marking counts the tokens on each place.
type Marking []int64

// A Net must not change once it has given a System.
type Net struct {
	Places      []Place
	Transitions []*Transition
	Meaning     Meaning
	// Data has the terms of all Ops. It is finished, and they are all in one scope.
	Data *values.Table
	// Alike, unless zero, promises that no Guard and no Meaning tells so many tokens on a place from more.
	Alike int64

	once  sync.Once
	index *index
	data  *dataIndex
}

// A Place holds tokens.
type Place struct {
	// At is what the place stands for. Several places may stand for one thing.
	At      *system.Activity
	Initial int64
	// Single makes a second token a breach of safeness.
	Single bool
	// Decides promises that, whatever the data, some transition is enabled that needs only one token here.
	Decides bool
	// Transient keeps the states in which it is marked out of a count of markings.
	Transient bool
}

// An Arc is a number of tokens on a place.
type Arc struct {
	Place  PlaceID
	Weight int64
}

// A Transition is enabled if Take, Below, Any, Guard and the tests among its Ops all
// allow it. It fires by doing Take, Skim, Relays, Reset, Give and Ops, in that order.
type Transition struct {
	Step system.StepID
	// Faults is the least fault mode in which it exists.
	Faults system.Faults
	// Ghost marks what a modelling bound forbids. It never fires; a state that
	// enables it is Bounded.
	Ghost bool
	// LastResort lets it fire only if no other transition can take from the one place in
	// its Take. Its Ops have to read all that theirs do.
	LastResort bool

	Take  []Arc
	Below []Arc     // each place holds fewer tokens than the weight
	Any   []PlaceID // unless empty, one of them is marked
	Guard Guard

	Skim   []PlaceID // each loses a token if it has one
	Relays []Relay
	Reset  []PlaceID // each loses all its tokens
	Give   []Arc
	// Ops are its tests and writes of data. Those of a ghost are not looked at.
	Ops []values.Op

	// limits is Below by place, if that is long.
	limits map[PlaceID]int64
}

// A Guard is a condition that arcs cannot express.
type Guard interface {
	// Reads lists the places that the condition depends on.
	Reads() []PlaceID
	// Blockers appends nothing if the condition is true. Otherwise it appends
	// places of which one has to change before it can be.
	Blockers(m Marking, buf []PlaceID) []PlaceID
}

// A Relay passes a broadcast to one listener. If From is marked, To gets one
// token, or with Move all those of From.
type Relay struct {
	From, To PlaceID
	Move     bool
}

// A Meaning says what markings mean in the language that the net came from.
type Meaning interface {
	// Outcome says how a run has ended in a state without moves.
	Outcome(s *State) system.Outcome
	// Leftovers appends the alerts of ProperCompletion. The reduction keeps only
	// final states, so an alert has to last until the run stops.
	Leftovers(s *State, buf []system.Alert) []system.Alert
	// Waits appends who is blocked.
	Waits(s *State, buf []system.Wait) []system.Wait
}

// AddPlace adds a place.
func (n *Net) AddPlace(p Place) PlaceID {
	n.Places = append(n.Places, p)
	return PlaceID(len(n.Places) - 1)
}

// Arcs returns an arc of weight one for each place.
func Arcs(places ...PlaceID) []Arc {
	arcs := make([]Arc, len(places))
	for i, p := range places {
		arcs[i] = Arc{p, 1}
	}
	return arcs
}

// System returns the net's behaviour. It is safe for concurrent use.
func (n *Net) System(opts system.Query) system.System {
	n.once.Do(func() {
		n.index = newIndex(n)
		n.data = newDataIndex(n)
	})
	g := &game{Net: n, opts: opts, unsafe: map[PlaceID]string{}}
	// Whether a step can occur is kept by any stubborn set, watched or not.
	if len(opts.Watch) > 0 && !opts.Unordered {
		g.watched = make([]bool, slices.Max(opts.Watch)+1)
		for _, step := range opts.Watch {
			g.watched[step] = true
		}
	}
	if n.data == nil {
		return g
	}
	g.values = newDataGame(n)
	return explainedGame{g}
}

// A game is a net with a question.
type game struct {
	*Net
	opts    system.Query
	watched []bool
	// values is nil in a net without data.
	values *dataGame
	// unsafe has the messages of the alerts so far, which many states repeat.
	unsafe map[PlaceID]string
}

func (g *game) Start() system.State { return g.start() }

func (g *game) start() *State {
	s := &State{game: g, Marking: make(Marking, len(g.Places)), marked: make([]uint64, (len(g.Places)+63)/64)}
	for p, place := range g.Places {
		s.put(PlaceID(p), place.Initial)
	}
	if g.values != nil {
		s.cells, s.loaded = make(values.Cells, len(g.values.store.Terms())), make(values.Cells, len(g.values.store.Terms()))
	}
	return s
}

func (g *game) watches(step system.StepID) bool { return int(step) < len(g.watched) && g.watched[step] }
