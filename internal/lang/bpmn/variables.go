package bpmn

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A dataflow compiles the expressions of one translation. Each scope has variables of
// its own, so instances that run at once share none.
type dataflow struct {
	*values.Program
	given    string
	spaces   map[*scope]*namespace
	pools    []*scope
	prefixes map[string]int
	tests    map[testKey]*values.Formula
	effects  map[effectKey][]values.Op
	// deadEnds are the transitions for a token that finds no flow.
	deadEnds []deadEnd
}

type testKey struct {
	sc *scope
	x  *expression
}

type effectKey struct {
	sc *scope
	at *system.Activity
}

// A namespace has the variables of one scope.
type namespace struct {
	prefix string
	byName map[string]*values.Term
	// all has those of the scopes inside a process as well, and havoc forgets them.
	all   []*values.Term
	havoc *values.Stage
}

// newDataflow returns nil unless data is asked for and can matter.
func newDataflow(d *diagram, q system.Query) *dataflow {
	if q.Given == "" && (!q.FollowsData() || !d.isSteered()) {
		return nil
	}
	return &dataflow{
		Program: values.NewProgram(pure...), given: q.Given, spaces: map[*scope]*namespace{}, prefixes: map[string]int{},
		tests: map[testKey]*values.Formula{}, effects: map[effectKey][]values.Op{},
	}
}

func (d *diagram) isSteered() bool {
	return slices.ContainsFunc(d.processes, func(p *node) bool { return p.data.steered })
}

// process returns the scope of the process instance that sc belongs to.
func (sc *scope) process() *scope {
	for sc.of.Tag != "process" {
		sc = sc.parent
	}
	return sc
}

// space names the variables of the first scope plainly, and the others after their scopes.
func (d *dataflow) space(sc *scope) *namespace {
	s := d.spaces[sc]
	if s != nil {
		return s
	}
	s = &namespace{byName: map[string]*values.Term{}}
	s.havoc = d.HavocAll(&s.all, false)
	if len(d.spaces) > 0 {
		s.prefix = sc.of.Title()
		d.prefixes[s.prefix]++
		if count := d.prefixes[s.prefix]; count > 1 {
			s.prefix += "#" + strconv.Itoa(count)
		}
		s.prefix += "/"
	}
	d.spaces[sc] = s
	return s
}

// variable returns what a name means within a node of a scope, or nil if that is not followed.
func (d *dataflow) variable(sc *scope, within *node, name string) *values.Term {
	root := sc.process()
	if root.of.data.beans[name] {
		return nil
	}
	for within != nil && !slices.Contains(within.data.locals, name) {
		within = within.parent
	}
	for sc != root && (within == nil || sc.of.Activity != within.Activity) {
		sc = sc.parent
	}
	if within != nil && sc == root {
		return nil
	}
	s := d.space(sc)
	if s.byName[name] == nil {
		kind := values.Dynamic
		if root.of.data.usesXPath {
			kind = values.Untyped
		}
		v := d.Declare(s.prefix+name, kind)
		s.byName[name], s.all = v, append(s.all, v)
		if sc != root {
			d.space(root).all = append(d.space(root).all, v)
		}
	}
	return s.byName[name]
}

// bind returns the tree of x with the names that the program has for its variables, or
// nil if it is not followed. The program is left in its dialect.
func (d *dataflow) bind(sc *scope, within *node, x *expression) *expr.Expr {
	if x == nil || x.tree == nil || sc.process().of.data.usesXPath != (x.dialect == values.XPath) {
		return nil
	}
	d.Dialect = x.dialect
	return renamed(x.tree, func(name string) string {
		if v := d.variable(sc, within, name); v != nil {
			return v.Name
		}
		return ""
	})
}

func (d *dataflow) formula(sc *scope, within *node, x *expression) *values.Formula {
	f := d.tests[testKey{sc, x}]
	if f == nil {
		f = values.Free()
		if tree := d.bind(sc, within, x); tree != nil {
			f = d.Condition(tree)
		}
		d.tests[testKey{sc, x}] = f
	}
	return f
}

// havoc lets anything be written in the process instance of a scope, if when is set.
func (b *builder) havoc(sc *scope, when bool) move {
	if b.data == nil || !when {
		return move{}
	}
	return move{Ops: []values.Op{{Stage: b.data.space(sc.process()).havoc, Input: true}}}
}

// testing is the condition that x, which may be nil, has a value. With foreseen, only such values count.
func (b *builder) testing(sc *scope, within *node, x *expression, value, foreseen bool) move {
	if b.data == nil || x == nil {
		return move{}
	}
	f := b.data.formula(sc, within, x)
	m := move{Ops: []values.Op{{Test: f, Value: value, Text: x.text}}}
	if foreseen {
		m.Ops = append(m.Ops, values.Op{Test: b.data.Foreseen(f, value), Value: true})
	}
	return join(b.havoc(sc, x.acts), m, b.havoc(sc, x.acts))
}

// opened is what happens to data as a scope gets an instance: its variables can start with any values.
func (b *builder) opened(sc *scope) move {
	if b.data == nil {
		return move{}
	}
	var m move
	if sc.parent == nil {
		b.data.pools = append(b.data.pools, sc)
	}
	if sc.of.Tag == "process" || len(sc.of.data.locals) > 0 {
		m.Ops = []values.Op{{Stage: b.data.HavocAll(&b.data.space(sc).all, true), Input: true}}
	}
	return join(m, b.havoc(sc, sc.of.data.hooked))
}

// writing is what a node writes when it completes.
func (b *builder) writing(sc *scope, n *node) move {
	if b.data == nil {
		return move{}
	}
	ops, known := b.data.effects[effectKey{sc, n.Activity}]
	if !known {
		ops = b.havoc(sc, n.data.unknown).Ops
		for _, w := range n.data.writes {
			ops = append(ops, b.data.compile(sc, n, w)...)
		}
		b.data.effects[effectKey{sc, n.Activity}] = ops
	}
	// Listeners run before and after the mappings.
	return join(move{Ops: ops}, b.havoc(sc, n.data.hooked && len(n.data.writes) > 0))
}

func (d *dataflow) compile(sc *scope, n *node, w write) []values.Op {
	if w.field != nil {
		return d.choose(sc, n, w)
	}
	v := d.variable(sc, n.parent, w.target)
	if v == nil {
		return nil
	}
	// A write to the name of a local variable may or may not get outside.
	if tree := d.bind(sc, n, w.value); tree != nil && !slices.Contains(n.data.locals, w.target) {
		return []values.Op{{Stage: d.Assign(v, tree, w.value.text)}}
	}
	return []values.Op{{Stage: d.Havoc(v), Input: true}}
}

func (d *dataflow) choose(sc *scope, n *node, w write) []values.Op {
	names := strings.Split(w.target, ".")
	target := &expr.Expr{Kind: expr.Variable, Text: names[0]}
	if len(names) > 1 {
		target = &expr.Expr{Kind: expr.Path, Args: []*expr.Expr{target}}
	}
	for _, name := range names[1:] {
		target.Steps = append(target.Steps, expr.Step{Axis: "child", Test: name})
	}
	target = d.bind(sc, n, &expression{dialect: values.FEEL, tree: target})
	if target == nil || len(w.field.Values) == 0 {
		return nil
	}
	stage := d.Choose(target, w.field.Values, w.field.Nullable)
	if w.field.Open || n.kind == start && d.given != "" { // it would overwrite what is given
		return nil
	}
	return []values.Op{{Stage: stage, Input: true}}
}

// assume restricts the values with which pools start. A variable is that of the first pool that has it.
func (d *dataflow) assume() error {
	tree, err := xpath.Parse(d.given)
	if err != nil {
		return err
	}
	d.Dialect = values.FEEL
	tree = renamed(tree, func(name string) string {
		i := slices.IndexFunc(d.pools, func(sc *scope) bool { return d.space(sc).byName[name] != nil })
		if i < 0 {
			err = fmt.Errorf("no condition or mapping of the diagram has the variable $%s", name)
			return name
		}
		if d.pools[i].of.data.usesXPath {
			d.Dialect = values.XPath
		}
		return d.space(d.pools[i]).byName[name].Name
	})
	if err != nil {
		return err
	}
	return d.Given(tree)
}

// finishData completes the program, when all transitions are there.
func (b *builder) finishData() error {
	if b.data == nil {
		return nil
	}
	if b.data.given != "" {
		if err := b.data.assume(); err != nil {
			return err
		}
	}
	if err := b.data.Finish(); err != nil {
		return err
	}
	b.net.Data = &b.data.Table
	b.keepPossibleDeadEnds()
	return nil
}
