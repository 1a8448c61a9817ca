package read

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/bpel/internal/wsdl"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

var messageParts = []string{"correlations", "fromParts", "toParts", "fromPart", "toPart"}

var invokeParts = append([]string{"catch", "catchAll", "compensationHandler"}, messageParts...)

// imports loads the WSDL that a process or subprocess imports or embeds.
func (r *reader) imports(root *source.Element) {
	for _, definitions := range listed(root, "Types", "definitions") {
		r.library.Embed(definitions)
	}
	var missing []*source.Element
	for e := range root.All("import") {
		location := attr(e, "location")
		if location == "" || strings.TrimSuffix(attr(e, "importType"), "/")+"/" != wsdl.Namespace {
			continue
		}
		switch err := r.library.Import(root.File.Path, location); {
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, e)
		case err != nil:
			r.gap(e, "import "+location, "the WSDL %q cannot be read: %s", location, source.Diagnostics(location, err)[0].Message)
			r.said[missingSpace+attr(e, "namespace")] = true
		}
	}
	for _, e := range missing {
		location, hint := attr(e, "location"), ""
		if strings.Contains(location, ":") {
			hint = "; say where it lies with --map"
		}
		if !r.library.Defines(attr(e, "namespace")) {
			r.gap(e, "import "+location, "the WSDL %q was not found, so the faults that it declares are not known%s", location, hint)
			r.said[missingSpace+attr(e, "namespace")] = true
		}
	}
}

// missingSpace starts the key of a namespace whose absence has been reported.
const missingSpace = "missing namespace "

// message reads which operation e uses. mine says that the process offers it.
func (r *reader) message(e *source.Element, mine bool) *tree.Message {
	if event := wsdl.Resolve(e, e.AttrNS(bpelx, "eventName")); event.Local != "" {
		return r.event(e, event.Local)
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
	} else if e.AttrNS(bpelx, "method") != "" {
		r.gap(e, "partner link "+partner, "%s is a REST service, so the faults that it declares are not known", partner)
	} else if partner != opaque && operation != opaque && !r.said[missingSpace+m.PortType.Space] && !r.said[missingSpace+m.Partner.Type.Space] {
		r.gap(e, "partner link "+partner, "no WSDL was found for %s.%s, so the faults that it declares are not known", partner, operation)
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
		return n
	}
	n.Message = r.message(e, false)
	if !n.Message.Declared {
		n.Message.TwoWay = attr(e, "outputVariable") != "" || e.AttrNS(bpelx, "method") != "" || cmp.Or(e.Child("fromParts"), e.Child("output").Child("parameter")) != nil
	}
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
