// Package sample judges a rule without a process, on runs that are only lists
// of names: the examples that its author wrote, and the shortest runs that
// keep and break it.
package sample

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/rules/monitor"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Rule is a pattern rule with its aliases.
type Rule struct {
	monitor.Rule
	// Expand replaces the aliases in an event.
	Expand func(propols.Event) propols.Event
}

// Evaluate reports whether the rule is true of a run, and why. The run ends with
// end:completed unless it names another end. A run that is not judged keeps the rule.
func (r Rule) Evaluate(run []propols.Selector) (bool, string) {
	if len(run) == 0 || r.meaning(run[len(run)-1]).Kind != propols.End {
		run = append(slices.Clone(run), propols.Selector{Kind: propols.End, Name: "completed"})
	}
	w := r.newWords(run)
	m := monitor.New(r.Rule, w.matching)
	for i, s := range w.steps {
		m.Advance(i, isRequest(s))
	}
	end := w.steps[len(run)-1].Name
	m.End(end)
	switch {
	case !r.Counts(end):
		return true, "runs that end " + end + " are not judged"
	case m.Excused():
		return true, "runs with " + r.Unless.String() + " are not judged"
	}
	return m.State() == monitor.Kept, m.Why()
}

// Names lists the distinct names of the steps of a run that an event matches.
func (r Rule) Names(event propols.Event, run []propols.Selector) (list []string) {
	w := r.newWords(run)
	for _, i := range w.matching(event) {
		if !slices.Contains(list, w.steps[i].Name) {
			list = append(list, w.steps[i].Name)
		}
	}
	return list
}

// facets lists what the step is that a name stands for: for an alias or an Except
// its first selector, and for an & all of them. A kind or a lane comes last.
func (r Rule) facets(s propols.Selector) (list propols.Event) {
	var add func(propols.Event)
	seen := map[*propols.Compound]bool{}
	add = func(event propols.Event) {
		switch s := event[0]; {
		case s.Compound == nil && !names.Narrows(s) && (list == nil || names.Narrows(list[0])):
			list = slices.Insert(list, 0, s)
		case s.Compound == nil:
			list = append(list, s)
		case s.Kind == propols.Except:
			add(s.Compound.Events[0])
		case !seen[s.Compound]:
			seen[s.Compound] = true
			for _, operand := range s.Compound.Events {
				add(operand)
			}
		}
	}
	add(append(r.Expand(propols.Event{s}), s))
	return list
}

// meaning is the step that a name stands for. A kind or a lane alone is some request.
func (r Rule) meaning(s propols.Selector) propols.Selector {
	first := r.facets(s)[0]
	if names.Narrows(first) {
		return propols.Selector{Name: "(" + first.String() + ")"}
	}
	return first
}

// words are steps that are known only by name.
type words struct {
	rule   Rule
	steps  []propols.Selector
	facets []propols.Event
	byName map[string][]int // folded
	// twoWay holds the names that are used of a request and of a reply. Bare, such a name means the request.
	twoWay map[string]bool
}

func (r Rule) newWords(written []propols.Selector) *words {
	w := &words{rule: r, byName: map[string][]int{}, twoWay: map[string]bool{}}
	for i, s := range written {
		w.steps, w.facets = append(w.steps, r.meaning(s)), append(w.facets, r.facets(s))
		for _, facet := range w.facets[i] {
			key := names.Fold(facet.Name)
			w.byName[key] = append(w.byName[key], i)
			w.twoWay[key] = w.twoWay[key] || isRequest(facet)
		}
	}
	for s := range r.Expand(r.selectors()).Simple() {
		if isReply(s) {
			w.twoWay[names.Fold(s.Name)] = true
		}
	}
	return w
}

// selectors lists those of the rule's patterns as written, each once.
func (r Rule) selectors() propols.Event {
	var list propols.Event
	seen := map[string]bool{}
	for p := range r.Expr.Patterns() {
		for _, s := range slices.Concat(p.Events()...) {
			if text := s.String(); !seen[text] {
				seen[text], list = true, append(list, s)
			}
		}
	}
	return list
}

// matching lists the steps that an event matches, in order.
func (w *words) matching(event propols.Event) []int {
	return w.among(w.rule.Expand(event), false, map[*propols.Compound][]int{})
}

// among is matching for an expanded event. Where it narrows another, a kind or a lane matches any step that has it.
func (w *words) among(event propols.Event, narrows bool, done map[*propols.Compound][]int) (found []int) {
	for _, s := range event {
		if s.Compound != nil {
			found = append(found, w.compound(s, narrows, done)...)
			continue
		}
		candidates := w.byName[names.Fold(s.Name)]
		if names.IsWild(s) {
			candidates = nil
			for i := range w.steps {
				candidates = append(candidates, i)
			}
		}
		for _, i := range candidates {
			fits := narrows || !names.Narrows(s) || isRequest(w.steps[i]) || w.steps[i].Kind == propols.Activity
			if fits && slices.ContainsFunc(w.facets[i], func(facet propols.Selector) bool { return w.matches(s, facet) }) {
				found = append(found, i)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (w *words) compound(s propols.Selector, narrows bool, done map[*propols.Compound][]int) []int {
	found, ok := done[s.Compound]
	if ok {
		return found
	}
	narrows = narrows || s.Kind == propols.AllOf && slices.ContainsFunc(slices.Collect(propols.Event{s}.Simple()), func(s propols.Selector) bool { return !names.Narrows(s) })
	found = w.among(s.Compound.Events[0], narrows, done)
	for _, operand := range s.Compound.Events[1:] {
		others := w.among(operand, narrows, done)
		found = slices.DeleteFunc(found, func(i int) bool { return slices.Contains(others, i) != (s.Kind == propols.AllOf) })
	}
	done[s.Compound] = found
	return found
}

func (w *words) matches(s, step propols.Selector) bool {
	name := names.Fold(step.Name)
	if !names.Glob(names.Fold(s.Name), name) || s.Process != "" && step.Process != "" && !names.Glob(s.Process, step.Process) {
		return false
	}
	switch {
	case s.Kind == step.Kind:
		return true
	case s.Kind == propols.Bare:
		return isRequest(step) || step.Kind == propols.Activity || isReply(step) && !w.twoWay[name]
	case step.Kind == propols.Bare:
		return isRequest(s) || s.Kind == propols.Activity
	}
	return s.Kind == propols.Reply && isReply(step) || s.Kind == propols.ReplyOK && step.Kind == propols.Reply
}

func isRequest(s propols.Selector) bool {
	return s.Kind == propols.Bare || s.Kind == propols.Receive || s.Kind == propols.Invoke || s.Kind == propols.Call
}

func isReply(s propols.Selector) bool {
	return s.Kind == propols.Reply || s.Kind == propols.ReplyOK || s.Kind == propols.ReplyFault
}
