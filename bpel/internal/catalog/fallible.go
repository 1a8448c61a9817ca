package catalog

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
)

// risks are the faults that data or code can really cause at one activity or link,
// whether or not a handler is there. What is not known to be safe is a risk.
type risks struct {
	// unset are the variables that some run may read before a write.
	unset  map[*tree.Variable]bool
	faults []tree.Fault
}

func (r *risks) standard(local string) {
	r.faults = including(r.faults, tree.Fault{Name: tree.QName{Space: tree.Standard, Local: local}})
}

func (r *risks) unknown() { r.faults = including(r.faults, tree.Fault{Name: unforeseen}) }

func (r *risks) node(n *tree.Node) {
	r.expr(n.Cond, false)
	exprs := evaluatedOnStart(n)
	if n.Kind == tree.OnAlarm && IsEventHandler(n) { // engines also offer this fault to the scope itself
		exprs = n.Exprs
	}
	for _, e := range exprs {
		// A deadline or a count may be no date or no number.
		r.expr(e, false)
		if canFail(e) && n.Kind != tree.Assign && !callsOut(n) {
			r.standard("invalidExpressionValue")
		}
	}
	if mayLackBranches(n) {
		r.standard("invalidBranchCondition")
	}
	for _, v := range n.Variables {
		if init := (risks{unset: r.unset}); v.Init != nil {
			init.source(*v.Init, false)
			if len(init.faults) > 0 {
				r.standard("scopeInitializationFailure")
			}
		}
	}
	if n.Kind != tree.Assign || n.Synthetic {
		return
	}
	for _, c := range n.Copies {
		r.copy(c)
	}
	switch {
	case n.Tag == "validate":
		r.standard("invalidVariables")
	case n.Clobbers || len(n.Copies) == 0 && len(n.Reads)+len(n.Writes) > 0: // code, or a vendor's step
		r.unknown()
	}
}

// mayLackBranches reports whether it depends on data if a forEach has as many
// rounds as its completion condition asks for.
func mayLackBranches(n *tree.Node) bool {
	return n.Each != nil && n.Each.Branches != nil && (canFail(n.Each.Branches) || Rounds(n.Each) == Unknown)
}

func (r *risks) copy(c tree.Copy) {
	r.source(c.From, c.Optional)
	if c.Validated {
		r.standard("invalidVariables")
	}
	target := c.ToExpr
	if c.To != nil {
		target = c.To.Query
	}
	// A literal fills in a message that is being built, unless its place is searched for.
	if literal := c.From.Ref == nil && !canFail(c.From.Expr); target == nil || literal && !strings.Contains(target.Text, "[") {
		return
	}
	written := risks{} // its variable need not have been set
	written.expr(target, c.Optional)
	for _, f := range written.faults {
		r.faults = including(r.faults, f)
	}
}

func (r *risks) source(from tree.Source, optional bool) {
	r.expr(from.Expr, optional)
	if from.Ref == nil {
		return
	}
	r.expr(from.Ref.Query, optional)
	if optional {
		return
	}
	if from.Ref.Property != "" {
		r.standard("selectionFailure")
	}
	if r.unset[from.Ref.Variable] {
		r.standard("uninitializedVariable")
	}
}

// expr adds the risks of an expression, which may be nil. With optional, what it
// reads may be missing.
func (r *risks) expr(e *tree.Expr, optional bool) {
	if !canFail(e) {
		return
	}
	parsed, err := xpath.Parse(e.Text)
	if e.Foreign || err != nil {
		r.unknown()
		return
	}
	r.term(parsed, optional, e.Later)
	for _, v := range e.Variables {
		if r.unset[v] && !optional {
			r.standard("uninitializedVariable")
		}
	}
}

// These functions of XPath have a value for all arguments. Those that ask whether
// a path selects anything are also safe when it does not.
var (
	presenceTests  = []string{"count", "exists", "empty", "boolean", "not"}
	totalFunctions = []string{
		"string", "number", "concat", "contains", "starts-with", "ends-with", "substring", "substring-before",
		"substring-after", "string-length", "normalize-space", "translate", "upper-case", "lower-case",
		"floor", "ceiling", "round", "sum", "name", "local-name", "namespace-uri", "getLinkStatus",
	}
)

func (r *risks) term(e *expr.Expr, optional, later bool) {
	selects := false
	name := e.Text[strings.LastIndex(e.Text, ":")+1:]
	switch {
	case e.Kind == expr.Path:
		selects = true
		for _, step := range e.Steps {
			for _, predicate := range step.Predicates {
				r.term(predicate, true, later)
			}
		}
	case e.Kind == expr.Operator && later && (name == "div" || name == "idiv" || name == "mod"):
		r.unknown()
	case e.Kind != expr.Call:
	case name == "getVariableData" || name == "getContainerData":
		last := len(e.Args) - 1 // a path follows the variable or its part
		selects = last > 1 || last == 1 && (e.Args[1].Kind != expr.String || strings.Contains(e.Args[1].Text, "/"))
	case name == "getVariableProperty":
		selects = true
	case len(e.Args) > 0 && !slices.Contains(presenceTests, name) && !slices.Contains(totalFunctions, name):
		r.unknown()
	}
	if selects && !optional {
		r.standard("selectionFailure")
	}
	for _, arg := range e.Args {
		tested := e.Kind == expr.Call && slices.Contains(presenceTests, name) && arg.Kind == expr.Path &&
			(len(arg.Args) == 0 || arg.Args[0].Kind == expr.Variable)
		r.term(arg, optional || tested, later)
	}
}
