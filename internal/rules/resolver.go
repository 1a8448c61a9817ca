package rules

import (
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/rules/assume"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A resolver looks up the names of one rules file in one model, each only once.
// It is safe for concurrent use.
type resolver struct {
	file *File
	info *system.Info

	mu    sync.Mutex
	index *names.Index
	found map[propols.Selector]names.Match
}

func (r *resolver) find(s propols.Selector) names.Match {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.Pos = propols.Pos{}
	m, ok := r.found[s]
	if !ok {
		if r.index == nil {
			r.index = names.New(r.info, r.file.broader)
		}
		if s.Kind == assumed {
			m.Steps, m.Written = assume.Contradictions(r.info, s.Name)
		} else {
			m = r.index.Find(s)
		}
		r.found[s] = m
	}
	return m
}

func (r *resolver) resolve(event propols.Event) engine.Match {
	return names.Evaluate(r.info, r.file.expand(event), r.find)
}

// contains reports whether the model has an event, even if no run reaches it.
func (r *resolver) contains(event propols.Event) bool {
	return slices.ContainsFunc(r.file.expand(event), func(s propols.Selector) bool {
		if s.Compound == nil {
			return r.find(s).Written
		}
		m := names.Evaluate(r.info, propols.Event{s}, r.find)
		return len(m.Steps)+len(m.Ends) > 0
	})
}

// assumed is the kind of a selector that stands for an entry of assume. It matches the steps that this rules out.
const assumed propols.Kind = "assume"

func assumption(condition propols.Text) propols.Selector {
	return propols.Selector{Kind: assumed, Name: propols.Straighten(condition.Value), Pos: condition.Pos}
}
