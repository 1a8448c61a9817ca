package model

import (
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/bpel/internal/machine"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Every run that is shown is a walk in the whole process. To compile that, and to work out the cases
// of its tests and writes, costs more than the walk, so machines are kept for the next one.
// No search gets them: the size of its states, and so its work, would depend on what had gone before.

const keptSpares = 4

type spares struct {
	mu   sync.Mutex
	idle []spare
}

// A spare is a machine of the whole process.
type spare struct {
	*machine.Machine
	build
}

// A build has what a machine depends on, but for most of the watched steps.
type build struct {
	faults      system.Faults
	aspect      system.Aspect
	bounds      system.Bounds
	timed, data bool
	suspect     *tree.Variable
}

// borrow is [Model.whole] for a walk.
func (m *Model) borrow(opts system.Query) (spare, error) {
	wanted := build{opts.Faults, opts.Aspect, opts.Bounds, opts.Timed, m.followsData(opts), m.suspect(opts)}
	if s, ok := m.spares.take(wanted, m.config(opts).Watched); ok {
		return s, nil
	}
	whole, err := m.whole(opts)
	return spare{whole, wanted}, err
}

func (p *spares) take(wanted build, watched map[system.StepID]bool) (spare, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, s := range p.idle {
		if s.build == wanted && s.Rewatch(watched) {
			p.idle = slices.Delete(p.idle, i, i+1)
			return s, true
		}
	}
	return spare{}, false
}

func (m *Model) giveBack(s spare) {
	m.spares.mu.Lock()
	defer m.spares.mu.Unlock()
	m.spares.idle = append([]spare{s}, m.spares.idle[:min(len(m.spares.idle), keptSpares-1)]...)
}
