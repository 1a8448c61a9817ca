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

// meaning is the step that a name stands for: for an alias, its first selector.
func (r Rule) meaning(s propols.Selector) propols.Selector {
	if expanded := r.Expand(propols.Event{s}); len(expanded) > 0 {
		return expanded[0]
	}
	return s
}

// words are steps that are known only by name.
type words struct {
	rule   Rule
	steps  []propols.Selector
	byName map[string][]int // folded
	// twoWay holds the names that are used of a request and of a reply. Bare, such a name means the request.
	twoWay map[string]bool
}

func (r Rule) newWords(written []propols.Selector) *words {
	w := &words{rule: r, byName: map[string][]int{}, twoWay: map[string]bool{}}
	for i, s := range written {
		s = r.meaning(s)
		w.steps = append(w.steps, s)
		key := names.Fold(s.Name)
		w.byName[key] = append(w.byName[key], i)
		w.twoWay[key] = w.twoWay[key] || isRequest(s)
	}
	for _, s := range r.Expand(r.selectors()) {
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
	var found []int
	for _, s := range w.rule.Expand(event) {
		candidates := w.byName[names.Fold(s.Name)]
		if names.IsWild(s) {
			candidates = nil
			for i := range w.steps {
				candidates = append(candidates, i)
			}
		}
		for _, i := range candidates {
			if w.matches(s, w.steps[i]) {
				found = append(found, i)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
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
