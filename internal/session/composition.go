package session

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/deploy"
	"github.com/bpelcheck/bpelcheck/internal/deploy/wiring"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// compose puts one task for all the models that were read in place of theirs.
func (c *session) compose(ctx context.Context) {
	var models []system.Model
	var members []rules.Member
	c.tasks = slices.DeleteFunc(c.tasks, func(t *task) bool {
		if t.err == nil {
			models, members = append(models, t.subject.Model), append(members, t.subject.Members...)
		}
		return t.err == nil
	})
	if len(models) == 0 {
		return
	}
	t := &task{file: members[0].File}
	c.tasks = append(c.tasks, t)
	var model system.Model
	model, t.err = c.join(ctx, models)
	if t.err == nil {
		t.subject = rules.NewSubject(t.file, model)
		t.subject.Members = members
	}
	c.start(ctx, t)
}

func (c *session) join(ctx context.Context, models []system.Model) (model system.Model, err error) {
	defer source.Guard(models[0].Info().File, &err)
	var overrides []wiring.Override
	for _, f := range c.rules.Files {
		for _, w := range f.Wiring {
			overrides = append(overrides, wiring.Override{From: w.From.Value, To: w.To.Value, File: f.Path, Line: w.From.Pos.Line})
		}
	}
	return deploy.Compose(ctx, models, deploy.Options{Overrides: overrides, Root: c.opts.Root, Map: c.rules.Imports(models[0].Info().File), Cache: c.cache})
}
