// Package assume gives never-fails and assume their meaning: it finds the steps
// that they rule out, and takes these from a model in any language.
package assume

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Model is another without some steps.
//
// A state in which only such steps are possible keeps them: the run has already
// decided against the assumption, as by the value that it received, and without them
// it would seem stuck. A search has to leave out the runs that take one. Leaving them
// out would not be enough by itself, since a loop that only such a step leaves has to
// become endless, or no run would be left to show what happens in it.
type Model struct {
	inner    system.Model
	steps    []system.StepID
	ruledOut []bool
	forced   atomic.Bool
}

// Without returns the model without the steps.
func Without(inner system.Model, steps []system.StepID) *Model {
	m := &Model{inner: inner, steps: steps, ruledOut: make([]bool, len(inner.Info().Steps))}
	for _, id := range steps {
		m.ruledOut[id] = true
	}
	return m
}

// Forced reports whether a search has met a state that keeps such steps.
func (m *Model) Forced() bool { return m.forced.Load() }

// Info implements [system.Model].
func (m *Model) Info() *system.Info { return m.inner.Info() }

// System implements [system.Model]. The steps are watched, so that no summary
// stands for one. Data is not approximated, as whether a loop needs it to end is
// worked out with all steps.
func (m *Model) System(ctx context.Context, q system.Query) (system.System, error) {
	q.Watch = slices.Concat(q.Watch, m.steps)
	slices.Sort(q.Watch)
	q.Watch = slices.Compact(q.Watch)
	if q.Precision == system.Approximate {
		q.Precision = system.Exact
	}
	inner, err := m.inner.System(ctx, q)
	if err != nil {
		return nil, err
	}
	if lifter, ok := inner.(system.Lifter); ok {
		return struct {
			layer
			system.Lifter
		}{layer{m, inner}, lifter}, nil
	}
	return layer{m, inner}, nil
}

type layer struct {
	model *Model
	inner system.System
}

func (l layer) Start() system.State {
	s := &state{State: l.inner.Start(), model: l.model}
	if clock, ok := s.State.(system.Clocked); ok {
		return struct {
			*state
			system.Clocked
		}{s, clock}
	}
	return s
}

type state struct {
	system.State
	model *Model
	all   []system.Move
}

// Toil implements [system.Toiler].
func (s *state) Toil() int { return system.Toil(s.State) }

func (s *state) isRuledOut(m system.Move) bool { return s.model.ruledOut[m.Step] }

func (s *state) Moves(buf []system.Move) []system.Move {
	all := s.State.Moves(buf)
	own := all[len(buf):]
	if slices.ContainsFunc(own, func(m system.Move) bool { return !s.isRuledOut(m) }) {
		return all[:len(buf)+len(slices.DeleteFunc(own, s.isRuledOut))]
	}
	if len(own) > 0 {
		s.model.forced.Store(true)
	}
	return all
}

// Stubborn implements [system.Reducer]. What is left of a stubborn set is one,
// if anything is: fewer moves outside it cannot interfere more.
func (s *state) Stubborn(moves []system.Move, o system.Observer) []system.Move {
	reducer, ok := s.State.(system.Reducer)
	if !ok || len(moves) == 1 {
		return moves
	}
	s.all = s.State.Moves(s.all[:0])
	if kept := slices.DeleteFunc(reducer.Stubborn(s.all, o), s.isRuledOut); len(kept) > 0 {
		return moves[:copy(moves, kept)]
	}
	return moves
}

// Grower implements [graph.Layer].
func (s *state) Grower() system.Grower { return graph.GrowerOf(s.State) }

// Play implements [system.Player].
func (s *state) Play(moves []system.Move) []system.Tokens {
	if player, ok := s.State.(system.Player); ok {
		return player.Play(moves)
	}
	return nil
}

// Tokens implements [system.Marking].
func (s *state) Tokens(place *system.Activity) int {
	if marking, ok := s.State.(system.Marking); ok {
		return marking.Tokens(place)
	}
	return 0
}

// Transient implements [system.Marking].
func (s *state) Transient() bool {
	marking, ok := s.State.(system.Marking)
	return ok && marking.Transient()
}
