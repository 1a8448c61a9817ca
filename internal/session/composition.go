package session

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/deploy"
	"github.com/bpelcheck/bpelcheck/internal/deploy/wiring"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// compose puts one unit for all the models that were read in place of theirs.
func (c *session) compose(ctx context.Context) {
	var models []system.Model
	var members []member
	c.units = slices.DeleteFunc(c.units, func(u *unit) bool {
		if u.err == nil {
			models, members = append(models, u.subject.Model), append(members, u.subject.members...)
		}
		return u.err == nil
	})
	if len(models) == 0 {
		return
	}
	u := &unit{file: members[0].file}
	c.units = append(c.units, u)
	var model system.Model
	model, u.err = c.join(ctx, models)
	if u.err == nil {
		u.subject = newSubject(u.file, model)
		u.subject.members = members
	}
	c.start(ctx, u)
}

func (c *session) join(ctx context.Context, models []system.Model) (model system.Model, err error) {
	defer Guard(models[0].Info().File, &err)
	var overrides []wiring.Override
	for _, b := range c.books {
		for _, w := range b.Wiring {
			overrides = append(overrides, wiring.Override{From: w.From.Value, To: w.To.Value, File: b.Path, Line: w.From.Pos.Line})
		}
	}
	return deploy.Compose(ctx, models, deploy.Options{Overrides: overrides, Root: c.opts.Root})
}
