package ctl

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A route is a path through the states, by the numbers of its edges.
type route struct {
	*kripke
	edges []int32
	at    int32
	loop  int
}

// trace turns the explanation into a whole run, or as much of one as is
// explored. It is nil if the explanation is.
func (e *explanation) trace(info *system.Info, sys system.System) (*engine.Trace, error) {
	if e == nil {
		return nil, nil
	}
	r := &route{kripke: e.kripke, loop: -1}
	for i := range len(e.path) - 1 {
		if i == e.loop {
			r.loop = len(r.edges)
		}
		if from, to := e.path[i], e.path[i+1]; !slices.Contains(e.next.Successors(from), to) {
			r.extend(r.isSilent, func(edge int32) bool {
				w := e.world(to)
				return !r.isSilent(edge) && r.states.To[edge] == w.state && r.classes.of[r.space.Step[edge]] == w.class
			})
		}
	}
	t := &engine.Trace{Decisive: -1, Offence: -1}
	if r.loop < 0 {
		t.Decisive = len(r.edges) - 1
		t.Partial = !r.finish(e.world(e.here()).ends)
	}
	outcome := system.Endless
	if r.space.IsFinal(r.at) {
		outcome = r.space.At(r.at).Outcome()
	}
	var err error
	t.Run, err = system.Lift(info, sys, r.space.Moves(r.edges), r.loop, outcome)
	if err != nil {
		return nil, err
	}
	if r.loop < 0 && !t.Partial && e.stops(e.here()) {
		t.Decisive = len(t.Steps)
	} else if len(t.Steps) != len(r.edges) {
		t.Decisive = r.inRun(t.Decisive, t.Steps)
	}
	if len(t.Steps) == len(r.edges) {
		t.Parts = e.partsAlong(r.edges)
	}
	return t, nil
}

// inRun returns the place in a lifted run of one of the edges, or -1 unless the formula names its step.
func (r *route) inRun(edge int, run []system.StepID) int {
	named, at := r.query.Steps(), -1
	if edge < 0 || !slices.Contains(named, r.space.Step[r.edges[edge]]) {
		return -1
	}
	for _, e := range r.edges[:edge+1] {
		if step := r.space.Step[e]; slices.Contains(named, step) {
			at += 1 + slices.Index(run[at+1:], step)
		}
	}
	return at
}

// maxParts is how many parts of a formula are followed along a run.
const maxParts = 24

// partsAlong says after each edge which parts of the formula are true, and which are false.
func (l *labeller) partsAlong(edges []int32) [][]string {
	var parts []*Formula
	var texts []string
	l.query.Formula.Walk(func(f *Formula) {
		if len(parts) < maxParts && !slices.Contains(texts, f.String()) {
			parts, texts = append(parts, f), append(texts, f.String())
		}
	})
	along, n := make([][]string, len(edges)), l.initial
	for i, edge := range edges {
		if !l.isSilent(edge) {
			n = l.enter(l.states.To[edge], l.classes.of[l.space.Step[edge]])
		}
		for j, f := range parts {
			if l.where(f, false).has(n) {
				along[i] = append(along[i], "true: "+texts[j])
			} else if !l.where(f, true).has(n) {
				along[i] = append(along[i], "false: "+texts[j])
			}
		}
	}
	return along
}

// extend adds a shortest way along some edges that ends with a goal edge.
func (r *route) extend(along, goal func(edge int32) bool) bool {
	via := map[int32]int32{r.at: -1}
	for queue := []int32{r.at}; len(queue) > 0; queue = queue[1:] {
		for e := r.states.First[queue[0]]; e < r.states.First[queue[0]+1]; e++ {
			to := r.states.To[e]
			if goal(e) {
				start := len(r.edges)
				for ; e >= 0; e = via[r.states.Source(e)] {
					r.edges = append(r.edges, e)
				}
				slices.Reverse(r.edges[start:])
				r.at = to
				return true
			}
			if _, met := via[to]; !met && along(e) {
				via[to], queue = e, append(queue, to)
			}
		}
	}
	return false
}

// reach goes to a state that is a goal, along some edges.
func (r *route) reach(along func(edge int32) bool, goal func(state int32) bool) bool {
	return goal(r.at) || r.extend(along, func(e int32) bool { return along(e) && goal(r.states.To[e]) })
}

// finish goes on to the given end, or else to any end or loop that cannot be left.
func (r *route) finish(ends prospect) bool {
	if ends != 0 {
		return r.reach(r.isSilent, func(s int32) bool { return r.space.IsFinal(s) && r.ahead[s] == ends })
	}
	plain := func(e int32) bool { return !r.steps[r.space.Step[e]].Injected }
	every := func(int32) bool { return true }
	if r.reach(plain, r.space.IsFinal) || r.reach(every, r.space.IsFinal) {
		return true
	}
	trapped := newSet(r.space.Len())
	for _, s := range slices.Concat(r.states.Traps()...) {
		trapped.put(s, true)
	}
	if !r.reach(every, trapped.has) {
		return false
	}
	start := r.at
	r.loop = len(r.edges)
	return r.extend(every, func(e int32) bool { return r.states.To[e] == start })
}
