package lint

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// routing suspects the waits of a running instance that no message can find. An
// engine can route by a set that has values, or by the address in a call that the
// instance has made to that partner.
func (l linter) routing() {
	called, calledTypes := map[*tree.PartnerLink]bool{}, map[tree.QName]bool{}
	for _, n := range l.nodes {
		if n.Kind == tree.Invoke {
			called[n.Message.Partner], calledTypes[n.Message.Partner.Type] = true, n.Message.Partner.Type.Local != ""
		}
	}
	for _, n := range filter(l.nodes, catalog.Receives) {
		m := n.Message
		if m.CreateInstance || l.Process.Unstartable || n.Tag == "receiveSignal" || m.Partner.Name != "" && called[m.Partner] || calledTypes[m.Partner.Type] ||
			m.Correlations != "" && m.Sets == nil || slices.ContainsFunc(m.Sets, func(c tree.Correlation) bool { return !c.Initiates }) {
			continue
		}
		l.confirm(system.Suspect{
			At: l.activity(n), Through: inOrder(l.acts(n)),
			Message: fmt.Sprintf("Nothing routes a message to the instance that waits at %s: it has no correlation set with a value, and is no answer to a call.", l.the(n)),
		})
	}
}

// use says how n uses a set. Of a request and its response, the one that initiates counts.
func use(n *tree.Node, set tree.Correlation) (u tree.Correlation) {
	if n.Message != nil {
		for _, c := range n.Message.Sets {
			if c.Name == set.Name && c.Scope == set.Scope {
				u.Initiates, u.Joins = u.Initiates || c.Initiates, u.Joins || c.Joins
			}
		}
	}
	return u
}

// initiation suspects the uses of a set that may come before it has values, or give it values again.
func (l linter) initiation() {
	correlated := filter(l.nodes, func(n *tree.Node) bool { return n.Message != nil && len(n.Message.Sets) > 0 })
	for _, n := range correlated {
		for _, set := range n.Message.Sets {
			initiators := filter(correlated, func(m *tree.Node) bool { return use(m, set).Initiates || use(m, set).Joins })
			s := system.Suspect{At: l.activity(n), Part: set.Name, Through: inOrder(l.acts(n))}
			switch u := use(n, set); {
			case u.Joins:
				continue
			case u.Initiates:
				earlier := filter(initiators, func(m *tree.Node) bool { return mayInitiateFirst(m, n, set.Scope) })
				if len(earlier) == 0 {
					continue
				}
				s.Through = inOrder(l.acts(earlier...), l.acts(n))
				s.Message = fmt.Sprintf("The correlation set %q has been initiated already when %s initiates it.", set.Name, l.the(n))
			case len(initiators) > 0 && catalog.IsEventHandler(n): // its message can find the instance only afterwards
				continue
			default:
				s.Without = l.acts(initiators...)
				s.Message = fmt.Sprintf("Nothing has initiated the correlation set %q when %s uses it.", set.Name, l.the(n))
			}
			l.confirm(s)
		}
	}
}

// mayInitiateFirst reports whether a run with m and then n initiates one instance of
// a set twice. A scope that is repeated has a new instance each time, and steps do
// not show which, so there only an m counts that lies before n in one round.
func mayInitiateFirst(m, n, scope *tree.Node) bool {
	if m == n {
		loop := around(n, repeats)
		return loop != nil && scope.Contains(loop) && n.Recovery == nil && around(scope, repeats) == nil
	}
	if around(scope, repeats) == nil {
		return true
	}
	fork := catalog.CommonAncestor(m, n).Kind
	return m.ID < n.ID && fork != tree.If && fork != tree.Pick
}

func repeats(n *tree.Node) bool {
	return n.Kind == tree.While || n.Kind == tree.RepeatUntil || n.Kind == tree.ForEach || catalog.ManyAtOnce(n) ||
		n.Kind == tree.Scope && slices.ContainsFunc(n.Children, catalog.Restarts)
}
