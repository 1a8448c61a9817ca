package system

// A Lifter is a System whose paths need work before they are shown: it is
// reduced, or it knows more about a run than its steps. The run of any other
// System is the steps of its moves.
type Lifter interface {
	// Lift turns a path from the initial state into a run of the unreduced
	// model with the same watched steps and outcome, and replays it there.
	// For an endless run moves[loop:] is one lap; otherwise loop is -1.
	// After an error the caller searches again without reductions.
	Lift(moves []Move, loop int) (*Run, error)
}

// A Sketch is a System that may have paths which cannot be lifted, because it
// ignores data to stay small. Without the reduction Prove it has none.
type Sketch interface {
	// Sketchy reports whether this one does.
	Sketchy() bool
}

// A Reducer is a State with independence information.
type Reducer interface {
	// Stubborn returns a non-empty subset of moves, which are all the moves of
	// the state, and may reorder them. Taking only that subset everywhere
	// keeps each final state of system × observer reachable, unless it leaves
	// a loop that cannot be left, and makes no such loop vanish without leaving
	// another. A search that meets one has to start again without it.
	Stubborn(moves []Move, o Observer) []Move
}

// An Observer is what runs beside a System in a search: the automata of a
// rule, in their current states.
type Observer interface {
	// Conflicts lists the steps whose order relative to s can still matter.
	// It is empty for a step that the observer ignores. The slice is valid
	// until the next call.
	Conflicts(s StepID) []StepID
}

// A Grower is a State of a System that may have infinitely many.
type Grower interface {
	// Exceeds reports whether this state holds all that the earlier, packed
	// one does and more, so that the path between them can be repeated for
	// ever. It returns the place or flow that fills up, or nil.
	Exceeds(earlier []byte) *Activity
}

// A Transient is a State of a System that has states which its language has not.
type Transient interface {
	// Transient reports whether this is one. It is left out of counts.
	Transient() bool
}

// A Marking is a State with tokens, for the predicates of CTL.
type Marking interface {
	// Tokens counts the tokens on a place.
	Tokens(place *Activity) int
}

// A Prover is a Model that can spare searches by looking at its structure.
type Prover interface {
	// Parts says how many Systems (Query.Part from 0) have to be searched to
	// find every alert of opts.Aspect. Zero is a proof that there is none.
	// A Model that is no Prover has one part for every check.
	Parts(opts Query) int
	// Occurring lists steps that certainly occur in some run, and steps that
	// certainly occur in none. Both lists may be incomplete.
	Occurring(opts Query) (some, none []StepID)
}

// A Run is a whole run of an unreduced model.
type Run struct {
	Steps   []StepID // without the final end: step
	Outcome Outcome
	// Loop is where the repeated part of an endless run starts, or -1.
	Loop int
	// Assumed lists what the model left open and this run decided.
	Assumed []string
	// Values are the data values known along the run.
	Values []Value
}

// A Value is what a variable or path holds from one step of a run on.
type Value struct {
	Step  int    // index into Run.Steps
	Name  string // as written in the process
	Value string // an example that leads to the run, such as 12000 or 'OK'
	Input bool   // it came from outside
}
