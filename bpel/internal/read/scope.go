package read

import (
	"cmp"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// An openScope is a scope that is being read.
type openScope struct {
	node  *tree.Node
	outer *openScope
	depth int
	// restarts are the faults on which it runs again from its start.
	restarts []tree.QName
	// starts says that a start activity has been read within it.
	starts bool
	// element is set if it declares inline subprocesses, which see these names.
	element *source.Element
	names   *names
}

var scopeParts = []string{
	"extensions", "import", "partnerLinks", "partners", "messageExchanges", "variables", "containers",
	"correlationSets", "faultHandlers", "compensationHandler", "terminationHandler", "eventHandlers",
}

func (r *reader) scopeActivity(e *source.Element) *tree.Node {
	n := r.node(tree.Scope, e)
	return r.withRestarts(r.fillScope(n, e, nil), e)
}

// within reads the inside of a scope, and then forgets what that declared.
func (r *reader) within(scope *tree.Node, read func()) *openScope {
	outer, mark := r.context, r.mark()
	open := &openScope{node: scope, outer: r.scope}
	if r.scope != nil {
		open.depth = r.scope.depth + 1
	}
	r.scope = open
	read()
	r.forget(mark)
	r.context = outer
	return open
}

// fillScope reads a scope, process or subprocess into n. declared, unless nil,
// is called between its declarations and its activities.
func (r *reader) fillScope(n *tree.Node, e *source.Element, declared func(scope *tree.Node)) *openScope {
	return r.within(n, func() {
		r.exitOnStandardFault = inherited(e, "exitOnStandardFault", r.exitOnStandardFault)
		n.ExitOnStandardFault = r.exitOnStandardFault
		n.Isolated = e != r.root && (yes(e, "isolated") || yes(e, "variableAccessSerializable"))
		r.task = cmp.Or(oraclePattern(e), r.task)
		r.declare(n, e)
		if declared != nil {
			declared(n)
		}
		r.noteSubprocesses(e)
		faultHandlers, guarded := r.only(e, "faultHandlers"), r.guarded
		r.guarded = guarded || guards(faultHandlers)
		n.Children = []*tree.Node{r.body(e, scopeParts...)}
		strays := len(r.strays)
		events := r.eventHandlers(r.only(e, "eventHandlers"))
		n.Children[0] = r.besideStrays(n.Children[0], e, strays)
		r.guarded, r.task = guarded, nil
		if faultHandlers != nil {
			r.ignore(r.contents(faultHandlers, "catch", "catchAll"))
			n.Children[0] = r.caughtByStrays(n.Children[0], faultHandlers, strays)
			r.addCatches(n, faultHandlers)
		}
		n.Children = append(n.Children, events...)
		r.addHandler(n, tree.CompensationHandler, r.only(e, "compensationHandler"))
		r.addHandler(n, tree.TerminationHandler, r.only(e, "terminationHandler"))
	})
}

// caughtByStrays takes the strays after the first mark ones for fault handlers,
// which may take any fault of the body, and may pass it on.
func (r *reader) caughtByStrays(body *tree.Node, e *source.Element, mark int) *tree.Node {
	if len(r.strays) == mark {
		return body
	}
	handler := r.implied(tree.Sequence, e, r.anyOf(e, r.takeStrays(mark)...), r.anyOf(e, r.implied(tree.Empty, e), r.implied(tree.Rethrow, e)))
	return r.implied(tree.Scope, e, body, r.catchAll(e, handler))
}

// bodyScope reads the activity of a forEach or an event handler as a Scope,
// which is implied unless the one written can serve.
func (r *reader) bodyScope(e *source.Element, parts []string, declared func(scope *tree.Node)) *tree.Node {
	if inner := r.contents(e, parts...); len(inner) == 1 && r.isPlainScope(inner[0]) && len(assertionsOf(e, "post")) == 0 {
		outer := r.suppressJoinFailure
		defer func() { r.suppressJoinFailure = outer }()
		r.suppressJoinFailure = inherited(inner[0], "suppressJoinFailure", outer)
		n := r.node(tree.Scope, inner[0])
		open := r.fillScope(n, inner[0], declared)
		if len(open.restarts) == 0 {
			return n
		}
		return r.liftDeclarations(n, r.withRestarts(open, inner[0]))
	}
	n := r.implied(tree.Scope, e)
	r.within(n, func() {
		declared(n)
		n.Children = []*tree.Node{r.afterAssertions(e, r.body(e, parts...))}
	})
	return n
}

func (r *reader) isPlainScope(e *source.Element) bool {
	return e.Name == "scope" && isStandard(e) && len(linkEnds(e)) == 0 && r.skipCondition(e) == nil
}

// withInlineHandlers puts an invoke with handlers of its own into the scope
// that it is short for (WS-BPEL 2.0, section 10.3).
func (r *reader) withInlineHandlers(n *tree.Node, e *source.Element) *tree.Node {
	undo := child(e, wpc, "undo")
	if e.Name != "invoke" || cmp.Or(undo, e.Child("catch"), e.Child("catchAll"), e.Child("compensationHandler")) == nil {
		return n
	}
	scope := r.implied(tree.Scope, e, n)
	scope.Name = attr(e, "name")
	r.addCatches(scope, e)
	handler := r.only(e, "compensationHandler")
	r.addHandler(scope, tree.CompensationHandler, handler)
	if handler == nil && operationOf(undo) != "" { // IBM's short form, with the attributes of an invoke
		short := r.node(tree.CompensationHandler, undo)
		short.Children = []*tree.Node{r.invoke(undo)}
		scope.Children = append(scope.Children, short)
	}
	return scope
}

func (r *reader) addCatches(scope *tree.Node, e *source.Element) {
	for c := range e.All("catch") {
		r.addHandler(scope, tree.Catch, c)
	}
	r.addHandler(scope, tree.Catch, r.only(e, "catchAll"))
}

// addHandler adds a fault, compensation or termination handler, unless e is nil.
func (r *reader) addHandler(scope *tree.Node, kind tree.Kind, e *source.Element) {
	if e == nil {
		return
	}
	outer, mark := r.context, r.mark()
	r.handler, r.handled = kind, scope
	n := r.node(kind, e)
	if kind == tree.Catch {
		n.Catches = &tree.Catches{All: e.Name == "catchAll", Name: faultName(e)}
		n.Writes = r.tibcoFaultVariables(e)
		r.catchData(n, e)
	}
	n.Children = []*tree.Node{r.body(e)}
	scope.Children = append(scope.Children, n)
	r.forget(mark)
	r.context = outer
}

// catchData finds the variable for a fault's data. WS-BPEL 2.0 declares it on
// the spot, and BPEL4WS 1.1 names one that is declared outside.
func (r *reader) catchData(n *tree.Node, e *source.Element) {
	name := cmp.Or(attr(e, "faultVariable"), attr(e, "faultContainer"))
	typed := attr(e, "faultMessageType") != "" || attr(e, "faultElement") != ""
	switch outer := r.variables[name]; {
	case n.Catches.All, name == "" && !typed:
	case outer != nil && !typed:
		n.Catches.Variable = outer
		n.Writes = append(n.Writes, tree.Ref{Variable: outer})
	default:
		n.Catches.Variable = r.newVariable(e, cmp.Or(name, opaque), "faultMessageType", "faultElement")
		r.declareVariable(n, n.Catches.Variable)
	}
}

func (r *reader) eventHandlers(e *source.Element) []*tree.Node {
	if e == nil {
		return nil
	}
	r.ignore(r.contents(e, "onEvent", "onMessage", "onAlarm"))
	var handlers []*tree.Node
	for _, c := range e.Children {
		if c.Name == "onEvent" || c.Name == "onMessage" {
			handlers = append(handlers, r.onEvent(c))
		}
	}
	for c := range e.All("onAlarm") {
		n := r.node(tree.OnAlarm, c)
		n.Exprs, n.Repeats = r.deadlines(c), c.Child("repeatEvery") != nil || attr(c, "repeatEvery") != ""
		n.Children = []*tree.Node{r.bodyScope(c, alarmParts, func(*tree.Node) {})}
		handlers = append(handlers, n)
	}
	return handlers
}

// onEvent reads a message handler. Its names are looked up in its own scope
// first, which also declares its variables (WS-BPEL 2.0, section 12.7.1).
func (r *reader) onEvent(e *source.Element) *tree.Node {
	n := r.node(tree.OnMessage, e)
	n.Children = []*tree.Node{r.bodyScope(e, messageParts, func(scope *tree.Node) {
		r.declareDefaultExchange(scope)
		if e.Name == "onEvent" {
			r.declareEventVariables(scope, e)
		}
		r.takeMessage(n, e, false)
	})}
	return n
}

func (r *reader) declareEventVariables(scope *tree.Node, e *source.Element) {
	declare := func(at *source.Element, name string) {
		if v := r.variables[name]; name != "" && (v == nil || v.Scope != scope) {
			r.declareVariable(scope, r.newVariable(at, name, "messageType", "element"))
		}
	}
	declare(e, attr(e, "variable"))
	for _, part := range listed(e, "fromParts", "fromPart") {
		declare(part, attr(part, "toVariable"))
	}
	for _, parameter := range listed(e, "output", "parameter") {
		declare(parameter, attr(parameter, "variable"))
	}
}
