package tokens

import (
	"bytes"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A search for a repeatable path visits at most pumpStates markings. All of
// them together visit at most pumpCredit more than the caller has loaded.
const (
	pumpStates = 2000
	pumpCredit = 20 * pumpStates
)

type pumpSearch struct {
	cursor *State
	spent  int
	cells  []byte
}

// Exceeds returns a place that can hold any number of tokens, if this marking
// and an earlier one on its path prove that there is one.
//
// In a plain net it is enough that this marking covers the other. Where some
// transition tests or resets a place that has grown, more tokens may mean less
// behaviour, so a way has to be found that does without those transitions.
// The data has to be the same, so that the tests on the way pass again.
func (s *State) Exceeds(earlier []byte) *system.Activity {
	s.pumps.cells = s.packCells(s.pumps.cells[:0])
	marking, same := bytes.CutPrefix(earlier, s.pumps.cells)
	if !same {
		return nil
	}
	for p, count := range unpack(marking) {
		if s.Marking[p] < count {
			return nil
		}
	}
	grown := s.grownSince(marking)
	if len(grown) == 0 {
		return nil
	}
	if avoid := s.sensitiveTo(grown); len(avoid) > 0 && !s.reachableWithout(earlier, avoid) {
		return nil
	}
	if i := slices.IndexFunc(grown, func(p PlaceID) bool { return s.Places[p].Single }); i >= 0 {
		return s.Places[grown[i]].At
	}
	return s.Places[grown[0]].At
}

func (s *State) grownSince(earlier []byte) []PlaceID {
	var same, grown []PlaceID
	for p, count := range unpack(earlier) {
		if s.Marking[p] == count {
			same = append(same, p)
		}
	}
	for p := range s.Marked() {
		if !has(same, p) {
			grown = append(grown, p)
		}
	}
	return grown
}

func (s *State) sensitiveTo(places []PlaceID) map[int32]bool {
	found := map[int32]bool{}
	for _, p := range places {
		u := &s.index.places[p]
		for _, id := range slices.Concat(u.shunners, u.readers, u.resetters) {
			found[id] = true
		}
	}
	return found
}

// reachableWithout searches breadth first from a marking to the present one.
func (s *State) reachableWithout(from []byte, avoid map[int32]bool) bool {
	if s.pumps.spent > pumpCredit {
		return false
	}
	if s.pumps.cursor == nil {
		s.pumps.cursor = s.start()
	}
	var (
		seen   graph.Table
		key    []byte
		cursor = s.pumps.cursor
		goal   = s.Pack(nil)
	)
	defer func() { s.pumps.spent += seen.Len() }()
	seen.Intern(from)
	for id := 0; id < seen.Len() && seen.Len() < pumpStates; id++ {
		cursor.Load(seen.Key(int32(id)))
		for _, m := range cursor.Enabled() {
			if avoid[m.Who] {
				continue
			}
			cursor.Apply(m)
			key = cursor.Pack(key[:0])
			if slices.Equal(key, goal) {
				return true
			}
			cursor.Revert()
			seen.Intern(key)
		}
	}
	return false
}
