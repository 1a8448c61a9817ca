package system

import "context"

// A Lifter is a System whose paths need work before they are shown: it is
// reduced, or it knows more about a run than its steps. See [Lift].
type Lifter interface {
	// Lift turns a path from the initial state into a run of the unreduced
	// model with the same watched steps and outcome, and replays it there.
	// For an endless run moves[loop:] is one lap; otherwise loop is -1. It takes no
	// context: its work is bounded, and a search that is stopped still shows what it found.
	Lift(moves []Move, loop int) (*Run, error)
	// OverApproximates reports whether the System may have paths that cannot be
	// lifted. Only one of the precision [Approximate] does.
	OverApproximates() bool
}

// OverApproximates reports whether a System may have paths that its model has not.
func OverApproximates(sys System) bool {
	lifter, ok := sys.(Lifter)
	return ok && lifter.OverApproximates()
}

// A Refiner is a Model that can leave out most of its data, and take it in bit by bit.
type Refiner interface {
	// Coarsest returns the coarsest abstraction for a query, or nil if there is none. It
	// has every path of the query's System, and with endless also every endless run.
	Coarsest(ctx context.Context, q Query, endless bool) (Abstraction, error)
}

// An Abstraction is a System that may have many paths which cannot be lifted.
type Abstraction interface {
	System
	Lifter
	// Refine returns an abstraction that knows more of what has kept paths of this one
	// from being lifted, or nil if it has learnt nothing.
	Refine(ctx context.Context) (Abstraction, error)
}

// A BranchingSlicer is a Model whose slices honour [Preserve.Branching]: after each
// watched step, the same is still possible as in the whole.
type BranchingSlicer interface{ SlicesKeepBranching() }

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

// A Toiler is a State whose work is not in proportion to its moves and its size.
type Toiler interface {
	// Toil returns the work done since the last call, in about nanoseconds.
	Toil() int
}

// Toil is [Toiler.Toil] for any state.
func Toil(s State) int {
	if toiler, ok := s.(Toiler); ok {
		return toiler.Toil()
	}
	return 0
}

// A Marking is a State with tokens.
type Marking interface {
	// Tokens counts the tokens on a place.
	Tokens(place *Activity) int
	// Transient reports whether this is a state that the model's language has not.
	// It is left out of counts.
	Transient() bool
}

// A Prover is a Model that can spare searches by looking at its structure.
type Prover interface {
	// Parts says how many Systems (Query.Part from 0) have to be searched to see all
	// of q.Aspect. Zero is a proof that there is nothing to see. A Model that is no
	// Prover has one part. If ctx ends, the count may be too high, and System then fails.
	Parts(ctx context.Context, q Query) int
	// Never lists watched steps that certainly occur in no run, and is cheap. Occurring lists
	// some that certainly do occur. Both lists may be incomplete, the more so if ctx ends.
	Never(ctx context.Context, q Query) []StepID
	Occurring(ctx context.Context, q Query) []StepID
}

// Parts is [Prover.Parts] for any model.
func Parts(ctx context.Context, m Model, q Query) int {
	if prover, ok := m.(Prover); ok {
		return prover.Parts(ctx, q)
	}
	return 1
}

// Never is [Prover.Never] for any model.
func Never(ctx context.Context, m Model, q Query) []StepID {
	if prover, ok := m.(Prover); ok {
		return prover.Never(ctx, q)
	}
	return nil
}
