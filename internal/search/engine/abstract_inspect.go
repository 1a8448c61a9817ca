package engine

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// abstractFindings notes what the abstractions show to be real, and reports
// whether they prove that there is nothing more.
func (in *inspection) abstractFindings() bool {
	if in.maySwarm() && len(in.sites) == 0 {
		in.swarmFindings()
	}
	if in.Unbounded != nil {
		in.counted = true // it would not tell a pile without end from any other
		return false
	}
	if o, _ := in.outline(); o != nil && (o.Finishes || in.Stuck == nil && in.Trap == nil) &&
		(in.Alert == nil || in.goal.opts.Aspect == system.Leftovers && !o.Leftovers) {
		in.accept(o.Bounded)
		return true
	}
	details := allDetails
	if len(in.sites) > 0 {
		details = details[:1] // the verdict is known
	}
	for a := range in.abstractions(details) {
		in.noteReal(a)
		if in.hasAllOf(a) {
			in.accept(a.space.Bounded)
			return true
		}
		if len(in.sites) > 0 {
			break
		}
	}
	return false
}

// overflow stops a search that has its verdict, and is not likely to end.
func (in *inspection) overflow() error {
	if in.pile == nil || len(in.sites) == 0 || in.space.Len() <= pumpGrace {
		return nil
	}
	return &graph.LimitError{Reason: fmt.Sprintf("tokens pile up on %s", in.pile.Title())}
}

func (in *inspection) findingsAt(a *abstraction, id int32) []Finding {
	return in.findingsIn(a.space.At(id), a.space.IsFinal(id))
}

func (in *inspection) findingsIn(state system.State, final bool) (found []Finding) {
	if in.Alert != nil {
		for _, alert := range state.Alerts(nil) {
			found = append(found, in.Alert(alert))
		}
	}
	if in.Stuck != nil && final && state.Outcome() == system.Stuck {
		found = append(found, in.Stuck(state.Waits(nil))...)
	}
	return found
}

// noteOn notes findings whose run does not lie in the inspection's own space.
func (in *inspection) noteOn(findings []Finding, run func() *path) {
	known := len(in.sites)
	in.note(0, findings...)
	for i := known; i < len(in.sites); i++ {
		in.sites[i].path = run()
	}
}

func (in *inspection) noteReal(a *abstraction) {
	for _, id := range a.real {
		in.noteOn(in.findingsAt(a, id), func() *path { return a.pathTo(id, false) })
	}
	if in.Trap != nil {
		for _, trap := range a.realTraps() {
			in.noteOn(in.Trap(Trap{a.search, trap}), func() *path { return a.pathTo(trap[0], true) })
		}
	}
}

func (in *inspection) isNew(f Finding) bool {
	return !in.known[siteKey{OffenderOf(f.At), f.Part, f.Mild}]
}

// hasAllOf reports whether all that the real states behind an abstraction could show has been noted.
func (in *inspection) hasAllOf(a *abstraction) bool {
	for id := range int32(a.space.Len()) {
		if slices.ContainsFunc(in.findingsAt(a, id), in.isNew) {
			return false
		}
	}
	if in.Trap == nil || a.losing(a.space.IsFinal) == nil {
		return true
	}
	return in.goal.opts.Aspect == system.Waits && a.endsWaits()
}

// endsWaits reports whether each wait can always come to an end, so that no trap has a lasting one.
func (a *abstraction) endsWaits() bool {
	waiting := map[*system.Activity][]int32{}
	var waits []system.Wait
	for id := range int32(a.space.Len()) {
		waits = a.space.At(id).Waits(waits[:0])
		for _, w := range waits {
			waiting[w.At] = append(waiting[w.At], id)
		}
	}
	for _, at := range a.info.Activities { // in order, so that the work is the same each time
		states := waiting[at]
		delete(waiting, at)
		if len(states) > 0 && a.losing(func(id int32) bool {
			_, waits := slices.BinarySearch(states, id)
			return !waits || a.space.IsFinal(id)
		}) != nil {
			return false
		}
	}
	return len(waiting) == 0
}

// abstractSteps marks the steps that the abstractions show to occur, or never to.
// It reports whether that settles the candidates.
func (c *Coverage) abstractSteps(s *search, candidates []*Candidate) bool {
	keepOnly := func(possible []system.StepID, bounded bool) {
		may := make([]bool, len(c.seen))
		c.mark(may, possible)
		for _, candidate := range candidates {
			if steps := c.open([]*Candidate{candidate}); len(steps) > 0 && !slices.ContainsFunc(steps, func(x system.StepID) bool { return may[x] }) {
				c.mark(c.never, steps)
				c.result.Bounded = c.result.Bounded || bounded
			}
		}
	}
	if o, _ := s.outline(); o != nil {
		keepOnly(o.Steps, o.Bounded)
	}
	if s.maySwarm() {
		for walk := range s.swarm() {
			if len(walk) > 0 {
				c.seen[walk[len(walk)-1].Step] = true
			}
		}
	}
	if len(c.open(candidates)) == 0 {
		return true
	}
	for a := range s.abstractions(allDetails) {
		for _, id := range a.real {
			c.mark(c.seen, a.space.Step[a.game.First[id]:a.game.First[id+1]])
		}
		keepOnly(a.space.Step, a.space.Bounded)
		if len(c.open(candidates)) == 0 {
			return true
		}
	}
	return false
}
