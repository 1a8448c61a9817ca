package data

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Explain takes every test and write of a run, tracked or not. It returns
// values that lead to the run, and what the run assumes besides.
func (t *Tracker) Explain(events []store.Event) (examples []system.Value, assumed []string) {
	return t.table.Explain(t.eventsOf(events))
}

func (t *Tracker) eventsOf(events []store.Event) (list []values.Event) {
	started, homed := map[*tree.Node]int{}, t.homes(t.table.Terms())
	for _, e := range events {
		switch {
		case e.Cond != nil:
			if t.Constant(e.Cond) == tree.Unknown {
				list = append(list, values.Event{Step: e.Step, Test: t.formula(e.Cond), Text: e.Cond.Text, Value: e.Value})
			}
			continue
		case e.Undo: // which instance is being undone is not recorded
			if started[e.Node] > 1 {
				list = append(list, values.Event{Step: e.Step, Forgets: homed[e.Node]})
			}
			continue
		case e.Node.Kind == tree.Scope && (e.Node.Parent == nil || !inReach(e.Node.Parent, e.Node)):
			started[e.Node]++
			list = append(list, values.Event{Step: e.Step, Forgets: homed[e.Node]})
		case e.Node.Kind == tree.OnMessage && inReach(e.Node, e.Node.Children[0]):
			started[e.Node.Children[0]]++
			list = append(list, values.Event{Step: e.Step, Forgets: homed[e.Node.Children[0]]})
		}
		stages := t.effects[e.Node]
		if e.Fails {
			stages = t.changedByFault(e.Node, stages)
			e.Spoils = true
		}
		for _, s := range stages {
			if e.Spoils {
				s = s.Havoc()
			}
			if s != nil {
				list = append(list, values.Event{Step: e.Step, Stage: s, Message: receives(e.Node), Input: receives(e.Node) && !e.Spoils})
			}
		}
	}
	return list
}

func (t *Tracker) formula(cond *tree.Expr) *values.Formula {
	if x := t.tests[cond]; x != nil {
		return x.Formula
	}
	return values.Free()
}
