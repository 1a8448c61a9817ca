package lint

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

func (l linter) callbacks() {
	for _, request := range filter(l.nodes, awaitsCallback) {
		l.callback(request)
	}
}

// awaitsCallback reports whether n is a one-way start message from a client that
// has a role. Designers often give a one-way link the process's own role twice.
func awaitsCallback(n *tree.Node) bool {
	if !catalog.Receives(n) || !n.Message.CreateInstance || n.Message.TwoWay {
		return false
	}
	link := n.Message.Partner
	return link.PartnerRole != "" && link.PartnerRole != link.MyRole
}

// callback suspects each exit, each fault handler of the process, and its normal end.
func (l linter) callback(request *tree.Node) {
	link := request.Message.Partner
	calls := filter(l.nodes, func(n *tree.Node) bool {
		// The address of the client may have been copied to another link.
		return n.Kind == tree.Invoke && (n.Message.Partner == link || link.PartnerPort.Local != "" && n.Message.PortType == link.PartnerPort)
	})
	suspect := func(at *tree.Node, how string, last []system.StepID, ends ...system.Outcome) {
		s := system.Suspect{
			At: l.activity(at), Other: l.activity(request), Part: l.activity(request).Key,
			Message: fmt.Sprintf("The caller of %s is never called back: %s.", l.activity(request).Port, how),
			Through: inOrder(l.acts(request)), Without: l.acts(calls...), Ends: ends,
			Harmless: len(calls) == 0, // its role is then left over from a template
		}
		if last != nil {
			s.Through = append(s.Through, last)
		}
		l.confirm(s)
	}
	if len(calls) == 0 {
		suspect(request, "nothing invokes the partner link "+link.Name, nil, system.Completed, system.Handled, system.Exited)
		return
	}
	follows := func(n *tree.Node) bool {
		return slices.ContainsFunc(calls, func(call *tree.Node) bool {
			return call.Parent.Kind == tree.Sequence && call.Parent.Contains(n) && call.ID < n.ID && len(call.Targets) == 0
		})
	}
	for _, n := range l.nodes {
		switch {
		case n.Kind == tree.Exit && !follows(n):
			suspect(n, l.the(n)+" ends the process first", l.acts(n), system.Exited)
		case n.Kind == tree.Catch && n.Parent == l.Process.Root:
			suspect(n, l.the(n)+" of the process ends without a callback", l.acts(l.within(n)...), system.Handled)
		}
	}
	suspect(request, "the process can complete without a callback", nil, system.Completed)
}
