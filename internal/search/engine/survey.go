package engine

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/turn"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// show returns the run of a path, or nil if it cannot be replayed.
func (in *inspection) show(p *path, at *system.Activity) *Trace {
	t, err := in.lift(p)
	if err != nil {
		return nil
	}
	in.point(t, at)
	return t
}

const (
	// surveyStates bounds one survey, and surveyWork all those for a rule, in bytes of states.
	surveyStates = 20_000
	surveyWork   = 256 << 20
	// smallSurvey is the size up to which it does not pay to try the reductions first.
	smallSurvey = 1500
	// wholeSurvey is how many times as large as the reduced one a larger survey may be.
	wholeSurvey = 6
)

// survey explores a goal's product in full, or returns nil if that is too large.
// Reductions keep runs but not the points at which they part, so it does without
// them if it can, and else watches every branch and exit. Either way it does not
// depend on the engine. It adds its work to spent.
func (q *question) survey(g goal, spent *int) (*inspection, error) {
	g.opts = exactly(g.opts, 0)
	g.opts.Watch = g.against.needed(q.info)
	if whole, err := q.surveyWithin(g, smallSurvey, spent); whole != nil || err != nil {
		return whole, err
	}
	fewer := g
	fewer.opts.Reduce, fewer.opts.Watch = system.Slice|system.Stubborn, q.withChoices(slices.Clone(g.opts.Watch))
	reduced, err := q.surveyWithin(fewer, surveyStates, spent)
	if reduced == nil {
		return nil, err // the whole is larger still
	}
	whole, err := q.surveyWithin(g, min(surveyStates, wholeSurvey*reduced.space.Len()), spent)
	return cmp.Or(whole, reduced), err
}

func (q *question) surveyWithin(g goal, states int, spent *int) (*inspection, error) {
	sys, err := q.model.System(q.ctx, g.opts)
	if err != nil {
		return nil, err
	}
	budget := graph.NewBudget(q.ctx, graph.Limits{MaxStates: states, MaxBytes: graph.SmallBytes})
	defer budget.Close()
	p := newProduct(sys, g.against, g.opts.Reduce)
	s := &search{question: q, goal: g, sys: sys, product: p, space: graph.NewSpace(p, budget)}
	for err == nil && !s.space.Complete() {
		_, err = s.space.Expand()
	}
	*spent += s.space.Work
	if err != nil {
		return nil, graph.Stopped(q.ctx)
	}
	return &inspection{search: s, traps: s.space.Graph().Traps()}, nil
}

func (q *question) withChoices(watch []system.StepID) []system.StepID {
	for id, s := range q.info.Steps {
		if s.At != nil && !s.OnDemand && (s.Kind == system.Branch || s.Kind == system.Alarm || turn.IsExit(s.At) || turn.LastHandler(s.At) != nil) {
			watch = append(watch, system.StepID(id))
		}
	}
	slices.Sort(watch)
	return slices.Compact(watch)
}

// A Survey is the whole state space of a small model, with the points at which runs part.
type Survey struct {
	Space *graph.Space
	// Traps are the loops that cannot be left, each as its states.
	Traps [][]int32

	in *inspection
}

// Survey returns nil if the model is too large for one. how says what its runs point at.
func (p *Pass) Survey(how Pointing) (*Survey, error) {
	g := p.q.goal(never())
	g.opts.Aspect = p.aspect
	in, err := p.q.survey(g, new(int))
	if in == nil {
		return nil, err
	}
	in.Pointing = how
	return &Survey{in.space, in.traps, in}, nil
}

// RunAlong returns a run that follows some edges to a state and points at an
// activity. It returns nil if there is no room for it, or it cannot be replayed.
func (s *Survey) RunAlong(edges []int32, state int32, at *system.Activity) *Trace {
	if !s.in.canShow() {
		return nil
	}
	return s.in.show(s.in.through(edges, state), at)
}
