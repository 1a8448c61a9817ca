package session

import (
	"context"
	"errors"

	"github.com/bpelcheck/bpelcheck/internal/gate"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// CheckModels runs the built-in checks on the composition of models that need not be in
// any file. Of the options it takes only the limits, so no rules file can turn a check off.
func CheckModels(ctx context.Context, models []system.Model, opts Options) (*result.Process, error) {
	c := newSession(Options{NoSearch: true, MaxStates: opts.MaxStates, Timeout: opts.Timeout, Jobs: opts.Jobs}, nil)
	c.searching = true
	c.rules.Prepare(c.report)
	c.gate = gate.Open(c.opts.forGate(), c.rules.Files, c.paths, c.report)
	model := models[0]
	if len(models) > 1 {
		joined, err := c.join(ctx, models)
		if err != nil {
			return nil, err
		}
		model = joined
	}
	file := models[0].Info().File
	t := &task{file: file, subject: rules.NewSubject(file, model)}
	c.start(ctx, t)
	if err := errors.Join(append(t.failures, t.err, ctx.Err())...); err != nil {
		return nil, err
	}
	return t.finish(), nil
}
