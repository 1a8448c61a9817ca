package read

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

func structuredReader(name string) readFunc {
	switch name {
	case "sequence":
		return (*reader).sequence
	case "flow":
		return (*reader).flow
	case "if":
		return (*reader).ifElse
	case "switch":
		return (*reader).switchCase
	case "pick":
		return (*reader).pick
	case "while", "repeatUntil":
		return (*reader).loop
	case "forEach":
		return (*reader).forEach
	case "scope":
		return (*reader).scopeActivity
	default:
		return nil
	}
}

func (r *reader) sequence(e *source.Element) *tree.Node {
	n := r.node(tree.Sequence, e)
	n.Children = r.activities(e, r.contents(e))
	return n
}

func (r *reader) flow(e *source.Element) *tree.Node {
	n := r.node(tree.Flow, e)
	defer r.forget(r.mark())
	r.declareLinks(n, e)
	n.Children = r.activities(e, r.contents(e, "links"))
	r.closeLinks(n)
	return n
}

func (r *reader) ifElse(e *source.Element) *tree.Node {
	n, strays := r.node(tree.If, e), len(r.strays)
	first := r.branch(e, "elseif", "else")
	first.Name, first.Aliases, first.Tag = "", nil, "then"
	n.Children = []*tree.Node{first}
	return r.orStrays(r.withArms(n, e, "elseif", "else"), e, strays)
}

func (r *reader) switchCase(e *source.Element) *tree.Node {
	strays := len(r.strays)
	return r.orStrays(r.withArms(r.leaf(tree.If, e, "case", "otherwise"), e, "case", "otherwise"), e, strays)
}

// orStrays takes the strays after the first mark ones for further arms of a choice.
func (r *reader) orStrays(choice *tree.Node, e *source.Element, mark int) *tree.Node {
	return r.anyOf(e, append(r.takeStrays(mark), choice)...)
}

// withArms adds the conditional arms of a choice, and the one that is left.
func (r *reader) withArms(n *tree.Node, e *source.Element, conditional, last string) *tree.Node {
	for c := range e.All(conditional) {
		n.Children = append(n.Children, r.branch(c))
	}
	rest := r.implied(tree.Branch, e, r.implied(tree.Empty, e))
	if c := r.only(e, last); c != nil {
		rest = r.node(tree.Branch, c)
		rest.Children = []*tree.Node{r.body(c)}
	}
	n.Children = append(n.Children, rest)
	return n
}

// only returns a child that e may have at most once, or nil.
func (r *reader) only(e *source.Element, name string) *source.Element {
	var first *source.Element
	for c := range e.All(name) {
		switch {
		case !isStandard(c):
		case first == nil:
			first = c
		default:
			r.fail(c, codeInvalid, "<%s> can have only one <%s>", e.Name, name)
		}
	}
	return first
}

// branch reads an arm with a condition. The draft wraps its activity in <then>.
func (r *reader) branch(e *source.Element, parts ...string) *tree.Node {
	n := r.node(tree.Branch, e)
	n.Cond = r.condition(e)
	parts = append(parts, "condition", "then")
	if then := r.only(e, "then"); then != nil {
		r.ignore(r.contents(e, parts...))
		e, parts = then, nil
	}
	n.Children = []*tree.Node{r.body(e, parts...)}
	return n
}

// either returns a choice between two activities that no element stands for.
func (r *reader) either(e *source.Element, cond *tree.Expr, ifTrue, ifFalse *tree.Node) *tree.Node {
	first := r.implied(tree.Branch, e, ifTrue)
	first.Tag, first.Cond = "then", cond
	return r.implied(tree.If, e, first, r.implied(tree.Branch, e, ifFalse))
}

func (r *reader) pick(e *source.Element) *tree.Node {
	strays := len(r.strays)
	n := r.leaf(tree.Pick, e, "onMessage", "onAlarm")
	var timeouts []*tree.Node
	for c := range e.All("onMessage") {
		arm := r.node(tree.OnMessage, c)
		r.takeMessage(arm, c, yes(e, "createInstance"))
		arm.Children = []*tree.Node{r.afterAssertions(c, r.body(c, messageParts...))}
		n.Children = append(n.Children, arm)
		if deadline, fault := r.expiry(c); deadline != nil && !arm.Message.CreateInstance {
			timeouts = append(timeouts, r.alarm(c, deadline, fault))
		}
	}
	n.Children = append(n.Children, timeouts...)
	for c := range e.All("onAlarm") {
		arm := r.node(tree.OnAlarm, c)
		arm.Exprs = r.deadlines(c)
		arm.Children = []*tree.Node{r.body(c, alarmParts...)}
		n.Children = append(n.Children, arm)
	}
	if len(n.Children) == 0 {
		r.fail(e, codeInvalid, "<pick> needs an <onMessage>")
	}
	return r.orStrays(n, e, strays)
}

var alarmParts = []string{"for", "until", "repeatEvery"}

func (r *reader) loop(e *source.Element) *tree.Node {
	n := r.node(tree.While, e)
	if e.Name == "repeatUntil" {
		n.Kind = tree.RepeatUntil
	}
	defer r.forget(r.mark())
	// TIBCO counts the rounds unseen, so nothing may be concluded from its counter.
	if counter := e.AttrNS(tibex, "counterName"); counter != "" {
		bind(r.names, &r.variables, counter, nil)
	}
	n.Cond = r.condition(e)
	n.Children = []*tree.Node{r.body(e, "condition")}
	return r.withJumps(n, e)
}
