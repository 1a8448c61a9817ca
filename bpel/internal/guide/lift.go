package guide

import (
	"errors"

	"github.com/bpelcheck/bpelcheck/bpel/internal/machine"
	"github.com/bpelcheck/bpelcheck/bpel/internal/slice"
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Walk is a run of the whole process, with its tests and writes.
type Walk struct {
	system.Run
	Events []store.Event
}

// A recorder stands on the whole process, and records its steps.
type recorder struct {
	state *machine.State
	log   *machine.Log
	steps []system.StepID
}

func newRecorder(m *machine.Machine) recorder {
	state, log := m.Follow()
	return recorder{state: state, log: log}
}

func (w *recorder) take(m system.Move) {
	events := len(w.log.Events)
	w.state.Apply(m)
	for i := events; i < len(w.log.Events); i++ {
		w.log.Events[i].Step = len(w.steps)
	}
	w.steps = append(w.steps, m.Step)
}

func (w *recorder) walk(loop int) *Walk {
	run := system.Run{Steps: w.steps, Outcome: w.state.Outcome(), Loop: loop}
	if loop >= 0 {
		run.Outcome = system.Endless
	}
	return &Walk{run, w.log.Events}
}

// Replay follows a path of the whole process.
func Replay(m *machine.Machine, moves []system.Move, loop int) *Walk {
	w := newRecorder(m)
	for _, move := range moves {
		w.take(move)
	}
	return w.walk(loop)
}

// A lifter follows a script. It makes the moves that the slice has in the order
// given, and all others as a route says, going back if data rules a move out.
type lifter struct {
	recorder
	*script
	cut   *slice.Slice
	small *machine.Machine
	// next is the task at hand, and lapAt the step at which the lap began.
	next, lapAt int
	calm, route *slice.Route
	agenda      agenda
	choices     []choicePoint
	seen        map[uint64]bool
	// undone counts the steps that have been taken back.
	undone, maxUndone, maxSteps int
	buf                         []system.Move
	// isScripted says that the moves on offer are those of the task at hand.
	isScripted bool
	// jumper is nil if every choice is tried.
	jumper *backjumper
}

// A choicePoint is a state with moves that have not been tried.
type choicePoint struct {
	mark               machine.Mark
	next, lapAt, steps int
	moves              []system.Move
	isScripted         bool
	at                 *tree.Node
}

const (
	// maxUndone bounds the steps that are taken back, and maxSteps those of a run.
	maxUndone = 20_000
	maxSteps  = 5_000_000
)

// Lift turns a path of a slice's machine into a run of the whole, which has the
// same watched steps and outcome.
func Lift(cut *slice.Slice, small, whole *machine.Machine, moves []system.Move, loop int) (*Walk, error) {
	if walk := newLifter(cut, small, whole, moves, loop).follow(); walk != nil {
		return walk, nil
	}
	return nil, errors.New("the whole process does not follow the slice")
}

func newLifter(cut *slice.Slice, small, whole *machine.Machine, moves []system.Move, loop int) *lifter {
	return &lifter{
		recorder: newRecorder(whole), script: writeScript(cut, small, whole, moves, loop),
		cut: cut, small: small, calm: cut.Route(nil, slice.Complete), lapAt: -1, seen: map[uint64]bool{},
		maxUndone: maxUndone, maxSteps: maxSteps,
	}
}

// follow returns nil if it finds no run.
func (l *lifter) follow() *Walk {
	l.begin(0)
	for l.undone < l.maxUndone && len(l.steps) < l.maxSteps {
		options, done := l.options()
		if done {
			return l.walk(l.lapAt)
		}
		options = l.branch(options)
		if options == nil {
			break
		}
		l.take(options[0])
		if l.isScripted {
			l.begin(l.next + 1)
		}
	}
	return nil
}

func (l *lifter) task() *task {
	if l.next < len(l.tasks) {
		return &l.tasks[l.next]
	}
	return nil
}

// begin turns to a task.
func (l *lifter) begin(i int) {
	l.next = i
	if i == l.lap {
		l.lapAt = len(l.steps)
	}
	l.aim()
	if l.route != nil {
		l.state.Focus(l.task().at)
		l.log.Woken = append(l.log.Woken, l.state.ThreadsIn(l.task().at)...)
	}
}

func (l *lifter) aim() {
	l.route = nil
	if t := l.task(); t != nil && t.member != nil {
		l.route = l.cut.Route(t.member, t.goal)
	}
}

// branch returns the moves to go on with, the first of them now: these, or at a
// dead end those left at the latest choice. It returns nil if there are none.
func (l *lifter) branch(moves []system.Move) []system.Move {
	if len(moves) > 1 {
		key := l.log.Hash + uint64(l.next)*0x9e3779b97f4a7c15
		if !l.seen[key] {
			l.seen[key] = true
			if l.jumper != nil {
				l.asLastTime(moves)
			}
			at := l.state.Describe(moves[0]).Node
			l.choices = append(l.choices, choicePoint{l.state.Mark(), l.next, l.lapAt, len(l.steps), append([]system.Move{}, moves[1:]...), l.isScripted, at})
			return moves
		}
	} else if len(moves) == 1 {
		return moves
	}
	if l.jumper != nil {
		l.jump()
	}
	if len(l.choices) == 0 {
		return nil
	}
	c := &l.choices[len(l.choices)-1]
	l.state.Back(c.mark)
	l.undone += len(l.steps) - c.steps
	l.next, l.lapAt, l.steps, l.isScripted, moves = c.next, c.lapAt, l.steps[:c.steps], c.isScripted, c.moves
	c.moves = moves[1:]
	if len(c.moves) == 0 {
		l.choices = l.choices[:len(l.choices)-1]
	}
	if l.jumper != nil {
		taken := l.state.Describe(moves[0])
		l.jumper.saved[taken.Place] = taken
	}
	l.aim()
	l.agenda, l.log.Woken = agenda{}, l.state.Threads()
	return moves
}
