package bpmn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// connect resolves the references between the nodes that have been read.
func (r *reader) connect(top *system.Activity) {
	for _, n := range r.nodes {
		if n.kind >= start {
			r.readTriggers(r.elements[n], n)
		}
		r.readMessage(r.elements[n], n)
	}
	for _, n := range r.nodes {
		if n.kind == process || n.kind == subProcess {
			r.connectMembers(n)
		}
		if n.kind == call {
			r.resolveCall(n)
		}
	}
	for e := range r.root.Descendants() {
		switch {
		case e.Space != r.root.Space:
		case e.Name == "messageFlow":
			r.readMessageFlow(e, top)
		case e.Name == "association":
			r.readAssociation(r.byID[r.ref(e.Attr("sourceRef"))], r.byID[r.ref(e.Attr("targetRef"))])
		}
	}
	for _, n := range r.nodes {
		if n.kind == task && n.loop != nil && n.mayReceiveFirst() {
			r.gap(n.Activity, "messages", "both sends and receives in a loop; it is taken to send first")
		}
	}
}

func (r *reader) connectMembers(container *node) {
	members := make(map[string]*node, len(container.members))
	for _, n := range container.members {
		members[r.elements[n].Attr("id")] = n
	}
	delete(members, "")
	for e := range r.elements[container].All("sequenceFlow") {
		r.readSequenceFlow(e, container, members)
	}
	for _, n := range container.members {
		switch {
		case n.kind == boundary:
			r.attach(n, members)
		case (n.kind == throw || n.kind == end) && n.has("link"):
			r.link(n)
		case n.byEvent && slices.ContainsFunc(n.members, func(e *node) bool { return e.kind == start && e.has("compensate") }):
			container.handler, n.forCompensation = n, true
		}
	}
}

// member resolves a reference to a node of the same process or sub-process. An
// id that is nowhere in the file is a mistake; tools do save the other cases.
func (r *reader) member(e *source.Element, attribute string, members map[string]*node) *node {
	id := r.ref(e.Attr(attribute))
	if id != "" && r.written[id] == nil {
		r.fail(e, codeInvalid, "the %s %q is not the id of any element", attribute, id)
	}
	return members[id]
}

func (r *reader) readSequenceFlow(e *source.Element, container *node, members map[string]*node) {
	f := &flow{
		Activity: r.activity(e, container.Activity, system.Place),
		from:     r.member(e, "sourceRef", members), to: r.member(e, "targetRef", members),
	}
	if f.from == nil && f.to == nil { // it may be written outside the sub-process of its ends
		from, to := r.byID[r.ref(e.Attr("sourceRef"))], r.byID[r.ref(e.Attr("targetRef"))]
		if from != nil && to != nil && from.parent != nil && from.parent == to.parent {
			f.from, f.to = from, to
		}
	}
	if f.from == nil || f.to == nil {
		r.gap(f.Activity, "ends", "does not join two elements of one process or sub-process, and is left out")
		return
	}
	condition := e.Child("conditionExpression")
	f.isDefault = e.Attr("id") != "" && r.ref(r.elements[f.from].Attr("default")) == e.Attr("id")
	if !f.isDefault {
		f.condition = tidy(condition.Value())
		// Some tools write an empty or true condition on every flow.
		f.conditional = f.condition != "" && f.condition != "true" || condition != nil && r.elements[f.from].Attr("default") != ""
	}
	f.from.out, f.to.in = append(f.from.out, f), append(f.to.in, f)
	r.draw(f, e, false)
}

func (r *reader) draw(f *flow, e *source.Element, message bool) {
	f.Label = fmt.Sprintf("from %q to %q", f.from.Title(), f.to.Title())
	r.info.Edges = append(r.info.Edges, system.Edge{
		From: f.from.Activity, To: f.to.Activity, Name: e.Attr("id"), Label: cmp.Or(f.Name, f.condition),
		Message: message,
	})
}

func (r *reader) attach(event *node, members map[string]*node) {
	host := r.member(r.elements[event], "attachedToRef", members)
	if host == nil || !host.isActivity() || host.byEvent && r.platform != camunda7 {
		r.gap(event.Activity, "host", "is not attached to an activity, and never fires")
		return
	}
	event.host, host.boundaries = host, append(host.boundaries, event)
	r.info.Edges = append(r.info.Edges, system.Edge{From: host.Activity, To: event.Activity, Name: "attached"})
}

func (r *reader) link(from *node) {
	for _, to := range from.parent.members {
		if to.kind == catch && to.has("link") && r.linked(from, to) {
			from.links, to.links = append(from.links, to), append(to.links, from)
		}
	}
	if len(from.links) == 0 {
		r.gap(from.Activity, "link", "links to no event, so its token vanishes")
	}
}

// linked goes by the target that a link names, and otherwise by names.
func (r *reader) linked(from, to *node) bool {
	target := r.written[r.ref(r.elements[from].Child("linkEventDefinition").Child("target").Value())]
	if target != nil {
		return target == r.elements[to] || target.Parent == r.elements[to]
	}
	return from.triggers[0].code == to.triggers[0].code
}

func (r *reader) resolveCall(n *node) {
	e := r.elements[n]
	id := strings.TrimSpace(cmp.Or(e.Attr("calledElement"), e.Child("extensionElements").Child("calledElement").Attr("processId")))
	if !isExpression(id) {
		id = r.ref(id)
	}
	switch target := r.byID[id]; {
	case target != nil && target.kind == process && len(target.members) > 0:
		n.body, target.called = target, target.called || outermost(n) != target
	case r.written[id] != nil && strings.HasPrefix(r.written[id].Name, "global"):
		n.isGlobalTask = true
	default: // an empty process may stand in for one that is written elsewhere
		n.calls, n.isGlobalTask = id, target != nil && target.kind == process
	}
}

func outermost(n *node) *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// readMessageFlow treats the edge of a pool as the outside world.
func (r *reader) readMessageFlow(e *source.Element, top *system.Activity) {
	f := &flow{Activity: r.activity(e, top, system.Place), from: r.byID[r.ref(e.Attr("sourceRef"))], to: r.byID[r.ref(e.Attr("targetRef"))]}
	if f.from == nil || f.to == nil {
		r.gap(f.Activity, "ends", "does not join two elements of the diagram, and is left out")
		return
	}
	r.draw(f, e, true)
	canSend, canReceive := f.from.canSend(), f.to.canReceive()
	switch {
	case r.isCallee:
		f.to.open = true
	case canSend && canReceive:
		f.from.sends, f.to.receives = append(f.from.sends, f), append(f.to.receives, f)
	case !canSend && f.from.kind != process, !canReceive && f.to.kind != process:
		r.gap(f.Activity, "ends", "joins an element that cannot send or receive it, and is left out")
		fallthrough
	default:
		f.to.open = true
	}
}

func (r *reader) readAssociation(from, to *node) {
	if from == nil || to == nil {
		return
	}
	if from.isActivity() {
		from, to = to, from
	}
	if from.host != nil && from.has("compensate") && to.isActivity() {
		from.host.handler, to.forCompensation = to, true
		r.info.Edges = append(r.info.Edges, system.Edge{From: from.Activity, To: to.Activity, Label: "compensation"})
	}
}

// readMessage reads which message an event or a task names.
func (r *reader) readMessage(e *source.Element, n *node) {
	message := r.written[r.ref(cmp.Or(e.Attr("messageRef"), e.Child("messageEventDefinition").Attr("messageRef")))]
	n.message = tidy(message.Attr("name"))
	n.correlation = message.Child("extensionElements").Child("subscription").Attr("correlationKey")
}

func (r *reader) readTriggers(event *source.Element, n *node) {
	for _, e := range event.Children {
		if e.Name == "eventDefinitionRef" {
			e = r.written[r.ref(e.Value())]
		}
		if e != nil && strings.HasSuffix(e.Name, "EventDefinition") {
			n.triggers = append(n.triggers, r.readTrigger(e, n))
		}
	}
	if len(n.triggers) > 0 {
		n.Label = n.triggers[0].kind
	}
	n.needsAll = len(n.triggers) > 1 && isSet(event, "parallelMultiple", false)
	if n.needsAll && n.kind != catch && n.canReceive() {
		r.gap(n.Activity, "triggers", "needs all its triggers, and is taken to fire or not on any of them")
	}
	n.interrupting = n.interrupting || n.has("error") || n.has("cancel")
	if n.kind != throw && n.kind != end {
		return
	}
	r.compensates = r.compensates || n.has("compensate") || n.has("cancel")
	for _, t := range n.triggers {
		if t.kind == "signal" && t.code != "" {
			r.signalled[t.code] = true
		}
	}
}

func (r *reader) readTrigger(e *source.Element, n *node) trigger {
	t := trigger{kind: strings.TrimSuffix(e.Name, "EventDefinition"), repeats: true}
	switch id := r.ref(e.Attr(t.kind + "Ref")); t.kind {
	case "timer":
		t.repeats, t.timer = e.Child("timeCycle") != nil, readTimer(e)
	case "link":
		t.code = cmp.Or(tidy(e.Attr("name")), n.Name)
	case "compensate":
		t.target = r.byID[r.ref(e.Attr("activityRef"))]
		t.detached = !isSet(e, "waitForCompletion", true)
	case "signal":
		t.code = cmp.Or(tidy(r.written[id].Attr("name")), id, n.Name)
		// Engines pass a signal to all their instances.
		r.shared[t.code] = r.platform != standard && (r.written[id] == nil || vendorAttr(r.written[id], "scope") != "processInstance")
	case "terminate":
		t.endsAll = r.platform == flowable && vendorAttr(e, "terminateAll") == "true"
		t.endsRounds = r.platform == flowable && vendorAttr(e, "terminateMultiInstance") == "true"
	case "error", "escalation":
		t.code = cmp.Or(r.written[id].Attr(t.kind+"Code"), id)
		t.name = cmp.Or(tidy(r.written[id].Attr("name")), t.code)
	}
	return t
}
