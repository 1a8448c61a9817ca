package model

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/guide"
	"github.com/bpelcheck/bpelcheck/bpel/internal/machine"
	"github.com/bpelcheck/bpelcheck/bpel/internal/slice"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A process is the system made for one question.
type process struct {
	*machine.Machine
	model *Model
	opts  system.Query
	cut   *slice.Slice // nil for the whole
}

// OverApproximates implements [system.Lifter]: data is followed, but the summaries
// take the conditions that it decides as free.
func (p *process) OverApproximates() bool {
	return p.cut != nil && p.model.followsData(p.opts) && p.model.hasConditions() && p.cut.Steered == nil
}

// Lift implements [system.Lifter].
func (p *process) Lift(moves []system.Move, loop int) (*system.Run, error) {
	walk, err := p.walk(moves, loop)
	if err != nil {
		return nil, err
	}
	return p.explained(walk), nil
}

// explained returns the run of a walk, with its values and assumptions.
func (p *process) explained(walk *guide.Walk) *system.Run {
	run, follows := &walk.Run, p.opts.FollowsData() || p.opts.Given != ""
	if follows {
		run.Values, run.Assumed = p.model.tracker().Explain(walk.Events)
	}
	listed := map[string]bool{"": true}
	for _, id := range run.Steps {
		if s := &p.Catalog.Info.Steps[id]; !listed[s.Assumed] && (!follows || s.Instead) {
			listed[s.Assumed], run.Assumed = true, append(run.Assumed, s.Assumed)
		}
	}
	return run
}

func (p *process) walk(moves []system.Move, loop int) (*guide.Walk, error) {
	if p.cut == nil {
		return guide.Replay(p.Machine, moves, loop), nil
	}
	whole, err := p.model.borrow(p.opts)
	if err != nil {
		return nil, err
	}
	defer p.model.giveBack(whole)
	walk, err := guide.Lift(p.cut, p.Machine, whole.Machine, moves, loop)
	if err == nil || whole.Plan == nil || p.OverApproximates() {
		return walk, err
	}
	// The slice has all the data that matters, so a run exists; but the guide has
	// not found its way through the rest. That is left open, and listed as assumed.
	cfg := whole.Config
	cfg.Plan = p.Plan
	loose, err := machine.New(cfg)
	if err != nil {
		return nil, err
	}
	return guide.Lift(p.cut, p.Machine, loose, moves, loop)
}
