package engine

import (
	"bytes"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A product is a cursor on system × monitor. It stops where the formula is
// certain to be true, since no counterexample lies beyond.
type product struct {
	system.State
	monitor *monitor
	reducer system.Reducer // nil to take every move
	inner   system.Grower  // nil if the system is finite
	// reduced says that some move has been left out.
	reduced bool
	key     []byte
}

func newProduct(sys system.System, f *formula, reduce system.Reductions) *product {
	p := &product{State: sys.Start(), monitor: newMonitor(f, reduce.Has(system.Simplify))}
	p.inner = graph.GrowerOf(p.State)
	if reduce.Has(system.Stubborn) {
		p.reducer, _ = p.State.(system.Reducer)
	}
	return p
}

func (p *product) settled() bool { return p.monitor.fate() == fsa.Accepted }

func (p *product) Moves(buf []system.Move) []system.Move {
	if p.settled() {
		return buf
	}
	all := p.State.Moves(buf)
	if p.reducer == nil || len(all)-len(buf) < 2 {
		return all
	}
	kept := p.reducer.Stubborn(all[len(buf):], p.monitor)
	p.reduced = p.reduced || len(buf)+len(kept) < len(all)
	return append(all[:len(buf)], kept...)
}

func (p *product) Toil() int { return system.Toil(p.State) }

func (p *product) Bounded() bool { return !p.settled() && p.State.Bounded() }

func (p *product) Apply(m system.Move) {
	p.State.Apply(m)
	p.monitor.read(m.Step)
}

func (p *product) Pack(buf []byte) []byte {
	buf = p.monitor.pack(buf)
	if p.settled() {
		return buf // all such states are one
	}
	return p.State.Pack(buf)
}

func (p *product) Load(packed []byte) {
	rest := p.monitor.load(packed)
	if !p.settled() {
		p.State.Load(rest)
	}
}

func (p *product) Revert() {
	p.State.Revert()
	p.monitor.rewind(0)
}

// Grower implements [graph.Layer].
func (p *product) Grower() system.Grower {
	if p.inner == nil {
		return nil
	}
	return p
}

// Exceeds implements [system.Grower] for paths that bring the monitor back to where it was.
func (p *product) Exceeds(earlier []byte) *system.Activity {
	p.key = p.monitor.pack(p.key[:0])
	rest, same := bytes.CutPrefix(earlier, p.key)
	if !same || p.settled() {
		return nil
	}
	return p.inner.Exceeds(rest)
}
