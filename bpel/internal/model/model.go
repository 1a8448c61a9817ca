// Package model puts a process behind the seam that searches see: it slices the
// tree to a question, compiles it, and lifts what is found back to the whole.
package model

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/data"
	"github.com/bpelcheck/bpelcheck/bpel/internal/guide"
	"github.com/bpelcheck/bpelcheck/bpel/internal/machine"
	"github.com/bpelcheck/bpelcheck/bpel/internal/slice"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Model is one process. It is safe for concurrent use.
type Model struct {
	catalog *catalog.Catalog
	tracker func() *data.Tracker
	// given is the condition on the values received that the tracker obeys.
	// variants holds the models for other conditions, by their text.
	given    string
	variants sync.Map
	// suspects lists the variables that some run may read before a write, and that have content.
	suspects func() []*tree.Variable
	// trackable lists the conditions that data can decide.
	trackable func() []*tree.Expr
	// constants says that some condition is always true or false though it does
	// not plainly say so. It is set by the first call of trackable.
	constants bool
	// analyses is indexed by fault mode and then by precision.
	analyses [system.AllFaults + 1][system.Exact + 1]graph.Memo[*slice.Analysis]
	coarse   [system.AllFaults + 1]graph.Memo[*slice.Analysis]
	ending   [system.AllFaults + 1][thorough + 1]graph.Memo[bool]

	spares spares
}

// New takes time linear in the size of the process. partners may be nil.
func New(p *tree.Process, partners catalog.Partners) *Model {
	return newModel(catalog.New(p, partners, data.Suspects(p)...), "", sync.OnceValue(func() *data.Tracker { return data.New(p) }))
}

func newModel(c *catalog.Catalog, given string, tracker func() *data.Tracker) *Model {
	m := &Model{catalog: c, given: given, tracker: tracker}
	m.suspects = sync.OnceValue(func() []*tree.Variable {
		return slices.DeleteFunc(data.Suspects(c.Process), func(v *tree.Variable) bool { return v.IsEmpty != nil && v.IsEmpty() })
	})
	m.trackable = sync.OnceValue(m.listTrackable)
	return m
}

// Info implements [system.Model].
func (m *Model) Info() *system.Info { return m.catalog.Info }

// System implements [system.Model].
func (m *Model) System(ctx context.Context, opts system.Query) (system.System, error) {
	if err := cmp.Or(graph.Stopped(ctx), opts.Check(m.Info(), true)); err != nil {
		return nil, err
	}
	m, err := m.assuming(opts.Given)
	if err != nil {
		return nil, err
	}
	if !opts.Reduce.Has(system.Slice) {
		whole, err := m.whole(opts)
		return &process{Machine: whole, model: m, opts: opts}, err
	}
	a, err := m.analysis(ctx, opts)
	if err != nil {
		return nil, err
	}
	return m.sliced(ctx, opts, a, nil, nil)
}

func (m *Model) config(opts system.Query) machine.Config {
	watched := make(map[system.StepID]bool, len(opts.Watch))
	for _, s := range opts.Watch {
		watched[s] = true
	}
	return machine.Config{
		Catalog: m.catalog, Root: m.catalog.Process.Root, Faults: opts.Faults, Watched: watched,
		Aspect: opts.Aspect, Timed: opts.Timed, Bounds: opts.Bounds, Truth: m.truth(m.followsData(opts)),
	}
}

// whole compiles the unreduced process.
func (m *Model) whole(opts system.Query) (*machine.Machine, error) {
	cfg := m.config(opts)
	if m.followsData(opts) {
		cfg.Plan = m.tracker().Plan(m.trackable(), m.suspect(opts))
	} else if suspect := m.suspect(opts); suspect != nil {
		cfg.Plan = m.tracker().Plan(nil, suspect)
	}
	return machine.New(cfg)
}

// sliced compiles the slice that has the watched steps and some more nodes. Unless
// only is nil, it follows just the conditions that pass it.
func (m *Model) sliced(ctx context.Context, opts system.Query, a *slice.Analysis, keep []*tree.Node, only func(*tree.Expr) bool) (*process, error) {
	cfg := m.config(opts)
	for _, s := range opts.Watch {
		if n := m.catalog.NodeOf(s); n != nil {
			keep = append(keep, n)
		}
	}
	if opts.Aspect == system.OpenRequests { // even one that no run reaches says which faults cut a reply off
		for _, n := range m.catalog.Process.Nodes {
			if n.Kind == tree.Reply {
				keep = append(keep, n)
			}
		}
	}
	withData := m.followsData(opts)
	follows := func(cond *tree.Expr) bool {
		return withData && m.tracker().Trackable(cond) && (only == nil || only(cond))
	}
	request := slice.Request{Keep: keep, Reduce: opts.Reduce, Waits: opts.Aspect == system.Waits}
	if opts.Branching {
		request.Branching, request.Reduce = true, opts.Reduce&^(system.Twins|system.Links)
		// A test settles what was unknown, and so what later tests can find.
		for _, n := range m.catalog.Process.Nodes {
			if slices.ContainsFunc(catalog.Conditions(n), follows) {
				request.Keep = append(request.Keep, n)
			}
		}
	}
	request.Observed = func(l *tree.Link) bool {
		f := m.catalog.Links[l]
		return cfg.Watched[f.True] || cfg.Watched[f.False] || l.Cond != nil && follows(l.Cond) ||
			slices.ContainsFunc(f.Early, func(r catalog.Raise) bool { return cfg.Watched[r.Step] })
	}
	cut, plan, err := m.withWriters(ctx, a.Cut(request), request, m.suspect(opts), follows)
	if err != nil {
		return nil, err
	}
	cfg.Root, cfg.Plan, cfg.Terse = cut.Root, plan, true
	small, err := machine.New(cfg)
	return &process{Machine: small, model: m, opts: opts, cut: cut}, err
}

// SlicesKeepBranching implements [system.BranchingSlicer].
func (m *Model) SlicesKeepBranching() {}

// Parts implements [system.Prover]. Each variable that may be read too early is
// a part of its own.
func (m *Model) Parts(ctx context.Context, opts system.Query) int {
	if opts.Aspect == system.UnsetReads {
		return len(m.suspects())
	}
	if !opts.Reduce.Has(system.Prove) {
		return 1
	}
	switch a, err := m.analysis(ctx, opts); {
	case err != nil:
		return 1
	case opts.Aspect == system.OpenRequests && !a.HasRequests(), opts.Aspect != system.OpenRequests && !a.CanHang():
		return 0
	default:
		return 1
	}
}

// Never implements [system.Prover].
func (m *Model) Never(ctx context.Context, opts system.Query) []system.StepID {
	m, err := m.assuming(opts.Given)
	if err != nil {
		return nil
	}
	a, err := m.analysis(ctx, opts)
	if err != nil {
		return nil
	}
	unreachable := map[*tree.Node]bool{}
	for _, n := range a.Unreachable() {
		unreachable[n] = true
	}
	return slices.DeleteFunc(slices.Clone(opts.Watch), func(s system.StepID) bool {
		return m.catalog.Mode[s] <= opts.Faults && !unreachable[m.catalog.NodeOf(s)]
	})
}

// Occurring implements [system.Prover].
func (m *Model) Occurring(ctx context.Context, opts system.Query) []system.StepID {
	m, err := m.assuming(opts.Given)
	if err != nil {
		return nil
	}
	wanted := opts.Watch
	opts.Watch = nil
	whole, err := m.borrow(opts)
	if err != nil {
		return nil
	}
	defer m.giveBack(whole)
	return guide.Occurring(ctx, whole.Machine, wanted)
}
