package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Pick is a selector that matches some step of an activity.
type Pick struct {
	Selector string
	// Shared says that it matches other activities too.
	Shared bool
}

// Picks lists, by activity ID, the ways to name each activity, the best first. Each is
// narrowed, by an id or a scope, until it leaves out the namesakes, if anything does.
// The bare names in aliases mean something else, and are not used.
func (x *Index) Picks(aliases map[string]bool) [][]Pick {
	p := picker{Index: x, aliases: aliases, found: map[propols.Selector][]system.StepID{}}
	steps := make([][]*system.Step, len(x.info.Activities))
	for i := range x.info.Steps {
		if s := &x.info.Steps[i]; s.At != nil {
			steps[s.At.ID] = append(steps[s.At.ID], s)
		}
	}
	all := make([][]Pick, len(steps))
	for id, a := range x.info.Activities {
		all[id] = p.picks(a, steps[id])
	}
	return all
}

type picker struct {
	*Index
	aliases map[string]bool
	found   map[propols.Selector][]system.StepID
}

func (p *picker) picks(a *system.Activity, steps []*system.Step) []Pick {
	var list []Pick
	outer := enclosing(a)
	add := func(spellings []propols.Selector) {
		if pick, ok := p.best(a, spellings); ok && !slices.Contains(list, pick) {
			list = append(list, pick)
		}
	}
	if a.Port != nil && len(a.Port.Concepts) > 0 {
		plain := len(PortNames(&system.Port{PortType: a.Port.PortType}, nil))
		add(spell(PortNames(a.Port, nil)[plain:][:1], nil, propols.Bare))
	}
	own := append([]string{a.Name}, a.Aliases...)
	add(spell(own, outer, propols.Bare, propols.Activity))
	for _, step := range steps {
		for _, s := range selectors(step) {
			if !slices.Contains([]propols.Kind{propols.Activity, propols.Started, propols.Alarm, propols.OfKind, propols.Lane}, s.Kind) {
				add(narrowed(s, outer))
			}
		}
		switch {
		case step.Kind == system.Response:
			add(narrowed(propols.Selector{Kind: propols.Response, Name: a.Port.String()}, outer))
		case step.Kind == system.Alarm && a.Parent != nil:
			add(spell(append([]string{a.Parent.Name}, a.Parent.Aliases...), enclosing(a.Parent), propols.Alarm))
		case step.IsCatch():
			add(narrowed(propols.Selector{Kind: propols.Catch, Name: step.Fault}, outer))
		case step.Started && !step.Effect:
			add(spell(own, outer, propols.Started))
		}
	}
	if p.info.Language != system.Net {
		add(spell(own, outer, propols.Done))
		add(spell(own, outer, propols.Failed))
	}
	// What means this activity alone comes first, but its end or failure never stands for it.
	rank := func(pick Pick) int {
		kind, _, _ := strings.Cut(pick.Selector, ":")
		switch {
		case slices.Contains([]propols.Kind{propols.Done, propols.Failed, propols.Fault, propols.Response, propols.Started}, propols.Kind(kind)):
			return 2
		case pick.Shared:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(list, func(a, b Pick) int { return cmp.Compare(rank(a), rank(b)) })
	return list
}

// enclosing lists the paths that lead to an activity: each named one around it, and then several of them.
func enclosing(a *system.Activity) []string {
	const enough = 8
	var single, chains []string
	chain := ""
	for outer := a.Parent; outer != nil && len(single) < enough; outer = outer.Parent {
		if name := tidy(ownName(outer)); name != "" {
			chain = strings.TrimSuffix(name+"/"+chain, "/")
			single, chains = append(single, name), append(chains, chain)
		}
	}
	return slices.Concat(single, chains, []string{tidy(a.Process)})
}

// spell lists the selectors for some names, first alone and then within each path.
func spell(names, paths []string, kinds ...propols.Kind) []propols.Selector {
	var list []propols.Selector
	for _, path := range append([]string{""}, paths...) {
		for _, name := range names {
			name = tidy(name)
			if name == "" {
				continue
			}
			if path != "" {
				name = path + "/" + name
			}
			for _, kind := range kinds {
				list = append(list, propols.Selector{Kind: kind, Name: name})
			}
		}
	}
	return list
}

func narrowed(s propols.Selector, paths []string) []propols.Selector {
	list := []propols.Selector{s}
	for _, s.Process = range paths {
		list = append(list, s)
	}
	return list
}

// best returns the first spelling that matches the activity alone, or else the one that matches least besides.
func (p *picker) best(a *system.Activity, spellings []propols.Selector) (pick Pick, ok bool) {
	least := len(p.info.Steps) + 1
	for _, s := range spellings {
		if s.Kind == propols.Bare && p.aliases[s.Name] {
			continue
		}
		steps, known := p.found[s]
		if !known {
			steps = p.Find(s).Steps
			p.found[s] = steps
		}
		isOwn := func(id system.StepID) bool { return isAt(&p.info.Steps[id], a, s.Kind == propols.Failed) }
		switch {
		case !slices.ContainsFunc(steps, isOwn):
		case !slices.ContainsFunc(steps, func(id system.StepID) bool { return !isOwn(id) }):
			return Pick{Selector: s.String()}, true
		case len(steps) < least:
			pick, ok, least = Pick{Selector: s.String(), Shared: true}, true, len(steps)
		}
	}
	return pick, ok
}

// isAt reports whether a step is at the activity or at a copy of it, or if within is set, inside one.
func isAt(s *system.Step, a *system.Activity, within bool) bool {
	for at := s.At; at != nil; at = at.Parent {
		if at == a || a.Key != "" && at.Key == a.Key && at.File == a.File && at.Process == a.Process {
			return true
		}
		if !within {
			break
		}
	}
	return false
}
