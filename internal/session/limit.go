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
			c.notify(func(p *Progress) { p.File, p.Rule, p.States = file, what, states })
		}
	}
	return ctx, config, cancel
}

// promptly returns the answer of a search, or an undecided one if its time is up before it starts.
func promptly(ctx context.Context, file string, search func() (*engine.Result, error)) (answer *engine.Result, err error) {
	defer source.Guard(file, &err)
	if stopped := graph.Stopped(ctx); stopped != nil {
		return &engine.Result{Verdict: engine.Undecided, Limit: stopped.Error()}, nil
	}
	return search()
}
