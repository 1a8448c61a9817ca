package system

// An Abstractable is a System with tokens that can be judged without a search of all
// its states, of which there may be infinitely many.
type Abstractable interface {
	// Outline says what the structure proves of the system, with an automaton beside it
	// whose states are numbered from 0 as they are met. It returns nil if that is too much work.
	Outline(next func(state int, s StepID) int) *Outline
	// Counting returns a finite over-approximation whose states are [Counted], or nil.
	// It tells more counts of tokens apart the higher detail is, from 0. If it is fair, its
	// stubborn sets put no move off for ever, and so keep every step, final state and trap.
	Counting(detail int, fair bool) System
	// Pile returns a place that holds more tokens, in one of the system's states, than
	// the coarsest over-approximation tells apart. It returns nil if there is none.
	Pile(State) *Activity
}

// An Outline over-approximates the runs of a System.
type Outline struct {
	// Steps has all steps that can occur.
	Steps []StepID
	// Outcomes has all ways to end properly, for each state that the automaton can reach.
	Outcomes [][]Outcome
	// Finishes says that no run gets stuck, and that every run can still end.
	Finishes bool
	// Leftovers says that a proper end may have alerts of that aspect.
	Leftovers bool
	// Bounded says that a modelling bound may be met.
	Bounded bool
	// NeverEndsIn reports whether it is certain that no run ends properly while the
	// automaton is in one of some states.
	NeverEndsIn func(states []bool) bool
}

// A Counted is a State that stands for all those which differ only in how many tokens lie
// on places that hold many. It has the moves of each of them.
type Counted interface {
	// Firings divides the moves that were listed last into those of the real states.
	Firings(buf []Firing) []Firing
}

// A Firing is one move of the real states behind a [Counted].
type Firing struct {
	// Moves is how many moves in a row stand for it. If that is one, it is the real move,
	// and leads to the same state whatever the real counts are.
	Moves int
	// Falls are places with many tokens that are sure to lose some. Rises are all that may gain some.
	Falls, Rises []int32
}
