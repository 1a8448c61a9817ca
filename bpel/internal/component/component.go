// Package component gives a BPEL process its ports, so that it can be composed.
package component

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/model"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Process is a model that is also a [system.Component].
type Process struct {
	*model.Model
	tree *tree.Process
}

var _ system.Component = (*Process)(nil)

// New returns the model of a process whose partners are all the environment.
func New(p *tree.Process) *Process { return &Process{model.New(p, nil), p} }

// Wire implements [system.Component].
func (p *Process) Wire(connections system.Connections) system.Wired {
	senders := p.senders()
	undeclared := map[*tree.Message][]tree.Fault{}
	for _, partner := range connections.Partners {
		if message := senders[partner.Outbound].Message; message != nil {
			undeclared[message] = append(undeclared[message], undeclaredFaults(message, partner.Replies)...)
		}
	}
	m := model.New(p.tree, func(message *tree.Message) []tree.Fault { return undeclared[message] })
	c := m.Catalog()
	c.InCycle = connections.InCycle
	c.Feed(connections.Fed)
	wired := system.Wired{Model: m}
	for _, partner := range connections.Partners {
		n := senders[partner.Outbound]
		steps := c.Wire(n, partner)
		steps.Retried = n.Recovery != nil || c.ReplaysProcess()
		wired.Sends = append(wired.Sends, steps)
	}
	wired.Rollbacks, wired.Commits = transactionSteps(c)
	wired.Escapes, wired.Repeats = c.Escaping(), c.TradesRepeatedly()
	return wired
}

// senders lists the nodes that [system.Ports.Outbound] describes.
func (p *Process) senders() []*tree.Node {
	return slices.DeleteFunc(slices.Clone(p.tree.Nodes), func(n *tree.Node) bool {
		return n.Kind != tree.Invoke && (n.Kind != tree.Call || n.Callee.Process == "")
	})
}

func undeclaredFaults(m *tree.Message, replies []system.FaultReply) []tree.Fault {
	var faults []tree.Fault
	for _, r := range replies {
		if !slices.ContainsFunc(m.Faults, func(declared tree.Fault) bool { return declared.Name.Local == r.Name.Local }) {
			faults = append(faults, tree.Fault{Name: tree.QName(r.Name), Message: tree.QName(r.Message), Element: tree.QName(r.Element), HasData: r.HasData})
		}
	}
	return faults
}
