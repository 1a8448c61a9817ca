package tokens

import (
	"encoding/binary"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A state of a net with data is a marking, and what the run knows of each term. A
// transition has one move for each case in which its ops can be done; Arg is the case.

// A dataIndex is what can be known of the data of a net before any run.
type dataIndex struct {
	effects []values.Effects // by transition
	// users are the transitions that have ops, and tested the terms that some test reads.
	users  []int32
	tested values.Set
	// live has the terms that a token on each place may come to read. always has those
	// that a transition can read without taking a token.
	live   []values.Set
	always values.Set
}

// firstOf identifies ops that are a single write, which many transitions tend to share.
func firstOf(ops []values.Op) *values.Stage {
	if len(ops) == 1 {
		return ops[0].Stage
	}
	return nil
}

// newDataIndex returns nil if no transition reads a value.
func newDataIndex(n *Net) *dataIndex {
	x := &dataIndex{effects: make([]values.Effects, len(n.Transitions)), live: make([]values.Set, len(n.Places))}
	shared := map[*values.Stage]values.Effects{}
	for id, t := range n.Transitions {
		if len(t.Ops) == 0 {
			continue
		}
		e, known := shared[firstOf(t.Ops)]
		if !known || firstOf(t.Ops) == nil {
			e = values.EffectsOf(t.Ops)
			shared[firstOf(t.Ops)] = e
		}
		x.effects[id], x.users = e, append(x.users, int32(id))
		for _, op := range t.Ops {
			if op.Test != nil {
				x.tested = x.tested.Or(values.IDs(op.Test.Terms()))
			}
		}
	}
	if len(x.users) == 0 {
		return nil
	}
	x.findLive(n)
	return x
}

// sources lists places of which one is marked whenever t fires, if there are any.
func sources(t *Transition) (places []PlaceID) {
	for _, a := range t.Take {
		if a.Weight > weight(t.Give, a.Place) {
			places = append(places, a.Place)
		}
	}
	switch {
	case len(places) > 0:
		return places
	case len(t.Take) > 0:
		return []PlaceID{t.Take[0].Place}
	default:
		return t.Any
	}
}

// findLive follows reads back along the flow of tokens. Whatever fires later gets a
// token from some place that is marked now, through a chain of transitions that fire in
// order. If one of them writes a term, the present value is not what is read.
// Forgetting a live term would lose no run either: it would only add some.
func (x *dataIndex) findLive(n *Net) {
	agenda, queued := make([]int32, len(n.Transitions)), slices.Repeat([]bool{true}, len(n.Transitions))
	for id := range agenda {
		agenda[id] = int32(id)
	}
	for len(agenda) > 0 {
		id := agenda[len(agenda)-1]
		agenda, queued[id] = agenda[:len(agenda)-1], false
		var live values.Set
		for _, p := range n.index.transitions[id].raises {
			live = live.Or(x.live[p])
		}
		live = live.Minus(x.effects[id].Writes).Or(x.effects[id].Reads)
		from := sources(n.Transitions[id])
		if len(from) == 0 {
			x.always = x.always.Or(live)
		}
		for _, p := range from {
			if live.Minus(x.live[p]) == "" {
				continue
			}
			x.live[p] = x.live[p].Or(live)
			for _, earlier := range n.index.places[p].raisers {
				if !queued[earlier] {
					agenda, queued[earlier] = append(agenda, earlier), true
				}
			}
		}
	}
}

// A dataGame is the data of one search.
type dataGame struct {
	*dataIndex
	store  *values.Store
	points []*values.Point
	shared map[*values.Stage]*values.Point
	// conflicts has, once asked for, the transitions whose ops do not commute with those of each.
	conflicts [][]int32
}

func newDataGame(n *Net) *dataGame {
	terms := n.Data.Terms()
	tested := slices.DeleteFunc(slices.Clone(terms), func(t *values.Term) bool { return !n.data.tested.Has(t.ID) })
	return &dataGame{
		dataIndex: n.data, store: n.Data.NewStore(tested, values.IDs(terms)), shared: map[*values.Stage]*values.Point{},
		points: make([]*values.Point, len(n.Transitions)), conflicts: make([][]int32, len(n.Transitions)),
	}
}

func (g *game) point(id int32) *values.Point {
	d, ops := g.values, g.Transitions[id].Ops
	if d.points[id] == nil {
		if firstOf(ops) == nil || d.shared[firstOf(ops)] == nil {
			d.shared[firstOf(ops)] = d.store.Run(ops, d.effects[id].Reads)
		}
		d.points[id] = d.shared[firstOf(ops)]
	}
	return d.points[id]
}

// rivalsForData lists the transitions whose order relative to id can matter to data. Two
// tests of one term count, since each narrows it; two that only forget do not.
func (d *dataGame) rivalsForData(id int32) []int32 {
	if d.conflicts[id] == nil {
		d.conflicts[id] = []int32{}
		mine := d.effects[id].Reads.Or(d.effects[id].Writes)
		for _, other := range d.users {
			if e := &d.effects[other]; (!e.Forgets || !d.effects[id].Forgets) && (mine.Meets(e.Reads) || mine.Meets(e.Writes)) {
				d.conflicts[id] = append(d.conflicts[id], other)
			}
		}
	}
	return d.conflicts[id]
}

// ways counts the moves of a transition that the marking enables.
func (s *State) ways(id int32) int {
	t := s.Transitions[id]
	if t.LastResort && slices.ContainsFunc(s.index.places[t.Take[0].Place].takers, func(other int32) bool {
		return !s.Transitions[other].LastResort && s.enables(s.Transitions[other]) && s.ways(other) > 0
	}) {
		return 0
	}
	if len(t.Ops) == 0 {
		return 1
	}
	return s.values.store.Ways(s.cells, s.point(id))
}

// applyOps does the ops of a move whose tokens have moved, and forgets what nothing will read.
func (s *State) applyOps(m system.Move) {
	if len(s.Transitions[m.Who].Ops) > 0 {
		s.values.store.Take(s.cells, s.point(m.Who), int(m.Arg))
	}
	for cell, known := range s.cells {
		if known != 0 && !s.isLive(s.values.store.Terms()[cell].ID) {
			s.cells[cell] = 0
		}
	}
}

func (s *State) isLive(term int) bool {
	for p := range s.Marked() {
		if s.values.live[p].Has(term) {
			return true
		}
	}
	return s.values.always.Has(term)
}

// packCells writes the cells of which something is known, and then a zero. A net without data has none of that.
func (s *State) packCells(buf []byte) []byte {
	if s.values == nil {
		return buf
	}
	for cell, known := range s.cells {
		if known != 0 {
			buf = binary.AppendUvarint(binary.AppendUvarint(buf, uint64(cell+1)), uint64(known))
		}
	}
	return append(buf, 0)
}

// unpackCells fills cells, which have to be zero, and returns the packed marking.
func (g *game) unpackCells(packed []byte, cells values.Cells) []byte {
	if g.values == nil {
		return packed
	}
	for packed[0] != 0 {
		cell, n := binary.Uvarint(packed)
		known, m := binary.Uvarint(packed[n:])
		cells[cell-1], packed = int32(known), packed[n+m:]
	}
	return packed[1:]
}

// An explainedGame is a game with data, whose runs come with values that lead to them.
type explainedGame struct{ *game }

func (explainedGame) OverApproximates() bool { return false }

// Lift implements [system.Lifter]. The stubborn sets leave paths as they are.
func (g explainedGame) Lift(moves []system.Move, loop int) (*system.Run, error) {
	run, s := &system.Run{Loop: loop}, g.start()
	var events []values.Event
	for i, m := range moves {
		s.Apply(m)
		run.Steps = append(run.Steps, m.Step)
		for _, op := range g.Transitions[m.Who].Ops {
			events = append(events, op.Event(i))
		}
	}
	if loop >= 0 {
		run.Outcome = system.Endless
	} else if len(s.Enabled()) == 0 {
		run.Outcome = s.Outcome()
	}
	run.Values, run.Assumed = g.Data.Explain(events)
	return run, nil
}
