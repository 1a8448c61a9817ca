package session

import (
	"context"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// limit gives one search its time and its line of progress.
func (c *session) limit(ctx context.Context, config engine.Config, file, what string) (context.Context, engine.Config, context.CancelFunc) {
	cancel := func() {}
	if c.opts.Timeout != 0 {
		ctx, cancel = context.WithTimeout(ctx, c.opts.Timeout)
	}
	if c.opts.Progress != nil {
		config.Limits.Progress = func(states int) {
			if ctx.Err() == nil { // or else nobody may be waiting
				c.notify(func(p *Progress) { p.File, p.Rule, p.States = file, what, states })
			}
		}
	}
	return ctx, config, cancel
}

// grace is how long a search has to report what it found, once its time is up.
const grace = 500 * time.Millisecond

// promptly returns the answer of a search, or an undecided one soon after the
// context has ended. A search looks at the context, but the analysis of a huge
// model before it does not. That is left to run out, and its answer is dropped.
func promptly(ctx context.Context, file string, search func() (*engine.Result, error)) (*engine.Result, error) {
	stopped := func() (*engine.Result, error) {
		return &engine.Result{Verdict: engine.Undecided, Limit: graph.Stopped(ctx).Error()}, nil
	}
	if ctx.Err() != nil {
		return stopped()
	}
	var answer *engine.Result
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer source.Guard(file, &err)
		answer, err = search()
	}()
	select {
	case <-done:
		return answer, err
	case <-ctx.Done():
	}
	select {
	case <-done:
		return answer, err
	case <-time.After(grace):
		return stopped()
	}
	return search()
}
