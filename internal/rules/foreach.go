package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// maxInstances is how many bindings the variables of one rule may have in one process.
const maxInstances = 10_000

// A value is one of the names that a variable takes.
type value struct {
	variable, name, link string
	// steps are those that gave the name. They stand in where the bare name cannot.
	steps []system.StepID
	// kind goes in front of the name where that would otherwise be an alias.
	kind propols.Kind
}

// values lists the distinct names of the steps that a variable's event matches, in the order of the steps.
func (r *resolver) values(variable propols.Alias) (list []value) {
	place := map[string]int{}
	written := r.file.simple(variable.Event)
	for _, id := range r.resolve(variable.Event).Steps {
		s := &r.info.Steps[id]
		kind, name := nameOf(s, written)
		if _, ok := place[name]; !ok {
			place[name], list = len(list), append(list, value{variable: variable.Name, name: name, kind: kind})
		}
		v := &list[place[name]]
		v.steps = append(v.steps, id)
		if s.At.Port != nil {
			v.link = s.At.Port.PartnerLink
		}
	}
	return list
}

// nameOf returns the name that a step has in the eyes of some selectors.
func nameOf(s *system.Step, selectors propols.Event) (propols.Kind, string) {
	has := func(kinds ...propols.Kind) bool {
		return slices.ContainsFunc(selectors, func(s propols.Selector) bool { return slices.Contains(kinds, s.Kind) })
	}
	switch {
	case s.Fault != "" && has(propols.Fault, propols.Catch):
		return propols.Fault, s.Fault
	case s.Link != "" && has(propols.Link):
		return propols.Link, s.Link
	case s.When != "" && has(propols.When):
		return propols.When, s.When
	case s.Kind == system.Alarm && s.At.Parent != nil:
		return propols.Alarm, s.At.Parent.Title()
	case s.At.Port != nil && (s.At.Name == "" || !has(propols.Activity, propols.Started, propols.Done)):
		return map[bool]propols.Kind{false: propols.Invoke, true: propols.Receive}[s.Kind == system.Receive], s.At.Port.String()
	case s.At.Name == "" && len(s.At.Calls) > 0:
		return propols.Call, s.At.Calls[0]
	}
	return propols.Activity, s.At.Title()
}

// An assignment has a value for each variable of a rule.
type assignment []value

// assignments lists the combinations of the variables' values. ok is false if there are too many.
func assignments(variables []propols.Alias, values func(propols.Alias) []value) (all []assignment, ok bool) {
	all = []assignment{nil}
	for _, variable := range variables {
		own := values(variable)
		if len(all)*len(own) > maxInstances {
			return nil, false
		}
		var longer []assignment
		for _, a := range all {
			for _, v := range own {
				longer = append(longer, append(slices.Clip(a), v))
			}
		}
		all = longer
	}
	return all, true
}

func (a assignment) String() string {
	var parts []string
	for _, v := range a {
		parts = append(parts, v.variable+" = "+propols.Selector{Name: v.name}.String())
	}
	return strings.Join(parts, ", ")
}

// hasVariable reports whether a selector uses one of the rule's variables.
func (r *Rule) hasVariable(s propols.Selector) bool {
	return slices.ContainsFunc(r.ForEach, func(v propols.Alias) bool {
		return strings.Contains(s.Process+s.Name, "${"+v.Name+"}") || strings.Contains(s.Process+s.Name, "${"+v.Name+".link}")
	})
}

// substitution returns the function that puts the values into an event of a file.
func (a assignment) substitution(f *File) func(propols.Event) propols.Event {
	var pairs []string
	for _, v := range a {
		pairs = append(pairs, "${"+v.variable+"}", v.name, "${"+v.variable+".link}", cmp.Or(v.link, "(no partner link)"))
	}
	replacer := strings.NewReplacer(pairs...)
	var substitute func(propols.Event, map[*propols.Compound]*propols.Compound) propols.Event
	substitute = func(event propols.Event, done map[*propols.Compound]*propols.Compound) propols.Event {
		event = slices.Clone(event)
		for i := range event {
			s := &event[i]
			if s.Compound != nil && done[s.Compound] == nil {
				done[s.Compound] = &propols.Compound{}
				for _, operand := range s.Compound.Events {
					done[s.Compound].Events = append(done[s.Compound].Events, substitute(operand, done))
				}
			}
			whole := slices.IndexFunc(a, func(v value) bool { return s.Name == "${"+v.variable+"}" })
			s.Process, s.Name, s.Compound = replacer.Replace(s.Process), replacer.Replace(s.Name), done[s.Compound]
			if _, members := f.alias(*s); members != nil && whole >= 0 {
				s.Kind = a[whole].kind
			}
		}
		return event
	}
	return func(event propols.Event) propols.Event {
		return substitute(event, map[*propols.Compound]*propols.Compound{})
	}
}

// rewrite returns a copy of a tree, which may be nil, with a tree in place of each pattern.
func rewrite(e *propols.Expr, replace func(propols.Pattern) *propols.Expr) *propols.Expr {
	if e == nil {
		return nil
	}
	if e.Op == propols.Leaf {
		return replace(*e.Pattern)
	}
	copied := &propols.Expr{Op: e.Op, Pos: e.Pos}
	for _, arg := range e.Args {
		copied.Args = append(copied.Args, rewrite(arg, replace))
	}
	return copied
}

// with returns a copy of the rule with other events.
func (r *Rule) with(change func(propols.Event) propols.Event) *Rule {
	chain := func(events []propols.Event) (changed []propols.Event) {
		for _, e := range events {
			changed = append(changed, change(e))
		}
		return changed
	}
	copied, written := *r, *r.Rule
	copied.Rule, copied.settings.Unless = &written, change(r.settings.Unless)
	written.Expr = rewrite(r.Expr, func(p propols.Pattern) *propols.Expr {
		p.P, p.Q, p.Open, p.Close = chain(p.P), chain(p.Q), change(p.Open), change(p.Close)
		return &propols.Expr{Pattern: &p}
	})
	return &copied
}
