package machine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// configure decides where a unit stops for a move of its own. It looks at the
// whole tree even for a slice, so that a slice stops where the whole does.
func (b *builder) configure(u *unit) {
	n, f := u.node, u.facts
	u.stopAt(joining, len(n.Targets) > 0 || n.Join != nil)
	switch u.kind {
	case nop:
		return
	case tree.Summary:
		u.stopAt(acting, true)
		u.stopAt(exiting, true)
		return
	}
	u.writes = b.writers[n.ID]
	u.early, u.late = b.inMode(f.Early), b.inMode(f.Late)
	if n.Cond != nil {
		u.truth, u.tracked = b.condition(n.Cond)
	}
	watchesCatch := slices.ContainsFunc(f.Caught, func(r catalog.Raise) bool { return b.watches(r.Step) })
	u.stopAt(acting, true)
	u.stopAt(misused, true)
	u.stopAt(finishing, b.watches(f.Done))
	u.stopAt(entering, b.watches(f.Enter) || watchesCatch || u.kind == tree.Receive && f.Contested)
	switch u.kind {
	case tree.Invoke, tree.Call, tree.Opaque:
		u.stopAt(awaiting, len(u.late) > 0 || u.writes || b.watches(f.Response) || !b.Terse && u.kind == tree.Invoke)
		b.configureRecovery(u)
	case tree.Compensate:
		u.stopAt(propagating, b.watches(f.Failed))
	case tree.Scope:
		b.configureScope(u)
	case tree.ForEach:
		u.stopAt(running, true)
	}
	if u.startsAtEntry() {
		u.stopAt(entering, u.writes || len(u.early) > 0 || slices.ContainsFunc(n.Children, b.contested))
	}
}

// startsAtEntry reports whether u has no step of its own, so that its data is
// written and its early faults are raised as it is entered.
func (u *unit) startsAtEntry() bool {
	switch u.kind {
	case tree.Sequence, tree.Flow, tree.If, tree.Pick, tree.ForEach, tree.Scope, tree.Catch:
		return true
	default:
		return false
	}
}

func (b *builder) contested(arm *tree.Node) bool {
	return arm.Kind == tree.OnMessage && b.Catalog.Of(arm).Contested
}

// configureScope makes the start and the end of a scope steps where a fault
// from beside it would find a scope that has started, or one that has
// completed, to be different from one that has not.
func (b *builder) configureScope(u *unit) {
	c, f := b.Catalog, u.facts
	whole := c.Original(u.node)
	reacts := catalog.Handler(whole, tree.TerminationHandler) != nil ||
		c.Process.Legacy && c.Select(whole, c.ForcedTermination) != nil
	isolated := whole.Isolated && f.Concurrent
	u.stopAt(entering, f.Concurrent && reacts || isolated)
	u.stopAt(closing, f.Concurrent && (reacts || f.Compensable) || isolated || b.watches(f.Done))
	u.stopAt(recovered, isolated || b.watches(f.Handled) || slices.ContainsFunc(u.catches, restarts))
	u.stopAt(propagating, f.Concurrent || b.watches(f.Failed))
	u.stopAt(running, len(u.events) > 0)
	u.stops &^= 1 << finishing // closing is that step
	if len(u.events) > 0 && f.Starts && b.started == 0 {
		b.started = b.global(1)
	}
	if len(f.Excludes) > 0 {
		u.inside = b.global(1)
	}
}

func restarts(h *unit) bool { return h.node.Catches.Restart }

func (b *builder) inMode(all []catalog.Raise) []raise {
	var list []raise
	for i, r := range all {
		if r.Mode <= b.Faults {
			list = append(list, raise{r.Fault, r.Step, firstRaise + option(i)})
		}
	}
	return list
}

func (b *builder) condition(cond *tree.Expr) (truth tree.Truth, tracked bool) {
	truth = b.Truth(cond)
	return truth, truth == tree.Unknown && b.Plan != nil && b.Plan.Tracks(cond)
}

// connect resolves what refers from one unit to another.
func (b *builder) connect() {
	b.connectLinks()
	requests := map[requestKey]slot{}
	waits := map[waitKey][]*unit{}
	var isolated []*unit
	for _, u := range b.units {
		switch {
		case u.role != itself:
		case u.kind == tree.Reply || u.kind != nop && catalog.Opens(u.node):
			b.connectRequest(u, requests)
		case u.kind == tree.Scope && u.inside != 0:
			isolated = append(isolated, u)
		}
		if u.role == itself && catalog.Receives(u.node) && u.facts.Contested {
			key := b.waitKeyOf(u)
			waits[key] = append(waits[key], u)
		}
	}
	for _, group := range waits {
		for _, u := range group {
			u.rivals = group
		}
	}
	for _, u := range isolated {
		for _, x := range isolated {
			if x != u && slices.Contains(u.facts.Excludes, b.Catalog.Original(x.node)) {
				u.excludes = append(u.excludes, x)
			}
		}
	}
}

type requestKey struct {
	catalog.RequestKey
	owner *unit
}

func (b *builder) connectRequest(u *unit, known map[requestKey]slot) {
	key := requestKey{RequestKey: catalog.KeyOf(u.node.Message)}
	key.owner = enclosing(u.context(), b.Catalog.Owner(key.RequestKey))
	if key.owner == nil || key.owner.kind != tree.Scope {
		key.owner = b.units[0]
	}
	if known[key] == 0 {
		known[key] = b.holdRequest(key.owner)
	}
	u.request = known[key]
}

// holdRequest gives a scope a slot for an open request, and each scope around
// it one for a request that is left behind.
func (b *builder) holdRequest(scope *unit) slot {
	s := b.global(1)
	scope.requests, b.requests = append(scope.requests, s), append(b.requests, s)
	for _, p := range []phase{closing, recovered, propagating} {
		scope.stopAt(p, true)
	}
	if outer := scope.outerScope(); outer != nil && outer.orphans == 0 {
		outer.orphans = b.holdRequest(outer)
	}
	return s
}

func (u *unit) outerScope() *unit {
	for u = u.parent; u != nil && u.kind != tree.Scope; {
		u = u.parent
	}
	return u
}

// A waitKey adds the instances of the partner link and the correlation sets.
type waitKey struct {
	catalog.WaitKey
	partner, correlations *unit
}

func (b *builder) waitKeyOf(u *unit) waitKey {
	m := u.node.Message
	key := waitKey{WaitKey: catalog.WaitKeyOf(m)}
	if m.Partner.Scope != nil {
		key.partner = enclosing(u.context(), m.Partner.Scope)
	}
	if m.CorrelationScope != nil {
		key.correlations = enclosing(u.context(), m.CorrelationScope)
	}
	return key
}

func (b *builder) connectLinks() {
	// Units are in preorder, so the latest instance of a flow is the one around u.
	current := map[*tree.Link]*link{}
	for _, u := range b.units {
		if u.role != itself {
			continue
		}
		if u.kind == tree.Flow {
			for _, l := range u.node.Links {
				current[l] = &link{Link: l, flow: u}
				u.links = append(u.links, current[l])
			}
		}
		for _, l := range u.node.Targets {
			current[l].target = u
			u.in = append(u.in, current[l])
		}
		for _, l := range u.node.Sources {
			b.connectSource(current[l], u)
		}
	}
}

func (b *builder) connectSource(l *link, source *unit) {
	l.source, l.truth = source, tree.True
	source.out = append(source.out, l)
	for u := source.parent; u != l.flow; u = u.parent {
		if u.kind == tree.Scope && u.node.Isolated {
			l.heldBy = u
		}
	}
	facts := b.Catalog.Links[l.Link]
	if facts == nil { // a slice made it, to stand for a path of links
		return
	}
	l.yes, l.no, l.early = facts.True, facts.False, b.inMode(facts.Early)
	if l.Cond != nil {
		l.truth, l.tracked = b.condition(l.Cond)
	} else if !l.Otherwise && !b.watches(l.yes) {
		l.yes = system.Tau
	}
	l.slow = l.yes != system.Tau || facts.Crosses
}
