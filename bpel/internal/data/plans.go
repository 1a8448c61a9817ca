package data

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// Plans is [Tracker.Plan] for conditions that many searches follow. Their plans share
// the analysis of liveness, which nothing changes. The result is safe for concurrent use.
func (t *Tracker) Plans(conds []*tree.Expr) func(unset *tree.Variable) store.Plan {
	first := t.Plan(conds, nil).(*plan) //nolint:forcetypeassert // it is one without unset
	return func(unset *tree.Variable) store.Plan {
		p := *first
		p.store, p.points = t.table.NewStore(first.store.Terms(), t.worthwhile), map[pointKey]*values.Point{}
		if unset != nil {
			return newUnsetPlan(&p, unset)
		}
		return &p
	}
}
