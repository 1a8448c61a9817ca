package rybu

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

type model struct {
	*design
	info      system.Info
	positions []position
	// starts has each agent's first position.
	starts []int32
}

// ended is the position of an agent that has ended. A transition to faulted ends the run.
const (
	ended   = 0
	faulted = -1
)

// A position is where an agent stands between two steps.
type position struct {
	transitions []*transition
	// wait says what the agent lacks while no transition can be taken.
	wait system.Wait
	// local says that there is one transition, which uses no variable and is no fault.
	local bool
}

type transition struct {
	step system.StepID
	// first is the index of the first variable that test and writes can see.
	first  int
	test   expression // nil if there is none
	writes []write
	to     int32
}

// A write is an assignment, with the step that follows if its value is out of range.
type write struct {
	*instruction
	fault system.StepID
}

func (m *model) Info() *system.Info { return &m.info }

// System follows the variables whatever the precision: they are the behaviour.
func (m *model) System(_ context.Context, q system.Query) (system.System, error) {
	if q.Given != "" {
		return nil, errors.New("a Rybu4WS system receives no values, so given: cannot be judged")
	}
	if err := q.Check(&m.info, false); err != nil {
		return nil, err
	}
	b := &behaviour{m, make([]bool, len(m.info.Steps))}
	for _, step := range q.Watch {
		b.watched[step] = true
	}
	return b, nil
}

type behaviour struct {
	*model
	watched []bool
}

func (b *behaviour) Start() system.State { return b.start() }

func (b *behaviour) start() *state {
	s := &state{behaviour: b, at: slices.Clone(b.starts)}
	for _, v := range b.variables {
		s.values = append(s.values, v.initial)
	}
	s.loaded = s.Pack(nil)
	return s
}

func (b *behaviour) OverApproximates() bool { return false }

// Lift adds the values.
func (b *behaviour) Lift(moves []system.Move, loop int) (*system.Run, error) {
	run := &system.Run{Loop: loop, Outcome: system.Endless}
	for _, m := range moves {
		run.Steps = append(run.Steps, m.Step)
	}
	last, values := b.replay(run.Steps)
	if last == nil {
		return nil, errors.New("a step is not possible")
	}
	run.Values = values
	if loop < 0 {
		run.Outcome = last.Outcome()
	}
	return run, nil
}

// ValuesAlong implements [system.Determinate].
func (m *model) ValuesAlong(steps []system.StepID) []system.Value {
	_, values := m.replay(steps)
	return values
}

// replay takes steps from the start, each of which belongs to one move. It lists all values at
// the first step, and then those that change. The state is nil if a step is not possible.
func (m *model) replay(steps []system.StepID) (_ *state, values []system.Value) {
	s := (&behaviour{model: m}).start()
	var before []int64
	for i, step := range steps {
		moves := s.Moves(nil)
		which := slices.IndexFunc(moves, func(move system.Move) bool { return move.Step == step })
		if which < 0 {
			return nil, values
		}
		s.Apply(moves[which])
		for slot, v := range m.variables {
			if i == 0 || s.values[slot] != before[slot] {
				values = append(values, system.Value{Step: i, Name: v.name, Value: m.spell(v.domain, s.values[slot])})
			}
		}
		before = append(before[:0], s.values...)
	}
	return s, values
}

type state struct {
	*behaviour
	at     []int32 // by agent
	values []int64
	// fault is Tau, or the only step that can come next, or faulted after it.
	fault  system.StepID
	loaded []byte
}

func (s *state) allows(t *transition) bool { return t.test == nil || t.test(s.values[t.first:]) != 0 }

func (s *state) Moves(buf []system.Move) []system.Move {
	if s.fault == faulted {
		return buf
	}
	if s.fault != system.Tau {
		return append(buf, system.Move{Step: s.fault})
	}
	for who, at := range s.at {
		for i, t := range s.positions[at].transitions {
			if s.allows(t) {
				buf = append(buf, system.Move{Step: t.step, Who: int32(who), Arg: int32(i)})
			}
		}
	}
	return buf
}

func (s *state) Apply(m system.Move) {
	if s.fault != system.Tau {
		s.fault = faulted
		return
	}
	t := s.positions[s.at[m.Who]].transitions[m.Arg]
	if t.to == faulted {
		s.fault = faulted
		return
	}
	own := s.values[t.first:]
	for _, w := range t.writes {
		value, ok := w.assign(own)
		if !ok || !s.variables[t.first+w.slot].has(value) {
			s.fault = w.fault
			return
		}
		own[w.slot] = value
	}
	s.at[m.Who] = t.to
}

// Stubborn takes a local step that is not watched before all others. Such a step commutes
// with those of other agents, and none of them disables it, except a fault. A run that
// ends in that fault is still there with the step in front, and looks the same, since the
// state after a fault is one state. Nothing is put off for ever: every loop has a step
// that is not local, an empty one its head.
func (s *state) Stubborn(moves []system.Move, o system.Observer) []system.Move {
	if s.fault != system.Tau {
		return moves
	}
	for i, m := range moves {
		if s.positions[s.at[m.Who]].local && !s.watched[m.Step] && len(o.Conflicts(m.Step)) == 0 {
			return moves[i : i+1]
		}
	}
	return moves
}

func (s *state) Pack(buf []byte) []byte {
	buf = binary.AppendVarint(buf, int64(s.fault))
	if s.fault == faulted {
		return buf
	}
	for _, at := range s.at {
		buf = binary.AppendVarint(buf, int64(at))
	}
	for _, value := range s.values {
		buf = binary.AppendVarint(buf, value)
	}
	return buf
}

func (s *state) Load(packed []byte) {
	s.loaded = append(s.loaded[:0], packed...)
	s.Revert()
}

func (s *state) Revert() {
	rest := s.loaded
	next := func() int64 {
		value, size := binary.Varint(rest) // 0 past the end
		rest = rest[size:]
		return value
	}
	s.fault = system.StepID(next())
	for i := range s.at {
		s.at[i] = int32(next())
	}
	for i := range s.values {
		s.values[i] = next()
	}
}

func (s *state) Outcome() system.Outcome {
	switch {
	case s.fault != system.Tau:
		return system.Faulted
	case slices.Max(s.at) == ended:
		return system.Completed
	}
	return system.Stuck
}

func (s *state) Waits(buf []system.Wait) []system.Wait {
	for _, at := range s.at {
		if p := &s.positions[at]; s.fault == system.Tau && at != ended && !slices.ContainsFunc(p.transitions, s.allows) {
			buf = append(buf, p.wait)
		}
	}
	return buf
}

func (s *state) Bounded() bool { return false }

func (s *state) Alerts(buf []system.Alert) []system.Alert { return buf }
