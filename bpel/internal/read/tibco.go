package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

func isTIBCO(root *source.Element) bool {
	return child(root, tibex, "ProcessInfo") != nil || strings.HasSuffix(strings.ToLower(root.File.Path), ".bwp")
}

// isTIBCOMarker reports whether e only marks the edge of a group or an operation.
func isTIBCOMarker(e *source.Element) bool {
	return e.AttrNS(tibex, "constructor") != "" || e.AttrNS(tibex, "group") != ""
}

// isDeploymentProperty reports whether a variable's initial value is only a default.
func isDeploymentProperty(variable *source.Element) bool {
	return slices.ContainsFunc(variable.Attrs, func(a source.Attr) bool { return a.Name == "property" && isYes(a.Value) })
}

func tibcoReader(name string) readFunc {
	switch name {
	case "receiveEvent":
		return (*reader).tibcoEvent
	case "activityExtension", "extActivity":
		return (*reader).tibcoStep
	default:
		return nil
	}
}

func (r *reader) tibcoEvent(e *source.Element) *tree.Node {
	n := r.node(tree.Receive, e)
	n.Message = r.event(e, cmp.Or(n.Name, e.Name))
	n.Message.Exchange, n.Message.CreateInstance = r.exchange, yes(e, "createInstance")
	n.Writes = r.refs(e, "variable")
	return n
}

// tibcoLocal are the starts of the activity types that work on data alone.
var tibcoLocal = []string{
	"bw.internal.", "bw.xml.", "bw.parse.", "bw.bwlx.", "bw.restjson.json", "bw.restjson.transform",
	"bw.generalactivities.log", "bw.generalactivities.mapper", "bw.generalactivities.bwassign",
	"bw.generalactivities.null", "bw.generalactivities.getshared", "bw.generalactivities.setshared",
}

func (r *reader) tibcoStep(e *source.Element) *tree.Node {
	kind := cmp.Or(attr(e.Child("config").Child("BWActivity"), "activityTypeID"), attr(e, "type"))
	lower := strings.ToLower(kind)
	var n *tree.Node
	switch callee := e.Child("CallProcess"); {
	case callee != nil:
		n = r.call(e, attr(callee, "subProcessName"), kind, attr(e, "name"), "subProcess")
		n.Callee.Spawn = yes(callee, "spawn") || yes(e, "spawn")
		if callee.Child("dynamicNameExpression") == nil && attr(callee, "dynamicNameExpression") == "" {
			n.Callee.Process = attr(callee, "subProcessName")
		}
	case lower == "bw.generalactivities.sleep":
		n = r.node(tree.Wait, e)
	case slices.ContainsFunc(tibcoLocal, func(prefix string) bool { return strings.HasPrefix(lower, prefix) }),
		cmp.Or(e.Child("GetSharedVariable"), e.Child("SetSharedVariable")) != nil:
		n = r.node(tree.Assign, e)
	case kind == "":
		return r.unknown(e)
	default:
		n = r.call(e, kind, attr(e, "name"))
	}
	n.Tag = cmp.Or(kind, n.Tag)
	// The step's mapping fills its input variable, so that is written too.
	n.Writes = r.refs(e, "inputVariable", "outputVariable")
	return n
}

// tibcoFaultVariables lists the variables that take the name and details of a fault.
func (r *reader) tibcoFaultVariables(e *source.Element) []tree.Ref {
	var refs []tree.Ref
	for _, name := range []string{"faultNameVar", "faultDetailsVar"} {
		if v := r.variables[e.AttrNS(tibex, name)]; v != nil {
			refs = append(refs, tree.Ref{Variable: v})
		}
	}
	return refs
}

// tibcoVariables notes the writes that TIBCO's engine makes by itself. It needs the whole tree.
func (r *reader) tibcoVariables() {
	if !isTIBCO(r.root) {
		return
	}
	unseen := unseenWrites(r.root)
	steps := map[string][]*tree.Node{}
	var catches []*tree.Node
	for _, n := range r.process.Nodes {
		if n.Kind == tree.Catch {
			catches = append(catches, n)
		} else if !n.Synthetic {
			steps["_error_"+n.Name] = append(steps["_error_"+n.Name], n)
		}
	}
	for _, n := range r.process.Nodes {
		for _, v := range n.Variables {
			v.Optional, v.External = !strings.HasSuffix(v.Type.Space, "/XMLSchema"), v.External || unseen[v.Name]
			if strings.HasPrefix(v.Name, "_error") {
				fillOnFailure(v, steps[v.Name], catches)
			}
		}
	}
}

// fillOnFailure ties _error_NAME to the step of that name. Any other error
// variable has changed by the time that a handler starts.
func fillOnFailure(v *tree.Variable, named, catches []*tree.Node) {
	if len(named) == 1 && named[0].Kind.IsBasic() && v.Scope.Contains(named[0]) {
		v.ErrorOf = named[0]
		return
	}
	for _, h := range catches {
		if v.Scope.Contains(h) {
			h.Writes = append(h.Writes, tree.Ref{Variable: v})
		}
	}
}

// unseenWrites names the variables that change with no write in the tree: the
// engine's context, the counters of groups, properties that can be updated while
// a job runs, shared variables, and what a mapping fills for a standard activity.
func unseenWrites(root *source.Element) map[string]bool {
	names := map[string]bool{"_processContext": true}
	changes := func(a source.Attr) bool { return (a.Name == "hotUpdate" || a.Name == "shared") && isYes(a.Value) }
	for e := range root.Descendants() {
		names[e.AttrNS(tibex, "counterName")] = true
		switch {
		case e.Name == "variable" && slices.ContainsFunc(e.Attrs, changes):
			names[attr(e, "name")] = true
		case isStandard(e) && cmp.Or(child(e, tibex, "inputBinding"), child(e, tibex, "inputBindings")) != nil:
			names[cmp.Or(attr(e, "inputVariable"), attr(e, "variable"), attr(e, "faultVariable"))] = true
		}
	}
	return names
}

func (r *reader) hasLinkType(l *tree.Link, end *source.Element, linkType, condition string) bool {
	return r.links[l].declaration.AttrNS(tibex, "linkType") == linkType || end.Child("transitionCondition").Value() == condition
}

func (r *reader) isErrorLink(l *tree.Link, end *source.Element) bool {
	return r.hasLinkType(l, end, "ERROR", "##error##")
}

func (r *reader) isOtherwiseLink(l *tree.Link, end *source.Element) bool {
	return r.hasLinkType(l, end, "SUCCESSWITHNOCONDITION", "##otherwise##") ||
		child(end.Child("transitionCondition"), wpc, "otherwise") != nil
}

// withErrorTransition puts n into a scope that catches every fault and then
// runs onError, the source of its error links. A group fails through the calls
// within it, if it has any.
func (r *reader) withErrorTransition(n *tree.Node, e *source.Element, onError *tree.Node, callsOut bool) *tree.Node {
	n.Fallible = n.Kind.IsBasic() || !callsOut
	handler := r.implied(tree.Catch, e, onError)
	handler.Tag, handler.Catches = "catchAll", &tree.Catches{All: true}
	handler.Writes, onError.Writes = onError.Writes, nil
	scope := r.implied(tree.Scope, e, n, handler)
	scope.ExitOnStandardFault = false
	return scope
}
