package read

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// oraclePolicies applies the retries of an adapter, and the fault policies that
// are bound to the call. If the process is deployed as several components, what
// any of them has may apply.
func (r *reader) oraclePolicies(rec *tree.Recovery, n *tree.Node, e *source.Element) {
	link := attr(e, "partnerLink")
	retry := r.packedLink(link).Retry()
	components := r.components
	if e.File != r.root.File { // a subprocess has wires of its own
		components = slices.Concat(components, r.finder.Components(e.File.Path))
	}
	for _, c := range components {
		if own := c.Outward(link).Retry(); own.Count > retry.Count {
			retry = own
		}
		bound, missing := r.finder.Policies(c, link)
		for _, m := range missing {
			r.missingPolicy(m)
		}
		for _, b := range bound {
			b.Unsure = b.Unsure || len(components) > 1
			r.addPolicy(rec, b, n, e)
		}
	}
	if retry.Count > 0 {
		rec.Adapter = &tree.Rule{Fault: oracleFault("remoteFault"), Remedy: retrying("the adapter", retry, nil)}
	}
}

func (r *reader) missingPolicy(m project.Missing) {
	if m.Err != nil {
		r.unreadable(m.Location, m.Err, "the retries and other actions of its fault policies")
		return
	}
	r.absent(m.Place, m.Location, "policy "+m.Location,
		"the file %q was not found, so the retries and other actions of the fault policies are not known, and no rule can be proved; %s",
		m.Location, howToSupply(m.Location))
}

func (r *reader) addPolicy(rec *tree.Recovery, policy project.Bound, n *tree.Node, e *source.Element) {
	var rules []tree.Rule
	for _, c := range policy.Conditions {
		rule := tree.Rule{Fault: tree.QName(c.Fault), Sure: c.Test == "" && !policy.Unsure, Remedy: r.remedyOf(c.Action)}
		if isBPEL(rule.Fault.Space) {
			rule.Fault.Space = tree.Standard
		}
		// It is not documented whether a synchronous process can retry, or be parked.
		if waits := reaches(rule.Remedy, tree.Retry, tree.Redo); waits && r.synchronous {
			rule.Sure = false
		}
		if mayRaise(n, e, rule.Fault) {
			rec.Expected = append(rec.Expected, engineFault(rule.Fault))
		}
		// Nor is it whether these two stand for other faults.
		switch rule.Fault {
		case tree.QName{}:
			rule.Match, rule.Sure = tree.AnyFault, false
			rec.Expected = append(rec.Expected, engineFault(oracleFault("remoteFault")))
		case oracleFault("runtimeFault"):
			rules = append(rules, tree.Rule{Match: tree.ByVendor, Fault: rule.Fault, Remedy: rule.Remedy})
		}
		rules = append(rules, rule)
		if rec.Replay.Local == "" && reaches(rule.Remedy, tree.Replay) && rule.Fault.Space != rejectedMessages {
			rec.Replay = r.replayJump()
		}
	}
	rec.Policies = append(rec.Policies, rules)
}

// The namespaces of the faults that inbound adapters and mediators raise.
const (
	rejectedMessages = "http://schemas.oracle.com/sca/rejectedmessages"
	mediatorFaults   = "http://schemas.oracle.com/mediator/faults"
)

// mayRaise reports whether a fault that a policy names, and that no WSDL need
// declare, can come of the call.
func mayRaise(n *tree.Node, e *source.Element, fault tree.QName) bool {
	for _, a := range append(assertionsOf(e, "pre"), assertionsOf(e, "post")...) {
		if faultName(a) == fault || faultName(a).Local == "" && fault == oracleFault("assertFailure") {
			return true
		}
	}
	switch fault.Space {
	case bpelx:
		return slices.Contains(oracleEngineFaults, fault) || fault.Local == "runtimeFault"
	case "", tree.Standard, rejectedMessages, mediatorFaults:
		return false
	default:
		return n.Message != nil && n.Message.TwoWay && !n.Message.Declared
	}
}

// remedyOf translates an action. One that is not defined, or that only suits a
// rejected message, gets the engine's default, which is to park the call.
func (r *reader) remedyOf(a *project.Action) *tree.Remedy {
	const by = "the fault policy"
	if known := r.remedies[a]; known != nil {
		return known
	}
	m := remedy(tree.Choose, by, a.Place)
	r.remedies[a] = m
	parked := operator(a.Place, tree.Redo, tree.Continue, tree.Raise, tree.Abort, tree.Replay)
	switch a.Kind {
	case project.RethrowFault:
		m.Kind = tree.Raise
	case project.Abort:
		m.Kind = tree.Abort
	case project.ReplayScope:
		m.Kind = tree.Replay
	case project.JavaAction:
		for _, choice := range a.Choices {
			m.Next = append(m.Next, r.remedyOf(choice))
		}
	case project.RetryAction:
		*m = *retrying(by, a.Retry, parked)
		if a.OnFailure != nil {
			m.Next = []*tree.Remedy{r.remedyOf(a.OnFailure)}
		}
		if a.OnSuccess != nil {
			m.Succeeded = r.remedyOf(a.OnSuccess)
		}
	default:
		*m = *parked
	}
	return m
}

// reaches reports whether a remedy is, or can lead to, one of some kinds.
func reaches(first *tree.Remedy, kinds ...tree.RemedyKind) bool {
	seen := map[*tree.Remedy]bool{nil: true}
	var visit func(m *tree.Remedy) bool
	visit = func(m *tree.Remedy) bool {
		if seen[m] {
			return false
		}
		seen[m] = true
		return slices.Contains(kinds, m.Kind) || slices.ContainsFunc(m.Next, visit) || visit(m.Succeeded)
	}
	return visit(first)
}

// replayScope is a jump that the nearest scope takes, so one name does for all.
var replayScope = tree.QName{Space: tree.Control, Local: "replayScope"}

// replayJump returns the jump that runs the innermost written scope again. To
// replay one that holds the start is to replay the process.
func (r *reader) replayJump() tree.QName {
	s := r.scope
	for s.outer != nil && s.node.Synthetic {
		s = s.outer
	}
	if s.outer == nil || s.starts {
		return tree.ReplayProcess
	}
	r.restart("", replayScope)
	return replayScope
}
