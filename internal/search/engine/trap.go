package engine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Trap is a loop that cannot be left.
type Trap struct {
	*search
	states []int32
}

// Waits lists who waits in every state of the trap.
func (t Trap) Waits() []system.Wait {
	lasting := t.space.At(t.states[0]).Waits(nil)
	var waits []system.Wait
	for _, id := range t.states[1:] {
		if len(lasting) == 0 {
			break
		}
		waits = t.space.At(id).Waits(waits[:0])
		lasting = slices.DeleteFunc(lasting, func(w system.Wait) bool {
			return !slices.ContainsFunc(waits, func(x system.Wait) bool { return x.At == w.At })
		})
	}
	// A wait that a step of the trap ends, and another starts again, is none.
	for _, step := range t.Steps() {
		lasting = slices.DeleteFunc(lasting, func(w system.Wait) bool { return w.At == t.info.Steps[step].At })
	}
	return lasting
}

// Steps lists the steps that the trap repeats, sorted.
func (t Trap) Steps() (steps []system.StepID) {
	g := t.space.Graph()
	for _, id := range t.states {
		steps = append(steps, t.space.Step[g.First[id]:g.First[id+1]]...)
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}
