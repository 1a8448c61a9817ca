package catalog

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// caught lists the steps at which a written Catch starts, one for each name that its fault can have.
func (l lister) caught(h *tree.Node, raised map[*tree.Node][]tree.FaultID) {
	if h.Synthetic && h.Tag != "catchAll" { // that is an error transition
		return
	}
	steps := map[string]system.StepID{}
	add := func(held tree.FaultID, name string) {
		if steps[name] == system.Tau {
			steps[name] = l.add(h, system.Step{Kind: system.Enter, Fault: name, Effect: l.Of(h).Enter != system.Tau, OnDemand: true})
		}
		if r := (Raise{Fault: held, Step: steps[name]}); !slices.Contains(l.Of(h).Caught, r) {
			l.Of(h).Caught = append(l.Of(h).Caught, r)
		}
	}
	if name := h.Catches.Name.Local; name != "" {
		add(anyFault, name)
		return
	}
	// The faults that the scope holds as unforeseen keep their names in their steps.
	add(anyFault, unforeseen.Local)
	for _, n := range l.Process.Nodes[h.Parent.ID:h.Parent.Children[0].End] {
		for _, r := range slices.Concat(l.Of(n).Early, l.Of(n).Late) {
			if l.Faults[r.Fault].Name == unforeseen {
				add(anyFault, l.Info.Steps[r.Step].Fault)
			}
		}
	}
	for _, f := range l.reaching(h.Parent, raised) {
		if l.Faults[f].Name != unforeseen && l.Select(h.Parent, f) == h {
			add(f, l.Faults[f].Name.Local)
		}
	}
}

// anyFault stands in [Facts.Caught] for the faults that have no entry of their own.
const anyFault tree.FaultID = -1

// CaughtSteps lists the steps by which a Catch can start for a fault. There are
// several only if the scope has not kept the fault's name.
func (f *Facts) CaughtSteps(fault tree.FaultID) (steps []system.StepID) {
	for _, held := range []tree.FaultID{fault, anyFault} {
		for _, r := range f.Caught {
			if r.Fault == held {
				steps = append(steps, r.Step)
			}
		}
		if steps != nil {
			break
		}
	}
	return steps
}
