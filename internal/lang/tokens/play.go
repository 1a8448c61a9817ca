package tokens

import "github.com/bpelcheck/bpelcheck/internal/system"

// A Painter is a Meaning in whose language some places are only bookkeeping.
type Painter interface {
	// Shows reports whether the tokens of a place are those that a reader of the model would expect to see.
	Shows(p PlaceID) bool
}

func (s *State) shows(p PlaceID) bool {
	at := s.Places[p].At
	if painter, ok := s.Meaning.(Painter); ok {
		return at != nil && painter.Shows(p)
	}
	return at != nil && at.Shape == system.Place
}

// Play implements [system.Player].
func (s *State) Play(moves []system.Move) (changes []system.Tokens) {
	shown := map[*system.Activity]int{}
	note := func(step int, p PlaceID) {
		if !s.shows(p) {
			return
		}
		at, count := s.Places[p].At, 0
		for _, q := range s.index.standFor[at] {
			switch {
			case !s.shows(q):
			case at.Shape == system.Place:
				count += int(s.Marking[q])
			default: // one instance of a task can hold several of its places
				count = max(count, int(s.Marking[q]))
			}
		}
		if count != shown[at] {
			shown[at], changes = count, append(changes, system.Tokens{Step: step, At: at, Count: count})
		}
	}
	for p := range s.Marked() {
		note(-1, p)
	}
	for i, m := range moves {
		before := len(s.undo)
		s.Apply(m)
		for _, changed := range s.undo[before:] {
			note(i, changed.Place)
		}
	}
	return changes
}
