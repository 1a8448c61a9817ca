package machine

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// failData does to the data what a fault out of u does.
func (s *State) failData(u *unit, p phase) {
	if p == acting {
		s.spoil(u)
	}
	if !u.kind.IsBasic() {
		return
	}
	if u.writes {
		s.Plan.Fail(s.env(u), s.Catalog.Original(u.node), p == acting && u.kind == tree.Assign)
	}
	s.record(u, store.Event{Fails: true})
}
