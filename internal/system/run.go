package system

import (
	"errors"
	"slices"
	"time"
)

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
	// Tokens are the changes of the marking, in order. They are nil unless the System is a token game.
	Tokens []Tokens
	// Waits says who is blocked for ever where the run ends, or in the loop that it cannot leave.
	Waits []Wait
	// Clock is nil unless time was tracked. It has the time since the start for each
	// step, and then that of the end.
	Clock []time.Duration
	// Overdue is set if the run was found as one that misses a deadline.
	Overdue *Overdue
}

// An Overdue is the stretch of a run in which a step waits too long for its answer.
type Overdue struct {
	// From and To are indexes into Run.Steps, whose length stands for the end.
	From, To int
	// Late says that the deadline passes, and Answered that To is the answer.
	// Otherwise To is where the run or its segment ends.
	Late, Answered bool
	// Longest is the most time that these steps can take, or Forever.
	Longest time.Duration
	// Round, unless zero, is the time of some of them that can repeat without end.
	Round time.Duration
}

// A Value is what a variable or path holds from one step of a run on.
type Value struct {
	Step  int    // index into Run.Steps
	Name  string // as written in the process
	Value string // an example that leads to the run, such as 12000 or 'OK'
	Input bool   // it came from outside
}

// Tokens says how many lie on a place, a flow or a running activity from one step of a run on.
type Tokens struct {
	Step  int // index into Run.Steps, or -1 for the start
	At    *Activity
	Count int
}

// A Player is a State that can say how tokens move.
type Player interface {
	// Play takes the moves, and returns the marking before them and its changes.
	Play(moves []Move) []Tokens
}

// ErrNotReplayed says that a path of a reduced system has no counterpart in the whole.
var ErrNotReplayed = errors.New("a run of the reduced process could not be replayed")

// Lift makes a run of the unreduced model out of a path of one of its Systems, which
// ends with the outcome. For an endless run moves[loop:] is one lap; otherwise loop
// is -1. Every error is an [ErrNotReplayed].
func Lift(info *Info, sys System, moves []Move, loop int, outcome Outcome) (*Run, error) {
	run, err := lift(info, sys, moves, loop, outcome)
	if err != nil {
		return nil, err
	}
	if player, ok := sys.Start().(Player); ok && run.Tokens == nil && len(run.Steps) == len(moves) {
		run.Tokens = player.Play(moves)
	}
	if outcome == Stuck && loop < 0 && run.Waits == nil {
		end := sys.Start()
		for _, m := range moves {
			end.Moves(nil) // a state may know its moves only once it has listed them
			end.Apply(m)
		}
		if len(end.Moves(nil)) == 0 {
			run.Waits = end.Waits(nil)
		}
	}
	return run, nil
}

func lift(info *Info, sys System, moves []Move, loop int, outcome Outcome) (*Run, error) {
	if lifter, ok := sys.(Lifter); ok {
		run, err := lifter.Lift(moves, loop)
		if err != nil {
			return nil, errors.Join(ErrNotReplayed, err)
		}
		return run, nil
	}
	run := &Run{Outcome: outcome, Loop: loop}
	for _, m := range moves {
		run.Steps = append(run.Steps, m.Step)
		if assumed := info.Steps[m.Step].Assumed; assumed != "" && !slices.Contains(run.Assumed, assumed) {
			run.Assumed = append(run.Assumed, assumed)
		}
	}
	return run, nil
}
