package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/bpel/internal/wsdl"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

var messageParts = []string{"correlations", "fromParts", "toParts", "fromPart", "toPart"}

var invokeParts = append([]string{"catch", "catchAll", "compensationHandler"}, messageParts...)

// message reads which operation e uses. mine says that the process offers it.
func (r *reader) message(e *source.Element, mine bool) *tree.Message {
	if event := wsdl.Resolve(e, e.AttrNS(bpelx, "eventName")); event.Local != "" {
		m := r.event(e, event.Local)
		m.Event = event
		return m
	}
	partner, operation := cmp.Or(attr(e, "partnerLink"), attr(e, "partner")), operationOf(e)
	if partner == "" || operation == "" {
		if r.root.Space != bpelAbstract {
			r.fail(e, codeInvalid, "<%s> needs a partnerLink and an operation", e.Name)
		}
		partner, operation = cmp.Or(partner, opaque), cmp.Or(operation, opaque)
	}
	m := &tree.Message{Partner: r.partner(e, partner), Operation: operation}
	port := m.Partner.PartnerPort
	if mine {
		port = m.Partner.MyPort
	}
	m.PortType = cmp.Or(wsdl.QName(e, "portType"), port)
	r.correlate(m, e)
	if op := cmp.Or(r.library.Operation(port, operation), r.library.Operation(m.PortType, operation)); op != nil {
		r.describe(m, op)
	} else if partner != opaque && operation != opaque && e.AttrNS(bpelx, "method") == "" { // a REST service has no WSDL
		r.undeclared(e, m)
	}
	return m
}

// operationOf returns the operation of e. Oracle's REST activities have a method in its place.
func operationOf(e *source.Element) string {
	return cmp.Or(attr(e, "operation"), strings.TrimSpace(e.AttrNS(bpelx, "method")))
}

// event makes the message of something that is published or awaited by name.
func (r *reader) event(e *source.Element, name string) *tree.Message {
	m := &tree.Message{Partner: r.partner(e, ""), Operation: name}
	r.correlate(m, e)
	return m
}

func (r *reader) describe(m *tree.Message, op *wsdl.Operation) {
	m.Declared, m.TwoWay, m.Concepts, m.Faults = true, op.TwoWay, op.Concepts, slices.Clone(op.Faults)
	for i, f := range m.Faults {
		if data := r.library.Message(f.Message); data != nil {
			m.Faults[i].Element = data.Element
		}
	}
}

func (r *reader) correlate(m *tree.Message, e *source.Element) {
	var ids []string
	depth := -1
	for _, c := range listed(e, "correlations", "correlation") {
		set := cmp.Or(r.correlations[attr(c, "set")], &correlationSet{id: attr(c, "set"), scope: r.process.Root})
		ids = append(ids, set.id)
		m.Sets = append(m.Sets, tree.Correlation{
			Name: attr(c, "set"), Scope: set.scope, Initiates: yes(c, "initiate") || yes(c, "initiation"),
			Joins: attr(c, "initiate") == "join" || attr(c, "initiate") == "rendezvous",
		})
		if set.depth > depth {
			m.CorrelationScope, depth = set.scope, set.depth
		}
	}
	slices.Sort(ids)
	m.Correlations = strings.Join(slices.Compact(ids), " ")
}

func (r *reader) receive(e *source.Element) *tree.Node {
	n := r.leaf(tree.Receive, e, messageParts...)
	if r.endsTask(e) {
		n.Aliases = append(n.Aliases, portName(e))
		n.Kind, n.Writes = tree.Wait, r.received(e, "variable")
		return n
	}
	r.takeMessage(n, e, yes(e, "createInstance"))
	return n
}

// takeMessage makes n take the message that e describes.
func (r *reader) takeMessage(n *tree.Node, e *source.Element, creates bool) {
	n.Message = r.message(e, true)
	n.Message.Exchange, n.Message.CreateInstance = r.exchangeOf(e), creates
	n.Writes = r.received(e, "variable", "container")
	for s := r.scope; s != nil && creates; s = s.outer {
		s.starts = true
	}
}

func (r *reader) reply(e *source.Element) *tree.Node {
	n := r.leaf(tree.Reply, e, messageParts...)
	n.Message = r.message(e, true)
	n.Message.Exchange = r.exchangeOf(e)
	n.Reads = r.sent(e, "variable", "container")
	n.Fault = r.fault(e, r.refs(e, "variable", "container"))
	return n
}

func (r *reader) invoke(e *source.Element) *tree.Node {
	if script := child(e, wpc, "script"); script != nil {
		return r.java(r.leaf(tree.Assign, e, invokeParts...), script.Child("javaCode").Value())
	}
	n := r.leaf(tree.Invoke, e, invokeParts...)
	n.Reads = r.sent(e, "inputVariable", "inputContainer")
	n.Writes = r.received(e, "outputVariable", "outputContainer")
	r.callsOut++
	if callee := cmp.Or(ibmTask(e), r.patternCall(e)); callee != nil {
		n.Kind, n.Callee, n.Faults = tree.Call, callee, r.declaredFaults(e)
		n.Recovery = r.recovery(n, e)
		return n
	}
	n.Message = r.message(e, false)
	if !n.Message.Declared {
		n.Message.TwoWay = attr(e, "outputVariable") != "" || e.AttrNS(bpelx, "method") != "" || cmp.Or(e.Child("fromParts"), e.Child("output").Child("parameter")) != nil
	}
	n.Recovery = r.recovery(n, e)
	return n
}

// declaredFaults lists the faults of the operation behind a call, if its WSDL is found.
func (r *reader) declaredFaults(e *source.Element) []tree.Fault {
	port := wsdl.QName(e, "portType")
	if pl := r.partners[attr(e, "partnerLink")]; pl != nil {
		port = cmp.Or(pl.PartnerPort, port)
	}
	var m tree.Message
	if op := r.library.Operation(port, attr(e, "operation")); op != nil {
		r.describe(&m, op)
	}
	return m.Faults
}

// sent lists the variables that go into a message.
func (r *reader) sent(e *source.Element, attrs ...string) []tree.Ref {
	refs := r.refs(e, attrs...)
	for _, part := range slices.AppendSeq(listed(e, "toParts", "toPart"), e.All("toPart")) {
		refs = append(refs, r.refs(part, "fromVariable")...)
	}
	for _, parameter := range listed(e, "input", "parameter") {
		refs = append(refs, r.refs(parameter, "variable")...)
	}
	return refs
}

// received lists the variables that a message fills.
func (r *reader) received(e *source.Element, attrs ...string) []tree.Ref {
	refs := r.refs(e, attrs...)
	for _, part := range slices.AppendSeq(listed(e, "fromParts", "fromPart"), e.All("fromPart")) {
		refs = append(refs, r.refs(part, "toVariable")...)
	}
	for _, parameter := range listed(e, "output", "parameter") {
		refs = append(refs, r.refs(parameter, "variable")...)
	}
	return append(refs, r.oracleHeaders(e)...)
}
