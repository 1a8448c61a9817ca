package read

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A linkSite is where a link and its ends are written.
type linkSite struct {
	declaration, source, target *source.Element
}

func (r *reader) declareLinks(flow *tree.Node, e *source.Element) {
	own := map[string]bool{}
	for _, d := range listed(e, "links", "link") {
		l := &tree.Link{Name: attr(d, "name"), Line: d.Line}
		if own[l.Name] {
			r.fail(d, codeInvalid, "the link %q is declared twice in this flow", l.Name)
			continue
		}
		own[l.Name] = true
		flow.Links = append(flow.Links, l)
		r.links[l] = &linkSite{declaration: d}
		bind(r.names, &r.linked, l.Name, l)
	}
}

// closeLinks makes sure that each link of a flow has both its ends.
func (r *reader) closeLinks(flow *tree.Node) {
	flow.Links = slices.DeleteFunc(flow.Links, func(l *tree.Link) bool { return r.links[l] == nil })
	for _, l := range flow.Links {
		switch d := r.links[l].declaration; {
		case l.Source == nil && l.Target == nil:
			r.fail(d, codeLinkEnds, "the link %q has neither a source nor a target", l.Name)
		case l.Source == nil:
			r.fail(d, codeLinkEnds, "the link %q has no source", l.Name)
		case l.Target == nil:
			r.fail(d, codeLinkEnds, "the link %q has no target", l.Name)
		}
	}
}

// linkEnds returns the source and target elements of an activity, which
// BPEL4WS 1.1 does not wrap in a list.
func linkEnds(e *source.Element) []*source.Element {
	var ends []*source.Element
	for _, c := range e.Children {
		if isLinkEnd(c) {
			ends = append(ends, c)
		} else if c.Name == "sources" || c.Name == "targets" {
			for _, end := range c.Children {
				if isLinkEnd(end) {
					ends = append(ends, end)
				}
			}
		}
	}
	return ends
}

func isLinkEnd(e *source.Element) bool {
	return (e.Name == "source" || e.Name == "target") && (isBPEL(e.Space) || attr(e, "linkName") != "")
}

// hiddenLinkEnds returns the ends of links that cross into or out of an element
// that is not understood, and drops the links that stay within it.
func (r *reader) hiddenLinkEnds(e *source.Element) []*source.Element {
	var ends []*source.Element
	count := map[*tree.Link]int{}
	for d := range e.Descendants() {
		own := d.Parent == e || d.Parent.Parent == e && (d.Parent.Name == "sources" || d.Parent.Name == "targets")
		if l := r.linked[attr(d, "linkName")]; l != nil && isLinkEnd(d) && !own {
			ends = append(ends, d)
			count[l]++
		}
	}
	return slices.DeleteFunc(ends, func(end *source.Element) bool {
		l := r.linked[attr(end, "linkName")]
		if count[l] > 1 && l.Source == nil && l.Target == nil {
			delete(r.links, l)
		}
		return count[l] > 1
	})
}

// withLinks joins n to the links that e names. callsOut says that n is or holds
// an invoke or a call.
func (r *reader) withLinks(n *tree.Node, e *source.Element, ends []*source.Element, callsOut bool) *tree.Node {
	var targets []*tree.Link
	var onError *tree.Node
	for _, end := range ends {
		switch l := r.claim(end); {
		case l == nil:
		case end.Name == "target":
			targets = append(targets, l)
		case r.isErrorLink(l, end):
			onError = cmp.Or(onError, r.implied(tree.Empty, end))
			onError.Writes = append(onError.Writes, r.tibcoFaultVariables(end)...)
			l.Source, onError.Sources = onError, append(onError.Sources, l)
		default:
			l.Otherwise = r.isOtherwiseLink(l, end)
			if !l.Otherwise {
				l.Cond = r.expression(end, "transitionCondition")
			}
			l.Source, n.Sources = n, append(n.Sources, l)
		}
	}
	// It is not documented whether a link without a condition counts as a match.
	if slices.ContainsFunc(n.Sources, func(l *tree.Link) bool { return l.Cond == nil && !l.Otherwise }) {
		for _, l := range n.Sources {
			if l.Otherwise {
				l.Otherwise, l.Cond = false, openExpr(e, "no other transition counts as taken")
			}
		}
	}
	slices.SortStableFunc(n.Sources, func(a, b *tree.Link) int { return lateness(a) - lateness(b) })
	if onError != nil {
		n = r.withErrorTransition(n, e, onError, callsOut)
	}
	for _, l := range targets {
		l.Target = n
	}
	if len(targets) > 0 {
		n.Targets, n.Join = targets, r.join(e, targets)
	}
	return n
}

func lateness(l *tree.Link) int {
	if l.Otherwise {
		return 1
	}
	return 0
}

// claim returns the link of which end is an end, or nil after a mistake.
func (r *reader) claim(end *source.Element) *tree.Link {
	name := attr(end, "linkName")
	l := r.linked[name]
	site := r.links[l]
	if site == nil && r.inExtension { // see withHiddenLinks
		return nil
	}
	if site == nil {
		r.fail(end, codeUndeclared, "the link %q is not declared in any flow around this activity", name)
		return nil
	}
	slot := &site.source
	if end.Name == "target" {
		slot = &site.target
	}
	if *slot != nil {
		r.fail(end, codeLinkEnds, "the link %q already has a %s, on line %d", name, end.Name, (*slot).Line)
		return nil
	}
	*slot = end
	return l
}
