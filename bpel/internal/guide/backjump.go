package guide

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/machine"
	"github.com/bpelcheck/bpelcheck/bpel/internal/slice"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A backjumper takes a lifter from a test that data decides the wrong way straight
// back to the latest choice that bears on it. Like a SAT solver, it makes the other
// choices again as it made them last. It may miss a run, and never invents one.
type backjumper struct {
	bearsOn func(*tree.Expr) func(*tree.Node) bool
	// forced is the latest test that did not go as wanted.
	forced *tree.Node
	// obstacles are the tests that have led to a dead end, the furthest one last.
	obstacles []*tree.Node
	furthest  int
	saved     map[machine.Place]machine.Choice
	jumps     int
}

const maxJumps = 24

// Attempt is [Lift] for a path that data may well rule out. If it finds no run, it
// returns the tests that were in the way, the likeliest one last.
func Attempt(cut *slice.Slice, small, whole *machine.Machine, moves []system.Move, bearsOn func(*tree.Expr) func(*tree.Node) bool) (*Walk, []*tree.Node) {
	l := newLifter(cut, small, whole, moves, -1)
	l.jumper = &backjumper{bearsOn: bearsOn, saved: map[machine.Place]machine.Choice{}}
	// Data may keep the run in a loop that the path leaves.
	l.maxSteps = 16 * (len(whole.Catalog.Process.Nodes) + len(moves))
	l.maxUndone = maxJumps * l.maxSteps
	if walk := l.follow(); walk != nil {
		return walk, nil
	}
	l.jump()
	return nil, l.jumper.obstacles
}

// noteForced notes a move that is made, or on offer, where another was wanted.
func (l *lifter) noteForced(m system.Move) {
	if l.jumper == nil {
		return
	}
	if c := l.state.Describe(m); c.Tests() && c.Node.Cond != nil {
		l.jumper.forced = c.Node
	}
}

// asLastTime puts the move first that a jump has led to before.
func (l *lifter) asLastTime(moves []system.Move) {
	last, ok := l.jumper.saved[l.state.Describe(moves[0]).Place]
	if !ok {
		return
	}
	if i := slices.IndexFunc(moves, func(m system.Move) bool { return l.state.Describe(m).Same(last) }); i > 0 {
		moves[0], moves[i] = moves[i], moves[0]
	}
}

// jump drops the choices that have no bearing on a dead end.
func (l *lifter) jump() {
	j := l.jumper
	obstacle := j.forced
	j.forced = nil
	j.jumps++
	if j.jumps > maxJumps {
		l.choices = nil
	}
	if obstacle == nil {
		return
	}
	if l.next >= j.furthest {
		j.furthest, j.obstacles = l.next, append(j.obstacles, obstacle)
	} else {
		j.obstacles = slices.Insert(j.obstacles, 0, obstacle)
	}
	bears := j.bearsOn(obstacle.Cond)
	for len(l.choices) > 0 && !bears(l.choices[len(l.choices)-1].at) {
		l.choices = l.choices[:len(l.choices)-1]
	}
}
