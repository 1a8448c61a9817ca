package rules

import (
	"sync"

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
		m = r.index.Find(s)
		r.found[s] = m
	}
	return m
}

func (r *resolver) resolve(event propols.Event) engine.Match {
	return names.Union(r.file.expand(event), r.find)
}
