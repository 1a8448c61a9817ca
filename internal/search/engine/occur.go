package engine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Candidate is a written activity with some of its steps.
type Candidate struct {
	At    *system.Activity
	Steps []system.StepID
}

// Candidates groups the steps that pass a test by activity.
func (p *Pass) Candidates(test func(*system.Step) bool) []*Candidate {
	var list []*Candidate
	known := map[Offender]*Candidate{}
	for i := range p.Info.Steps {
		if step := &p.Info.Steps[i]; step.At != nil && test(step) {
			c := known[OffenderOf(step.At)]
			if c == nil {
				c = &Candidate{At: step.At}
				known[OffenderOf(step.At)], list = c, append(list, c)
			}
			c.Steps = append(c.Steps, system.StepID(i))
		}
	}
	return list
}

// A Coverage knows which steps have been seen to occur, and which never do.
type Coverage struct {
	*question
	seen, never []bool
}

// Occurs reports whether one of the candidate's steps has been seen to occur.
func (c *Coverage) Occurs(s *Candidate) bool {
	return slices.ContainsFunc(s.Steps, func(x system.StepID) bool { return c.seen[x] })
}

// Never reports whether it is certain that none of the candidate's steps occurs.
func (c *Coverage) Never(s *Candidate) bool { return !c.Occurs(s) && len(c.open([]*Candidate{s})) == 0 }

// open returns the steps that may still show one of the candidates to occur.
func (c *Coverage) open(candidates []*Candidate) (steps []system.StepID) {
	for _, s := range candidates {
		if !c.Occurs(s) {
			steps = append(steps, s.Steps...)
		}
	}
	return slices.DeleteFunc(steps, func(x system.StepID) bool { return c.never[x] })
}

// batch is how many candidates are watched at once in a model that is sliced to them.
const batch = 4

// Cover finds out for each candidate whether one of its steps occurs. With an
// error it returns what it has found out so far.
func (p *Pass) Cover(candidates []*Candidate) (*Coverage, error) {
	c := p.q.newCoverage()
	if err := c.budget.Err(); err != nil || len(candidates) == 0 {
		return c, err
	}
	size := len(candidates)
	if c.prove(candidates) {
		candidates, size = slices.DeleteFunc(slices.Clone(candidates), c.Occurs), batch
		if len(candidates) > 2*batch {
			if err := c.searchTogether(candidates); err != nil {
				return c, err
			}
		}
	}
	for group := range slices.Chunk(candidates, size) {
		if err := c.settle(group); err != nil {
			return c, err
		}
	}
	return c, nil
}

// prove marks what the model knows without a search. It reports whether the model could be asked.
func (c *Coverage) prove(candidates []*Candidate) bool {
	prover, ok := c.model.(system.Prover)
	if !ok || !c.opts.Reduce.Has(system.Prove) {
		return false
	}
	c.exclude(candidates)
	opts := c.opts
	opts.Watch = c.open(candidates)
	if len(opts.Watch) > 0 {
		c.mark(c.seen, prover.Occurring(c.ctx, opts))
	}
	return true
}

func (c *Coverage) exclude(candidates []*Candidate) {
	if opts := c.opts; opts.Reduce.Has(system.Prove) {
		opts.Watch = c.open(candidates)
		c.mark(c.never, system.Never(c.ctx, c.model, opts))
	}
}

// Possible leaves out the candidates of which it is cheap to tell that they never occur.
func (p *Pass) Possible(candidates []*Candidate) ([]*Candidate, error) {
	c := p.q.newCoverage()
	c.exclude(candidates)
	candidates = slices.DeleteFunc(candidates, c.Never)
	if _, ok := c.model.(system.Prover); ok && len(candidates) > 2*batch && c.opts.Reduce.Has(system.Prove) {
		if err := c.searchTogether(candidates); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(candidates, c.Never), nil
}

func (q *question) newCoverage() *Coverage {
	return &Coverage{q, make([]bool, len(q.info.Steps)), make([]bool, len(q.info.Steps))}
}

func (c *Coverage) mark(set []bool, steps []system.StepID) {
	for _, s := range steps {
		set[s] = true
	}
}

// settle explores the system with the open steps watched, until all candidates
// have been seen. A watched step that can occur also does with stubborn sets,
// unless they put it off for ever, which leaves a loop that cannot be left.
func (c *Coverage) settle(candidates []*Candidate) error {
	opts := c.opts
	opts.Unordered = true
	for opts.Watch = c.open(candidates); len(opts.Watch) > 0; opts.Watch = c.open(candidates) {
		if c.refineFirst && c.canRefine(opts) {
			return c.settleByRuns(candidates)
		}
		sys, err := c.system(opts)
		if err != nil {
			return err
		}
		if system.OverApproximates(sys) {
			return c.settleByRuns(candidates)
		}
		s := c.newSearch(sys, goal{against: never(), opts: opts})
		if err := c.count(s, candidates); err != nil || s.proved {
			return err
		}
		if !s.space.Complete() {
			return c.settleByRuns(candidates)
		}
		if !s.product.reduced || len(s.space.Graph().Traps()) == 0 {
			c.mark(c.never, c.open(candidates))
			break
		}
		opts.Reduce &^= system.Stubborn
	}
	return nil
}

// togetherStates is how many states are spent on many candidates together.
const togetherStates = 6000

// searchTogether looks for all candidates in one search, which settles them if the model is small.
func (c *Coverage) searchTogether(candidates []*Candidate) error {
	opts := exactly(c.opts, system.AllReductions&^system.Stubborn)
	opts.Watch = c.open(candidates)
	sys, err := c.model.System(c.ctx, opts)
	if err != nil {
		return err
	}
	budget := c.budget.Within(togetherStates)
	defer budget.Close()
	space, err := graph.Explore(sys, budget)
	c.mark(c.seen, space.Step)
	if err == nil {
		c.result.Bounded = c.result.Bounded || space.Bounded
		c.mark(c.never, c.open(candidates))
	}
	return nil
}

// settleByRuns looks for a run of the whole model with each candidate.
func (c *Coverage) settleByRuns(candidates []*Candidate) error {
	for _, s := range candidates {
		steps := c.open([]*Candidate{s})
		if len(steps) == 0 {
			continue
		}
		t, err := c.findRun(c.goal(atom(absence(steps))))
		if err != nil {
			return err
		}
		if t != nil {
			c.mark(c.seen, t.Steps)
		} else {
			c.mark(c.never, steps)
		}
	}
	return nil
}

// count marks the steps of a space as it grows. It stops once all candidates have been
// seen, or abstractions are the better way.
func (c *Coverage) count(s *search, candidates []*Candidate) error {
	space := s.space
	var asked shortcuts
	for counted := 0; !space.Complete(); {
		_, err := space.Expand()
		c.result.Bounded = c.result.Bounded || space.Bounded
		c.mark(c.seen, space.Step[counted:])
		counted = len(space.Step)
		c.tryShortcut(&asked, space, candidates)
		for len(candidates) > 0 && !c.isOpen(candidates[0]) {
			candidates = candidates[1:]
		}
		switch {
		case len(candidates) == 0:
			return nil
		case err != nil:
			return err
		case s.abstractionDue() && c.abstractSteps(s, candidates):
			return nil
		case space.Len() > refineAfter && c.canRefine(c.opts):
			return nil
		case space.Pump != nil && space.Len() > pumpGrace:
			return space.Pump.Err()
		}
	}
	return nil
}
