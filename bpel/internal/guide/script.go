// Package guide walks the whole process in place, one thread at a time: along a
// path found in a slice, or in search of steps that occur.
package guide

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/machine"
	"github.com/bpelcheck/bpelcheck/bpel/internal/slice"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A script is a path of a slice, in terms that the whole process understands.
type script struct {
	tasks []task
	// lap is the first task of the repeated part, or -1.
	lap     int
	outcome system.Outcome
	// partial says that the path stops before its run ends.
	partial bool
	// joins lists the tasks at which each activity starts or is skipped.
	joins map[machine.Instance][]int
}

// A task is one move to make again or, if it has a member, an activity to bring
// to the end that its summary chose.
type task struct {
	machine.Choice
	member *tree.Node
	at     machine.Instance
	goal   slice.Goal
	// frozen are the members that have committed to an exit, and wait for their turn.
	frozen []machine.Instance
}

func writeScript(cut *slice.Slice, small, whole *machine.Machine, moves []system.Move, loop int) *script {
	s := &script{lap: -1, joins: map[machine.Instance][]int{}}
	state, _ := small.Follow()
	var frozen []machine.Instance
	for i, m := range moves {
		if i == loop {
			s.lap = len(s.tasks)
		}
		c := state.Describe(m)
		state.Apply(m)
		if c.Node.Kind == tree.Summary && c.Within() {
			frozen = s.addEnding(cut, c, frozen)
		} else if whole.StopsAt(c.Place) {
			if c.Joins() {
				s.joins[c.Instance] = append(s.joins[c.Instance], len(s.tasks))
			}
			s.tasks = append(s.tasks, task{Choice: c, frozen: frozen})
		}
	}
	s.outcome = state.Outcome()
	if loop >= 0 {
		s.outcome = system.Endless
	}
	s.partial = len(state.Moves(nil)) > 0
	return s
}

// addEnding adds the tasks that end the members of a summary.
func (s *script) addEnding(cut *slice.Slice, c machine.Choice, frozen []machine.Instance) []machine.Instance {
	members := c.Node.Outline.Members
	add := func(m *tree.Node, g slice.Goal) {
		s.tasks = append(s.tasks, task{c, m, c.Sibling(m), g, frozen})
	}
	goal := slice.Complete
	switch {
	case c.Ends.ExitsLate, c.Late():
		goal = slice.Commit
	case c.Ends.Exits:
		goal = slice.Exit
	case len(c.Ends.Faults) > 0:
		goal = c.Ends.Faults[0]
		if !c.Node.Outline.Raises(goal) {
			goal = tree.Current
		}
	}
	for _, m := range members {
		switch {
		case goal != slice.Complete && cut.Meets(m, goal):
			add(m, goal)
			if c.Ends.ExitsLate {
				return append(slices.Clip(frozen), c.Sibling(m))
			}
			return frozen
		case goal == slice.Complete || m.Parent.Kind == tree.Sequence && !c.Late():
			add(m, slice.Complete)
		}
	}
	return frozen
}

// skipsNext reports whether the next join of an activity, from a task on, skips it.
func (s *script) skipsNext(i machine.Instance, from int) bool {
	joins := s.joins[i]
	k, _ := slices.BinarySearch(joins, from)
	return k < len(joins) && s.tasks[joins[k]].Declines
}
