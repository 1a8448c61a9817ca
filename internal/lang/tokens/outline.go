package tokens

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Workflow is a Meaning whose ends can be told from single places.
type Workflow interface {
	// IsWork reports whether a token on the place makes an end Stuck. Nothing else does.
	IsWork(p PlaceID) bool
	// Ends lists all proper outcomes of markings within some places, and says whether one may have leftovers.
	Ends(marked []bool) (outcomes []system.Outcome, leftovers bool)
}

// maxOutlineWork bounds the places and arcs that an outline looks at.
const maxOutlineWork = 20_000_000

// An outline follows tokens without counting them or taking them away, and ignores all that can
// only disable a transition. So it finds every place that can be marked, and every transition
// that can fire, while an automaton is in each of its states.
type outline struct {
	*game
	workflow Workflow
	next     func(int, system.StepID) int
	marked   [][]bool // by state of the automaton
	fires    []firing
	work     int
}

// A firing is a transition that takes the automaton from one state to another.
type firing struct {
	id       int32
	from, to int
}

// Outline implements [system.Abstractable].
func (g *game) Outline(next func(int, system.StepID) int) *system.Outline {
	workflow, ok := g.Meaning.(Workflow)
	o := &outline{game: g, workflow: workflow, next: next}
	if !ok || !o.spread(nil) {
		return nil
	}
	result, possible := &system.Outline{NeverEndsIn: o.neverEndsIn}, make([]bool, len(g.Transitions))
	for _, f := range o.fires {
		if !possible[f.id] {
			possible[f.id], result.Steps = true, append(result.Steps, g.Transitions[f.id].Step)
		}
	}
	anywhere := make([]bool, len(g.Places))
	for _, marked := range o.marked {
		outcomes, leftovers := workflow.Ends(marked)
		result.Outcomes, result.Leftovers = append(result.Outcomes, outcomes), result.Leftovers || leftovers
		unite(anywhere, marked)
	}
	result.Finishes, result.Bounded = o.drains(anywhere, possible), o.meetsBound(anywhere)
	return result
}

// spend reports whether there is room for more work.
func (o *outline) spend(work int) bool {
	o.work += work
	return o.work < maxOutlineWork
}

func unite(all, more []bool) (grown bool) {
	for p, is := range more {
		grown, all[p] = grown || is && !all[p], all[p] || is
	}
	return grown
}

func (o *outline) mayEnable(marked []bool, t *Transition) bool {
	return t.Faults <= o.opts.Faults && !slices.ContainsFunc(t.Take, func(a Arc) bool { return !marked[a.Place] }) &&
		(len(t.Any) == 0 || slices.ContainsFunc(t.Any, func(p PlaceID) bool { return marked[p] }))
}

// spread finds the fixed point without some transitions, unless that is too much work.
func (o *outline) spread(without []int32) bool {
	o.marked = [][]bool{make([]bool, len(o.Places))}
	for p, place := range o.Places {
		o.marked[0][p] = place.Initial > 0
	}
	for grown := true; grown; {
		grown, o.fires = false, o.fires[:0]
		for from := 0; from < len(o.marked); from++ {
			next := map[int]bool{}
			for id, t := range o.Transitions {
				if !t.Ghost && o.mayEnable(o.marked[from], t) && !slices.Contains(without, int32(id)) {
					to := o.next(from, t.Step)
					next[to], grown = true, o.fire(firing{int32(id), from, to}) || grown
				}
			}
			delete(next, from)
			for to := range next { // the other tokens stay where they are
				grown = unite(o.marked[to], o.marked[from]) || grown
			}
			if !o.spend(4*len(o.Transitions) + len(next)*len(o.Places)) {
				return false
			}
		}
	}
	return true
}

func (o *outline) fire(f firing) (grown bool) {
	o.fires = append(o.fires, f)
	for len(o.marked) <= f.to {
		o.marked = append(o.marked, make([]bool, len(o.Places)))
	}
	after := o.marked[f.to]
	for _, p := range o.index.transitions[f.id].raises {
		grown, after[p] = grown || !after[p], true
	}
	return grown
}

// meetsBound reports whether a ghost may be enabled. One that needs a token which is there
// only at first, as for the start of a process, has to be so before that is taken.
func (o *outline) meetsBound(marked []bool) bool {
	before := map[PlaceID][]bool{}
	excludes := func(t *Transition, p PlaceID) bool {
		u := &o.index.places[p]
		if len(u.raisers) > 0 || o.Places[p].Initial != 1 {
			return false
		}
		if before[p] == nil {
			early := &outline{game: o.game, next: func(int, system.StepID) int { return 0 }, work: o.work}
			before[p] = marked
			if early.spread(u.lowerers) {
				before[p] = early.marked[0]
			}
			o.work = early.work
		}
		return !o.mayEnable(before[p], t)
	}
	return slices.ContainsFunc(o.Transitions, func(t *Transition) bool {
		return t.Ghost && o.mayEnable(marked, t) && !slices.ContainsFunc(t.Take, func(a Arc) bool { return excludes(t, a.Place) })
	})
}

// neverEndsIn looks for a trap of the product: for each of some states of the automaton, places
// of which one is marked whenever it is in that state, and on which no proper end has a token.
func (o *outline) neverEndsIn(states []bool) bool {
	lasting := make([]bool, len(o.Places))
	for p, u := range o.index.places {
		lasting[p] = o.workflow.IsWork(PlaceID(p)) || slices.ContainsFunc(u.lowerers, func(id int32) bool {
			blockers, ok := o.blockers(id, PlaceID(p))
			return ok && !o.Transitions[id].dependsOnData() && !slices.ContainsFunc(blockers, func(b PlaceID) bool { return !o.workflow.IsWork(b) })
		})
	}
	trap := make([][]bool, len(states))
	for state, is := range states {
		if is {
			trap[state] = slices.Clone(lasting)
		}
	}
	for shrunk := true; shrunk; {
		shrunk = false
		for _, f := range slices.Backward(o.fires) {
			t := o.Transitions[f.id]
			switch {
			case !o.spend(len(t.Give) + 1):
				return false
			case !states[f.to], slices.ContainsFunc(t.Give, func(a Arc) bool { return trap[f.to][a.Place] }):
			case !states[f.from]:
				return false
			default:
				shrunk = o.shrink(trap[f.from], trap[f.to], f) || shrunk
			}
		}
	}
	for p, place := range o.Places {
		if !states[0] || place.Initial > 0 && trap[0][p] {
			return true
		}
	}
	return false
}

// shrink leaves in the trap before a firing only the places whose token is sure to be in that after it.
func (o *outline) shrink(before, after []bool, f firing) (shrunk bool) {
	t := o.Transitions[f.id]
	lost := slices.Concat(o.index.transitions[f.id].lowers, t.Reset)
	if f.from != f.to {
		for p, is := range after {
			if !is {
				lost = append(lost, PlaceID(p))
			}
		}
	}
	o.spend(len(lost))
	for _, p := range lost {
		shrunk, before[p] = shrunk || before[p], false
	}
	return shrunk
}
