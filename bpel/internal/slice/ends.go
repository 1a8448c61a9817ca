package slice

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

type analyser struct {
	*Analysis
	shapes map[string]int32
	key    []byte
	// targeted are the scopes that a Compensate names; sure, the targets of links
	// whose join cannot raise a fault.
	targeted, sure map[*tree.Node]bool
	// undoFails says that some compensation handler does more than complete.
	undoFails bool
	// named caches whether a handler tells a fault from others.
	named map[tree.FaultID]bool
}

// visit analyses a subtree. guarded says that event handlers around it wait for
// the process to start.
func (w *analyser) visit(n *tree.Node, guarded bool) {
	p, f := w.of(n), w.catalog.Of(n)
	p.opens = catalog.Opens(n)
	p.steered = w.steers(n.Cond)
	guarded = guarded || n.Kind == tree.Scope && slices.ContainsFunc(n.Children, catalog.IsEventHandler)
	if n.Kind == tree.Flow {
		w.surveyLinks(n)
	}
	if n.Kind == tree.Scope {
		p.inner = w.scope(n, guarded)
	} else {
		for _, c := range n.Children {
			w.visit(c, guarded)
		}
		p.inner = w.ends(n)
	}
	if n.Kind != tree.RepeatUntil && n.Kind != tree.Rethrow {
		p.inner = p.inner.Or(w.raises(f.Early))
	}
	w.messages(n, guarded)
	p.loops = p.loops || w.isSteeredLoop(n)
	w.canHang = w.canHang || p.loops
	w.links(n)
	w.classify(n)
}

func (a *Analysis) steers(cond *tree.Expr) bool {
	return cond != nil && a.Steered != nil && a.Truth(cond) == tree.Unknown && a.Steered(cond)
}

// isSteeredLoop reports whether data may keep a run in n for ever.
func (a *Analysis) isSteeredLoop(n *tree.Node) bool {
	switch n.Kind {
	case tree.While:
		return a.steers(n.Cond) || a.of(n).steered && a.Truth(n.Cond) == tree.True
	case tree.RepeatUntil:
		return a.steers(n.Cond) || a.of(n).steered && a.Truth(n.Cond) == tree.False
	default:
		return a.of(n).steered && slices.ContainsFunc(n.Children, func(h *tree.Node) bool { return catalog.Restarts(h) && a.of(h).reached })
	}
}

func (a *Analysis) raises(list []catalog.Raise) (e tree.Ends) {
	for _, r := range list {
		if r.Mode <= a.Faults {
			e = e.With(r.Fault)
		}
	}
	return e
}

// reach notes that a child can start, and returns its ends.
func (w *analyser) reach(child *tree.Node) tree.Ends {
	c, p := w.of(child), w.of(child.Parent)
	c.reached = true
	p.pin, p.undo = max(p.pin, c.pin), p.undo.Or(c.undo)
	p.steered, p.loops, p.opens = p.steered || c.steered, p.loops || c.loops, p.opens || c.opens
	for _, l := range child.Sources {
		p.steered = p.steered || w.steers(l.Cond)
	}
	return c.outer
}

func (w *analyser) pin(n *tree.Node, level pin) { w.of(n).pin = max(w.of(n).pin, level) }

func (w *analyser) hangs(n *tree.Node) {
	w.pin(n, hard)
	w.canHang = true
}

func abnormal(e tree.Ends) tree.Ends {
	e.Completes = false
	return e
}

func (w *analyser) ends(n *tree.Node) tree.Ends {
	f := w.catalog.Of(n)
	switch n.Kind {
	case tree.Throw:
		return tree.Ends{}
	case tree.Rethrow:
		return tree.Ends{}.With(tree.Current)
	case tree.Exit:
		return tree.Ends{Exits: true}
	case tree.Compensate:
		return w.compensate(n)
	case tree.Sequence:
		e := completes
		for i := 0; i < len(n.Children) && e.Completes; i++ {
			e = e.Then(w.reach(n.Children[i]))
		}
		return e
	case tree.Flow:
		return w.flow(n)
	case tree.If, tree.Pick:
		return w.choice(n)
	case tree.While, tree.RepeatUntil:
		return w.loop(n)
	case tree.ForEach:
		return w.forEach(n)
	}
	switch {
	case n.Cutoff:
		w.pin(n, hard) // so that the bound is reported
	case n.Cond != nil && w.Truth(n.Cond) == tree.False:
		return tree.Ends{}
	case len(n.Children) > 0:
		return w.reach(n.Children[0])
	}
	return completes.Or(w.raises(f.Late)).Or(f.Recovery.Ends(w.Faults))
}

func (w *analyser) compensate(n *tree.Node) tree.Ends {
	subject := w.catalog.Of(n).Subject
	e := completes
	for _, c := range subject.Children {
		if c == subject.Children[0] || catalog.IsEventHandler(c) {
			e = e.Or(w.of(c).undo)
		}
	}
	if !e.Trivial() {
		w.pin(n, soft)
	}
	return e
}

func (w *analyser) choice(n *tree.Node) (e tree.Ends) {
	for _, arm := range n.Children {
		e = e.Or(w.reach(arm))
		if arm.Cond != nil && w.Truth(arm.Cond) == tree.True {
			break
		}
	}
	return e
}

func (w *analyser) flow(n *tree.Node) tree.Ends {
	e, all := completes, true
	for _, c := range n.Children {
		e, all = e.Beside(w.reach(c)), all && w.of(c).inner.Completes
	}
	if len(n.Links) > 0 && !e.Trivial() && (!w.of(n).simple || !all) {
		w.pin(n, hard) // which faults can happen depends on the links
	}
	w.overlap(n, e)
	return e
}

// overlap pins parallel work that can raise a fault and, from a fault handler
// that is still running, exit afterwards. Work beside it would see both.
func (w *analyser) overlap(n *tree.Node, e tree.Ends) {
	if e.ExitsLate && len(e.Faults) > 0 && w.catalog.Of(n).Concurrent {
		w.pin(n, soft)
	}
}

func (w *analyser) loop(n *tree.Node) (e tree.Ends) {
	truth, test := w.Truth(n.Cond), w.raises(w.catalog.Of(n).Early)
	if n.Kind == tree.RepeatUntil {
		test.Completes = truth != tree.False
		e = w.reach(n.Children[0]).Then(test)
	} else {
		e = test
		if truth != tree.False {
			e = e.Or(w.reach(n.Children[0]))
		}
		e.Completes = truth != tree.True
	}
	if isNone(e) || !e.Completes && w.of(n).pin != unpinned { // pinned ends may be impossible
		w.hangs(n)
	}
	return e
}

func isNone(e tree.Ends) bool { return !e.Completes && !e.Exits && len(e.Faults) == 0 }

func (w *analyser) forEach(n *tree.Node) (e tree.Ends) {
	rounds := catalog.Rounds(n.Each)
	if rounds != 0 {
		e = w.reach(n.Children[0])
	}
	e.Completes = e.Completes || rounds <= 0
	if n.Each.Branches != nil {
		w.pin(n, hard)
		return e.With(w.catalog.CompletionFailure)
	}
	if n.Each.Parallel {
		w.overlap(n, e)
	}
	return e
}

// messages pins what depends on the other receives and replies.
func (w *analyser) messages(n *tree.Node, guarded bool) {
	p, c := w.of(n), w.catalog
	shares := func(fault tree.FaultID) { p.inner, p.pin = p.inner.With(fault), hard }
	if n.Kind == tree.Reply {
		shares(c.MissingRequest)
	}
	if catalog.Opens(n) {
		shares(c.ConflictingRequest)
	}
	if c.Of(n).Contested || slices.ContainsFunc(n.Children, func(arm *tree.Node) bool { return arm.Kind == tree.OnMessage && c.Of(arm).Contested }) {
		shares(c.ConflictingReceive)
	}
	if guarded && n.Message != nil && n.Message.CreateInstance {
		p.pin = hard
	}
}
