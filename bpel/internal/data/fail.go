package data

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// Fail needs no liveness of its own: what a handler may read is live throughout
// its scope, and so after every stage of n.
func (p *plan) Fail(env store.Env, n *tree.Node, copying bool) {
	if copying {
		p.store.Interrupt(p.numbered(env), stagesBeforeFault(n, p.writers[n]))
	}
	for _, s := range p.writers[n] {
		for _, a := range s {
			switch x := p.origin(a.Target); {
			case !x.isErrorOf(n):
			case x.place != nil && x.place.isWhole() && x.place.part == "":
				p.store.Fill(p.numbered(env), a.Target)
			default:
				p.store.Havoc(p.numbered(env), a.Target)
			}
		}
	}
}

// stagesBeforeFault returns those that an assign may have gone through when it
// fails. The standard takes them all back, and some engines do not.
func stagesBeforeFault(n *tree.Node, stages []values.Stage) []values.Stage {
	if len(n.Writes) > 0 || len(n.Copies) == 0 || n.Copies[0].Validated {
		return stages
	}
	return stages[:min(len(stages), len(n.Copies))] // the first is that of the counters
}

// changedByFault returns the actions whose targets a fault out of n may change.
func (t *Tracker) changedByFault(n *tree.Node, stages []values.Stage) (changed []values.Stage) {
	if n.Kind == tree.Assign {
		changed = slices.Clone(stagesBeforeFault(n, stages))
	}
	return append(changed, slices.DeleteFunc(slices.Concat(stages...), func(a values.Action) bool { return !t.origin(a.Target).isErrorOf(n) }))
}

func (t *term) isErrorOf(n *tree.Node) bool {
	return slices.ContainsFunc(t.reads, func(p place) bool { return p.variable.ErrorOf == n })
}

// addError follows a term of an error variable, which is empty until its step
// fails. A step that is repeated may succeed and leave an earlier error there.
func (t *Tracker) addError(x *term, v *tree.Variable) {
	x.Unrelated = true
	empty := values.Action{Target: x.Term}
	if x.place != nil && len(t.writes[v]) == 0 && t.writes[nil] == nil {
		empty.Takes = values.NoNodes
	}
	if homeOf(v) != x.home {
		x.Volatile = true
		return
	}
	t.add(x.home, 0, empty)
	for n := v.ErrorOf; n != x.home; n = n.Parent {
		if n.Kind == tree.While || n.Kind == tree.RepeatUntil || n.Kind == tree.ForEach || catalog.IsEventHandler(n) {
			empty.Takes = values.AllNodes
		}
	}
	t.add(v.ErrorOf, 0, empty)
}
