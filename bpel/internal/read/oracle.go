package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

func oracleFault(name string) tree.QName { return tree.QName{Space: bpelx, Local: name} }

var oracleEngineFaults = []tree.QName{oracleFault("remoteFault"), oracleFault("bindingFault")}

var oracleEdits = []string{"append", "insertBefore", "insertAfter", "remove", "rename", "copyList"}

func oracleReader(name string) readFunc {
	switch name {
	case "flowN":
		return (*reader).flowN
	case "call":
		return (*reader).callSubprocess
	case "replay":
		return (*reader).replay
	case "assert":
		return (*reader).assert
	case "validate":
		return (*reader).validate
	case "signal":
		return func(r *reader, e *source.Element) *tree.Node { return r.call(e, attr(e, "label"), e.Name) }
	case "receiveSignal":
		return (*reader).receiveSignal
	case "exec":
		return func(r *reader, e *source.Element) *tree.Node { return r.java(r.node(tree.Assign, e), e.Text) }
	case "dehydrate", "checkpoint":
		return (*reader).empty
	case "bindEntity", "createEntity", "removeEntity":
		return (*reader).entity
	default:
		return nil
	}
}

func (r *reader) flowN(e *source.Element) *tree.Node {
	n := r.node(tree.ForEach, e)
	n.Each = &tree.Each{Parallel: true, Start: r.text(e, "1"), Final: r.text(e, e.Attr("N"))}
	return r.withoutRounds(r.withRounds(n, e), n.Each, e)
}

func (r *reader) receiveSignal(e *source.Element) *tree.Node {
	n := r.node(tree.Receive, e)
	n.Message = r.event(e, cmp.Or(attr(e, "label"), e.Name))
	n.Message.Exchange = r.exchange
	return n
}

func (r *reader) entity(e *source.Element) *tree.Node {
	n := r.node(tree.Assign, e)
	n.Writes = r.refs(e, "variable")
	return n
}

// setting reads what is an attribute in BPEL 1.1 and a child in 2.0, or returns nil.
func (r *reader) setting(e *source.Element, name string) *tree.Expr {
	if c := child(e, bpelx, name); c != nil {
		return r.content(c)
	}
	return r.text(e, e.AttrNS(bpelx, name))
}

func (r *reader) skipCondition(e *source.Element) *tree.Expr { return r.setting(e, "skipCondition") }

func (r *reader) withSkipCondition(n *tree.Node, e *source.Element) *tree.Node {
	cond := r.skipCondition(e)
	if cond == nil {
		return n
	}
	choice := r.either(e, cond, r.implied(tree.Empty, e), n)
	choice.Tag = "skipCondition"
	return choice
}

// raise makes a throw that is not written.
func (r *reader) raise(e *source.Element, fault tree.QName) *tree.Node {
	n := r.implied(tree.Throw, e)
	n.Fault = new(tree.Fault)
	*n.Fault = engineFault(fault)
	return n
}

// engineFault returns a fault that an engine raises. A vendor's own has data, of
// a type that any handler may ask for.
func engineFault(name tree.QName) tree.Fault {
	return tree.Fault{Name: name, HasData: name.Space != tree.Control && name.Space != tree.Standard}
}

// catch makes a handler that is not written.
func (r *reader) catch(e *source.Element, fault tree.QName, body *tree.Node) *tree.Node {
	n := r.implied(tree.Catch, e, body)
	n.Catches = &tree.Catches{Name: fault}
	return n
}

// oracleHeaders lists the variables that take a message's headers and properties.
func (r *reader) oracleHeaders(e *source.Element) []tree.Ref {
	var refs []tree.Ref
	for name := range strings.FieldsSeq(e.AttrNS(bpelx, "headerVariable") + " " + e.AttrNS(bpelx, "outputHeaderVariable")) {
		if v := r.variable(e, name); v != nil {
			refs = append(refs, tree.Ref{Variable: v})
		}
	}
	properties := listed(e, "fromProperties", "fromProperty")
	properties = slices.AppendSeq(slices.AppendSeq(properties, e.All("outputProperty")), e.All("property"))
	for _, p := range properties {
		refs = append(refs, r.targets(p)...)
	}
	return refs
}

// guards reports whether fault handlers may take a rollback.
func guards(handlers *source.Element) bool {
	for c := range handlers.All("catch") {
		if faultName(c) == oracleFault("rollback") {
			return true
		}
	}
	return handlers.Child("catchAll") != nil
}

// oracleThrow gives the faults replay and rollback their meaning.
func (r *reader) oracleThrow(n *tree.Node, e *source.Element) *tree.Node {
	switch n.Fault.Name {
	case oracleFault("replay"):
		if !r.restart("", n.Fault.Name) {
			return r.anyOf(e, n, r.replayProcess(e))
		}
		jump := jumpAt("replay", e)
		if r.guarded && r.restart("", jump) { // as for a rollback
			return r.either(e, openExpr(e, "fault handlers see the replay"), n, r.raise(e, jump))
		}
	case oracleFault("rollback"):
		if !r.guarded {
			break
		}
		// It is not documented whether a handler sees this fault, so both can happen.
		past := r.raise(e, tree.QName{Space: tree.Control, Local: "rollback"})
		choice := r.either(e, openExpr(e, "fault handlers see the rollback"), r.implied(tree.Rethrow, e), past)
		return r.implied(tree.Scope, e, n, r.catch(e, n.Fault.Name, choice))
	}
	return n
}

func (r *reader) replay(e *source.Element) *tree.Node {
	jump := jumpAt("replay", e)
	if !r.restart(attr(e, "scope"), jump) {
		return r.implied(tree.Sequence, e, r.openStep(e), r.replayProcess(e))
	}
	n := r.node(tree.Throw, e)
	n.Fault = &tree.Fault{Name: jump}
	return n
}

// restart makes a fault run the named scope again, or else the innermost.
func (r *reader) restart(name string, fault tree.QName) bool {
	for s := r.scope; s.outer != nil; s = s.outer {
		if !s.node.Synthetic && (name == "" || s.node.Name == name) {
			if !slices.Contains(s.restarts, fault) {
				s.restarts = append(s.restarts, fault)
			}
			return true
		}
	}
	return false
}

// replayProcess stands for a replay whose scope is the process, or is not known.
// Its last pass may end without coming back here.
func (r *reader) replayProcess(e *source.Element) *tree.Node {
	r.gap(e, "replay "+attr(e, "scope"), "the scope to replay does not lie around this activity; any step of the process can follow")
	return r.implied(tree.Sequence, e, r.again(e, r.process.Root), r.anyOf(e, r.implied(tree.Empty, e), r.implied(tree.Exit, e)))
}

// withRestarts puts a scope that is replayed into one that starts it again. It
// cannot do so itself, since its own handlers may ask for the replay.
func (r *reader) withRestarts(s *openScope, e *source.Element) *tree.Node {
	if len(s.restarts) == 0 {
		return s.node
	}
	outer := r.implied(tree.Scope, e, s.node)
	outer.Name = s.node.Name
	for _, fault := range s.restarts {
		handler := r.catch(e, fault, r.implied(tree.Empty, e))
		handler.Catches.Restart = true
		outer.Children = append(outer.Children, handler)
	}
	return outer
}

// liftDeclarations keeps the message and counter of a handler's or a loop's
// scope alive while it is replayed, by moving them to a scope around it.
func (r *reader) liftDeclarations(scope, replayed *tree.Node) *tree.Node {
	outer := *replayed
	outer.Children = []*tree.Node{replayed}
	outer.PartnerLinks, outer.Exchanges, scope.PartnerLinks, scope.Exchanges = scope.PartnerLinks, scope.Exchanges, nil, nil
	for _, pl := range outer.PartnerLinks {
		pl.Scope = &outer
	}
	for _, x := range outer.Exchanges {
		x.Scope = &outer
	}
	scope.Variables = slices.DeleteFunc(scope.Variables, func(v *tree.Variable) bool {
		if v.Implicit {
			v.Scope, outer.Variables = &outer, append(outer.Variables, v)
		}
		return v.Implicit
	})
	return &outer
}
