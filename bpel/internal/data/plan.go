package data

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/bpel/internal/store"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// A plan is a [values.Store] with a point for each test and writer of the process.
type plan struct {
	*Tracker
	store   *values.Store
	live    *liveness
	cells   map[*tree.Node]int
	writers map[*tree.Node][]values.Stage
	points  map[pointKey]*values.Point
	solved  *sync.Map // of *values.Solved, by pointKey
	env     numberedEnv
}

type pointKey struct {
	cond  *tree.Expr
	value bool
	node  *tree.Node
}

// A numberedEnv finds the scopes of an Env by their IDs.
type numberedEnv struct {
	env   store.Env
	nodes []*tree.Node
}

func (e *numberedEnv) Get(scope, cell int) int32        { return e.env.Get(e.nodes[scope], cell) }
func (e *numberedEnv) Set(scope, cell int, value int32) { e.env.Set(e.nodes[scope], cell, value) }
func (e *numberedEnv) View(scope, n int) []int32        { return e.env.View(e.nodes[scope], n) }

// numbered wraps an Env without allocating. The result is good until the next call.
func (p *plan) numbered(env store.Env) values.Env {
	p.env.env = env
	return &p.env
}

// Plan tracks what the conditions depend on, and no more. Unless unset is nil,
// it also knows whether that variable has been written, and alerts.
func (t *Tracker) Plan(conds []*tree.Expr, unset *tree.Variable) store.Plan {
	var key []byte
	for _, cond := range conds {
		key = binary.AppendUvarint(key, uint64(t.tests[cond].number))
	}
	outline, _ := t.outlines.Get(string(key), func() (*plan, error) { return t.outline(conds), nil })
	p := *outline
	p.store, p.points = t.table.NewStore(p.store.Terms(), t.worthwhile), map[pointKey]*values.Point{}
	if unset != nil {
		return newUnsetPlan(&p, unset)
	}
	return &p
}

// outline makes the part of a plan that no search changes.
func (t *Tracker) outline(conds []*tree.Expr) *plan {
	p := &plan{
		Tracker: t, live: &liveness{reads: map[*tree.Expr]values.Set{}, effects: map[*tree.Node][]values.Stage{}},
		cells: map[*tree.Node]int{}, writers: map[*tree.Node][]values.Stage{}, solved: new(sync.Map), env: numberedEnv{nodes: t.process.Nodes},
	}
	var tested []*values.Term
	for _, cond := range conds {
		p.live.reads[cond] = t.tests[cond].reads
		tested = append(tested, t.tests[cond].Terms()...)
	}
	p.store = t.table.NewStore(tested, t.worthwhile)
	for _, x := range p.store.Terms() {
		p.cells[t.process.Nodes[x.Scope]]++
	}
	if len(p.cells) > 0 {
		p.findWriters()
	}
	return p
}

// findWriters keeps the actions whose target is stored, and may be read later.
func (p *plan) findWriters() {
	stored := values.IDs(p.store.Terms())
	for n, stages := range p.effects {
		if kept := keep(stages, func(int) values.Set { return stored }); kept != nil {
			p.live.effects[n] = kept
		}
	}
	p.live.homed = p.homes(p.store.Terms())
	p.live.solve(p.process)
	for n, stages := range p.live.effects {
		if kept := keep(stages, func(i int) values.Set { return p.live.afterStage[n][i] }); kept != nil {
			p.writers[n] = kept
		}
	}
}

// keep returns the stages with only the actions on some terms, or nil if that leaves none.
func keep(stages []values.Stage, wanted func(stage int) values.Set) (kept []values.Stage) {
	for i, s := range stages {
		terms, count := wanted(i), 0
		for k := range s {
			if terms.Has(s[k].Target.ID) {
				count++
			}
		}
		if count == 0 {
			continue
		}
		if kept == nil {
			kept = make([]values.Stage, len(stages))
		}
		if count == len(s) {
			kept[i] = s
			continue
		}
		kept[i] = make(values.Stage, 0, count)
		for k := range s {
			if terms.Has(s[k].Target.ID) {
				kept[i] = append(kept[i], s[k])
			}
		}
	}
	return kept
}

func (p *plan) Cells(scope *tree.Node) int  { return p.cells[scope] }
func (p *plan) Tracks(cond *tree.Expr) bool { return p.live.reads[cond] != "" }

func (p *plan) Writers() []*tree.Node {
	return slices.SortedFunc(maps.Keys(p.writers), func(a, b *tree.Node) int { return cmp.Compare(a.ID, b.ID) })
}

func (p *plan) Alerts(_ store.Env, _ *tree.Node, buf []*tree.Variable) []*tree.Variable { return buf }

func (p *plan) Tests(env store.Env, cond *tree.Expr, value bool) int {
	return p.store.Ways(p.numbered(env), p.test(cond, value))
}

func (p *plan) Test(env store.Env, cond *tree.Expr, value bool, way int) {
	p.store.Take(p.numbered(env), p.test(cond, value), way)
}

func (p *plan) Writes(env store.Env, n *tree.Node) int {
	return p.store.Ways(p.numbered(env), p.write(n))
}

func (p *plan) Write(env store.Env, n *tree.Node, way int) {
	if p.writers[n] != nil {
		p.store.Take(p.numbered(env), p.write(n), way)
	}
}

func (p *plan) Spoil(env store.Env, n *tree.Node) {
	for _, s := range p.writers[n] {
		p.store.Spoil(p.numbered(env), s)
	}
}

func (p *plan) test(cond *tree.Expr, value bool) *values.Point {
	key := pointKey{cond: cond, value: value}
	at := p.points[key]
	if at == nil {
		live := p.live.afterTest[cond][0]
		if value {
			live = p.live.afterTest[cond][1]
		}
		at = p.store.Test(p.tests[cond].Formula, value, live)
		p.add(key, at)
	}
	return at
}

func (p *plan) write(n *tree.Node) *values.Point {
	key := pointKey{node: n}
	at := p.points[key]
	if at == nil {
		at = p.store.Write(p.writers[n], p.live.afterStage[n], n.Kind != tree.Scope)
		p.add(key, at)
	}
	return at
}

func (p *plan) add(key pointKey, at *values.Point) {
	solved, known := p.solved.Load(key)
	if !known {
		solved, _ = p.solved.LoadOrStore(key, new(values.Solved))
	}
	p.points[key], at.Solved = at, solved.(*values.Solved) //nolint:forcetypeassert // nothing else is stored
}
