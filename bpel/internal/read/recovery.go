package read

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

const odeRecovery = "http://ode.apache.org/activityRecovery"

// recovery reads what the engine does when the call n fails, or returns nil.
func (r *reader) recovery(n *tree.Node, e *source.Element) *tree.Recovery {
	rec := &tree.Recovery{}
	r.oraclePolicies(rec, n, e)
	r.odeFailureHandling(rec, e)
	r.ibmStop(rec, e)
	if rec.Adapter == nil && len(rec.Policies) == 0 {
		return nil
	}
	return rec
}

func remedy(kind tree.RemedyKind, by string, at project.Place) *tree.Remedy {
	return &tree.Remedy{Kind: kind, By: by, File: at.File, Line: at.Line}
}

// retrying returns a retry after whose last failure then follows, unless it is nil.
func retrying(by string, retry project.Retry, then *tree.Remedy) *tree.Remedy {
	m := remedy(tree.Retry, by, retry.Place)
	m.Count, m.Interval, m.Backoff = retry.Count, retry.Interval, retry.Backoff
	if then != nil {
		m.Next = []*tree.Remedy{then}
	}
	return m
}

// operator returns the choice that somebody has about a call that is parked.
func operator(at project.Place, kinds ...tree.RemedyKind) *tree.Remedy {
	choice := remedy(tree.Choose, "", at)
	for _, kind := range kinds {
		m := remedy(kind, "the call is parked, and an operator", at)
		m.Manual, m.Interval = true, -1
		choice.Next = append(choice.Next, m)
	}
	return choice
}

// odeFailureHandling applies the nearest failureHandling around e, or that of
// deploy.xml. ODE retries a partner that it cannot reach, and then parks the call.
func (r *reader) odeFailureHandling(rec *tree.Recovery, e *source.Element) {
	var handling *project.FailureHandling
	for at := e; at != nil && handling == nil && r.usesODE; at = at.Parent {
		handling = project.ReadFailureHandling(at)
	}
	if handling == nil {
		handling = r.failures[attr(e, "partnerLink")]
	}
	if handling == nil {
		return
	}
	failure := tree.QName{Space: odeRecovery, Local: "activityFailure"}
	rec.Expected = append(rec.Expected, tree.Fault{Name: failure})
	m := remedy(tree.Raise, "the engine", handling.Place)
	if !handling.FaultOnFailure {
		m = retrying("the engine", handling.Retry, operator(handling.Place, tree.Redo, tree.Continue, tree.Raise))
	}
	rec.Policies = append(rec.Policies, []tree.Rule{{Fault: failure, Sure: true, Remedy: m}})
}

// ibmStop applies continueOnError="no", of the call or of the process: a fault
// that the innermost scope does not handle parks the call. A microflow cannot wait.
func (r *reader) ibmStop(rec *tree.Recovery, e *source.Element) {
	at := e
	if own := e.AttrNS(wpc, "continueOnError"); own == "" || own == "inherit" {
		at = r.root
	}
	if at.AttrNS(wpc, "continueOnError") != "no" || r.root.AttrNS(wpc, "executionMode") == "microflow" {
		return
	}
	m := operator(project.Place{File: at.File.Path, Line: at.Line}, tree.Redo, tree.Continue, tree.Raise, tree.Abort)
	rec.Policies = append(rec.Policies, []tree.Rule{{Match: tree.Unhandled, Sure: true, Remedy: m}})
}
