package data

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// BearsOn returns a test for the nodes that test a value on which a condition depends,
// write one, or decide whether one is written.
func (t *Tracker) BearsOn(cond *tree.Expr) func(*tree.Node) bool {
	if x := t.tests[cond]; x != nil {
		return x.bearers()
	}
	return func(*tree.Node) bool { return false }
}

func (t *Tracker) findBearers(f *values.Formula) func(*tree.Node) bool {
	sources := values.IDs(t.table.NewStore(f.Terms(), t.worthwhile).Terms())
	writes := func(s values.Stage) bool {
		return slices.ContainsFunc(s, func(a values.Action) bool { return sources.Has(a.Target.ID) })
	}
	hasWriter := map[*tree.Node]bool{}
	for n, stages := range t.effects {
		if slices.ContainsFunc(stages, writes) {
			for ; n != nil && !hasWriter[n]; n = n.Parent {
				hasWriter[n] = true
			}
		}
	}
	return func(n *tree.Node) bool {
		isArm := n.Kind == tree.Branch || n.Parent != nil && n.Parent.Kind == tree.Pick
		return hasWriter[n] || isArm && hasWriter[n.Parent] || t.tests[n.Cond] != nil && t.tests[n.Cond].reads.Meets(sources)
	}
}

// Overlap reports whether two conditions read a common value.
func (t *Tracker) Overlap(a, b *tree.Expr) bool {
	return t.tests[a] != nil && t.tests[b] != nil && t.tests[a].reads.Meets(t.tests[b].reads)
}
