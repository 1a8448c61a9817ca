package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/bpel/internal/wsdl"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// The vendors' namespaces.
const (
	bpelx = "http://schemas.oracle.com/bpel/extension"
	tibex = "http://www.tibco.com/bpel/2007/extensions"
	wpc   = "http://www.ibm.com/xmlns/prod/websphere/business-process/6.0.0/"
)

// humanTask is the type of a call that a person answers, whatever the vendor.
const humanTask = "humanTask"

func isPeople(space string) bool { return strings.Contains(strings.ToLower(space), "bpel4people") }

func isREST(space string) bool { return strings.HasSuffix(space, "/bpel4restlight") }

// vendorReader returns nil for an element that is no known extension activity.
func vendorReader(e *source.Element) readFunc {
	switch {
	case e.Space == bpelx:
		return oracleReader(e.Name)
	case e.Space == tibex:
		return tibcoReader(e.Name)
	case isPeople(e.Space) && e.Name == "peopleActivity":
		return (*reader).peopleActivity
	case isLoopJump(e):
		return (*reader).loopJump
	case isREST(e.Space):
		return (*reader).restCall
	default:
		return nil
	}
}

// remarks are the vendors' elements that are no activities: they change no run,
// or are read with the activity that holds them.
var remarks = map[string][]string{
	bpelx: {
		"annotation", "skipCondition", "inlineSubProcess", "for", "until", "toProperties", "fromProperties",
		"conversationId", "inputProperty", "outputProperty", "property", "preAssert", "postAssert", "preAsserts", "postAsserts",
	},
	tibex: {
		"Types", "ProcessInfo", "ProcessInterface", "ProcessTemplateConfigurations", "NamespaceRegistry",
		"DesignExpression", "VariableDescriptor", "inputBinding", "inputBindings",
	},
	wpc: {
		"description", "documentation", "customProperty", "javaGlobals", "input", "output", "script", "task", "staff",
		"adminTask", "activityAdminTask", "annotation", "timeout", "queryProperties", "customClientSettings",
		"expiration", "undo",
	},
}

// harmless are the starts of namespaces that hold layout, logging and settings.
var harmless = []string{
	"http://www.sun.com/wsbpel/2.0/process/executable/SUNExtension/Trace",
	"http://www.sun.com/wsbpel/2.0/process/executable/SUNExtension/Editor",
	odeRecovery,
	"http://www.eclipse.org/gmf/runtime/",
	"http://www.omg.org/spec/BPMN/20100524/DI",
}

func isHarmless(space string) bool {
	return slices.ContainsFunc(harmless, func(prefix string) bool { return strings.HasPrefix(space, prefix) })
}

func isRemark(e *source.Element) bool {
	switch {
	case e.Space == bpelx && e.Name == "exec":
		return attr(e, "import") != "" && e.Value() == ""
	case e.Space == bpelx && e.Name == "assert":
		return isMessaging(e.Parent)
	case isPeople(e.Space):
		return e.Name == "humanInteractions" || e.Name == "peopleAssignments"
	default:
		return slices.Contains(remarks[e.Space], e.Name) || isHarmless(e.Space)
	}
}

// extensions reports those that the process says must be understood, and are not.
func (r *reader) extensions(root *source.Element) {
	for _, e := range listed(root, "extensions", "extension") {
		space := attr(e, "namespace")
		known := remarks[space] != nil || isHarmless(space) || isPeople(space) || isREST(space) || strings.Contains(space, "ws-humantask")
		if yes(e, "mustUnderstand") && !known {
			r.gap(e, "extension "+space, "the extension %q must be understood, and is not", space)
		}
	}
}

func describeElement(e *source.Element) string {
	if isStandard(e) {
		return "<" + e.Name + ">"
	}
	return "<" + e.Name + "> of " + e.Space
}

// call makes a step that calls out, and goes by those of the names that are not empty.
func (r *reader) call(e *source.Element, names ...string) *tree.Node {
	n := r.node(tree.Call, e)
	n.Callee = calleeOf(names...)
	r.callsOut++
	return n
}

func calleeOf(names ...string) *tree.Callee {
	callee := &tree.Callee{}
	for _, name := range names {
		if name != "" && !slices.Contains(callee.Names, name) {
			callee.Names = append(callee.Names, name)
		}
	}
	return callee
}

func (r *reader) peopleActivity(e *source.Element) *tree.Node {
	task := cmp.Or(e.Child("remoteTask"), e.Child("localTask"), e.Child("task"),
		e.Child("remoteNotification"), e.Child("localNotification"), e.Child("notification"))
	target := cmp.Or(attr(task, "operation"), wsdl.QName(task, "reference").Local, attr(task, "name"))
	n := r.call(e, attr(e, "name"), target, humanTask)
	n.Reads, n.Writes = r.sent(e, "inputVariable"), r.received(e, "outputVariable")
	return n
}

func (r *reader) restCall(e *source.Element) *tree.Node {
	n := r.call(e, attr(e, "uri"), e.Name, attr(e, "name"))
	n.Reads, n.Writes = r.refs(e, "request"), r.refs(e, "response", "statusCode")
	return n
}

// ibmTask returns the human task that an invoke stands for, or nil.
func ibmTask(e *source.Element) *tree.Callee {
	task := cmp.Or(child(e, wpc, "task"), child(e, wpc, "staff"))
	if task == nil {
		return nil
	}
	return calleeOf(attr(e, "name"), wsdl.QName(task, "name").Local, humanTask)
}
