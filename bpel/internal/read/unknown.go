package read

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// An extension that is not understood may skip, repeat, reorder, interleave and
// break off the activities within it, and may swallow their faults. So its model
// is a loop in which each round runs one of them whole, or else any single step
// from within them, whose faults go no further. Every real run is some order of
// those single steps; the whole activities add their names and their faults.

// unknown reads an activity that is not understood.
func (r *reader) unknown(e *source.Element) *tree.Node {
	key := "activity " + e.Space + " " + e.Name + " " + attr(e, "name")
	inner := r.activitiesWithin(e)
	if len(inner) == 0 {
		r.gap(e, key, "%s is not understood; it is modelled as one step that may fail and may write any variable", describeElement(e))
		return r.openStep(e)
	}
	r.gap(e, key, "%s is not understood; the activities within it can happen any number of times, in any order", describeElement(e))
	n := r.node(tree.Sequence, e)
	n.Children = []*tree.Node{r.withHiddenLinks(r.unordered(e, inner), e)}
	return n
}

func (r *reader) openStep(e *source.Element) *tree.Node {
	n := r.node(tree.Opaque, e)
	n.Clobbers = true
	r.callsOut++
	return n
}

// ignore reports elements that have no meaning where they stand. The activities
// among or within them are kept in r.strays, for the caller to place.
func (r *reader) ignore(elements []*source.Element) {
	for _, e := range elements {
		key, inner := "element "+e.Space+" "+e.Name, []*source.Element{e}
		if !r.isActivity(e) {
			inner = r.activitiesWithin(e)
		}
		if len(inner) == 0 {
			r.gap(e, key, "%s is not understood within <%s>, and is left out", describeElement(e), e.Parent.Name)
			continue
		}
		r.gap(e, key, "%s is not understood within <%s>; its activities can happen any number of times, in any order", describeElement(e), e.Parent.Name)
		r.strays = append(r.strays, r.withHiddenLinks(r.unordered(e, inner), e))
	}
}

// takeStrays removes and returns those that were added after the first mark ones.
func (r *reader) takeStrays(mark int) []*tree.Node {
	strays := slices.Clone(r.strays[mark:])
	r.strays = r.strays[:mark]
	return strays
}

// besideStrays lets the strays after the first mark ones run in parallel with n.
func (r *reader) besideStrays(n *tree.Node, e *source.Element, mark int) *tree.Node {
	if len(r.strays) == mark {
		return n
	}
	return r.implied(tree.Flow, e, append([]*tree.Node{n}, r.takeStrays(mark)...)...)
}

// isActivity tells an activity from an extension's own data, which may lie in
// BPEL's namespace by accident.
func (r *reader) isActivity(e *source.Element) bool {
	switch {
	case !isStandard(e):
		return vendorReader(e) != nil && !isRemark(e)
	case e.Name == "invoke" || e.Name == "receive" || e.Name == "reply":
		return operationOf(e) != "" || e.AttrNS(bpelx, "eventName") != ""
	default:
		return e.Name == "extensionActivity" || r.readerOf(e) != nil
	}
}

// activitiesWithin lists the outermost activities below e.
func (r *reader) activitiesWithin(e *source.Element) []*source.Element {
	var found []*source.Element
	for _, c := range r.contents(e) {
		switch {
		case r.isActivity(c):
			found = append(found, c)
		case c.Name != "literal" && c.Name != "from":
			found = append(found, r.activitiesWithin(c)...)
		}
	}
	return found
}

// unordered reads the activities within the extension e.
func (r *reader) unordered(e *source.Element, activities []*source.Element) *tree.Node {
	nested, links := r.inExtension, r.linked
	r.inExtension, r.linked = true, nil
	choices := r.activities(e, activities)
	r.inExtension, r.linked = nested, links
	// The outermost extension has the single steps of all those within it.
	if !nested {
		choices = append(choices, r.swallowing(e, r.steps(choices...)))
	}
	return r.repeatedly(e, choices)
}

// repeatedly returns a loop over the choices. Before, between and after them
// anything may be written, and a fault may be raised.
func (r *reader) repeatedly(e *source.Element, choices []*tree.Node) *tree.Node {
	glue := func() *tree.Node {
		n := r.implied(tree.Opaque, e)
		n.Tag, n.Clobbers = e.Name, true
		return n
	}
	r.callsOut++
	loop := r.implied(tree.While, e, r.implied(tree.Sequence, e, r.anyOf(e, choices...), glue()))
	loop.Cond = openExpr(e, "<"+e.Name+"> goes on")
	return r.implied(tree.Sequence, e, glue(), loop)
}

// anyOf returns a free choice, which does nothing if there is nothing to choose.
func (r *reader) anyOf(e *source.Element, choices ...*tree.Node) *tree.Node {
	switch len(choices) {
	case 0:
		return r.implied(tree.Empty, e)
	case 1:
		return choices[0]
	}
	n := r.implied(tree.If, e)
	for i, choice := range choices {
		arm := r.implied(tree.Branch, e, choice)
		if i < len(choices)-1 {
			arm.Tag, arm.Cond = "then", openExpr(e, "<"+e.Name+"> takes this way")
		}
		n.Children = append(n.Children, arm)
	}
	return n
}

// swallowing returns a choice among the steps that goes on even if the step fails.
func (r *reader) swallowing(e *source.Element, steps []*tree.Node) *tree.Node {
	scope := r.implied(tree.Scope, e, r.anyOf(e, steps...), r.catchAll(e, r.implied(tree.Empty, e)))
	scope.ExitOnStandardFault = false
	return scope
}

func (r *reader) catchAll(e *source.Element, body *tree.Node) *tree.Node {
	n := r.implied(tree.Catch, e, body)
	n.Tag, n.Catches = "catchAll", &tree.Catches{All: true}
	return n
}

// steps returns a copy of each basic activity at or below the roots, free of its
// links and data, and of what the scopes on the way to it declare.
func (r *reader) steps(roots ...*tree.Node) []*tree.Node {
	type place struct {
		file         string
		line, column int
	}
	var steps []*tree.Node
	seen, inner := map[place]bool{}, map[*tree.Node]bool{}
	var visit func(n *tree.Node)
	visit = func(n *tree.Node) {
		inner[n] = true
		if at := (place{n.File, n.Line, n.Column}); isStep(n) && !seen[at] {
			seen[at] = true
			steps = append(steps, r.detached(n, inner))
		}
		for _, c := range n.Children {
			visit(c)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return steps
}

// isStep reports whether n does something that needs no activity around it.
func isStep(n *tree.Node) bool {
	switch n.Kind {
	case tree.Rethrow, tree.Compensate:
		return false
	case tree.Throw:
		return n.Fault != nil && n.Fault.Name.Space != tree.Control
	default:
		return !n.Synthetic && (n.Kind.IsBasic() || n.Kind == tree.OnMessage)
	}
}

// detached copies a step for use outside the inner scopes.
func (r *reader) detached(n *tree.Node, inner map[*tree.Node]bool) *tree.Node {
	r.built++
	step := &tree.Node{
		Kind: n.Kind, Tag: n.Tag, Name: n.Name, Aliases: n.Aliases, Synthetic: n.Synthetic,
		File: n.File, Line: n.Line, Column: n.Column, EndLine: n.EndLine,
		Callee: n.Callee, Fault: n.Fault, Faults: n.Faults, Cutoff: n.Cutoff,
	}
	if n.Kind == tree.OnMessage {
		step.Kind = tree.Receive
	}
	if n.Message == nil {
		return step
	}
	m := *n.Message
	m.Sets = nil // the written activity answers for them
	if inner[m.Partner.Scope] {
		m.Partner = r.processWide(m.Partner)
	}
	if m.Exchange != nil && inner[m.Exchange.Scope] {
		m.Exchange = r.process.Root.Exchanges[0]
	}
	if inner[m.CorrelationScope] {
		m.CorrelationScope = nil
	}
	step.Message = &m
	return step
}

// processWide returns a partner link like pl that the process declares.
func (r *reader) processWide(pl *tree.PartnerLink) *tree.PartnerLink {
	root, wide := r.process.Root, *pl
	wide.Scope = root
	if i := slices.IndexFunc(root.PartnerLinks, func(other *tree.PartnerLink) bool { return *other == wide }); i >= 0 {
		return root.PartnerLinks[i]
	}
	root.PartnerLinks = append(root.PartnerLinks, &wide)
	return &wide
}

// withHiddenLinks gives ends to the links that cross into or out of the extension
// e, which n stands for. They are set at any time while it runs, to either value.
func (r *reader) withHiddenLinks(n *tree.Node, e *source.Element) *tree.Node {
	branches := []*tree.Node{n}
	for _, end := range r.hiddenLinkEnds(e) {
		l, holder := r.claim(end), r.implied(tree.Empty, end)
		switch {
		case l == nil:
			continue
		case end.Name == "target":
			l.Target, holder.Targets, holder.SuppressJoinFailure = holder, []*tree.Link{l}, true
		default:
			l.Source, holder.Sources, l.Cond = holder, []*tree.Link{l}, openExpr(end, "the link "+l.Name+" is taken")
		}
		branches = append(branches, holder)
	}
	if len(branches) == 1 {
		return n
	}
	return r.implied(tree.Flow, e, branches...)
}
