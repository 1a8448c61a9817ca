package engine

import (
	"context"
	"encoding/binary"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// shortened is a model whose runs stop after so many listed steps, unless that
// number is negative. It makes a listing finite even if the model is not.
type shortened struct {
	system.Model
	length int
}

func (m shortened) System(ctx context.Context, opts system.Query) (system.System, error) {
	sys, err := m.Model.System(ctx, opts)
	if err != nil || m.length < 0 {
		return sys, err
	}
	return &counter{sys: sys, steps: m.Info().Steps, left: m.length, loaded: m.length}, nil
}

// A counter is a cursor that knows how many listed steps are left. Beyond the
// last there is one state, which loops, so that no run ends there.
type counter struct {
	system.State
	sys          system.System
	steps        []system.Step
	left, loaded int
}

func (c *counter) Start() system.State {
	start := *c
	start.State = c.sys.Start()
	return &start
}

func (c *counter) Moves(buf []system.Move) []system.Move {
	if c.left < 0 {
		return append(buf, system.Move{})
	}
	return c.State.Moves(buf)
}

func (c *counter) Bounded() bool { return c.left > 0 && c.State.Bounded() }

func (c *counter) Apply(m system.Move) {
	if c.steps[m.Step].IsListed() {
		c.left--
	}
	if c.left >= 0 {
		c.State.Apply(m)
	}
}

func (c *counter) Pack(buf []byte) []byte {
	buf = binary.AppendVarint(buf, int64(c.left))
	if c.left < 0 {
		return buf
	}
	return c.State.Pack(buf)
}

func (c *counter) Load(packed []byte) {
	left, n := binary.Varint(packed)
	c.left, c.loaded = int(left), int(left)
	if left >= 0 {
		c.State.Load(packed[n:])
	}
}

func (c *counter) Revert() {
	c.left = c.loaded
	c.State.Revert()
}
