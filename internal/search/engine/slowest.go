package engine

import (
	"errors"
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/timed"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A clock on the wait makes a state of every sum of durations that leads there. Without
// it there are few, and a wait can be no longer than the stays in its states together.
// So the longest path by stays gives a bound, which is exact unless clocks overlap,
// and a run that most likely reaches it.

// findSlowest returns a bound on the wait of a demand that has its deadline, and a run that
// may be nil. A run that gets no answer comes first.
func (t *ruleCheck) findSlowest(d demand, excused map[Offender]bool, faults system.Faults) (*Trace, time.Duration, error) {
	g := t.against(d.whole())
	g.opts.Faults, g.opts.Watch = faults, g.against.needed(t.info)
	t.measure(d.leaf.pattern, excused, system.Forever).Unmeasured = true
	if run, err := t.findRun(g); run != nil || err != nil {
		return run, system.Forever, err
	}
	deadline := t.measure(d.leaf.pattern, excused, 0)
	deadline.Unmeasured = true
	sys, err := t.model.System(t.ctx, g.opts)
	if err != nil {
		return nil, 0, err
	}
	w := &waits{search: t.newSearch(sys, g), deadline: deadline, late: t.clock.Late(), ends: map[int32]system.Outcome{}}
	if err := w.explore(); err != nil {
		return nil, 0, err
	}
	first := w.weigh()
	p := w.path(first)
	if p == nil {
		return nil, w.rest[first], nil
	}
	run, err := t.lift(p)
	if errors.Is(err, system.ErrNotReplayed) { // the search with a clock knows what to do then
		return nil, w.rest[first], nil
	}
	return run, w.rest[first], err
}

// waits is the graph of a search in which the deadline can pass at any point of a wait.
type waits struct {
	*search
	deadline *timed.Deadline
	late     system.StepID
	graph    *graph.Graph
	// ends are the final states that break the demand.
	ends map[int32]system.Outcome
	// passing has for each state of a wait that is judged its edge with the step late, and else -1.
	passing []int32
	// stay is the most time in each such state, and rest that from there to the end of the wait.
	stay, rest []time.Duration
	// within is the graph without the edges that leave a wait, which lead to a last node instead.
	within *graph.Graph
	// component numbers the cycles of within, and slowLoop marks the states on one that takes time.
	component []int32
	slowLoop  []bool
}

func (w *waits) explore() error {
	for !w.space.Complete() {
		id, err := w.space.Expand()
		w.result.Bounded = w.result.Bounded || w.space.Bounded
		if err != nil {
			return err
		}
		if p := w.arrived(w.space.IsFinal(id)); p != nil {
			w.ends[id] = p.outcome
		}
	}
	w.graph = w.space.Graph()
	judged, size := w.judged(), w.graph.Len()
	w.passing, w.stay = slices.Repeat([]int32{-1}, size+1), make([]time.Duration, size+1)
	for e, step := range w.space.Step {
		if step == w.late && judged[w.graph.To[e]] {
			from := w.graph.Source(int32(e))
			w.space.At(from)
			w.passing[from], w.stay[from] = int32(e), timed.Stay(w.product.State)
		}
	}
	w.within = &graph.Graph{First: append(slices.Clone(w.graph.First), int32(len(w.graph.To))), To: slices.Clone(w.graph.To)}
	for e, to := range w.within.To {
		if w.passing[to] < 0 || w.deadline.Ended(w.space.Step[e]) {
			w.within.To[e] = int32(size)
		}
	}
	return nil
}

// judged marks the states from which a run may break the demand. Any trap may.
func (w *waits) judged() []bool {
	agenda := slices.Concat(w.graph.Traps()...)
	for id := range w.ends {
		agenda = append(agenda, id)
	}
	marked := make([]bool, w.graph.Len())
	for reversed, _ := w.graph.Reverse(); len(agenda) > 0; agenda = agenda[1:] {
		if !marked[agenda[0]] {
			marked[agenda[0]], agenda = true, append(agenda, reversed.Successors(agenda[0])...)
		}
	}
	return marked
}

// weigh fills rest, and returns the first state with the most.
func (w *waits) weigh() int32 {
	var count int
	w.component, count = w.within.Components()
	members := make([][]int32, count)
	for n, c := range w.component {
		if w.passing[n] >= 0 {
			members[c] = append(members[c], int32(n))
		}
	}
	w.rest, w.slowLoop = make([]time.Duration, len(w.stay)), make([]bool, len(w.stay))
	for c, states := range members {
		var stay, after time.Duration
		cyclic := false
		for _, n := range states {
			stay = max(stay, w.stay[n])
			for _, to := range w.within.Successors(n) {
				after, cyclic = max(after, w.rest[to]), cyclic || w.component[to] == int32(c)
			}
		}
		for _, n := range states {
			w.rest[n], w.slowLoop[n] = stay+min(after, system.Forever-stay), cyclic && w.stay[n] > 0
			if cyclic && stay > 0 {
				w.rest[n] = system.Forever
			}
		}
	}
	return int32(slices.Index(w.rest, slices.Max(w.rest)))
}

// path follows the heaviest way from a state, lets the deadline pass, and ends the run. It may be nil.
func (w *waits) path(at int32) *path {
	if w.rest[at] == 0 {
		return nil
	}
	edges := w.space.PathTo(at)
	follow := func(more []int32) {
		edges = append(edges, more...)
		if len(more) > 0 {
			at = w.graph.To[more[len(more)-1]]
		}
	}
	if w.rest[at] == system.Forever {
		more, _ := w.within.Path(at, func(n int32) bool { return w.slowLoop[n] || w.stay[n] == system.Forever })
		follow(more)
		for range w.laps(at) {
			more, _ = w.within.Walk(at, func(n int32) bool { return n == at })
			follow(more)
		}
	}
	for w.rest[at] > w.stay[at] && w.rest[at] != system.Forever {
		follow(w.onward(at))
	}
	last := w.passing[at]
	more, ok := w.graph.Path(w.graph.To[last], func(n int32) bool { _, breaks := w.ends[n]; return breaks })
	if !ok {
		return nil
	}
	follow(append([]int32{last}, more...))
	return &path{sys: w.sys, moves: w.space.Moves(edges), loop: -1, outcome: w.ends[at]}
}

// onward returns the edges to the next component on the heaviest way from a state.
func (w *waits) onward(from int32) []int32 {
	wanted := w.rest[from] - w.stay[from]
	for e := w.within.First[from]; e < w.within.First[from+1]; e++ {
		if to := w.within.To[e]; w.rest[to] == wanted && w.component[to] != w.component[from] {
			return []int32{e}
		}
	}
	edges, _ := w.within.Walk(from, func(n int32) bool { return w.rest[n] == wanted && w.component[n] != w.component[from] })
	return edges
}

// laps says how often to go round the loop at a state: until the deadline is missed, or else enough to show that it repeats.
func (w *waits) laps(at int32) int {
	if !w.slowLoop[at] || w.stay[at] == system.Forever {
		return 0
	}
	lap, _ := w.within.Walk(at, func(n int32) bool { return n == at })
	var round time.Duration
	for _, e := range lap {
		round += min(w.stay[w.graph.To[e]], system.Forever-round)
	}
	if rounds := w.deadline.Allowed / round; rounds <= maxRounds {
		return int(rounds) + 1
	}
	return 2
}
