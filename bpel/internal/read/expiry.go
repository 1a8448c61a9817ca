package read

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// expiry returns the time limit that a vendor's extension puts on e, or nil, and
// the fault that is raised when it passes.
func (r *reader) expiry(e *source.Element) (*tree.Expr, tree.QName) {
	limit, fault := child(e, wpc, "expiration"), tree.QName{Space: wpc, Local: "timeout"}
	if isPeople(e.Space) {
		limit, fault = e.Child("scheduledActions").Child("expiration"), tree.QName{Space: e.Space, Local: "taskExpired"}
	}
	seconds := attr(e, "eventTimeout")
	switch {
	case limit != nil:
		return cmp.Or(r.expression(limit, "for"), r.expression(limit, "until"), r.text(limit, "'expiration'")), fault
	case e.Space == tibex && seconds != "" && seconds != "0":
		return r.text(e, seconds), tree.QName{Space: tibex, Local: "ActivityTimedOutException"}
	default:
		return cmp.Or(r.setting(e, "for"), r.setting(e, "until")), oracleFault("timeout")
	}
}

// withExpiry lets an activity that has a time limit end with the fault for it.
func (r *reader) withExpiry(n *tree.Node, e *source.Element) *tree.Node {
	deadline, name := r.expiry(e)
	if deadline == nil {
		return n
	}
	switch n.Kind {
	case tree.Invoke:
		n.Message.Faults = append(slices.Clip(n.Message.Faults), engineFault(name))
	case tree.Call, tree.Opaque:
		n.Faults = append(n.Faults, engineFault(name))
	case tree.Receive:
		if n.Message.CreateInstance {
			break
		}
		n.Kind, n.Children = tree.OnMessage, []*tree.Node{r.implied(tree.Empty, e)}
		n = r.implied(tree.Pick, e, n, r.alarm(e, deadline, name))
		n.Tag = "timeout"
	case tree.Wait:
		if e.Name == "receive" { // the end of a human task
			return r.either(e, openExpr(e, "the task ends in time"), n, r.raise(e, name))
		}
	}
	return n
}

func (r *reader) alarm(e *source.Element, deadline *tree.Expr, fault tree.QName) *tree.Node {
	n := r.implied(tree.OnAlarm, e, r.raise(e, fault))
	n.Exprs = []*tree.Expr{deadline}
	return n
}
