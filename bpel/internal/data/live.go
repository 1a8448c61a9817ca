package data

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// A liveness says which terms may still be read after each test and write.
// Forgetting the others is what keeps fifty tests in a row from making 2^50
// states. It is the usual backward analysis, in two passes over the tree.
type liveness struct {
	// reads gives the terms of the tests, effects the actions, and homed the
	// terms that each scope starts afresh.
	reads   map[*tree.Expr]set
	effects map[*tree.Node][]stage
	homed   map[*tree.Node]set

	// afterTest is indexed by the test's value: false, true.
	afterTest  map[*tree.Expr][2]set
	afterStage map[*tree.Node][]set

	flows []flow
	// busy marks the nodes with a test or an action at or below them.
	busy []bool
	// undone are the terms that compensation handlers read, which can run at any time.
	undone, everything set
}

// A flow sums up a subtree: what it reads at all, what it may read before it
// writes, and what it has written when it completes.
type flow struct{ reads, needs, writes set }

func (a flow) then(b flow) flow {
	return flow{a.reads.or(b.reads), a.needs.or(b.needs.minus(a.writes)), a.writes.or(b.writes)}
}

func (a flow) beside(b flow) flow {
	return flow{a.reads.or(b.reads), a.needs.or(b.needs), a.writes.or(b.writes)}
}

func (a flow) perhaps() flow        { return flow{reads: a.reads, needs: a.needs} }
func (a flow) before(after set) set { return a.needs.or(after.minus(a.writes)) }

func idsOf(terms []*term) set {
	ids := make([]int, len(terms))
	for i, t := range terms {
		ids[i] = t.id
	}
	return setOf(ids...)
}

func (s stage) flow() flow {
	var reads, writes []*term
	for i := range s {
		reads, writes = append(reads, s[i].reads()...), append(writes, s[i].target)
	}
	return flow{idsOf(reads), idsOf(reads), idsOf(writes)}
}

func (l *liveness) solve(p *tree.Process) {
	l.afterTest, l.afterStage, l.flows = map[*tree.Expr][2]set{}, map[*tree.Node][]set{}, make([]flow, len(p.Nodes))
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
		l.flows[n.ID], l.everything = f, l.everything.or(f.reads)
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
		own = own.then(s.flow())
	}
	var inner flow
	for i, c := range n.Children {
		switch f := l.flows[c.ID]; {
		case i == 0, n.Kind == tree.Sequence:
			inner = inner.then(f)
		case n.Kind == tree.Flow:
			inner = inner.beside(f)
		case c.Kind == tree.CompensationHandler:
			l.undone = l.undone.or(f.reads)
		default: // an arm or a handler
			both := inner.writes.and(f.writes)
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
	l.everything = l.everything.or(f.reads)
	return flow{f.reads.minus(l.homed[n]), f.needs.minus(l.homed[n]), f.writes}
}

func (l *liveness) noteTest(cond *tree.Expr, ifFalse, ifTrue set) {
	if l.reads[cond] != "" {
		old := l.afterTest[cond]
		l.afterTest[cond] = [2]set{old[0].or(ifFalse), old[1].or(ifTrue)}
	}
}

// visit takes what is live once n has completed, and what is live throughout,
// because a handler or a parallel branch may read it at any moment.
func (l *liveness) visit(n *tree.Node, after, always set) {
	if !l.busy[n.ID] {
		return
	}
	for _, link := range slices.Backward(n.Sources) {
		l.noteTest(link.Cond, after.or(always), after.or(always))
		after = after.or(l.reads[link.Cond])
	}
	live := l.visitChildren(n, after, always)
	if stages := l.effects[n]; stages != nil {
		l.afterStage[n] = make([]set, len(stages))
		for i, s := range slices.Backward(stages) {
			l.afterStage[n][i], live = live.or(always), s.flow().before(live)
		}
	}
}

// visitChildren returns what is live just after n's own writes.
func (l *liveness) visitChildren(n *tree.Node, after, always set) (live set) {
	switch n.Kind {
	case tree.Scope:
		return l.visitScope(n, after, always)
	case tree.Flow:
		return l.visitFlow(n, after, always)
	case tree.If, tree.Pick:
		for _, arm := range slices.Backward(n.Children) {
			l.visit(arm, after, always)
			l.noteTest(arm.Cond, live.or(always), l.flows[arm.Children[0].ID].before(after).or(always))
			live = live.or(l.flows[arm.ID].before(after))
		}
		return live
	case tree.While, tree.RepeatUntil, tree.ForEach:
		body := l.flows[n.Children[0].ID]
		live = after.or(l.reads[n.Cond]).or(body.needs)
		if n.Kind == tree.ForEach && n.Each.Parallel {
			always, live = always.or(body.reads).or(after), live.or(body.reads)
		}
		stay, leave := body.before(live).or(always), after.or(always)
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

func (l *liveness) visitFlow(n *tree.Node, after, always set) set {
	var once, twice set
	for _, c := range n.Children {
		reads := l.flows[c.ID].reads
		once, twice = once.or(reads), twice.or(once.and(reads))
	}
	for _, c := range n.Children {
		l.visit(c, after, always.or(twice).or(once.minus(l.flows[c.ID].reads)))
	}
	return after.or(once)
}

func (l *liveness) visitScope(n *tree.Node, after, always set) set {
	body, during := l.flows[n.Children[0].ID], always
	for _, h := range n.Children[1:] {
		switch {
		case h.Kind == tree.CompensationHandler:
			l.visit(h, "", l.everything)
		case catalog.IsEventHandler(h):
			during = during.or(l.flows[h.ID].reads)
		default:
			next := after
			if catalog.Restarts(h) {
				next = next.or(l.flows[n.ID].needs)
			}
			l.visit(h, next, always)
			during = during.or(l.flows[h.ID].before(next))
		}
	}
	for _, h := range n.Children[1:] {
		if catalog.IsEventHandler(h) {
			l.visit(h, after, during.or(body.reads))
		}
	}
	l.visit(n.Children[0], after, during)
	return body.before(after).or(during)
}
