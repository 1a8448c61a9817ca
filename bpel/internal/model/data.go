package model

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/data"
	"github.com/bpelcheck/bpelcheck/bpel/internal/slice"
	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An exact slice is cheap if it has no more than so many conditions beyond those
// of an approximate one, and so many of those run beside each other.
const cheapConditions, cheapParallel = 12, 3

func (m *Model) followsData(opts system.Query) bool {
	return m.given != "" || opts.FollowsData() && m.hasConditions()
}

// assuming returns the model of the runs whose received values obey a condition.
func (m *Model) assuming(given string) (*Model, error) {
	if given == m.given {
		return m, nil
	}
	variant, ok := m.variants.Load(given)
	if !ok {
		tracker, err := data.Given(m.catalog.Process, given)
		if err != nil {
			return nil, err
		}
		variant, _ = m.variants.LoadOrStore(given, newModel(m.catalog, given, func() *data.Tracker { return tracker }))
	}
	return variant.(*Model), nil
}

func (m *Model) hasConditions() bool {
	return len(m.trackable()) > 0 || m.constants
}

func (m *Model) listTrackable() (list []*tree.Expr) {
	for _, n := range m.catalog.Process.Nodes {
		for _, cond := range catalog.Conditions(n) {
			switch {
			case cond.Constant != tree.Unknown:
			case m.tracker().Constant(cond) != tree.Unknown:
				m.constants = true
			case m.tracker().Trackable(cond):
				list = append(list, cond)
			}
		}
	}
	return list
}

func (m *Model) truth(data bool) func(*tree.Expr) tree.Truth {
	return func(cond *tree.Expr) tree.Truth {
		if cond.Constant == tree.Unknown && data && m.constants {
			return m.tracker().Constant(cond)
		}
		return cond.Constant
	}
}

// suspect returns the variable whose first write is in question, or nil.
func (m *Model) suspect(opts system.Query) *tree.Variable {
	if opts.Aspect != system.UnsetReads {
		return nil
	}
	return m.suspects()[opts.Part]
}

func (m *Model) analysis(ctx context.Context, opts system.Query) (*slice.Analysis, error) {
	precision := system.Exact
	switch {
	case !m.followsData(opts) || !m.hasConditions():
		precision = system.NoData
	case opts.Precision == system.Approximate:
		precision = system.Approximate
	}
	return m.analysisAt(ctx, opts.Faults, precision)
}

func (m *Model) analysisAt(ctx context.Context, faults system.Faults, precision system.Precision) (*slice.Analysis, error) {
	return m.analyses[faults][precision].Get(ctx, func() *slice.Analysis { return m.analyse(ctx, faults, precision) })
}

// analyse says what summaries make of the conditions that data decides. An exact
// analysis keeps every one that can change how a subtree ends. An approximate one is
// exact where that is cheap. Otherwise it takes those conditions as free, which adds
// runs and loses none as long as no loop depends on them to end. A run that is found
// is replayed with all data, and if that fails the search is made again exactly.
func (m *Model) analyse(ctx context.Context, faults system.Faults, precision system.Precision) *slice.Analysis {
	setting := slice.Setting{Faults: faults, Truth: m.truth(precision != system.NoData)}
	switch precision {
	case system.NoData:
		return slice.Analyse(m.catalog, setting)
	case system.Exact:
		setting.Steered = m.tracker().Trackable
		return slice.Analyse(m.catalog, setting)
	}
	precise, err := m.analysisAt(ctx, faults, system.Exact)
	if err != nil {
		return nil // ctx has ended, so the memo drops this
	}
	if count, parallel := precise.Steering(); count <= cheapConditions && parallel <= cheapParallel {
		return precise
	}
	if ends, _ := m.loopsEnd(ctx, faults, casual); !ends { // with an error the memo drops this
		return precise
	}
	coarse, _ := m.coarseAnalysis(ctx, faults)
	return coarse
}

// withWriters grows a slice until it has all that writes what its conditions read.
func (m *Model) withWriters(ctx context.Context, cut *slice.Slice, request slice.Request, suspect *tree.Variable, follows func(*tree.Expr) bool) (*slice.Slice, store.Plan, error) {
	for {
		if err := graph.Stopped(ctx); err != nil {
			return nil, nil, err
		}
		conds := slices.DeleteFunc(slices.Clone(cut.Conditions), func(c *tree.Expr) bool { return !follows(c) })
		if len(conds) == 0 && suspect == nil {
			return cut, nil, nil
		}
		plan := m.tracker().Plan(conds, suspect)
		before := len(request.Keep)
		for _, n := range plan.Writers() {
			if !cut.Has(n) {
				request.Keep = append(request.Keep, n)
			}
		}
		if len(request.Keep) == before {
			return cut, plan, nil
		}
		tested := len(cut.Conditions)
		cut = cut.Cut(request)
		if len(cut.Conditions) == tested {
			return cut, plan, nil
		}
	}
}
