// Package data follows the values that steer a process.
//
// A condition becomes a formula over terms. The values of a term are divided
// into finitely many classes at the literals that it meets, and a run knows a
// fact of each term, which tests narrow and writes replace. Every concrete run
// is a run of this model: whatever is not understood makes a value unknown, and
// where engines read an expression differently, both readings are kept.
package data

import (
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// A Tracker makes the plans of one process. It is safe for concurrent use.
type Tracker struct {
	terms
	process *tree.Process
	tests   map[*tree.Expr]*test
	// effects are the stages of each writer, and actions the same by target.
	effects map[*tree.Node][]stage
	actions map[*term][]action
	// telling are the terms of which a run can know something when they are read.
	telling set
	// given is the condition on the values received, over terms of their own.
	// received has a flag for each of its variables.
	given    *formula
	received map[*tree.Variable]*term

	writes   map[*tree.Variable][]write
	parsed   map[*tree.Expr]*expr.Expr
	suspects func() []*tree.Variable
}

// A test is a condition of the process.
type test struct {
	*formula
	reads   set
	truth   tree.Truth
	reduced bool
}

// New reads the conditions of a process, and the writes that can affect them.
func New(p *tree.Process) *Tracker {
	t := newTracker(p)
	t.read()
	return t
}

func newTracker(p *tree.Process) *Tracker {
	return &Tracker{
		terms:   terms{byKey: map[string]*term{}, variables: map[*tree.Variable]int{}, root: p.Root},
		process: p, tests: map[*tree.Expr]*test{}, effects: map[*tree.Node][]stage{}, actions: map[*term][]action{},
		writes: findWrites(p), parsed: map[*tree.Expr]*expr.Expr{},
		suspects: sync.OnceValue(func() []*tree.Variable { return Suspects(p) }),
	}
}

func (t *Tracker) read() {
	for _, n := range t.process.Nodes {
		for _, cond := range catalog.Conditions(n) {
			if e := t.parse(cond); e != nil && cond.Constant == tree.Unknown {
				r := t.readerAt(n, cond)
				f := r.condition(e)
				t.tests[cond] = &test{formula: f, reduced: !r.gaveUp}
			}
		}
	}
	t.findEffects()
	t.divide()
	unknown := world{before: func(*term) fact { return fact{} }}
	for _, x := range t.tests {
		switch {
		case len(x.ways(unknown, false, nil)) == 0:
			x.truth = tree.True
		case len(x.ways(unknown, true, nil)) == 0:
			x.truth = tree.False
		default:
			x.reads = idsOf(x.terms())
		}
	}
	if len(t.list) > 0 {
		t.findTelling()
	}
	t.writes, t.parsed = nil, nil
}

// findTelling leaves out the groups of terms that are unknown whenever they are
// read, such as a value that is received and then tested once.
func (t *Tracker) findTelling() {
	l := &liveness{reads: map[*tree.Expr]set{}, effects: t.effects, homed: t.homes(t.list)}
	for cond, x := range t.tests {
		l.reads[cond] = x.reads
	}
	l.solve(t.process)
	var known set
	for cond, after := range l.afterTest {
		known = known.or(l.reads[cond].and(after[0].or(after[1])))
	}
	for n, stages := range t.effects {
		for i, s := range stages {
			for _, a := range s {
				if live := l.afterStage[n][i]; live.has(a.target.id) {
					known = known.or(a.informs(live))
				}
			}
		}
	}
	groups := map[*domain]bool{}
	for id := range known.all() {
		groups[t.list[id].domain] = true
	}
	t.telling = idsOf(slices.DeleteFunc(slices.Clone(t.list), func(x *term) bool { return x.loose || !groups[x.domain] }))
}

// informs returns the terms of which an action can make something known.
func (a *action) informs(live set) set {
	reads := idsOf(a.reads())
	switch {
	case a.received != nil:
		return reads
	case a.literals != nil || a.test != nil || a.takes == noNodes || a.takes == noValue:
		return reads.and(live).or(setOf(a.target.id))
	default:
		return reads.and(live)
	}
}

func (t *Tracker) homes(terms []*term) map[*tree.Node]set {
	byHome := map[*tree.Node][]*term{}
	for _, x := range terms {
		byHome[x.home] = append(byHome[x.home], x)
	}
	homed := make(map[*tree.Node]set, len(byHome))
	for home, list := range byHome {
		homed[home] = idsOf(list)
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
	return x != nil && x.reads.and(t.telling) != ""
}

// Reduced reports whether a condition is understood as comparisons with
// literals alone, with no part that is merely known to repeat itself.
func (t *Tracker) Reduced(cond *tree.Expr) bool { return t.tests[cond] != nil && t.tests[cond].reduced }
