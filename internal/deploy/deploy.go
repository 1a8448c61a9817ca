// Package deploy makes one system of components in any language: package wiring
// finds what is connected, and package network runs the result.
package deploy

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/deploy/wiring"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Options say how components are wired, beyond what they and their descriptors say.
type Options struct {
	Overrides []wiring.Override
	// Root, unless empty, is a folder outside which no descriptor is read.
	Root string
	// Map and Cache are those with which the models were read. Both may be nil.
	Map   map[string]string
	Cache *source.Cache
}

// Compose joins models, and the mediators between them, into one. It leaves them
// as they are. If ctx ends, the result has all the runs that it should have, and perhaps more.
func Compose(ctx context.Context, models []system.Model, opts Options) (system.Model, error) {
	if len(models) == 0 {
		return nil, errors.New("there is no process to compose")
	}
	if first, ok := models[0].(system.Joiner); ok {
		return first.Join(models[1:])
	}
	in := source.Input{Root: opts.Root, Map: opts.Map, Cache: cmp.Or(opts.Cache, new(source.Cache))}
	relays, gaps := mediators(models, in)
	models, descriptors := slices.Concat(models, relays), project.For(in)
	parts, ports := make([]part, len(models)), make([]*system.Ports, len(models))
	for i, m := range models {
		c, ok := m.(system.Component)
		if !ok {
			return nil, source.Errorf(m.Info().File, 0, "cannot-compose", "this cannot be composed with the other files, because it has no ports that --compose could wire to them; check it separately, or leave it out with --exclude")
		}
		ports[i] = c.Ports()
		parts[i] = part{component: c, ports: ports[i], crashes: system.AllFaults, settings: settingsOf(descriptors.Components(ports[i].File))}
	}
	plan, err := wiring.Find(ports, opts.Overrides, descriptors)
	if err != nil {
		return nil, err
	}
	plan.Gaps = append(plan.Gaps, gaps...)
	a := &assembler{plan: plan, parts: parts}
	return a.assemble(ctx), nil
}
