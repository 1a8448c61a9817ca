package session

import (
	"context"
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A task is one entry of the report while it is being made.
type task struct {
	file string
	// subject is dropped once nothing is left to search.
	subject *rules.Subject
	info    *system.Info
	err     error
	process *result.Process
	// refusals say which rules cannot be checked on this kind of model.
	refusals []error
	// results and failures have a place for each rule; failures has two more,
	// for the built-in checks and for the count of states.
	rules    []*rules.Rule
	results  []*result.Result
	failures []error
	builtins []*result.Result
	// waiting numbers the rules, if one has a name which no process had shown.
	waiting []int
	// postponed is set if the whole task waits for such a name, without its model.
	postponed bool
	// outlined is set if info has neither activities nor steps.
	outlined     bool
	inOtherShard bool
}

// start binds the rules to a model that has been read, and checks those that are ready.
func (c *session) start(ctx context.Context, t *task) {
	if t.err == nil {
		t.err = c.bind(t)
	}
	if t.err != nil {
		t.subject = nil
		return
	}
	s := t.subject
	t.info = s.Model.Info()
	if !c.searching {
		return
	}
	// The rules share a budget. So if one waits, all do, or their shares would depend on which file was read first.
	mustWait := slices.ContainsFunc(s.Rules, func(b *rules.Binding) bool { return !c.rules.IsSound(b.Rule) })
	if mustWait && c.isLarge(t) && !t.postponed {
		t.postponed = true
		c.release(t)
		return
	}
	t.process = &result.Process{File: s.File, Name: t.info.Name, SHA256: digest(s.File), Info: t.info, Warnings: t.info.Warnings}
	c.noteInputs(s)
	n := len(s.Rules)
	t.results, t.failures = make([]*result.Result, n), make([]error, n+2)
	var searches sync.WaitGroup
	c.search(&searches, t, n, func() (err error) {
		t.builtins, err = c.checkBuiltins(ctx, s)
		return err
	})
	var ready []int
	for i, b := range s.Rules {
		t.rules = append(t.rules, b.Rule)
		if mustWait {
			t.waiting = append(t.waiting, i)
		} else {
			ready = append(ready, i)
		}
	}
	if c.opts.Reference {
		c.search(&searches, t, n+1, func() error { return c.countStates(ctx, t) })
	}
	c.searchRules(ctx, t, ready)
	searches.Wait()
	if len(t.waiting) == 0 {
		c.release(t)
	}
}

func (c *session) bind(t *task) (err error) {
	defer source.Guard(t.file, &err)
	t.refusals = c.rules.Bind(t.subject)
	return nil
}

// resume checks the rules whose names have turned up in other processes. If a
// file could not be read they may be in that one, which must not hide these results.
func (c *session) resume(ctx context.Context, t *task) {
	if t.postponed {
		c.load(t)
		c.start(ctx, t)
	}
	if len(t.waiting) == 0 {
		return
	}
	c.searchRules(ctx, t, slices.DeleteFunc(t.waiting, func(i int) bool {
		r := t.rules[i]
		return !c.rules.IsSound(r) && (r.Disputed || !c.unreadable.Load())
	}))
	c.release(t)
}

// searchRules gives each of some rules its first share of work, and then the hard ones their second.
func (c *session) searchRules(ctx context.Context, t *task, numbers []int) {
	s := t.subject
	var searches sync.WaitGroup
	weights, unfinished := make([]int64, len(s.Rules)), make([]*rules.Decision, len(s.Rules))
	for _, i := range numbers {
		c.search(&searches, t, i, func() error {
			b, work := s.Rules[i], c.account(s, firstShare)
			d, err := c.decideRule(ctx, s, b, work)
			if err == nil && work.Overdrawn() {
				weights[i], unfinished[i] = weight(c.isOpen(s, b, d)), d
			} else if err == nil {
				t.results[i] = c.record(s, b, d)
			}
			return err
		})
	}
	searches.Wait()
	for i, share := range secondShares(weights) {
		if unfinished[i] == nil {
			continue
		}
		c.search(&searches, t, i, func() (err error) {
			b, d := s.Rules[i], unfinished[i]
			if share > firstShare {
				d, err = c.decideRule(ctx, s, b, c.account(s, share))
			}
			if err == nil {
				t.results[i] = c.record(s, b, d)
			}
			return err
		})
	}
	searches.Wait()
}

// search starts do when there is a slot for it, and keeps its error in place i.
func (c *session) search(searches *sync.WaitGroup, t *task, i int, do func() error) {
	c.slots <- struct{}{}
	searches.Go(func() {
		defer func() { <-c.slots }()
		defer source.Guard(t.file, &t.failures[i])
		t.failures[i] = do()
	})
}

func (c *session) countStates(ctx context.Context, t *task) error {
	ctx, config, cancel := c.limit(ctx, t.subject.Config, t.file, "counting states")
	defer cancel()
	n, err := engine.CountStates(ctx, t.subject.Model, config)
	if err == nil {
		t.process.LTSStates = n
	}
	if graph.IsLimit(err) {
		return nil
	}
	return err
}

func (t *task) finish() *result.Process {
	for i, r := range t.results {
		if t.rules[i].Disputed {
			t.results[i] = nil
		} else if r != nil {
			r.Warnings = t.rules[i].Warnings
		}
	}
	results := slices.DeleteFunc(t.results, func(r *result.Result) bool { return r == nil })
	t.process.Results = append(results, t.builtins...)
	return t.process
}
