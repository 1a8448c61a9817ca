package data

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// A liveness says which terms may still be read after each test and write.
// Forgetting the others is what keeps fifty tests in a row from making 2^50
// states. It is the usual backward analysis, in two passes over the tree.
type liveness struct {
	// reads gives the terms of the tests, effects the actions, and homed the
	// terms that each scope starts afresh.
	reads   map[*tree.Expr]values.Set
	effects map[*tree.Node][]values.Stage
	homed   map[*tree.Node]values.Set

	// afterTest is indexed by the test's value: false, true.
	afterTest  map[*tree.Expr][2]values.Set
	afterStage map[*tree.Node][]values.Set

	flows []flow
	// busy marks the nodes with a test or an action at or below them.
	busy []bool
	// undone are the terms that compensation handlers read, which can run at any time.
	undone, everything values.Set
}

// A flow sums up a subtree: what it reads at all, what it may read before it
// writes, and what it has written when it completes.
type flow struct{ reads, needs, writes values.Set }

func (a flow) then(b flow) flow {
	return flow{a.reads.Or(b.reads), a.needs.Or(b.needs.Minus(a.writes)), a.writes.Or(b.writes)}
}

func (a flow) beside(b flow) flow {
	return flow{a.reads.Or(b.reads), a.needs.Or(b.needs), a.writes.Or(b.writes)}
}

func (a flow) perhaps() flow                      { return flow{reads: a.reads, needs: a.needs} }
func (a flow) before(after values.Set) values.Set { return a.needs.Or(after.Minus(a.writes)) }

func flowOf(s values.Stage) flow {
	reads := values.IDs(s.Reads())
	return flow{reads, reads, s.Writes()}
}

func (l *liveness) solve(p *tree.Process) {
	l.afterTest, l.afterStage, l.flows = map[*tree.Expr][2]values.Set{}, map[*tree.Node][]values.Set{}, make([]flow, len(p.Nodes))
	l.busy = make([]bool, len(p.Nodes))
	for _, n := range slices.Backward(p.Nodes) {
		if !l.busy[n.ID] && !l.acts(n) {
			continue
		}
		l.busy[n.ID] = true
		if n.Parent != nil {
			l.busy[n.Parent.ID] = true
		}
		f := l.sum(n)
		if len(n.Targets) > 0 {
			f = f.perhaps()
		}
		for _, link := range n.Sources {
			f = f.beside(l.test(link.Cond))
		}
		l.flows[n.ID], l.everything = f, l.everything.Or(f.reads)
	}
	l.visit(p.Root, "", l.undone)
}

func (l *liveness) acts(n *tree.Node) bool {
	tests := func(cond *tree.Expr) bool { return cond != nil && l.reads[cond] != "" }
	return tests(n.Cond) || l.effects[n] != nil || slices.ContainsFunc(n.Sources, func(link *tree.Link) bool { return tests(link.Cond) })
}

func (l *liveness) test(cond *tree.Expr) flow {
	return flow{reads: l.reads[cond], needs: l.reads[cond]}
}

func (l *liveness) sum(n *tree.Node) (own flow) {
	for _, s := range l.effects[n] {
		own = own.then(flowOf(s))
	}
	var inner flow
	for i, c := range n.Children {
		switch f := l.flows[c.ID]; {
		case i == 0, n.Kind == tree.Sequence:
			inner = inner.then(f)
		case n.Kind == tree.Flow:
			inner = inner.beside(f)
		case c.Kind == tree.CompensationHandler:
			l.undone = l.undone.Or(f.reads)
		default: // an arm or a handler
			both := inner.writes.And(f.writes)
			inner = inner.beside(f)
			inner.writes = both
		}
	}
	switch n.Kind {
	case tree.RepeatUntil:
		return inner.then(l.test(n.Cond))
	case tree.While, tree.ForEach:
		inner = inner.perhaps()
	}
	f := own.then(l.test(n.Cond)).then(inner)
	l.everything = l.everything.Or(f.reads)
	return flow{f.reads.Minus(l.homed[n]), f.needs.Minus(l.homed[n]), f.writes}
}

func (l *liveness) noteTest(cond *tree.Expr, ifFalse, ifTrue values.Set) {
	if l.reads[cond] != "" {
		old := l.afterTest[cond]
		l.afterTest[cond] = [2]values.Set{old[0].Or(ifFalse), old[1].Or(ifTrue)}
	}
}

// visit takes what is live once n has completed, and what is live throughout,
// because a handler or a parallel branch may read it at any moment.
func (l *liveness) visit(n *tree.Node, after, always values.Set) {
	if !l.busy[n.ID] {
		return
	}
	for _, link := range slices.Backward(n.Sources) {
		l.noteTest(link.Cond, after.Or(always), after.Or(always))
		after = after.Or(l.reads[link.Cond])
	}
	live := l.visitChildren(n, after, always)
	if stages := l.effects[n]; stages != nil {
		l.afterStage[n] = make([]values.Set, len(stages))
		for i, s := range slices.Backward(stages) {
			l.afterStage[n][i], live = live.Or(always), flowOf(s).before(live)
		}
	}
}

// visitChildren returns what is live just after n's own writes.
func (l *liveness) visitChildren(n *tree.Node, after, always values.Set) (live values.Set) {
	switch n.Kind {
	case tree.Scope:
		return l.visitScope(n, after, always)
	case tree.Flow:
		return l.visitFlow(n, after, always)
	case tree.If, tree.Pick:
		for _, arm := range slices.Backward(n.Children) {
			l.visit(arm, after, always)
			l.noteTest(arm.Cond, live.Or(always), l.flows[arm.Children[0].ID].before(after).Or(always))
			live = live.Or(l.flows[arm.ID].before(after))
		}
		return live
	case tree.While, tree.RepeatUntil, tree.ForEach:
		body := l.flows[n.Children[0].ID]
		live = after.Or(l.reads[n.Cond]).Or(body.needs)
		if n.Kind == tree.ForEach && n.Each.Parallel {
			always, live = always.Or(body.reads).Or(after), live.Or(body.reads)
		}
		stay, leave := body.before(live).Or(always), after.Or(always)
		if n.Kind == tree.RepeatUntil {
			stay, leave = leave, stay
		}
		l.noteTest(n.Cond, leave, stay)
		l.visit(n.Children[0], live, always)
		return live
	}
	for _, c := range slices.Backward(n.Children) {
		l.visit(c, after, always)
		after = l.flows[c.ID].before(after)
	}
	return after
}

func (l *liveness) visitFlow(n *tree.Node, after, always values.Set) values.Set {
	var once, twice values.Set
	for _, c := range n.Children {
		reads := l.flows[c.ID].reads
		once, twice = once.Or(reads), twice.Or(once.And(reads))
	}
	for _, c := range n.Children {
		l.visit(c, after, always.Or(twice).Or(once.Minus(l.flows[c.ID].reads)))
	}
	return after.Or(once)
}

func (l *liveness) visitScope(n *tree.Node, after, always values.Set) values.Set {
	body, during := l.flows[n.Children[0].ID], always
	for _, h := range n.Children[1:] {
		switch {
		case h.Kind == tree.CompensationHandler:
			l.visit(h, "", l.everything)
		case catalog.IsEventHandler(h):
			during = during.Or(l.flows[h.ID].reads)
		default:
			next := after
			if catalog.Restarts(h) {
				next = next.Or(l.flows[n.ID].needs)
			}
			l.visit(h, next, always)
			during = during.Or(l.flows[h.ID].before(next))
		}
	}
	for _, h := range n.Children[1:] {
		if catalog.IsEventHandler(h) {
			l.visit(h, after, during.Or(body.reads))
		}
	}
	l.visit(n.Children[0], after, during)
	return body.before(after).Or(during)
}
