// Package data is the BPEL front end of package values. It says which terms the
// names in a process stand for, what each activity writes, and which terms are
// live where. Whatever it does not understand makes a value unknown.
package data

import (
	"sync"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/graph"
)

// A Tracker makes the plans of one process. It is safe for concurrent use.
type Tracker struct {
	terms
	process *tree.Process
	tests   map[*tree.Expr]*test
	// effects are the stages of each writer.
	effects map[*tree.Node][]values.Stage
	// accesses has those of each node.
	accesses func() []accesses
	// worthwhile are the terms of which a run can know something when they are read.
	worthwhile values.Set
	// given is the condition on the values received, over terms of their own.
	// received has a flag for each of its variables.
	given    *values.Formula
	received map[*tree.Variable]*values.Term

	writes   map[*tree.Variable][]write
	parsed   map[*tree.Expr]*expr.Expr
	suspects func() []*tree.Variable
	// outlines has those of the latest plans, since many searches follow the same conditions.
	outlines graph.Latest[string, *plan]
}

// A test is a condition of the process.
type test struct {
	*values.Formula
	reads   values.Set
	truth   tree.Truth
	reduced bool
	number  int
	bearers func() func(*tree.Node) bool
}

// New reads the conditions of a process, and the writes that can affect them.
func New(p *tree.Process) *Tracker {
	t := newTracker(p)
	t.read()
	return t
}

func newTracker(p *tree.Process) *Tracker {
	return &Tracker{
		terms:   terms{origins: map[*values.Term]*term{}, variables: map[*tree.Variable]int{}, root: p.Root, setsPreferences: setsPreferences(p)},
		process: p, tests: map[*tree.Expr]*test{}, effects: map[*tree.Node][]values.Stage{},
		writes: findWrites(p), parsed: map[*tree.Expr]*expr.Expr{},
		suspects: sync.OnceValue(func() []*tree.Variable { return Suspects(p) }),
		accesses: sync.OnceValue(func() []accesses {
			all := make([]accesses, len(p.Nodes))
			for i, n := range p.Nodes {
				all[i] = accessesOf(p, n)
			}
			return all
		}),
	}
}

func (t *Tracker) read() {
	for _, n := range t.process.Nodes {
		for _, cond := range catalog.Conditions(n) {
			if e := t.parse(cond); e != nil && cond.Constant == tree.Unknown {
				c := t.readerAt(n, cond).compiler()
				f := c.Condition(e)
				bearers := sync.OnceValue(func() func(*tree.Node) bool { return t.findBearers(f) })
				t.tests[cond] = &test{Formula: f, reduced: !c.Approximated, number: len(t.tests), bearers: bearers}
			}
		}
	}
	t.findEffects()
	t.table.Finish()
	for _, stages := range t.effects {
		for i, s := range stages {
			stages[i] = s.WithRelations()
		}
	}
	for _, x := range t.tests {
		switch {
		case !x.CanBe(false):
			x.truth = tree.True
		case !x.CanBe(true):
			x.truth = tree.False
		default:
			x.reads = values.IDs(x.Terms())
		}
	}
	if len(t.table.Terms()) > 0 {
		t.findWorthwhile()
	}
	t.writes, t.parsed = nil, nil
}

// findWorthwhile leaves out the groups of terms that are unknown whenever they are
// read, such as a value that is received and then tested once.
func (t *Tracker) findWorthwhile() {
	l := &liveness{reads: map[*tree.Expr]values.Set{}, effects: t.effects, homed: t.homes(t.table.Terms())}
	for cond, x := range t.tests {
		l.reads[cond] = x.reads
	}
	l.solve(t.process)
	var known values.Set
	for cond, after := range l.afterTest {
		known = known.Or(l.reads[cond].And(after[0].Or(after[1])))
	}
	for n, stages := range t.effects {
		for i, s := range stages {
			for _, a := range s {
				if live := l.afterStage[n][i]; live.Has(a.Target.ID) {
					known = known.Or(a.Informs(live))
				}
			}
		}
	}
	t.worthwhile = t.table.Related(known)
}

func (t *Tracker) homes(terms []*values.Term) map[*tree.Node]values.Set {
	byHome := map[*tree.Node][]*values.Term{}
	for _, x := range terms {
		home := t.process.Nodes[x.Scope]
		byHome[home] = append(byHome[home], x)
	}
	homed := make(map[*tree.Node]values.Set, len(byHome))
	for home, list := range byHome {
		homed[home] = values.IDs(list)
	}
	return homed
}

// Constant gives the value of a condition that is the same whatever the data.
func (t *Tracker) Constant(cond *tree.Expr) tree.Truth {
	if x := t.tests[cond]; x != nil {
		return x.truth
	}
	return cond.Constant
}

// Trackable reports whether what has happened before can decide a condition.
func (t *Tracker) Trackable(cond *tree.Expr) bool {
	x := t.tests[cond]
	return x != nil && x.reads.And(t.worthwhile) != ""
}

// Reduced reports whether a condition is understood as comparisons with
// literals alone, with no part that is merely known to repeat itself.
func (t *Tracker) Reduced(cond *tree.Expr) bool { return t.tests[cond] != nil && t.tests[cond].reduced }
