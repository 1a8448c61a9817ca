package names

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// An Entry is a selector that rules can use, at one activity that it matches.
type Entry struct {
	At       *system.Activity
	Selector string
	// Also lists the bare names that match there too, business concepts first.
	Also []string
}

// List returns the model's selectors in the order of its activities. It leaves
// out those that follow from another: done: and failed: for each activity:,
// started: where it is the same step, and response: and failed: for each invoke:.
func (x *Index) List() []Entry {
	type place struct{ key, process, selector string }
	var list []Entry
	seen := map[place]bool{}
	for i := range x.info.Steps {
		step := &x.info.Steps[i]
		for _, s := range selectors(step) {
			at := place{step.At.Key, step.At.Process, s.String()}
			if !seen[at] {
				seen[at] = true
				list = append(list, Entry{step.At, at.selector, x.bareNames(s, system.StepID(i))})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Entry) int { return cmp.Compare(a.At.ID, b.At.ID) })
	return list
}

// selectors lists those that say most about a step.
func selectors(s *system.Step) []propols.Selector {
	var list []propols.Selector
	add := func(kind propols.Kind, name string) {
		name = tidy(name)
		if name != "" {
			list = append(list, propols.Selector{Kind: kind, Name: name})
		}
	}
	switch s.Kind {
	case system.Receive:
		add(propols.Receive, s.At.Port.String())
	case system.Invoke:
		add(propols.Invoke, s.At.Port.String())
	case system.Reply:
		add(propols.Reply, s.At.Port.String())
	case system.Call:
		for _, name := range s.At.Calls {
			add(propols.Call, name)
		}
	case system.Recovery:
		add(propols.Recovery, ownName(s.At))
	case system.Alarm:
		add(propols.Alarm, ownName(s.At.Parent))
	}
	if s.Started && !s.Effect {
		add(propols.Started, ownName(s.At))
	}
	if s.Effect {
		add(propols.Activity, ownName(s.At))
	}
	if s.Effect {
		for _, kind := range s.At.Kinds {
			add(propols.OfKind, string(kind))
		}
		for _, lane := range lanes(s.At) {
			add(propols.Lane, lane)
		}
		if len(s.At.Catches) == 1 {
			add(propols.Catch, s.At.Catches[0])
		}
	}
	if s.IsCatch() {
		add(propols.Catch, s.At.Label)
	} else if s.Kind != system.Reply && s.Fault != "unforeseen" {
		add(propols.Fault, s.Fault)
	}
	add(propols.Link, s.Link)
	add(propols.When, s.When)
	return list
}

func ownName(a *system.Activity) string {
	if a == nil || a.Name == "" && len(a.Aliases) == 0 {
		return ""
	}
	return a.Title()
}

// bareNames lists those that match the step for the same reason as s.
func (x *Index) bareNames(s propols.Selector, id system.StepID) []string {
	at := x.info.Steps[id].At
	var candidates, list []string
	switch s.Kind {
	case propols.Receive, propols.Invoke, propols.Reply:
		candidates = PortNames(at.Port, x.broader)
		if plain := len(PortNames(&system.Port{PortType: at.Port.PortType}, nil)); plain < len(candidates) {
			candidates = append(candidates[plain:], candidates[:plain]...)
		}
	case propols.Activity:
		candidates = append([]string{at.Name}, at.Aliases...)
	}
	for _, name := range candidates {
		bare := propols.Selector{Name: tidy(name)}
		if name != "" && x.means(bare, id) && !slices.Contains(list, bare.String()) {
			list = append(list, bare.String())
		}
	}
	return list
}

// means reports whether a bare name matches the step, and not something that goes before it.
func (x *Index) means(bare propols.Selector, id system.StepID) bool {
	steps, ok := x.meanings[bare.Name]
	if !ok {
		steps = x.Find(bare).Steps
		x.meanings[bare.Name] = steps
	}
	_, found := slices.BinarySearch(steps, id)
	return found
}
