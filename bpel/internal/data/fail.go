package data

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// Fail needs no liveness of its own: what a handler may read is live throughout
// its scope, and so after every stage of n.
func (p *plan) Fail(env store.Env, n *tree.Node, copying bool) {
	if copying {
		p.copyPartly(env, n)
	}
	for _, s := range p.writers[n] {
		for _, a := range s {
			if a.target.isErrorOf(n) {
				env.Set(a.target.home, p.cell[a.target], p.number(a.target, a.target.filled()))
			}
		}
	}
}

// stagesBeforeFault returns those that an assign may have gone through when it
// fails. The standard takes them all back, and some engines do not.
func stagesBeforeFault(n *tree.Node, stages []stage) []stage {
	if len(n.Writes) > 0 || len(n.Copies) == 0 || n.Copies[0].Validated {
		return stages
	}
	return stages[:min(len(stages), len(n.Copies))] // the first is that of the counters
}

// changedByFault returns the actions whose targets a fault out of n may change.
func changedByFault(n *tree.Node, stages []stage) (changed []stage) {
	if n.Kind == tree.Assign {
		changed = slices.Clone(stagesBeforeFault(n, stages))
	}
	return append(changed, slices.DeleteFunc(slices.Concat(stages...), func(a action) bool { return !a.target.isErrorOf(n) }))
}

// copyPartly keeps of each target what is true of it before and after every such stage.
func (p *plan) copyPartly(env store.Env, n *tree.Node) {
	start := p.worldOf(env)
	known, worlds := start, []world{start}
	for _, s := range stagesBeforeFault(n, p.writers[n]) {
		var next []world
		for _, w := range worlds {
			next = append(next, s.ways(w, maxSplit/len(worlds), "")...)
		}
		worlds = next
		for _, a := range s {
			for _, w := range worlds {
				known = known.with(change{term: a.target, fact: known.get(a.target).or(w.get(a.target))})
			}
		}
	}
	for _, c := range known.changes {
		env.Set(c.term.home, p.cell[c.term], p.number(c.term, c.fact))
	}
}

func (t *term) isErrorOf(n *tree.Node) bool {
	return slices.ContainsFunc(t.reads, func(p place) bool { return p.variable.ErrorOf == n })
}

// filled is what is known of a term once its error variable has a value.
func (t *term) filled() fact {
	if t.place != nil && t.place.isWhole() && t.place.part == "" {
		return t.domain.exactly(t.domain.values)
	}
	return fact{}
}

// addError follows a term of an error variable, which is empty until its step
// fails. A step that is repeated may succeed and leave an earlier error there.
func (t *Tracker) addError(x *term, v *tree.Variable) {
	empty := action{target: x}
	if x.place != nil && len(t.writes[v]) == 0 && t.writes[nil] == nil {
		empty.takes = noNodes
	}
	if homeOf(v) != x.home {
		x.loose = true
		return
	}
	t.add(x.home, 0, empty)
	for n := v.ErrorOf; n != x.home; n = n.Parent {
		if n.Kind == tree.While || n.Kind == tree.RepeatUntil || n.Kind == tree.ForEach || catalog.IsEventHandler(n) {
			empty.takes = allNodes
		}
	}
	t.add(v.ErrorOf, 0, empty)
}
