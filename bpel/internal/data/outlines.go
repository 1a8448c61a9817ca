package data

import (
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

const keptOutlines = 16

// outlines has those of the latest plans, since many searches follow the same conditions.
// It is safe for concurrent use.
type outlines struct {
	mu sync.Mutex
	// latest has the one that was used last at its end.
	latest []outline
}

type outline struct {
	conds []*tree.Expr
	plan  func() *plan
}

func (o *outlines) get(conds []*tree.Expr, compute func([]*tree.Expr) *plan) *plan {
	o.mu.Lock()
	used := outline{conds, sync.OnceValue(func() *plan { return compute(conds) })}
	if i := slices.IndexFunc(o.latest, func(x outline) bool { return slices.Equal(x.conds, conds) }); i >= 0 {
		used = o.latest[i]
		o.latest = slices.Delete(o.latest, i, i+1)
	} else if len(o.latest) == keptOutlines {
		o.latest = slices.Delete(o.latest, 0, 1)
	}
	o.latest = append(o.latest, used)
	o.mu.Unlock()
	return used.plan()
}
