package engine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A replay is the part of a run that one pattern can see, with every step excused.
type replay struct {
	*leaf
	word   []fsa.Letter
	place  []int       // of each letter in the run
	states []fsa.State // before each letter, and after the last
	lap    int         // where the last lap of an endless run starts, or len(word)
}

func (t *Trace) symbol(i int) symbol {
	if i == len(t.Steps) {
		return endOf(t.Outcome)
	}
	return t.Steps[i]
}

// newReplay goes round the lap of an endless run often enough for a count to overflow.
func newReplay(l *leaf, run *Trace) *replay {
	h := &replay{leaf: l, states: []fsa.State{fsa.Start}}
	read := func(i int) {
		if letter, ok := l.letters[run.symbol(i)]; ok {
			h.word, h.place = append(h.word, letter), append(h.place, i)
			h.states = append(h.states, l.dfa.Step(h.states[len(h.states)-1], letter))
		}
	}
	for i := range run.Steps {
		read(i)
	}
	if run.end() >= 0 {
		read(run.end())
	}
	h.lap = len(h.word)
	if run.Outcome == system.Endless && !run.Partial {
		for i := run.Loop; i < len(run.Steps); i++ {
			read(i)
		}
	}
	return h
}

// breaksAt replays the word with the letters at some positions not excused. If that
// breaks the pattern, it returns which of them does and where that is settled, or -1.
func (h *replay) breaksAt(positions []int) (offends bool, offence, decisive int) {
	offence = positions[0]
	s, recovers := h.states[offence], false
	for i := offence; i < len(h.word); i++ {
		letter := h.word[i]
		if len(positions) > 0 && positions[0] == i {
			letter, positions = letter-1, positions[1:]
			if s == h.states[i] {
				offence = i
			}
		} else if s == h.states[i] { // nothing is held against it so far
			if len(positions) == 0 {
				return false, 0, 0
			}
			i = positions[0] - 1
			recovers = recovers || i >= h.lap && slices.ContainsFunc(h.states[h.lap:i+2], h.dfa.Final)
			s = h.states[i+1]
			continue
		}
		s = h.dfa.Step(s, letter)
		if h.fates[s] == fsa.Rejected {
			return true, offence, i
		}
		recovers = recovers || i+1 >= h.lap && h.dfa.Final(s)
	}
	return !recovers, offence, -1
}
