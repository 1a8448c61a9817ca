package read

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/bpel/internal/wsdl"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// The routing plan of an Oracle mediator is rewritten to a process. Each operation
// or event starts an instance, which runs the sequential cases whose filters hold,
// in order, and then answers. After that come the parallel cases, and the waits
// for callbacks. Filters are free choices.
//
// The mediator's service is a partner link of the mediator's own name, and each
// reference is one too.

// Mediator reads the routing plan in a file.
func Mediator(path string, opts Options) (*tree.Process, error) {
	root, err := source.ReadXML(path, source.XMLOptions{})
	if err != nil {
		return nil, err
	}
	if root.Name != "Mediator" {
		return nil, root.Errorf(codeInvalid, "this is not the routing plan of a mediator: the root element is <%s>", root.Name)
	}
	r := newReader(root, opts)
	p := r.process
	r.components, r.suppressJoinFailure = r.finder.Components(path), true
	p.Root = r.node(tree.Scope, root)
	p.Root.Tag = "mediator"
	r.declareDefaultExchange(p.Root)
	starts := r.implied(tree.Pick, root)
	starts.Tag = "operations"
	for _, e := range root.Children {
		if e.Name == "operation" || e.Name == "eventHandler" {
			starts.Children = append(starts.Children, (&routing{reader: r, entry: e}).read())
		}
	}
	if p.Name == "" || len(starts.Children) == 0 {
		r.fail(root, codeInvalid, "a mediator needs a name, and an operation or an eventHandler")
	}
	if err := r.mistakes.Err(); err != nil {
		return nil, err
	}
	p.Root.Children = []*tree.Node{starts}
	p.Index()
	return p, nil
}

// A routing is one operation or event handler of a mediator while it is read.
type routing struct {
	*reader
	entry *source.Element
	// answer is the first element that answers the caller, and refuses says that one does so with a fault.
	answer  *source.Element
	refuses bool
	// later is the flow of what goes on beside the sequential cases, or after them.
	later *tree.Node
}

func (r *routing) read() *tree.Node {
	e := r.entry
	r.later = r.implied(tree.Flow, e)
	var sequential, parallel, fallback []*tree.Node
	cases := slices.Collect(e.All("case"))
	for group := range e.All("switch") {
		cases = append(cases, group.Children...)
	}
	if len(cases) == 0 { // an operation with one route may be written without them
		cases = []*source.Element{e}
	}
	for _, c := range cases {
		switch kind := attr(c, "executionType"); {
		case strings.HasPrefix(c.Name, "default") || c.Name == "otherwise" || attr(c, "defaultRule") == "true":
			fallback = append(fallback, r.actions(c))
		case kind == "parallel" || kind == "queued":
			parallel = append(parallel, r.filtered(c, r.recovered(c, r.actions(c))))
		default:
			sequential = append(sequential, r.filtered(c, r.actions(c)))
		}
	}
	body := r.inOrder(e, sequential...)
	if len(parallel) > 0 {
		queue := r.node(tree.Wait, e)
		queue.Tag, queue.Name, queue.Exprs = "queue", "", []*tree.Expr{openExpr(e, "the parallel cases are taken from their queue")}
		later := r.implied(tree.Sequence, e, queue, r.implied(tree.Flow, e, parallel...))
		body = r.inOrder(e, body, r.starting(r.implied(tree.Empty, e), later))
	}
	if len(fallback) > 0 {
		body = r.either(e, openExpr(e, "some filter holds"), body, r.inOrder(e, fallback...))
	}
	if r.answer != nil || r.refuses { // if no case replies, the answer is empty
		body = r.inOrder(e, body, r.toCaller(tree.Reply, cmp.Or(r.answer, e), attr(e, "name")))
	}
	if r.refuses {
		body = r.implied(tree.Scope, e, body, r.catch(e, jumpAt("refused", e), r.implied(tree.Empty, e)))
	}
	if len(r.later.Children) > 0 {
		r.later.Children = slices.Insert(r.later.Children, 0, body)
		body = r.later
	}
	return r.start(body)
}

func (r *routing) start(body *tree.Node) *tree.Node {
	e := r.entry
	n := r.node(tree.OnMessage, e)
	n.Name, n.Children = "", []*tree.Node{body}
	if e.Name == "operation" {
		n.Message = r.messageOn(e, r.process.Name, attr(e, "name"))
	} else {
		event := wsdl.QName(e, "event")
		n.Message = r.messageOn(e, "", event.Local)
		n.Message.Event = event
	}
	n.Message.CreateInstance, n.Message.TwoWay = true, r.answer != nil || r.refuses
	return n
}

func (r *routing) messageOn(e *source.Element, link, operation string) *tree.Message {
	if operation == "" {
		r.fail(e, codeInvalid, "<%s> names no operation or event", e.Name)
	}
	root := r.process.Root
	i := slices.IndexFunc(root.PartnerLinks, func(pl *tree.PartnerLink) bool { return pl.Name == link })
	if i < 0 {
		i, root.PartnerLinks = len(root.PartnerLinks), append(root.PartnerLinks, &tree.PartnerLink{Name: link, Scope: root})
	}
	return &tree.Message{Partner: root.PartnerLinks[i], Operation: operation, Exchange: r.exchange}
}

// toCaller returns a reply or a callback.
func (r *routing) toCaller(kind tree.Kind, e *source.Element, operation string) *tree.Node {
	n := r.node(kind, e)
	n.Message = r.messageOn(e, r.process.Name, operation)
	return n
}

func (r *routing) inOrder(e *source.Element, nodes ...*tree.Node) *tree.Node {
	nodes = slices.DeleteFunc(nodes, func(n *tree.Node) bool { return n.Kind == tree.Empty && len(n.Sources) == 0 })
	switch len(nodes) {
	case 0:
		return r.implied(tree.Empty, e)
	case 1:
		return nodes[0]
	}
	return r.implied(tree.Sequence, e, nodes...)
}

// starting lets next begin once n has succeeded, and holds nothing up for it.
func (r *routing) starting(n, next *tree.Node) *tree.Node {
	link := &tree.Link{Name: "route" + strconv.Itoa(len(r.later.Links)+1), Line: n.Line, Source: n, Target: next}
	n.Sources, next.Targets = append(n.Sources, link), append(next.Targets, link)
	r.later.Links, r.later.Children = append(r.later.Links, link), append(r.later.Children, next)
	return n
}

func (r *routing) filtered(c *source.Element, body *tree.Node) *tree.Node {
	condition := c.Child("condition")
	if condition == nil {
		return body
	}
	text := cmp.Or(condition.Child("expression").Value(), attr(condition, "expression"), "the filter holds")
	return r.either(c, openExpr(condition, text), body, r.implied(tree.Empty, c))
}

// recovered gives a parallel case its own transaction. If that fails, a policy
// or an operator may run the case again, any number of times, or give it up.
func (r *routing) recovered(c *source.Element, body *tree.Node) *tree.Node {
	jump := jumpAt("given up", c)
	handler := r.catch(c, tree.QName{}, r.either(c, openExpr(c, "the case is tried again"), r.implied(tree.Empty, c), r.raise(c, jump)))
	handler.Catches.All, handler.Catches.Restart = true, true
	return r.implied(tree.Scope, c, r.implied(tree.Scope, c, body, handler), r.catch(c, jump, r.implied(tree.Empty, c)))
}

// actions reads what a case does, or what is done with a reply, a fault or a callback.
func (r *routing) actions(parent *source.Element) *tree.Node {
	var nodes []*tree.Node
	for _, e := range parent.Children {
		switch e.Name {
		case "condition", "transform", "assign", "validate", "translate", "switch", "documentation", "onTimeout":
		case "action":
			nodes = append(nodes, r.actions(e))
		case "invoke", "forward":
			nodes = append(nodes, r.route(e))
		case "raise":
			n, event := r.node(tree.Invoke, e), wsdl.QName(e, "event")
			n.Message = r.messageOn(e, "", event.Local)
			n.Message.Event, nodes = event, append(nodes, n)
		case "callback", "echo", "reply":
			if operation := attr(e, "operation"); operation != "" && e.Name != "reply" {
				nodes = append(nodes, r.toCaller(tree.Invoke, e, operation))
			} else if r.answer == nil && r.entry.Name == "operation" {
				r.answer = e
			}
		case "fault":
			nodes = append(nodes, r.refusal(e))
		default:
			nodes = append(nodes, r.unknownRoute(e))
		}
	}
	return r.inOrder(parent, nodes...)
}

func (r *routing) unknownRoute(e *source.Element) *tree.Node {
	r.missing(e, "the target of <"+e.Name+"> in "+r.process.Name, "route "+e.Name, "it is not known where this <%s> leads, so no rule can be proved", e.Name)
	return r.node(tree.Opaque, e)
}

// refusal answers with a fault, which ends the sequential cases.
func (r *routing) refusal(e *source.Element) *tree.Node {
	fault := faultOfType(e)
	for around := e; around != r.entry; around = around.Parent {
		if kind := attr(around, "executionType"); kind == "parallel" || kind == "queued" || around.Name == "onCallback" || r.entry.Name != "operation" {
			return r.raise(e, fault) // nobody waits for an answer
		}
	}
	n := r.toCaller(tree.Reply, e, attr(r.entry, "name"))
	n.Fault, r.refuses = &tree.Fault{Name: fault, HasData: true}, true
	return r.inOrder(e, n, r.raise(e, jumpAt("refused", r.entry)))
}

// faultOfType reads the fault that an element names, in either way of writing a QName.
func faultOfType(e *source.Element) tree.QName {
	if space, local, expanded := strings.Cut(strings.TrimPrefix(attr(e, "type"), "{"), "}"); expanded {
		return tree.QName{Space: space, Local: local}
	}
	return cmp.Or(wsdl.QName(e, "type"), tree.QName{Local: "fault"})
}

// route reads a call of a reference, with what is done about its answers.
func (r *routing) route(e *source.Element) *tree.Node {
	reference := attr(e, "reference")
	if reference == "" {
		return r.unknownRoute(e)
	}
	call := r.node(tree.Invoke, e)
	call.Message = r.messageOn(e, reference, attr(e, "operation"))
	call.Message.TwoWay = e.Child("onReply") != nil || e.Child("onFault") != nil
	for _, c := range r.components {
		if retry := c.Outward(reference).Retry(); retry.Count > 0 {
			call.Recovery = &tree.Recovery{Adapter: &tree.Rule{Fault: oracleFault("remoteFault"), Remedy: retrying("the adapter", retry, nil)}}
		}
	}
	if e.Child("onCallback") != nil {
		r.starting(call, r.callbacks(e, reference))
	}
	replied := r.implied(tree.Empty, e)
	if reply := e.Child("onReply"); reply != nil {
		replied = r.actions(reply)
	}
	if e.Child("onFault") == nil {
		return r.inOrder(e, call, replied)
	}
	scope, routed := r.implied(tree.Scope, e, call), jumpAt("routed", e)
	for handler := range e.All("onFault") {
		fault, then := faultOfType(handler), r.actions(handler)
		if then.Kind == tree.Empty { // a fault that is routed nowhere may be dropped, or fail the case
			then = r.either(handler, openExpr(handler, "the fault is dropped"), then, r.implied(tree.Rethrow, handler))
		}
		scope.Children = append(scope.Children, r.catch(handler, fault, r.inOrder(handler, then, r.raise(handler, routed))))
	}
	return r.implied(tree.Scope, e, r.inOrder(e, scope, replied), r.catch(e, routed, r.implied(tree.Empty, e)))
}

// callbacks waits for the first callback to a call, or for its timeout.
func (r *routing) callbacks(call *source.Element, reference string) *tree.Node {
	pick, timeout := r.implied(tree.Pick, call), call.Child("onTimeout")
	for e := range call.All("onCallback") {
		arm := r.node(tree.OnMessage, e)
		arm.Message, arm.Children = r.messageOn(e, reference, attr(e, "operation")), []*tree.Node{r.actions(e)}
		pick.Children, timeout = append(pick.Children, arm), cmp.Or(timeout, e.Child("onTimeout"))
		if timeout == nil && slices.ContainsFunc(e.Attrs, func(a source.Attr) bool { return strings.HasPrefix(a.Name, "timeout") }) {
			timeout = &source.Element{Name: "onTimeout", File: e.File, Line: e.Line, EndLine: e.EndLine, Parent: e}
		}
	}
	if timeout != nil {
		alarm := r.node(tree.OnAlarm, timeout)
		alarm.Exprs, alarm.Children = []*tree.Expr{openExpr(timeout, "the timeout")}, []*tree.Node{r.actions(timeout)}
		pick.Children = append(pick.Children, alarm)
	}
	return pick
}
