package catalog

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// unforeseen is the name of a fault that nothing in the process names.
var unforeseen = tree.QName{Space: "urn:bpelcheck", Local: "unforeseen"}

func (c *Catalog) nameControlFaults() {
	standard := func(local string) tree.FaultID {
		return c.faultID(tree.Fault{Name: tree.QName{Space: tree.Standard, Local: local}})
	}
	c.JoinFailure = standard("joinFailure")
	c.MissingReply = standard("missingReply")
	c.MissingRequest = standard("missingRequest")
	c.ConflictingReceive = standard("conflictingReceive")
	c.ConflictingRequest = standard("conflictingRequest")
	c.CompletionFailure = standard("completionConditionFailure")
	c.InvalidBranches = standard("invalidBranchCondition")
	c.ForcedTermination = standard("forcedTermination")
}

func (c *Catalog) faultID(f tree.Fault) tree.FaultID {
	id, ok := c.faultIDs[f]
	if !ok {
		id = tree.FaultID(len(c.Faults))
		c.faultIDs[f] = id
		c.Faults = append(c.Faults, f)
		c.Jumps = c.Jumps || c.IsJump(id)
	}
	return id
}

// IsJump reports whether f is no real fault but a rewriting's jump.
func (c *Catalog) IsJump(f tree.FaultID) bool { return c.Faults[f].Name.Space == tree.Control }

// Exits reports whether f ends the process as soon as it reaches the scope.
func (c *Catalog) Exits(scope *tree.Node, f tree.FaultID) bool {
	return scope.ExitOnStandardFault && c.Faults[f].Name.Space == tree.Standard &&
		f != c.JoinFailure && f != c.ForcedTermination
}

// Select returns the Catch of the scope that takes f, or nil.
func (c *Catalog) Select(scope *tree.Node, f tree.FaultID) *tree.Node {
	var best *tree.Node
	bestRank := noMatch
	for _, h := range c.Original(scope).Children[1:] {
		if h.Kind != tree.Catch {
			continue
		}
		if r := rank(h.Catches, &c.Faults[f]); r < bestRank {
			best, bestRank = h, r
		}
	}
	return best
}

// Singles reports whether something in the process treats f unlike a fault that
// nothing names.
func (c *Catalog) Singles(f tree.FaultID) bool {
	fault := &c.Faults[f]
	return fault.Name.Space == tree.Standard || c.IsJump(f) || slices.ContainsFunc(c.Process.Nodes, func(h *tree.Node) bool {
		return h.Kind == tree.Catch && rank(h.Catches, fault) < byCatchAll
	})
}

// The order in which handlers are tried (WS-BPEL 2.0, section 12.5).
const (
	byNameAndType = iota
	byNameAndElement
	byName
	byType
	byElement
	byCatchAll
	noMatch
)

func rank(h *tree.Catches, f *tree.Fault) int {
	named := h.Name != tree.QName{}
	switch {
	case named && !sameFault(h.Name, f.Name), !named && f.Name.Space == tree.Control:
		return noMatch
	case h.All, !named && h.Variable == nil:
		return byCatchAll
	case h.Variable == nil:
		return byName
	}
	r := dataRank(h.Variable, f)
	if r != noMatch && !named {
		r += byType - byNameAndType
	}
	return r
}

func dataRank(v *tree.Variable, f *tree.Fault) int {
	var none tree.QName
	want := dataOf(v)
	switch {
	case !f.HasData:
		return noMatch
	case want.Message != none && want.Message == f.Message:
		return byNameAndType
	case want.Message != none:
		return noMatch
	case want.Element == none: // a variable without a type takes any data
		return byNameAndElement
	case want.Element != f.Element:
		return noMatch
	case f.Message == none:
		return byNameAndType
	default:
		return byNameAndElement
	}
}

// sameFault knows that BPEL4WS 1.1 calls missingRequest invalidReply.
func sameFault(caught, raised tree.QName) bool {
	return caught == raised ||
		caught == tree.QName{Space: tree.Standard, Local: "invalidReply"} &&
			raised == tree.QName{Space: tree.Standard, Local: "missingRequest"}
}

// dataOf returns a nameless fault whose data fits v, which may be nil.
func dataOf(v *tree.Variable) tree.Fault {
	if v == nil {
		return tree.Fault{}
	}
	f := tree.Fault{Message: v.Message, Element: v.Element, HasData: true}
	if f.Element == (tree.QName{}) {
		f.Element = v.Type
	}
	return f
}

// coveredBy returns the innermost scope whose fault handlers are offered a
// fault that leaves n. swallowed says that a termination handler is in the way.
func (c *Catalog) coveredBy(n *tree.Node) (scope *tree.Node, swallowed bool) {
	for {
		via := c.Of(n).catcher
		switch {
		case via == nil:
			return nil, false
		case via.Kind == tree.TerminationHandler:
			return nil, true
		case via.Kind == tree.Catch:
			n = via.Parent
		case via.Kind == tree.CompensationHandler:
			// It is called from a handler of the enclosing scope, and fails there.
			outer := c.Of(via.Parent).catcher
			if outer == nil {
				return nil, false
			}
			n = outer.Parent
		default:
			return via.Parent, false
		}
	}
}

// escapes reports whether no handler stands between n and the process's end.
func (c *Catalog) escapes(n *tree.Node, f tree.FaultID) bool {
	for {
		scope, swallowed := c.coveredBy(n)
		if scope == nil {
			return !swallowed
		}
		if c.stops(scope, f) {
			return false
		}
		n = scope
	}
}

// isCaught reports whether the run can go on after n has raised f.
func (c *Catalog) isCaught(n *tree.Node, f tree.FaultID) bool {
	for {
		scope, swallowed := c.coveredBy(n)
		if scope == nil || c.Exits(scope, f) {
			return swallowed
		}
		if c.Select(scope, f) != nil {
			return true
		}
		n = scope
	}
}

// isAbrupt reports whether a fault on its way out only ever stops what runs. It does
// more where it starts a handler, sets a link to false or lets an isolated scope in.
func (c *Catalog) isAbrupt() bool {
	for _, n := range c.Process.Nodes {
		terminates := n.Kind == tree.Scope && n.Parent != nil && c.Process.Legacy && c.Of(n).Concurrent && c.Select(n, c.ForcedTermination) != nil
		if terminates || n.Kind == tree.CompensationHandler || n.Kind == tree.TerminationHandler || len(c.Of(n).Excludes) > 0 ||
			slices.ContainsFunc(n.Links, func(l *tree.Link) bool { return c.Links[l].Crosses }) {
			return false
		}
	}
	return true
}

func (c *Catalog) stops(scope *tree.Node, f tree.FaultID) bool {
	return c.Exits(scope, f) || c.Select(scope, f) != nil
}

// FailuresInto lists the steps at which a call fails with a fault that the handler h takes.
func (c *Catalog) FailuresInto(call, h *tree.Node) (steps []system.StepID) {
	raises := slices.Clone(c.Of(call).Late)
	if r := c.Of(call).Recovery; r != nil {
		for _, held := range r.Held {
			for _, o := range r.Options[held.Fault] {
				if o.Kind == tree.Raise {
					raises = append(raises, Raise{Fault: o.Raises, Step: o.Step})
				}
			}
		}
	}
	for _, r := range raises {
		scope, _ := c.coveredBy(call)
		for scope != nil && !c.stops(scope, r.Fault) {
			scope, _ = c.coveredBy(scope)
		}
		if scope == h.Parent && c.Select(scope, r.Fault) == h {
			steps = append(steps, r.Step)
		}
	}
	return steps
}
