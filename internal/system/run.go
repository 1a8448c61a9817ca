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
	// Clock is nil unless time was tracked. It has the time since the start for each
	// step, and then that of the end.
	Clock []time.Duration
}

// A Value is what a variable or path holds from one step of a run on.
type Value struct {
	Step  int    // index into Run.Steps
	Name  string // as written in the process
	Value string // an example that leads to the run, such as 12000 or 'OK'
	Input bool   // it came from outside
}

// ErrNotReplayed says that a path of a reduced system has no counterpart in the whole.
var ErrNotReplayed = errors.New("a run of the reduced process could not be replayed")

// Lift makes a run of the unreduced model out of a path of one of its Systems, which
// ends with the outcome. For an endless run moves[loop:] is one lap; otherwise loop
// is -1. Every error is an [ErrNotReplayed].
func Lift(info *Info, sys System, moves []Move, loop int, outcome Outcome) (*Run, error) {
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
