package slice

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// scope returns the ends of a scope: those of its work, after its handlers.
func (w *analyser) scope(n *tree.Node, guarded bool) tree.Ends {
	p, f := w.of(n), w.catalog.Of(n)
	// A Compensate in a handler has to know the work first.
	for _, first := range []bool{true, false} {
		for i, c := range n.Children {
			if first == (i == 0 || catalog.IsEventHandler(c)) {
				w.visit(c, guarded)
			}
		}
	}
	work := w.work(n)
	undo := p.undo
	e := w.handle(n, work).Or(undo) // the default handlers compensate
	w.terminate(n, &e)
	if p.opens {
		e = e.With(w.catalog.MissingReply)
	}
	// Only a scope whose work completes is ever compensated.
	if h := catalog.Handler(n, tree.CompensationHandler); h != nil && work.Completes {
		w.compensation(n, h)
	}
	if len(f.Excludes) > 0 {
		w.hangs(n)
	}
	return e
}

// compensation pins a scope whose handler h does more than complete.
func (w *analyser) compensation(n, h *tree.Node) {
	p, ends := w.of(n), w.reach(h)
	if !ends.Trivial() {
		w.undoFails = true
	}
	if w.hopeful != w.Analysis {
		p.undo = p.undo.Or(abnormal(ends))
	}
	if !ends.Trivial() && w.hopeful != w.Analysis || w.of(h).expands() {
		w.pin(h, soft)
		w.pin(n, soft)
	}
	if !ends.Completes || p.pin != unpinned && (w.targeted[n] || !w.hopeful.of(h).inner.Completes) {
		p.pin = hard
	}
}

// work returns the ends of the body beside the event handlers, which can fire
// at any time or never.
func (w *analyser) work(n *tree.Node) tree.Ends {
	e := w.reach(n.Children[0])
	for _, h := range n.Children[1:] {
		if !catalog.IsEventHandler(h) {
			continue
		}
		switch p := w.of(h); {
		case w.isolation || w.crossings: // it turns a stuck run into an endless one
			p.pin = max(p.pin, soft)
		case w.requests && p.inner.Exits: // a reply that it cuts off is judged mildly
			p.pin = max(p.pin, soft)
		}
		e = e.Or(abnormal(w.reach(h)))
	}
	if w.of(n).opens {
		e = e.With(w.catalog.MissingReply)
	}
	return e
}

// handle returns what becomes of the ends of a scope's work.
func (w *analyser) handle(n *tree.Node, work tree.Ends) tree.Ends {
	e := work
	e.Faults = nil
	for _, fault := range work.Faults {
		switch {
		case fault == tree.Current:
			e = e.Or(w.handleAny(n))
		case w.catalog.Exits(n, fault):
			e.Exits = true
		default:
			e = e.Or(w.catch(w.catalog.Select(n, fault), fault))
		}
	}
	return e
}

// handleAny deals with a rethrown fault, which only a run knows.
func (w *analyser) handleAny(n *tree.Node) tree.Ends {
	e := tree.Ends{Exits: n.ExitOnStandardFault}.With(tree.Current)
	if e.Exits {
		w.pin(n, hard)
	}
	for _, h := range n.Children[1:] {
		if h.Kind == tree.Catch {
			e = e.Or(w.catch(h, tree.Current))
			w.pin(n, hard)
		}
	}
	return e
}

// catch returns the ends of a scope whose handler h, which may be nil, takes the fault.
func (w *analyser) catch(h *tree.Node, fault tree.FaultID) tree.Ends {
	if h == nil {
		return tree.Ends{}.With(fault)
	}
	e := resolved(w.reach(h), fault)
	e.ExitsLate = e.Exits
	if h.Catches.Restart {
		w.hangs(h.Parent)
	}
	return e
}

// resolved returns the ends of a handler that is handling the fault.
func resolved(e tree.Ends, fault tree.FaultID) tree.Ends {
	if !e.Raises(tree.Current) {
		return e
	}
	e.Faults = e.Faults[1:] // Current sorts first
	return e.With(fault)
}

// terminate pins a scope that can exit because it is terminated. Faults go
// nowhere from there, so any other handler is just silent work.
func (w *analyser) terminate(n *tree.Node, e *tree.Ends) {
	if !w.catalog.Of(n).Concurrent {
		return
	}
	h := catalog.Handler(n, tree.TerminationHandler)
	if w.catalog.Process.Legacy {
		h = w.catalog.Select(n, w.catalog.ForcedTermination)
	}
	if h == nil {
		return
	}
	// If an ordinary fault leads there too, ExitsLate has said it all.
	otherwise := w.of(h).reached
	if w.reach(h).Exits && !otherwise {
		e.Exits = true
		w.pin(n, soft)
	}
}
