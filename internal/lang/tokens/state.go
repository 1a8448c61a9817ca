package tokens

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A State is a cursor on the markings of a net. Its work is in proportion to
// the marked places, not to all.
type State struct {
	Marking Marking

	*game
	marked []uint64
	undo   []Arc // the earlier counts of what changed since Load
	// cells are what is known of data, and loaded what was at Load.
	cells, loaded values.Cells
	// held are the transitions that only data kept from the last list of moves.
	held    []int32
	bounded bool
	// fair keeps transitions that turn out of stubborn sets, so that no move is put off for ever.
	fair    bool
	blocked []PlaceID
	scratch []system.Move
	closure *closure
	pumps   pumpSearch
	// looks counts the transitions and arcs that have been looked at.
	looks int
}

func (s *State) put(p PlaceID, count int64) {
	s.Marking[p] = count
	if count > 0 {
		s.marked[p>>6] |= 1 << (p & 63)
	} else {
		s.marked[p>>6] &^= 1 << (p & 63)
	}
}

func (s *State) add(p PlaceID, delta int64) {
	if delta != 0 {
		s.undo = append(s.undo, Arc{p, s.Marking[p]})
		s.put(p, s.Marking[p]+delta)
	}
}

// Marked yields the places that hold a token, in order.
func (s *State) Marked() iter.Seq[PlaceID] {
	return func(yield func(PlaceID) bool) {
		for i, word := range s.marked {
			for ; word != 0; word &= word - 1 {
				if !yield(PlaceID(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

func (s *State) isMarked(p PlaceID) bool { return s.Marking[p] > 0 }

// lookWork is the work of one look.
const lookWork = 3

// Toil implements [system.Toiler].
func (s *State) Toil() int {
	defer func() { s.looks = 0 }()
	return lookWork * s.looks
}

func (s *State) enables(t *Transition) bool {
	s.looks += 2
	for _, a := range t.Take {
		s.looks++
		if s.Marking[a.Place] < a.Weight {
			return false
		}
	}
	for range s.crowding(t) {
		return false
	}
	if t.Faults > s.opts.Faults || len(t.Any) > 0 && !slices.ContainsFunc(t.Any, s.isMarked) {
		return false
	}
	if t.Guard != nil {
		s.blocked = t.Guard.Blockers(s.Marking, s.blocked[:0])
		return len(s.blocked) == 0
	}
	return true
}

// crowding yields the places that hold too many tokens for a transition. One that
// ends a process shuns all its places, so then the marked ones are gone through.
func (s *State) crowding(t *Transition) iter.Seq[PlaceID] {
	return func(yield func(PlaceID) bool) {
		if t.limits == nil {
			for _, a := range t.Below {
				if s.Marking[a.Place] >= a.Weight && !yield(a.Place) {
					return
				}
			}
			return
		}
		for p := range s.Marked() {
			if limit, ok := t.limits[p]; ok && s.Marking[p] >= limit && !yield(p) {
				return
			}
		}
	}
}

// Moves lists the enabled transitions. Who is the number of each.
func (s *State) Moves(buf []system.Move) []system.Move {
	s.bounded, s.held = false, s.held[:0]
	buf = s.try(s.index.unkeyed, buf)
	for p := range s.Marked() {
		buf = s.try(s.index.places[p].keyed, buf)
	}
	return buf
}

func (s *State) try(candidates []int32, buf []system.Move) []system.Move {
	for _, id := range candidates {
		switch t := s.Transitions[id]; {
		case !s.enables(t):
		case t.Ghost:
			s.bounded = true
		default:
			ways := s.ways(id)
			if ways == 0 {
				s.held = append(s.held, id)
			}
			for way := range int32(ways) {
				buf = append(buf, system.Move{Step: t.Step, Who: id, Arg: way})
			}
		}
	}
	return buf
}

// Enabled lists the moves for a Meaning. The slice is valid until the next call.
func (s *State) Enabled() []system.Move {
	s.scratch = s.Moves(s.scratch[:0])
	return s.scratch
}

// CanLeave reports whether an enabled transition takes a token from the place.
func (s *State) CanLeave(p PlaceID) bool {
	return slices.ContainsFunc(s.index.places[p].lowerers, func(id int32) bool {
		t := s.Transitions[id]
		return (weight(t.Take, p) > 0 || slices.Contains(t.Skim, p)) && s.enables(t) && s.ways(id) > 0
	})
}

// Apply fires a transition.
func (s *State) Apply(m system.Move) {
	t := s.Transitions[m.Who]
	for _, a := range t.Take {
		s.add(a.Place, -a.Weight)
	}
	for _, p := range t.Skim {
		s.add(p, -min(s.Marking[p], 1))
	}
	for _, r := range t.Relays {
		count := s.Marking[r.From]
		if r.Move {
			s.add(r.From, -count)
			s.add(r.To, count)
		} else {
			s.add(r.To, min(count, 1))
		}
	}
	for _, p := range t.Reset {
		s.add(p, -s.Marking[p])
	}
	for _, a := range t.Give {
		s.add(a.Place, a.Weight)
	}
	if s.values != nil {
		s.applyOps(m)
	}
}

// Pack writes the data and then, for each marked place, its distance from the one before and, if
// it has several tokens, how many.
func (s *State) Pack(buf []byte) []byte {
	var last PlaceID
	buf = s.packCells(buf)
	for p := range s.Marked() {
		gap := uint64(p-last) << 1
		if s.Marking[p] == 1 {
			buf = binary.AppendUvarint(buf, gap)
		} else {
			buf = binary.AppendUvarint(binary.AppendUvarint(buf, gap|1), uint64(s.Marking[p]))
		}
		last = p
	}
	return buf
}

func unpack(packed []byte) iter.Seq2[PlaceID, int64] {
	return func(yield func(PlaceID, int64) bool) {
		var p PlaceID
		for rest := packed; len(rest) > 0; {
			head, n := binary.Uvarint(rest)
			count := uint64(1)
			rest = rest[n:]
			if head&1 != 0 {
				count, n = binary.Uvarint(rest)
				rest = rest[n:]
			}
			p += PlaceID(head >> 1)
			if !yield(p, int64(count)) {
				return
			}
		}
	}
}

// Load goes to a packed marking.
func (s *State) Load(packed []byte) {
	for p := range s.Marked() {
		s.Marking[p] = 0
	}
	clear(s.marked)
	clear(s.loaded)
	for p, count := range unpack(s.unpackCells(packed, s.loaded)) {
		s.put(p, count)
	}
	copy(s.cells, s.loaded)
	s.undo = s.undo[:0]
	s.pumps.spent--
}

// Revert goes back to the marking last loaded.
func (s *State) Revert() {
	for _, a := range slices.Backward(s.undo) {
		s.put(a.Place, a.Weight)
	}
	copy(s.cells, s.loaded)
	s.undo = s.undo[:0]
}

// Outcome asks the net's Meaning.
func (s *State) Outcome() system.Outcome { return s.Meaning.Outcome(s) }

// Bounded reports whether a ghost is enabled.
func (s *State) Bounded() bool { return s.bounded }

// Waits asks the net's Meaning.
func (s *State) Waits(buf []system.Wait) []system.Wait { return s.Meaning.Waits(s, buf) }

// Alerts lists the breaches of Safeness or of ProperCompletion.
func (s *State) Alerts(buf []system.Alert) []system.Alert {
	switch s.opts.Aspect {
	case system.Leftovers:
		return s.Meaning.Leftovers(s, buf)
	case system.TokenCounts:
		for p := range s.Marked() {
			if place := &s.Places[p]; place.Single && s.Marking[p] > 1 {
				buf = append(buf, system.Alert{At: place.At, Message: s.unsafeAt(p)})
			}
		}
	}
	return buf
}

func (g *game) unsafeAt(p PlaceID) string {
	if g.unsafe[p] == "" {
		g.unsafe[p] = fmt.Sprintf("More than one token can lie on %s.", Describe(g.Places[p].At))
	}
	return g.unsafe[p]
}

// Transient reports whether the state is no marking of the net as it was written.
func (s *State) Transient() bool {
	for p := range s.Marked() {
		if s.Places[p].Transient {
			return true
		}
	}
	return false
}

// Tokens counts the tokens on the places that stand for an activity.
func (s *State) Tokens(place *system.Activity) int {
	var sum int64
	for _, p := range s.index.standFor[place] {
		sum += s.Marking[p]
	}
	return int(sum)
}

// Describe names a place or flow in a message.
func Describe(a *system.Activity) string {
	kind := map[string]string{"place": "the place", "sequenceFlow": "the flow", "messageFlow": "the message flow"}[a.Tag]
	if kind == "" {
		return fmt.Sprintf("%q", a.Title())
	}
	if a.Tag != "place" && a.Label != "" {
		return fmt.Sprintf("%s %q %s", kind, a.Title(), a.Label)
	}
	return fmt.Sprintf("%s %q", kind, a.Title())
}
