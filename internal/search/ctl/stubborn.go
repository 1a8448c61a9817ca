package ctl

import (
	"errors"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Unless they leave a loop that cannot be left, stubborn sets keep from each of their states every
// final state and every watched step that can be reached, and show that the whole has no such loop.
// So they decide whether some step or end can occur, and whether some ends are always within
// reach: that is so if there is no other end and no such loop.

// isAboutRuns reports whether a prospect is made of such questions.
func (q *Query) isAboutRuns(f *Formula) bool {
	switch {
	case f.Op < AX:
		return all(f.Args, q.isAboutRuns)
	case f.Op == AG && f.Args[0].Op == EF:
		return q.isEnd(f.Args[0].Args[0])
	default:
		return nesting(f) == 1
	}
}

var errPutOff = errors.New("a move may have been put off for ever")

// stubborn is a cursor that takes only the moves of a stubborn set.
type stubborn struct {
	system.State
	reducer system.Reducer
}

func (s stubborn) Moves(buf []system.Move) []system.Move {
	moves := s.State.Moves(buf)
	if len(moves)-len(buf) < 2 {
		return moves
	}
	return append(moves[:len(buf)], s.reducer.Stubborn(moves[len(buf):], s)...)
}

func (stubborn) Conflicts(system.StepID) []system.StepID { return nil }

func (s stubborn) Grower() system.Grower { return graph.GrowerOf(s.State) }

func (s stubborn) Toil() int { return system.Toil(s.State) }
