package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A question is the searches for one rule or check, which share its limits.
type question struct {
	ctx       context.Context
	model     system.Model
	info      *system.Info
	reference bool
	opts      system.Query
	budget    *graph.Budget
	result    Result
	// blamed gives the index in result.Findings of each activity and part.
	blamed map[blamed]int
	// shown counts the work of the runs made so far.
	shown int
	// whole is the reference engine's latest transition system.
	whole *explicit
}

// An offender is a written activity: copies of one are the same.
type offender struct{ file, key string }

// blamed is what tells findings apart.
type blamed struct {
	offender
	part string
}

func offenderOf(a *system.Activity) offender {
	if a == nil {
		return offender{}
	}
	return offender{a.File, a.Key}
}

func ask(ctx context.Context, model system.Model, cfg Config) *question {
	return &question{
		ctx: ctx, model: model, info: model.Info(), reference: cfg.Reference, opts: cfg.options(),
		budget: graph.NewBudget(ctx, cfg.Limits), blamed: map[blamed]int{},
	}
}

// answer closes the question, whose searches ended with err.
func (q *question) answer(err error) (*Result, error) {
	defer q.budget.Close()
	r := q.result
	r.States, r.Verdict, r.Faults = q.budget.States, Holds, cmp.Or(r.Faults, q.opts.Faults)
	if err != nil && !graph.IsLimit(err) {
		return nil, err
	}
	if err != nil {
		r.Verdict, r.Limit = Undecided, err.Error()
	}
	if len(r.Findings) > 0 {
		r.Verdict = Violated
	}
	if r.Verdict == Holds && r.Bounded {
		r.Assumes = []string{assumedBounds(q.info, q.opts.Bounds.OrDefault())}
	}
	return &r, nil
}

// report adds a finding, unless its activity and part have one that is no milder.
func (q *question) report(f Finding) {
	key := blamed{offenderOf(f.At), f.Part}
	i, known := q.blamed[key]
	switch {
	case !known:
		q.blamed[key] = len(q.result.Findings)
		q.result.Findings = append(q.result.Findings, f)
	case q.result.Findings[i].Mild && !f.Mild:
		q.result.Findings[i] = f
	}
}

// maxShown bounds the work that one built-in check spends on runs, each of which
// costs its steps and the model's activities. Later findings come without a run,
// or thousands of findings in a huge process would take quadratic time.
const maxShown = 50_000

func (q *question) canShow() bool { return q.shown < maxShown }

// A goal describes the runs that a search looks for.
type goal struct {
	// against is false of them.
	against *formula
	// outcomes, unless empty, lists how they may end.
	outcomes []system.Outcome
	// early accepts a path as soon as the formula can no longer be true.
	early bool
	opts  system.Query
}

func (q *question) goal(against *formula, outcomes ...system.Outcome) goal {
	return goal{against: against, outcomes: outcomes, opts: q.opts}
}

func (g *goal) judges(o system.Outcome) bool {
	return len(g.outcomes) == 0 || slices.Contains(g.outcomes, o)
}

// A path is what a search has found in one system.
type path struct {
	sys     system.System
	moves   []system.Move
	loop    int // where the lap of an endless run starts, or -1
	outcome system.Outcome
	partial bool
}

// find returns a path that meets the goal, or nil if there is none.
func (q *question) find(g goal) (*path, error) {
	if err := q.budget.Err(); err != nil {
		return nil, err
	}
	g.opts.Watch = g.against.needed(q.info)
	if q.reference {
		return q.findInWhole(g)
	}
	return q.findLazily(g)
}

// errNotReplayed says that a path of a reduced system has no counterpart in the whole.
var errNotReplayed = errors.New("a run of the reduced process could not be replayed")

// Retries is told, unless it is nil, each time that a path could not be replayed.
// Tests use it to see that the reductions do not merely fall back.
var Retries func(error)

// retrying runs a search. If its run cannot be replayed, it searches again with
// exact slices, and then without any.
func retrying(opts system.Query, search func(system.Query) error) error {
	err := search(opts)
	for _, suspect := range []system.Reductions{system.Prove, system.Slice} {
		if errors.Is(err, errNotReplayed) && opts.Reduce.Has(suspect) {
			if Retries != nil {
				Retries(err)
			}
			opts.Reduce &^= suspect
			err = search(opts)
		}
	}
	return err
}

// findRun is find for a run that is going to be shown.
func (q *question) findRun(g goal) (t *Trace, err error) {
	err = retrying(g.opts, func(opts system.Query) error {
		g.opts = opts
		p, err := q.find(g)
		t = nil
		if p != nil {
			t, err = q.lift(p)
		}
		return err
	})
	return t, err
}

// exists reports whether the whole model has a run that meets the goal.
func (q *question) exists(g goal) (bool, error) {
	quick := g
	quick.early = len(g.outcomes) == 0
	p, err := q.find(quick)
	if p == nil || !isSketchy(p.sys) {
		return p != nil, err
	}
	t, err := q.findRun(g)
	return t != nil, err
}

func isSketchy(sys system.System) bool {
	s, ok := sys.(system.Sketch)
	return ok && s.Sketchy()
}

// lift makes a run of the unreduced model out of a path.
func (q *question) lift(p *path) (*Trace, error) {
	t := &Trace{Decisive: -1, Offence: -1, Partial: p.partial}
	if lifter, ok := p.sys.(system.Lifter); ok {
		var err error
		t.Run, err = lifter.Lift(p.moves, p.loop)
		if err != nil {
			return nil, errors.Join(errNotReplayed, err)
		}
	} else {
		t.Run = &system.Run{Outcome: p.outcome, Loop: p.loop}
		for _, m := range p.moves {
			t.Steps = append(t.Steps, m.Step)
			if assumed := q.info.Steps[m.Step].Assumed; assumed != "" && !slices.Contains(t.Assumed, assumed) {
				t.Assumed = append(t.Assumed, assumed)
			}
		}
	}
	q.shown += len(t.Steps) + len(q.info.Activities)
	return t, nil
}
