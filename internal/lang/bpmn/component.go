package bpmn

import (
	"context"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A component is a process of Oracle BPM. Its conversations are the services and
// references that composite.xml wires, and so its partner links.
type component struct {
	*model
	ports *system.Ports
}

// An exchange is what a node does in a conversation.
type exchange struct {
	port *system.Port
	// kind is Receive, Reply or Invoke.
	kind system.Kind
	// partner, unless nil, is the component that an invocation leads to.
	partner *system.Partner
}

func newComponent(m *model, r *reader) *component {
	ports := &system.Ports{Name: m.info.Name, File: m.info.File}
	for _, n := range r.readExchanges() {
		p := n.exchange.port
		i := slices.IndexFunc(ports.Links, func(l system.PartnerLink) bool { return l.Name == p.PartnerLink })
		if i < 0 {
			i, ports.Links = len(ports.Links), append(ports.Links, system.PartnerLink{Name: p.PartnerLink, Line: n.Line})
		}
		switch l := &ports.Links[i]; n.exchange.kind {
		case system.Receive:
			l.Receives, l.Starts = append(l.Receives, p.Operation), l.Starts || p.Creates
			ports.Inbound = append(ports.Inbound, system.Inbound{Link: l.Name, Operation: p.Operation, Starts: p.Creates, TwoWay: p.TwoWay})
		case system.Invoke:
			l.Sends, l.Leads = append(l.Sends, p.Operation), strings.HasSuffix(l.Name, ".reference")
			ports.Outbound = append(ports.Outbound, system.Outbound{Link: l.Name, Operation: p.Operation, Line: n.Line})
		}
	}
	return &component{m, ports}
}

// readExchanges lists the nodes that take part in a conversation with a service or a client.
func (r *reader) readExchanges() (nodes []*node) {
	links := map[string]string{}
	for e := range r.root.Descendants() {
		if e.Name == "Conversation" {
			links[e.Attr("id")] = r.linkOf(e)
		}
	}
	requests := map[[2]string][]*system.Port{}
	for _, n := range r.nodes {
		e := r.elements[n].Child("extensionElements").Child("OracleExtensions").Child("Conversational")
		operation := e.Child("ServiceCallConversationalDefinition").Attr("operation") + e.Child("DefineInterfaceConversationalDefinition").Attr("definedOperationName")
		if links[e.Attr("conversation")] == "" {
			continue
		}
		port := &system.Port{PartnerLink: links[e.Attr("conversation")], Operation: operation}
		nodes, n.exchange = append(nodes, n), &exchange{port: port, kind: system.Invoke}
		if n.Tag == "receiveTask" || n.kind == start || n.kind == catch || n.kind == boundary {
			n.exchange.kind, port.Creates = system.Receive, n.instantiates || n.kind == start && n.parent.kind == process
			key := [2]string{port.PartnerLink, operation}
			requests[key] = append(requests[key], port)
		}
	}
	// What a process sends to its client is a reply if it has the name of a request, and else a callback.
	for _, n := range nodes {
		port := n.exchange.port
		if n.exchange.kind != system.Invoke || !strings.HasSuffix(port.PartnerLink, ".service") {
			continue
		}
		if first := slices.IndexFunc(nodes, func(m *node) bool { return m.exchange.port.Creates }); port.Operation == "" && first >= 0 {
			port.Operation = nodes[first].exchange.port.Operation
		}
		for _, request := range requests[[2]string{port.PartnerLink, port.Operation}] {
			n.exchange.kind, request.TwoWay, port.TwoWay = system.Reply, true, true
		}
	}
	return nodes
}

// linkOf returns the name that composite.xml has for a conversation, or nothing.
func (r *reader) linkOf(conversation *source.Element) string {
	if conversation.Child("DefineInterfaceConversationDefinition") != nil && len(r.processes) > 0 {
		return r.processes[0].Key + ".service"
	}
	_, path, found := strings.Cut(conversation.Child("ServiceCallConversationDefinition").Child("serviceRef").Attr("namespace"), "/interfaceObject/")
	if !found {
		return ""
	}
	return strings.ReplaceAll(strings.TrimSuffix(path, ".Interface"), "/", ".") + ".reference"
}

// Ports implements [system.Component].
func (c *component) Ports() *system.Ports { return c.ports }

// Wire implements [system.Component].
func (c *component) Wire(connections system.Connections) system.Wired {
	r, err := c.reread()
	if err != nil {
		return c.broken(connections, err)
	}
	var senders []*node
	for _, n := range r.readExchanges() {
		n.Port = n.exchange.port
		if n.exchange.kind == system.Invoke {
			senders = append(senders, n)
		}
	}
	for _, partner := range connections.Partners {
		n := senders[partner.Outbound]
		n.exchange.partner, n.kind, n.triggers = &partner, task, nil
	}
	m, err := r.finish()
	if err != nil {
		return c.broken(connections, err)
	}
	wired := system.Wired{Model: m}
	for _, partner := range connections.Partners {
		wired.Sends = append(wired.Sends, m.sendSteps(senders[partner.Outbound]))
	}
	for _, s := range m.info.Steps {
		if (s.Shows == system.UncaughtFaults || s.Shows == system.DelegatedFaults || s.Shows == system.NoWayOut) && !slices.Contains(wired.Escapes, s.Fault) {
			wired.Escapes = append(wired.Escapes, s.Fault)
		}
	}
	wired.Repeats = slices.ContainsFunc(m.nodes, func(n *node) bool { return n.exchange != nil && n.mayRecur() })
	return wired
}

// mayRecur reports whether one instance can reach a node again and again.
func (n *node) mayRecur() bool {
	for m := n; m.parent != nil; m = m.parent {
		if m.byEvent || crowded(m.parent)[m] {
			return true
		}
	}
	return mayRepeat(n)
}

// broken is a component that cannot be translated among its partners.
type broken struct {
	*model
	err error
}

func (c *component) broken(connections system.Connections, err error) system.Wired {
	return system.Wired{Model: broken{c.model, err}, Sends: make([]system.SendSteps, len(connections.Partners))}
}

func (m broken) System(context.Context, system.Query) (system.System, error) { return nil, m.err }

func (d *diagram) sendSteps(n *node) (steps system.SendSteps) {
	for i, s := range d.info.Steps {
		switch id := system.StepID(i); {
		case s.At != n.Activity:
		case s.Kind == system.Invoke:
			steps.Request = id
		case s.Kind == system.Response || s.Kind == system.Silent:
			steps.Response = id
		case s.Kind == system.Fault && s.Note == crashNote:
			steps.Failures, steps.Crashes = append(steps.Failures, id), append(steps.Crashes, id)
		case s.Kind == system.Fault && (s.Injected || s.Note == replyNote), s.Kind == system.Leave && s.Injected:
			steps.Failures = append(steps.Failures, id)
		}
	}
	return steps
}

const (
	crashNote = "its partner ends in a fault"
	replyNote = "its partner answers with a fault"
)

// isWiredSend reports whether a node sends to another component.
func (n *node) isWiredSend() bool { return n.exchange != nil && n.exchange.partner != nil }

// invoke adds the request of a node that sends to another component, and the ways in which it
// is answered. Which boundary event takes a partner's fault is not known, so any may.
func (b *builder) invoke(r *run, entries []move) {
	working, partner := b.workPlace(r.body, r.Activity), r.exchange.partner
	answered := system.Step{Kind: system.Silent, At: r.Activity}
	if partner.Waits {
		answered.Kind = system.Response
	}
	b.add(b.step(answered), b.roundEnds(r), taking(working))
	fails := func(name, note string, mode system.Faults) {
		step := b.step(system.Step{Kind: system.Fault, At: r.Activity, Fault: name, Note: note, Mode: mode})
		for _, thrown := range r.variants(trigger{kind: "error", code: "${fault}", name: name}) {
			b.addOne(step, taking(working), giving(b.escaped(r, thrown)), move{Faults: mode}).cancelling(r.body)
		}
	}
	if partner.Waits {
		fails("remoteFault", crashNote, partner.Crashes)
		for _, reply := range partner.Replies {
			fails(reply.Name.Local, replyNote, system.NoFaults)
		}
	}
	b.fail(b.failureOf(r), taking(working))
	b.startCall(r, entries, []move{join(shunning(working), giving(working))}, []move{join(reading(working), move{Ghost: true})}, []placeID{working})
}

// atPort gives the step at which a node takes effect the kind of its exchange.
func (d *diagram) atPort(s system.Step) system.Step {
	if s.At == nil || s.At.Port == nil || !s.Effect {
		return s
	}
	if i := slices.IndexFunc(d.nodes, func(n *node) bool { return n.Activity == s.At }); i >= 0 {
		s.Kind = d.nodes[i].exchange.kind
	}
	return s
}
