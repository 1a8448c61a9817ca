package read

import (
	"cmp"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A compensation is a compensateScope whose target may not have been read yet.
type compensation struct {
	node, subject *tree.Node
	element       *source.Element
	target        string
}

func (r *reader) rethrow(e *source.Element) *tree.Node {
	if r.handled == nil || r.handler != tree.Catch {
		if r.inExtension { // which may be a handler
			return r.openStep(e)
		}
		r.fail(e, codeMisplaced, "<rethrow> can stand only in a <catch> or <catchAll>")
	}
	return r.leaf(tree.Rethrow, e)
}

func (r *reader) compensate(e *source.Element) *tree.Node {
	n := r.leaf(tree.Compensate, e)
	switch target := cmp.Or(attr(e, "target"), attr(e, "scope")); {
	case r.handled == nil && r.inExtension: // which may be a handler
		return r.implied(tree.Sequence, e, r.openStep(e), r.again(e, r.scope.node))
	case r.handled == nil:
		r.fail(e, codeMisplaced, "<%s> can stand only in a fault, compensation or termination handler", e.Name)
	case target != "":
		r.compensations = append(r.compensations, compensation{n, r.handled, e, target})
	case e.Name == "compensateScope":
		r.fail(e, codeInvalid, "<compensateScope> needs a target")
	}
	return n
}

// aimCompensations finds each target among the scopes and invokes that the
// handler's scope encloses directly (WS-BPEL 2.0, section 12.4.3.1).
func (r *reader) aimCompensations() {
	enclosed := map[*tree.Node]map[string][]*tree.Node{}
	for _, c := range r.compensations {
		if enclosed[c.subject] == nil {
			enclosed[c.subject] = map[string][]*tree.Node{}
			collectEnclosed(c.subject, enclosed[c.subject])
		}
		targets := enclosed[c.subject][c.target]
		switch {
		case len(targets) == 0:
			r.fail(c.element, codeNoTarget, "no scope or invoke named %q lies directly within the scope of this handler", c.target)
		case len(targets) > 1:
			r.fail(c.element, codeNoTarget, "the name %q is used on lines %d and %d; give the one to compensate a name of its own",
				c.target, targets[0].Line, targets[1].Line)
		case targets[0].Kind == tree.Scope:
			c.node.Target = targets[0]
		default: // an invoke without handlers has nothing to undo
			c.node.Kind = tree.Empty
		}
	}
}

func collectEnclosed(n *tree.Node, byName map[string][]*tree.Node) {
	for _, c := range n.Children {
		known := byName[c.Name]
		switch {
		case c.Kind == tree.Catch || c.Kind == tree.CompensationHandler || c.Kind == tree.TerminationHandler:
		case c.Kind == tree.Scope && len(known) == 1 && known[0].Kind != tree.Scope:
			known[0] = c
		case c.Kind == tree.Scope, c.Tag == "invoke" && len(known) == 0:
			byName[c.Name] = append(known, c)
		default:
			collectEnclosed(c, byName)
		}
	}
}
