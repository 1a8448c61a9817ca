package session

import (
	"context"
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A unit is one entry of the report while it is being made.
type unit struct {
	file string
	// subject is dropped once nothing is left to search.
	subject *Subject
	info    *system.Info
	err     error
	process *Process
	// refusals say which rules cannot be judged on this kind of model.
	refusals []error
	// results and failures have a place for each rule; failures has two more,
	// for the built-in checks and for the count of states.
	rules    []*Rule
	results  []*Result
	failures []error
	builtins []*Result
	// waiting numbers the rules that have a name which no process had shown.
	waiting []int
}

// start binds the rules to a model that has been read, and judges what can be judged.
func (c *session) start(ctx context.Context, u *unit) {
	if u.err == nil {
		u.err = c.bind(u)
	}
	if u.err != nil {
		u.subject = nil
		return
	}
	s := u.subject
	u.info = s.Model.Info()
	if !c.judging {
		return
	}
	u.process = &Process{File: s.File, Name: u.info.Name, Info: u.info, Warnings: u.info.Warnings}
	n := len(s.Rules)
	u.results, u.failures = make([]*Result, n), make([]error, n+2)
	var searches sync.WaitGroup
	c.search(&searches, u, n, func() (err error) {
		u.builtins, err = c.judgeBuiltins(ctx, s)
		return err
	})
	for i, b := range s.Rules {
		u.rules = append(u.rules, b.Rule)
		if c.isSound(b.Rule) {
			c.searchRule(ctx, &searches, u, i)
		} else {
			u.waiting = append(u.waiting, i)
		}
	}
	if c.opts.Reference {
		c.search(&searches, u, n+1, func() error { return c.countStates(ctx, u) })
	}
	searches.Wait()
	if len(u.waiting) == 0 {
		u.subject = nil
	}
}

func (c *session) bind(u *unit) (err error) {
	defer Guard(u.file, &err)
	u.refusals = u.subject.bind(c.booksOf(u.subject.members), &c.opts, &c.seen)
	return nil
}

// isSound reports whether nothing is known, so far, to be wrong with a rule.
func (c *session) isSound(r *Rule) bool { return !r.disputed && len(c.unknown(r, required)) == 0 }

// resume judges the rules whose names have turned up in other processes. If a
// file could not be read they may be in that one, which must not hide these results.
func (c *session) resume(ctx context.Context, u *unit) {
	if len(u.waiting) == 0 {
		return
	}
	var searches sync.WaitGroup
	for _, i := range u.waiting {
		if r := u.rules[i]; c.isSound(r) || !r.disputed && c.unreadable.Load() {
			c.searchRule(ctx, &searches, u, i)
		}
	}
	searches.Wait()
	u.subject = nil
}

func (c *session) searchRule(ctx context.Context, searches *sync.WaitGroup, u *unit, i int) {
	s := u.subject
	c.search(searches, u, i, func() (err error) {
		u.results[i], err = c.judgeRule(ctx, s, s.Rules[i])
		return err
	})
}

// search starts do when there is a slot for it, and keeps its error in place i.
func (c *session) search(searches *sync.WaitGroup, u *unit, i int, do func() error) {
	c.slots <- struct{}{}
	searches.Go(func() {
		defer func() { <-c.slots }()
		defer Guard(u.file, &u.failures[i])
		u.failures[i] = do()
	})
}

func (c *session) countStates(ctx context.Context, u *unit) error {
	ctx, config, cancel := c.limit(ctx, u.subject.Config, u.file, "counting states")
	defer cancel()
	n, err := engine.CountStates(ctx, u.subject.Model, config)
	if err == nil {
		u.process.LTSStates = n
	}
	if graph.IsLimit(err) {
		return nil
	}
	return err
}

func (u *unit) finish() *Process {
	for i, result := range u.results {
		if u.rules[i].disputed {
			u.results[i] = nil
		} else if result != nil {
			result.Warnings = u.rules[i].caveats
		}
	}
	results := slices.DeleteFunc(u.results, func(r *Result) bool { return r == nil })
	u.process.Results = append(results, u.builtins...)
	return u.process
}
