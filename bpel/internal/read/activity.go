package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/bpel/internal/wsdl"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// node makes a node for an element.
func (r *reader) node(kind tree.Kind, e *source.Element) *tree.Node {
	n := r.implied(kind, e)
	n.Synthetic, n.Tag, n.Work = false, e.Name, r.work(e)
	n.Name = cmp.Or(attr(e, "name"), e.AttrNS(bpelx, "name"))
	if shown := strings.TrimSpace(e.AttrNS(wpc, "displayName")); shown != "" && shown != n.Name {
		n.Aliases = []string{shown}
	}
	return n
}

var impliedTags = map[tree.Kind]string{
	tree.Empty: "empty", tree.Throw: "throw", tree.Rethrow: "rethrow", tree.Sequence: "sequence", tree.If: "if",
	tree.Pick: "pick", tree.Scope: "scope", tree.Branch: "else", tree.OnAlarm: "onAlarm", tree.Catch: "catch",
	tree.Exit: "exit", tree.Flow: "flow", tree.While: "while",
}

// implied makes a node that is not written, at the place of e.
func (r *reader) implied(kind tree.Kind, e *source.Element, children ...*tree.Node) *tree.Node {
	r.built++
	return &tree.Node{
		Kind: kind, Tag: impliedTags[kind], Synthetic: true, Children: children,
		File: e.File.Path, Line: e.Line, Column: e.Column, EndLine: e.EndLine,
		SuppressJoinFailure: r.suppressJoinFailure, ExitOnStandardFault: kind == tree.Scope && r.exitOnStandardFault,
	}
}

// activity reads an activity with its links and all that vendors attach to it.
func (r *reader) activity(e *source.Element) *tree.Node {
	wrapper, strays := e, len(r.strays)
	e = r.unwrap(e)
	outer, calls := r.suppressJoinFailure, r.callsOut
	r.suppressJoinFailure = inherited(e, "suppressJoinFailure", outer)
	n := r.bare(e)
	hidesLinks := n.Kind == tree.Opaque
	n = r.besideStrays(r.withExpiry(n, e), e, strays)
	n = r.withSkipCondition(r.withInlineHandlers(r.withAssertions(n, e), e), e)
	ends := linkEnds(e)
	if wrapper != e {
		n = r.withSkipCondition(n, wrapper)
		ends = append(ends, linkEnds(wrapper)...)
	}
	if hidesLinks {
		ends = append(ends, r.hiddenLinkEnds(e)...)
	}
	n = r.withLinks(n, e, ends, r.callsOut > calls)
	r.suppressJoinFailure = outer
	return n
}

// unwrap returns the element within an extensionActivity, and any other as it is.
func (r *reader) unwrap(e *source.Element) *source.Element {
	if e.Name != "extensionActivity" || !isStandard(e) {
		return e
	}
	inner := r.contents(e)
	if len(inner) == 0 {
		return e
	}
	r.ignore(inner[1:])
	return inner[0]
}

// bare reads an activity without its links.
func (r *reader) bare(e *source.Element) *tree.Node {
	if read := r.readerOf(e); read != nil {
		return read(r, e)
	}
	return r.unknown(e)
}

// A readFunc reads one kind of activity.
type readFunc func(*reader, *source.Element) *tree.Node

// readerOf returns nil for an element that is no known activity.
func (r *reader) readerOf(e *source.Element) readFunc {
	if !isStandard(e) {
		return vendorReader(e)
	}
	if read := structuredReader(e.Name); read != nil {
		return read
	}
	switch e.Name {
	case "receive":
		return (*reader).receive
	case "reply":
		return (*reader).reply
	case "invoke":
		return (*reader).invoke
	case "assign":
		return (*reader).assignWithStrays
	case "validate":
		return (*reader).validate
	case "wait":
		return (*reader).wait
	case "throw":
		return (*reader).throw
	case "rethrow":
		return (*reader).rethrow
	case "compensate", "compensateScope":
		return (*reader).compensate
	case "empty":
		return (*reader).empty
	case "exit", "terminate":
		return func(r *reader, e *source.Element) *tree.Node { return r.leaf(tree.Exit, e) }
	case "opaqueActivity":
		return (*reader).openStep
	default:
		return nil
	}
}

// contents returns the children of e that stand for activities: all but the
// standard elements, the named parts, and what is known to change no run.
func (r *reader) contents(e *source.Element, parts ...string) []*source.Element {
	var found []*source.Element
	for _, c := range e.Children {
		switch {
		case !isStandard(c):
			if !isRemark(c) {
				found = append(found, c)
			}
		case !slices.Contains(parts, c.Name) && !slices.Contains(standardElements, c.Name):
			found = append(found, c)
		}
	}
	return found
}

var standardElements = []string{"documentation", "targets", "sources", "target", "source", "joinCondition"}

// body reads the one activity within e. Designers also save none, or several.
func (r *reader) body(e *source.Element, parts ...string) *tree.Node {
	var known, others []*source.Element
	for _, c := range r.contents(e, parts...) {
		if c.Name == "extensionActivity" || r.readerOf(c) != nil {
			known = append(known, c)
		} else {
			others = append(others, c)
		}
	}
	if len(known) == 0 {
		known, others = others, nil
	}
	strays := len(r.strays)
	r.ignore(others)
	n := r.inOrder(e, known)
	if e.Name == "if" { // they may be further arms
		return n
	}
	return r.besideStrays(n, e, strays)
}

func (r *reader) inOrder(e *source.Element, known []*source.Element) *tree.Node {
	switch len(known) {
	case 0:
		return r.implied(tree.Empty, e)
	case 1:
		return r.activity(known[0])
	}
	r.warn(e, "<%s> holds several activities, which are read as a sequence", e.Name)
	return r.implied(tree.Sequence, e, r.activities(e, known)...)
}

// activities reads the children of e, and gives one even if there is none.
func (r *reader) activities(e *source.Element, children []*source.Element) []*tree.Node {
	if len(children) == 0 {
		return []*tree.Node{r.implied(tree.Empty, e)}
	}
	nodes := make([]*tree.Node, len(children))
	for i, c := range children {
		nodes[i] = r.activity(c)
	}
	return nodes
}

// leaf makes a node for an element that holds no activity, only the named parts.
func (r *reader) leaf(kind tree.Kind, e *source.Element, parts ...string) *tree.Node {
	r.ignore(r.contents(e, parts...))
	return r.node(kind, e)
}

// assignWithStrays keeps the activities within an assign's unknown operations.
func (r *reader) assignWithStrays(e *source.Element) *tree.Node {
	r.ignore(slices.DeleteFunc(r.contents(e, "copy"), func(c *source.Element) bool {
		return !r.isActivity(c) && len(r.activitiesWithin(c)) == 0
	}))
	return r.assign(e)
}

func (r *reader) empty(e *source.Element) *tree.Node {
	n := r.leaf(tree.Empty, e)
	n.Synthetic = isTIBCOMarker(e)
	return n
}

func (r *reader) wait(e *source.Element) *tree.Node {
	n := r.leaf(tree.Wait, e, "for", "until")
	n.Exprs = r.deadlines(e)
	return n
}

func (r *reader) deadlines(e *source.Element) []*tree.Expr {
	var exprs []*tree.Expr
	for _, name := range []string{"for", "until", "repeatEvery"} {
		if x := r.expression(e, name); x != nil {
			exprs = append(exprs, x)
		}
	}
	return exprs
}

func (r *reader) validate(e *source.Element) *tree.Node {
	n := r.leaf(tree.Assign, e)
	for name := range strings.FieldsSeq(e.Attr("variables")) {
		if v := r.variable(e, name); v != nil {
			n.Reads = append(n.Reads, tree.Ref{Variable: v})
		}
	}
	return n
}

func (r *reader) throw(e *source.Element) *tree.Node {
	n := r.leaf(tree.Throw, e)
	n.Reads = r.refs(e, "faultVariable", "faultContainer")
	n.Fault = r.fault(e, n.Reads)
	if n.Fault == nil {
		r.fail(e, codeInvalid, "<throw> needs a faultName")
		return n
	}
	return r.oracleThrow(n, e)
}

// fault returns the fault that e names, or nil. Its data is the first of refs.
func (r *reader) fault(e *source.Element, data []tree.Ref) *tree.Fault {
	f := &tree.Fault{Name: faultName(e)}
	if f.Name.Local == "" {
		return nil
	}
	if len(data) > 0 {
		v := data[0].Variable
		f.HasData, f.Message, f.Element = true, v.Message, cmp.Or(v.Element, v.Type)
		if m := r.library.Message(v.Message); m != nil {
			f.Element = m.Element
		}
	}
	return f
}

// faultName gives the standard faults one namespace, whatever the version.
func faultName(e *source.Element) tree.QName {
	name := wsdl.QName(e, "faultName")
	if isBPEL(name.Space) {
		name.Space = tree.Standard
	}
	return name
}
