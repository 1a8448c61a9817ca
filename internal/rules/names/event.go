package names

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// Resolve returns what an event matches.
func (x *Index) Resolve(event propols.Event) engine.Match { return Evaluate(x.info, event, x.Find) }

// Evaluate returns what an event matches, given what its simple selectors do.
func Evaluate(info *system.Info, event propols.Event, find func(propols.Selector) Match) engine.Match {
	v := evaluator{info, find, map[*propols.Compound]value{}}.event(event)
	return engine.Match{Steps: union(v.steps, v.effects), Ends: v.ends}
}

// Narrows reports whether the selector stands for activities, to which & narrows another.
func Narrows(s propols.Selector) bool { return s.Kind == propols.OfKind || s.Kind == propols.Lane }

// A value is what an event matches. Its lists are sorted.
type value struct {
	steps []system.StepID
	ends  []system.Outcome
	// effects are the steps that kind: and lane: match alone. Under & they stand for all steps at their activities.
	effects []system.StepID
}

type evaluator struct {
	info *system.Info
	find func(propols.Selector) Match
	done map[*propols.Compound]value // aliases share their compounds
}

func (e evaluator) event(event propols.Event) (all value) {
	for _, s := range event {
		v := e.selector(s)
		all = value{append(all.steps, v.steps...), append(all.ends, v.ends...), append(all.effects, v.effects...)}
	}
	return value{union(all.steps), union(all.ends), union(all.effects)}
}

func (e evaluator) selector(s propols.Selector) value {
	if s.Compound == nil {
		m := e.find(s)
		if Narrows(s) {
			return value{effects: m.Steps}
		}
		return value{steps: m.Steps, ends: m.Ends}
	}
	v, ok := e.done[s.Compound]
	if ok {
		return v
	}
	v = e.event(s.Compound.Events[0])
	for _, operand := range s.Compound.Events[1:] {
		w := e.event(operand)
		if s.Kind == propols.Except {
			taken := union(w.steps, w.effects)
			v = value{keep(v.steps, taken, false), keep(v.ends, w.ends, false), keep(v.effects, taken, false)}
			continue
		}
		steps := union(keep(v.steps, w.steps, true), e.at(v.steps, w.effects), e.at(w.steps, v.effects))
		v = value{steps, keep(v.ends, w.ends, true), keep(v.effects, w.effects, true)}
	}
	e.done[s.Compound] = v
	return v
}

// at keeps the steps that happen at the activities of some others, or make one of them fail.
func (e evaluator) at(steps, effects []system.StepID) []system.StepID {
	if len(effects) == 0 {
		return nil
	}
	activities := map[*system.Activity]bool{}
	for _, id := range effects {
		activities[e.info.Steps[id].At] = true
	}
	return slices.DeleteFunc(slices.Clone(steps), func(id system.StepID) bool {
		s := &e.info.Steps[id]
		a := s.At
		for s.Failed != nil && !activities[a] && a != s.Failed && a.Parent != nil {
			a = a.Parent
		}
		return !activities[a]
	})
}

type member interface{ system.StepID | system.Outcome }

func union[T member](lists ...[]T) []T {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// keep returns the items that are among the others, or those that are not.
func keep[T member](items, others []T, among bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		_, found := slices.BinarySearch(others, item)
		return found != among
	})
}
