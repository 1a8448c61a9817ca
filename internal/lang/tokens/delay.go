package tokens

import "github.com/bpelcheck/bpelcheck/internal/system"

// A Timing is a [Meaning] that knows how long transitions take.
type Timing interface {
	Delay(s *State, t *Transition) system.Delay
}

// Delay implements [system.Clocked].
func (s *State) Delay(m system.Move) system.Delay {
	if timing, ok := s.Meaning.(Timing); ok {
		return timing.Delay(s, s.Transitions[m.Who])
	}
	return system.Delay{Span: system.AnyTime}
}
