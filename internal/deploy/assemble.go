package deploy

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/deploy/network"
	"github.com/bpelcheck/bpelcheck/internal/deploy/wiring"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An assembler makes the members of a network out of components.
type assembler struct {
	plan  *wiring.Plan
	parts []part
	// cyclic says that the components may keep each other going for ever.
	cyclic bool
}

// A part is a component on its way to being a member.
type part struct {
	network.Member
	component system.Component
	ports     *system.Ports
	settings  settings
	// outbound gives the index in ports.Outbound of each of Sends.
	outbound []int
	// callers are the parts that wait for this one.
	callers []int
	// escapes are the faults that may end it, from the mode crashes on.
	escapes []string
	crashes system.Faults
	repeats bool
	// rollsBack says that it, or a callee in its transaction, can roll that back.
	rollsBack bool
}

func (a *assembler) assemble(ctx context.Context) *network.Network {
	for i := range a.parts {
		a.address(i)
	}
	a.propagateFaults(ctx)
	n := a.network()
	a.cyclic = n.Recurs() || slices.ContainsFunc(a.parts, func(p part) bool { return p.repeats })
	if !a.cyclic {
		return n
	}
	for i := range a.parts {
		a.wire(i)
	}
	return a.network()
}

func (a *assembler) network() *network.Network {
	members := make([]network.Member, len(a.parts))
	for i := range a.parts {
		members[i] = a.parts[i].Member
	}
	n := network.New(members)
	info := n.Info()
	info.Wiring, info.Gaps = a.plan.Lines, append(info.Gaps, a.plan.Gaps...)
	return n
}

// address finds where the messages and calls of a component lead.
func (a *assembler) address(i int) {
	p := &a.parts[i]
	p.Public, p.Transaction, p.rollsBack = a.plan.Public[i], p.settings.Transaction, p.ports.RollsBack
	for _, l := range p.ports.Links {
		for _, to := range a.plan.Wires[wiring.End{Member: i, Link: l.Name}] {
			a.parts[to.Member].Fed = append(a.parts[to.Member].Fed, to.Link)
		}
	}
	for k, out := range p.ports.Outbound {
		send := a.sendOf(i, out)
		if len(send.To) == 0 {
			continue
		}
		p.outbound, p.Sends = append(p.outbound, k), append(p.Sends, send)
		for _, to := range send.To {
			if callee := &a.parts[to.Member]; send.Waits && !slices.Contains(callee.callers, i) {
				callee.callers = append(callee.callers, i)
			}
		}
	}
}

func (a *assembler) sendOf(i int, out system.Outbound) network.Send {
	if out.Callee != "" {
		return a.callOf(i, out)
	}
	if out.Event.Local != "" {
		return a.publicationOf(out)
	}
	from := wiring.End{Member: i, Link: out.Link}
	send := network.Send{Link: out.Link, Waits: out.Waits, Remote: a.plan.Remote[from]}
	for _, to := range a.plan.Wires[from] {
		send.To = append(send.To, network.Address{Member: to.Member, Link: to.Link, Operation: out.Operation})
		// Without a declaration, the receiver knows better whether there is an answer.
		inbound := a.parts[to.Member].ports.Inbound
		first := slices.IndexFunc(inbound, func(in system.Inbound) bool { return in.Link == to.Link && in.Operation == out.Operation })
		if !out.Declared && first >= 0 {
			send.Waits = send.Waits || inbound[first].TwoWay
		}
		onlyStarts := !slices.ContainsFunc(inbound, func(in system.Inbound) bool { return in.Link == to.Link && in.Operation == out.Operation && !in.Starts })
		if !send.Waits && first >= 0 && onlyStarts && a.parts[to.Member].settings.inline {
			send.Waits, send.Inline = true, true
		}
	}
	return send
}

func (a *assembler) publicationOf(out system.Outbound) network.Send {
	send := network.Send{Broadcast: true}
	for _, d := range a.plan.Deliveries[out.Event] {
		send.To = append(send.To, network.Address{Member: d.Member, Operation: out.Event.Local})
		send.Optional = append(send.Optional, d.Optional)
	}
	return send
}

// callOf leads a call by name to the first start activity of the callee.
func (a *assembler) callOf(i int, out system.Outbound) network.Send {
	callee, ok := a.plan.Callees[i][out.Callee]
	if !ok {
		return network.Send{}
	}
	for _, in := range a.parts[callee].ports.Inbound {
		if in.Starts {
			return network.Send{To: []network.Address{{Member: callee, Link: in.Link, Operation: in.Operation}}, Waits: out.Waits, Subprocess: true}
		}
	}
	return network.Send{}
}

// propagateFaults wires each component, and again whenever one that it calls
// turns out to fail in a new way. A caller that is known not to fail is far
// cheaper to search, since nothing can then interrupt its parallel branches.
func (a *assembler) propagateFaults(ctx context.Context) {
	var agenda []int
	for i := range a.parts {
		agenda = append(agenda, i)
	}
	for len(agenda) > 0 {
		i := agenda[len(agenda)-1]
		agenda = agenda[:len(agenda)-1]
		p, wired := &a.parts[i], a.wire(i)
		if len(p.callers) == 0 {
			continue
		}
		crashes, escapes := min(p.crashes, firstCrash(ctx, wired.Model)), slices.Concat(p.escapes, wired.Escapes)
		rollsBack := p.rollsBack
		for _, send := range p.Sends {
			if callee := &a.parts[send.To[0].Member]; send.Waits && callee.Joins && callee.rollsBack {
				rollsBack, crashes = true, min(crashes, callee.crashes)
			}
		}
		if rollsBack { // in a transaction of its own, a rollback reaches the caller under this name
			escapes = append(escapes, "remoteFault")
		}
		slices.Sort(escapes)
		escapes = slices.Compact(escapes)
		if crashes == p.crashes && len(escapes) == len(p.escapes) && rollsBack == p.rollsBack {
			continue
		}
		p.crashes, p.escapes, p.rollsBack = crashes, escapes, rollsBack
		for _, caller := range p.callers {
			if !slices.Contains(agenda, caller) {
				agenda = append(agenda, caller)
			}
		}
	}
}

// wire builds the model of a part from what is known of its partners so far.
func (a *assembler) wire(i int) system.Wired {
	p := &a.parts[i]
	connections := system.Connections{Fed: p.Fed, InCycle: a.cyclic}
	for k, send := range p.Sends {
		connections.Partners = append(connections.Partners, a.partner(p.outbound[k], send))
	}
	wired := p.component.Wire(connections)
	for k, steps := range wired.Sends {
		p.Sends[k].SendSteps = steps
	}
	p.Model, p.repeats, p.Rollbacks, p.Commits = wired.Model, wired.Repeats, wired.Rollbacks, wired.Commits
	return wired
}

func (a *assembler) partner(outbound int, send network.Send) system.Partner {
	partner := system.Partner{Outbound: outbound, Waits: send.Waits, Remote: send.Remote, Crashes: system.AllFaults}
	for _, to := range send.To {
		callee := &a.parts[to.Member]
		for _, reply := range callee.ports.FaultReplies {
			if reply.Link == to.Link && reply.Operation == to.Operation {
				partner.Replies = append(partner.Replies, reply)
			}
		}
		if send.Waits {
			partner.Crashes, partner.Escapes = min(partner.Crashes, callee.crashes), append(partner.Escapes, callee.escapes...)
		}
	}
	return partner
}

// probeStates is how many states are spent on showing that a component cannot end in a fault.
const probeStates = 20_000

// firstCrash returns the first fault mode in which a model may end in a fault.
func firstCrash(ctx context.Context, m system.Model) system.Faults {
	for faults := range system.AllFaults {
		if mayCrash(ctx, m, faults) {
			return faults
		}
	}
	return system.AllFaults
}

// mayCrash is also true if the search is cut short, which can only add runs.
func mayCrash(ctx context.Context, m system.Model, faults system.Faults) bool {
	sys, err := m.System(ctx, system.Query{Faults: faults, Reduce: system.AllReductions})
	if err != nil {
		return true
	}
	budget := graph.NewBudget(ctx, graph.Limits{MaxStates: probeStates})
	defer budget.Close()
	space, err := graph.Explore(sys, budget)
	for id := int32(0); err == nil && int(id) < space.Len(); id++ {
		if space.IsFinal(id) && space.At(id).Outcome() == system.Faulted {
			return true
		}
	}
	return err != nil
}
