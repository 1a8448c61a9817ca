// Package assembly makes the members of a network out of BPEL processes.
package assembly

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/model"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/deploy/network"
	"github.com/bpelcheck/bpelcheck/internal/deploy/wiring"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Compose wires processes together. See [wiring.Find] for the other arguments.
func Compose(processes []*tree.Process, overrides []wiring.Override, root string) (*network.Network, error) {
	described := make([]*wiring.Process, len(processes))
	for i, p := range processes {
		described[i] = describe(p)
	}
	plan, err := wiring.Find(described, overrides, root)
	if err != nil {
		return nil, err
	}
	a := &assembler{plan: plan, processes: processes, parts: make([]part, len(processes))}
	for i := range processes {
		a.parts[i].crashes = system.AllFaults
		a.address(i)
		for _, l := range described[i].Links {
			if l.Public {
				a.parts[i].Public = append(a.parts[i].Public, l.Name)
			}
		}
	}
	a.settle()
	members := make([]network.Member, len(processes))
	for i := range a.parts {
		members[i] = a.parts[i].Member
	}
	n := network.New(members)
	n.Info().Wiring = plan.Lines
	restless := n.Recurs() || slices.ContainsFunc(a.parts, func(p part) bool { return p.catalog.TradesRepeatedly() })
	for _, p := range a.parts {
		p.catalog.Restless = restless
	}
	return n, nil
}

type assembler struct {
	plan      *wiring.Plan
	processes []*tree.Process
	parts     []part
}

// A part is a process on its way to being a member.
type part struct {
	network.Member
	catalog *catalog.Catalog
	// senders are the nodes of Sends, and callers the parts that wait for this one.
	senders []*tree.Node
	callers []int
	// escapes are the faults that may end it, from the mode crashes on.
	escapes []string
	crashes system.Faults
}

// address finds where each invoke and call of a process leads.
func (a *assembler) address(i int) {
	p := &a.parts[i]
	for from, ends := range a.plan.Wires {
		for _, to := range ends {
			if from.Member == i {
				a.parts[to.Member].Fed = append(a.parts[to.Member].Fed, to.Link)
			}
		}
	}
	for _, n := range a.processes[i].Nodes {
		send := a.sendOf(i, n)
		if len(send.To) == 0 {
			continue
		}
		p.senders, p.Sends = append(p.senders, n), append(p.Sends, send)
		for _, to := range send.To {
			if callee := &a.parts[to.Member]; send.Waits && !slices.Contains(callee.callers, i) {
				callee.callers = append(callee.callers, i)
			}
		}
	}
}

func (a *assembler) sendOf(i int, n *tree.Node) (send network.Send) {
	switch n.Kind {
	case tree.Invoke:
		m := n.Message
		send.Link, send.Waits = m.Partner.Name, m.TwoWay
		for _, to := range a.plan.Wires[wiring.End{Member: i, Link: send.Link}] {
			address := network.Address{Member: to.Member, Link: to.Link, Operation: m.Operation}
			send.To = append(send.To, address)
			// Without a WSDL, the receiver knows better whether there is an answer.
			if receives := a.at(address, catalog.Receives); !m.Declared && len(receives) > 0 {
				send.Waits = send.Waits || receives[0].Message.TwoWay
			}
		}
	case tree.Call:
		callee, ok := a.plan.Callees[i][n.Callee.Process]
		if !ok {
			break
		}
		for _, start := range a.processes[callee].Nodes {
			if catalog.Receives(start) && start.Message.CreateInstance {
				to := network.Address{Member: callee, Link: start.Message.Partner.Name, Operation: start.Message.Operation}
				return network.Send{To: []network.Address{to}, Waits: !n.Callee.Spawn, Subprocess: true}
			}
		}
	}
	return send
}

// at lists the nodes of a kind that use an operation.
func (a *assembler) at(to network.Address, isKind func(*tree.Node) bool) []*tree.Node {
	var found []*tree.Node
	for _, n := range a.processes[to.Member].Nodes {
		if isKind(n) && n.Message.Partner.Name == to.Link && n.Message.Operation == to.Operation {
			found = append(found, n)
		}
	}
	return found
}

// faultReplies lists the faults with which a send can be answered.
func (a *assembler) faultReplies(send network.Send) []tree.Fault {
	var faults []tree.Fault
	for _, to := range send.To {
		for _, n := range a.at(to, func(n *tree.Node) bool { return n.Kind == tree.Reply && n.Fault != nil }) {
			faults = append(faults, *n.Fault)
		}
	}
	return faults
}

// settle builds the model of each process, and again whenever one that it calls
// turns out to fail in a new way. A caller that is known not to fail is far
// cheaper to search, since nothing can then interrupt its parallel branches.
func (a *assembler) settle() {
	var agenda []int
	for i := range a.parts {
		agenda = append(agenda, i)
	}
	for len(agenda) > 0 {
		i := agenda[len(agenda)-1]
		agenda = agenda[:len(agenda)-1]
		p, m := &a.parts[i], a.build(i)
		if len(p.callers) == 0 {
			continue
		}
		crashes, escapes := min(p.crashes, firstCrash(m)), slices.Concat(p.escapes, m.Catalog().Escaping())
		slices.Sort(escapes)
		escapes = slices.Compact(escapes)
		if crashes == p.crashes && len(escapes) == len(p.escapes) {
			continue
		}
		p.crashes, p.escapes = crashes, escapes
		for _, caller := range p.callers {
			if !slices.Contains(agenda, caller) {
				agenda = append(agenda, caller)
			}
		}
	}
}

func (a *assembler) build(i int) *model.Model {
	p := &a.parts[i]
	replies := map[*tree.Message][]tree.Fault{}
	for k, n := range p.senders {
		for _, f := range a.faultReplies(p.Sends[k]) {
			if n.Message != nil && !slices.ContainsFunc(n.Message.Faults, func(declared tree.Fault) bool { return declared.Name.Local == f.Name.Local }) {
				replies[n.Message] = append(replies[n.Message], f)
			}
		}
	}
	m := model.New(a.processes[i], func(m *tree.Message) []tree.Fault { return replies[m] })
	m.Catalog().Feed(p.Fed)
	for k, n := range p.senders {
		send := &p.Sends[k]
		send.Failures, send.Crashes = m.Catalog().Wire(n, a.answerer(*send))
		send.Request, send.Response = m.Catalog().Of(n).Act, m.Catalog().Of(n).Response
	}
	p.Model, p.catalog = m, m.Catalog()
	return m
}

func (a *assembler) answerer(send network.Send) catalog.Answerer {
	partner := catalog.Answerer{Crashes: system.AllFaults}
	if !send.Waits {
		return partner
	}
	for _, f := range a.faultReplies(send) {
		partner.Replies = append(partner.Replies, f.Name.Local)
	}
	for _, to := range send.To {
		callee := &a.parts[to.Member]
		partner.Crashes, partner.Escapes = min(partner.Crashes, callee.crashes), append(partner.Escapes, callee.escapes...)
	}
	return partner
}

// probeStates is how many states are spent on showing that a process cannot end in a fault.
const probeStates = 20_000

// firstCrash returns the first fault mode in which a process may end in a fault.
func firstCrash(m *model.Model) system.Faults {
	for faults := range system.AllFaults {
		if mayCrash(m, faults) {
			return faults
		}
	}
	return system.AllFaults
}

func mayCrash(m *model.Model, faults system.Faults) bool {
	sys, err := m.System(context.TODO(), system.Query{Faults: faults, Reduce: system.AllReductions})
	if err != nil {
		return true
	}
	budget := graph.NewBudget(context.Background(), graph.Limits{MaxStates: probeStates})
	defer budget.Close()
	space, err := graph.Explore(sys, budget)
	for id := int32(0); err == nil && int(id) < space.Len(); id++ {
		if space.IsFinal(id) && space.At(id).Outcome() == system.Faulted {
			return true
		}
	}
	return err != nil
}
