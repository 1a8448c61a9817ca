package read

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

func isMessaging(e *source.Element) bool {
	return e.Name == "invoke" || e.Name == "receive" || e.Name == "reply" || e.Name == "onMessage" || e.Name == "onEvent"
}

// assertionsOf lists Oracle's "pre" or "post" assertions on a message. A plain
// assert is tested before a reply, and after anything else.
func assertionsOf(e *source.Element, when string) []*source.Element {
	if len(e.Children) == 0 || !isMessaging(e) {
		return nil
	}
	found := slices.AppendSeq(listed(e, when+"Asserts", when+"Assert"), e.All(when+"Assert"))
	if (e.Name == "reply") == (when == "pre") {
		found = slices.AppendSeq(found, e.All("assert"))
	}
	return found
}

// assert reads an assertion as a choice between going on and a fault.
func (r *reader) assert(e *source.Element) *tree.Node {
	cond := cmp.Or(r.expression(e, "expression"), r.text(e, e.Value()), openExpr(e, "(no condition)"))
	failure := r.raise(e, cmp.Or(faultName(e), oracleFault("assertFailure")))
	if faultName(e).Local == "" && e.Name != "assert" { // Oracle documents both names
		failure = r.anyOf(e, failure, r.raise(e, oracleFault(e.Name+"Failure")))
	}
	n := r.either(e, cond, r.implied(tree.Empty, e), failure)
	n.Tag, n.Name, n.Synthetic = e.Name, attr(e, "name"), false
	return n
}

func (r *reader) asserts(e *source.Element, when string) []*tree.Node {
	var nodes []*tree.Node
	for _, a := range assertionsOf(e, when) {
		nodes = append(nodes, r.assert(a))
	}
	return nodes
}

// withAssertions puts an activity between its assertions.
func (r *reader) withAssertions(n *tree.Node, e *source.Element) *tree.Node {
	before, after := r.asserts(e, "pre"), r.asserts(e, "post")
	if len(before)+len(after) == 0 {
		return n
	}
	return r.implied(tree.Sequence, e, slices.Concat(before, []*tree.Node{n}, after)...)
}

// afterAssertions puts the assertions on an arm's message before its activity.
func (r *reader) afterAssertions(arm *source.Element, body *tree.Node) *tree.Node {
	if first := r.asserts(arm, "post"); len(first) > 0 {
		return r.implied(tree.Sequence, arm, append(first, body)...)
	}
	return body
}
