package engine

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// The checks in this file ask whether certain steps can occur.

// A suspect is a written activity with some of its steps.
type suspect struct {
	at    *system.Activity
	steps []system.StepID
}

// suspects groups the steps that pass a test by activity.
func (q *question) suspects(test func(*system.Step) bool) []*suspect {
	var list []*suspect
	known := map[offender]*suspect{}
	for i := range q.info.Steps {
		if step := &q.info.Steps[i]; step.At != nil && test(step) {
			s := known[offenderOf(step.At)]
			if s == nil {
				s = &suspect{at: step.At}
				known[offenderOf(step.At)], list = s, append(list, s)
			}
			s.steps = append(s.steps, system.StepID(i))
		}
	}
	return list
}

// A census knows which steps have been seen to occur, and which never do.
type census struct {
	*question
	seen, never []bool
}

func (c *census) occurs(s *suspect) bool {
	return slices.ContainsFunc(s.steps, func(x system.StepID) bool { return c.seen[x] })
}

// open returns the steps that may still show one of the suspects to occur.
func (c *census) open(suspects []*suspect) (steps []system.StepID) {
	for _, s := range suspects {
		if !c.occurs(s) {
			steps = append(steps, s.steps...)
		}
	}
	return slices.DeleteFunc(steps, func(x system.StepID) bool { return c.never[x] })
}

// batch is how many suspects are watched at once in a model that is sliced to them.
const batch = 4

// takeCensus finds out for each suspect whether one of its steps occurs.
func (q *question) takeCensus(suspects []*suspect) (*census, error) {
	c := &census{q, make([]bool, len(q.info.Steps)), make([]bool, len(q.info.Steps))}
	if len(suspects) == 0 {
		return c, nil
	}
	size := len(suspects)
	if p := q.prover(); p != nil {
		opts := q.opts
		opts.Watch = c.open(suspects)
		some, none := p.Occurring(opts)
		c.mark(c.seen, some)
		c.mark(c.never, none)
		suspects, size = slices.DeleteFunc(slices.Clone(suspects), c.occurs), batch
		if len(suspects) > 2*batch {
			if err := c.glance(suspects); err != nil {
				return c, err
			}
		}
	}
	for group := range slices.Chunk(suspects, size) {
		if err := c.settle(group); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (c *census) mark(set []bool, steps []system.StepID) {
	for _, s := range steps {
		set[s] = true
	}
}

// settle explores the system with the open steps watched, until all suspects
// have been seen. A watched step that can occur also does with stubborn sets,
// unless they put it off for ever, which leaves a loop that cannot be left.
func (c *census) settle(suspects []*suspect) error {
	opts := c.opts
	for opts.Watch = c.open(suspects); len(opts.Watch) > 0; opts.Watch = c.open(suspects) {
		sys, err := c.model.System(c.ctx, opts)
		if err != nil {
			return err
		}
		if isSketchy(sys) {
			return c.settleByRuns(suspects)
		}
		s := c.newSearch(sys, goal{against: never(), opts: opts})
		if err := c.count(s.space, suspects); err != nil || !s.space.Complete() {
			return err
		}
		if !s.product.reduced || len(s.space.Graph().Traps()) == 0 {
			c.mark(c.never, c.open(suspects))
			break
		}
		opts.Reduce &^= system.Stubborn
	}
	return nil
}

// glanceStates is how many states are spent on many suspects together.
const glanceStates = 6000

// glance looks for all suspects in one search, which settles them if the model is small.
func (c *census) glance(suspects []*suspect) error {
	opts := c.opts
	opts.Watch, opts.Reduce = c.open(suspects), opts.Reduce&^(system.Prove|system.Stubborn)
	sys, err := c.model.System(c.ctx, opts)
	if err != nil {
		return err
	}
	budget := graph.NewBudget(c.ctx, graph.Limits{MaxStates: glanceStates, MaxBytes: graph.SmallBytes})
	defer budget.Close()
	space, err := graph.Explore(sys, budget)
	c.mark(c.seen, space.Step)
	if err == nil {
		c.result.Bounded = c.result.Bounded || space.Bounded
		c.mark(c.never, c.open(suspects))
	}
	return nil
}

// settleByRuns looks for a run of the whole model with each suspect.
func (c *census) settleByRuns(suspects []*suspect) error {
	for _, s := range suspects {
		steps := c.open([]*suspect{s})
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

// count marks the steps of a space as it grows.
func (c *census) count(space *graph.Space, suspects []*suspect) error {
	for counted := 0; !space.Complete(); {
		_, err := space.Expand()
		c.result.Bounded = c.result.Bounded || space.Bounded
		c.mark(c.seen, space.Step[counted:])
		counted = len(space.Step)
		for len(suspects) > 0 && c.occurs(suspects[0]) {
			suspects = suspects[1:]
		}
		switch {
		case len(suspects) == 0:
			return nil
		case err != nil:
			return err
		case space.Pump != nil && space.Len() > pumpGrace:
			return space.Pump.Err()
		}
	}
	return nil
}

func (q *question) findDead() error {
	if q.info.Unstartable {
		q.report(Finding{At: q.info.Activities[0], Message: `Nothing creates an instance, so no activity ever runs: no receive or pick has createInstance="yes".`})
		return nil
	}
	q.opts.Faults = system.AllFaults
	if _, proves := q.model.(system.Prover); !proves {
		q.opts.Aspect = system.Occurrence
	}
	suspects := q.suspects(func(s *system.Step) bool { return s.At.Work && !s.OnDemand && !s.Instead })
	c, err := q.takeCensus(suspects)
	spared := map[offender]bool{}
	for _, s := range suspects {
		spared[offenderOf(s.at)] = c.occurs(s) || len(c.open([]*suspect{s})) > 0
	}
	for _, a := range q.info.Activities {
		if a.Work && !spared[offenderOf(a)] {
			q.report(Finding{At: a, Message: fmt.Sprintf("No run reaches %s.", describe(a))})
		}
	}
	return err
}

// findBreaking reports the activities with a step that breaks the check.
func (q *question) findBreaking(check system.Aspect) error {
	suspects := q.suspects(func(s *system.Step) bool { return s.Shows == check })
	c, err := q.takeCensus(suspects)
	for _, s := range suspects {
		if !c.occurs(s) {
			continue
		}
		f := Finding{At: s.at, Message: breach(check, s.at)}
		if err == nil && q.canShow() {
			f.Trace, err = q.showStep(s)
			if f.Trace == nil && err == nil {
				continue // a reduced system had a run that data rules out
			}
		}
		q.report(f)
	}
	return err
}

// showStep returns a run with one of the suspect's steps, or nil.
func (q *question) showStep(s *suspect, outcomes ...system.Outcome) (*Trace, error) {
	f := atom(absence(s.steps))
	t, err := q.findPlainRun(q.goal(f, outcomes...))
	if t != nil {
		t.Decisive = settles(f, t)
		t.Offence = t.Decisive
	}
	return t, err
}

// findUnhandled reports where the faults come from that end the process.
func (q *question) findUnhandled() error {
	anyhow := q.goal(never(), system.Faulted)
	if p, err := q.find(anyhow); p == nil {
		return err
	}
	var err error
	for _, s := range q.suspects(func(s *system.Step) bool { return s.Shows == system.UncaughtFaults }) {
		err = q.tryUnhandled(s)
		if err != nil {
			break
		}
	}
	if len(q.result.Findings) == 0 {
		f := Finding{Message: "A fault that nothing catches can end the process."}
		if err == nil {
			f.Trace, err = q.findPlainRun(anyhow)
			if f.Trace == nil && err == nil {
				return nil // a reduced system had a run that data rules out
			}
		}
		q.report(f)
	}
	return err
}

func (q *question) tryUnhandled(s *suspect) error {
	f, fault := Finding{At: s.at}, "a fault"
	if q.canShow() {
		var err error
		f.Trace, err = q.showStep(s, system.Faulted)
		if f.Trace == nil {
			return err
		}
		if name := q.info.Steps[f.Trace.symbol(f.Trace.Offence)].Fault; name != "unforeseen" {
			fault = "the fault " + name
		}
	} else if found, err := q.exists(q.goal(atom(absence(s.steps)), system.Faulted)); !found {
		return err
	}
	f.Message = fmt.Sprintf("Nothing catches %s from %s, so it ends the process.", fault, describe(s.at))
	q.report(f)
	return nil
}
