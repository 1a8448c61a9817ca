package deploy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// mediators reads those that the messages of some models can pass through, and
// gives a gap for each whose routing plan cannot be read.
func mediators(models []system.Model, in source.Input) (found []system.Model, gaps []system.Gap) {
	finder := project.For(in)
	given := map[*project.Component]bool{}
	var composites []*project.Composite
	add := func(c *project.Composite) {
		if !slices.Contains(composites, c) {
			composites = append(composites, c)
		}
	}
	for _, m := range models {
		for _, c := range finder.Components(m.Info().File) {
			given[c] = true
			add(c.Composite)
		}
	}
	for i := 0; i < len(composites); i++ {
		for _, next := range relaysAfter(finder, composites[i]) {
			add(next)
		}
		for _, c := range composites[i].Components {
			if c.Kind != "mediator" || given[c] {
				continue
			}
			in.Path = c.Source
			if m, err := readPlan(finder, in); err == nil {
				found = append(found, m)
			} else {
				gaps = append(gaps, system.Gap{
					File: c.File, Line: c.Line, Key: "mediator " + c.Name, Missing: cmp.Or(c.Source, "the routing plan of "+c.Name),
					Message: fmt.Sprintf("the routing plan of the mediator %s cannot be read, so it is not known where its messages go, and no rule can be proved: %s",
						c.Name, source.Diagnostics(c.Source, err)[0].Message),
				})
			}
		}
	}
	return found, gaps
}

func readPlan(finder *project.Finder, in source.Input) (system.Model, error) {
	if !source.IsFile(in.Path) || !source.Within(in.Root, in.Path) || len(finder.Components(in.Path)) == 0 {
		return nil, source.Errorf(in.Path, 0, source.CodeUnreadable, "%s was not found", in.Path)
	}
	return lang.Read(in)
}

// relaysAfter lists the composites without processes that one calls, or that
// subscribe to its events. Of several copies, the nearest counts.
func relaysAfter(finder *project.Finder, from *project.Composite) (next []*project.Composite) {
	for _, reference := range from.References {
		if d := finder.Destination(reference); d.Reach == project.Inside {
			next = append(next, d.Services[0].Composite)
		}
	}
	published := map[project.Name]bool{}
	for _, c := range from.Components {
		for _, e := range c.Publishes {
			published[e.Name] = true
		}
	}
	if len(published) > 0 {
		seen := map[string]bool{}
		for _, other := range finder.Composites(from.File) {
			if !seen[other.Name] && slices.ContainsFunc(other.Components, func(c *project.Component) bool {
				return slices.ContainsFunc(c.Subscribes, func(e project.Event) bool { return published[e.Name] })
			}) {
				next = append(next, other)
			}
			seen[other.Name] = true
		}
	}
	return slices.DeleteFunc(next, func(in *project.Composite) bool {
		return slices.ContainsFunc(in.Components, func(c *project.Component) bool { return c.Kind == "bpel" || c.Kind == "bpmn" })
	})
}
