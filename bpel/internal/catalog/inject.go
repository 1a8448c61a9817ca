package catalog

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A cover is what the handlers around an activity prepare for.
type cover struct {
	catchAll bool
	// foreign are faults that some catch takes and nothing is known to raise.
	foreign []tree.Fault
	// standard are the standard faults that some catch names.
	standard []tree.Fault
	// typed are the catches that look at a fault's data.
	typed []*tree.Catches
}

// An injector works out which faults come from outside the control flow.
type injector struct {
	*Catalog
	covers map[*tree.Node]*cover
	// sources are the throws and the operations that declare faults.
	sources []*tree.Node
	// distinct caches tellsApart.
	distinct map[tree.FaultID]bool
}

func newInjector(c *Catalog) *injector {
	in := &injector{Catalog: c, covers: map[*tree.Node]*cover{nil: {}}, distinct: map[tree.FaultID]bool{}}
	for _, n := range c.Process.Nodes {
		if len(in.known(n)) > 0 {
			in.sources = append(in.sources, n)
		}
	}
	return in
}

// known lists the faults that n is written or declared to raise.
func (in *injector) known(n *tree.Node) []tree.Fault {
	switch {
	case n.Kind == tree.Throw:
		return []tree.Fault{*n.Fault}
	case n.Kind != tree.Invoke:
		return n.Faults
	case in.partners != nil:
		return append(slices.Clip(n.Message.Faults), in.partners(n.Message)...)
	default:
		return n.Message.Faults
	}
}

// around returns what is prepared for a fault that leaves n.
func (in *injector) around(n *tree.Node) *cover {
	scope, _ := in.coveredBy(n)
	if cv, ok := in.covers[scope]; ok {
		return cv
	}
	cv := *in.around(scope)
	for _, h := range scope.Children[1:] {
		if h.Kind == tree.Catch {
			in.prepare(&cv, h)
		}
	}
	in.covers[scope] = &cv
	return &cv
}

func (in *injector) prepare(cv *cover, h *tree.Node) {
	f := dataOf(h.Catches.Variable)
	f.Name = h.Catches.Name
	if f.HasData {
		cv.typed = append(slices.Clip(cv.typed), h.Catches)
	}
	switch {
	case h.Catches.All || f == tree.Fault{}:
		cv.catchAll = true
	case f.Name.Space == tree.Control:
	case f.Name.Space == tree.Standard && !in.onlyNamedLikeStandard(f.Name):
		cv.standard = including(cv.standard, f)
	case slices.Contains(in.Process.EngineFaults, f.Name) || !in.hasSource(h):
		if f.Name == (tree.QName{}) {
			f.Name = unforeseen
		}
		cv.foreign = including(cv.foreign, f)
	}
}

// onlyNamedLikeStandard reports whether the name lies in the namespace of the
// standard faults by accident, as an unprefixed one does, and is none of them.
func (in *injector) onlyNamedLikeStandard(name tree.QName) bool {
	_, data := dataFaults[name.Local]
	return !data && name.Local != "invalidReply" && name.Local != "repeatedCompensation" &&
		!slices.ContainsFunc(in.Faults[:in.ForcedTermination+1], func(f tree.Fault) bool { return f.Name == name })
}

func including(list []tree.Fault, f tree.Fault) []tree.Fault {
	if slices.Contains(list, f) {
		return list
	}
	return append(slices.Clip(list), f)
}

// hasSource reports whether something that h covers is known to raise its fault.
func (in *injector) hasSource(h *tree.Node) bool {
	scope := h.Parent
	first, _ := slices.BinarySearchFunc(in.sources, scope.ID, func(n *tree.Node, id int) int { return n.ID - id })
	for _, n := range in.sources[first:] {
		if !scope.Contains(n) {
			break
		}
		for _, f := range in.known(n) {
			named := h.Catches.Name != tree.QName{} && h.Catches.Name == f.Name
			if (named || rank(h.Catches, &f) != noMatch) && in.isCovered(n, scope) {
				return true
			}
		}
	}
	return false
}

func (in *injector) isCovered(n, scope *tree.Node) bool {
	for n != nil && n != scope {
		n, _ = in.coveredBy(n)
	}
	return n == scope
}

// A source is a fault with the first mode in which it happens.
type source struct {
	fault tree.Fault
	mode  system.Faults
}

// callsOut reports whether n depends on a partner. A step that is not
// understood is taken to.
func callsOut(n *tree.Node) bool {
	return n.Kind == tree.Invoke || n.Kind == tree.Call || n.Kind == tree.Opaque
}

// late lists the faults that a partner can answer n with.
func (in *injector) late(n *tree.Node) []source {
	cv := in.around(n)
	var list []source
	for _, f := range append(in.variants(n, cv), cv.foreign...) {
		list = append(list, source{f, system.ExpectedFaults})
	}
	if cv.catchAll || n.Fallible {
		return append(list, source{tree.Fault{Name: unforeseen}, system.ExpectedFaults})
	}
	return append(list, in.unexpected(n, tree.Fault{Name: unforeseen})...)
}

// unexpected gives faults of n that nothing declares or prepares for their mode.
func (in *injector) unexpected(n *tree.Node, faults ...tree.Fault) (list []source) {
	for _, f := range faults {
		mode := system.AllFaults
		if in.isCaught(n, in.faultID(f)) {
			mode = system.CaughtFaults
		}
		list = append(list, source{f, mode})
	}
	return list
}

// tellsApart reports whether a run can depend on a fault being f, and not one that nothing names.
func (in *injector) tellsApart(f tree.FaultID) bool {
	if _, ok := in.distinct[f]; !ok {
		in.distinct[f] = slices.ContainsFunc(in.Process.Nodes, func(n *tree.Node) bool {
			return n.Kind == tree.Rethrow || n.ExitOnStandardFault || n.Kind == tree.Catch && rank(n.Catches, &in.Faults[f]) < byCatchAll
		})
	}
	return in.distinct[f]
}

// runtimeFaults lists the faults that are caught by name, and in which an engine
// may wrap the failure of code: its own, other than those of a call.
func (in *injector) runtimeFaults(cv *cover) []tree.Fault {
	ofCalls := in.Process.EngineFaults
	return slices.DeleteFunc(slices.Clone(cv.foreign), func(f tree.Fault) bool {
		return slices.Contains(ofCalls, f.Name) || !slices.ContainsFunc(ofCalls, func(name tree.QName) bool { return name.Space == f.Name.Space })
	})
}

// ofLink lists the faults that the condition of a link can raise.
func (in *injector) ofLink(link *tree.Link) []source {
	r := risks{unset: in.unset}
	r.expr(link.Cond, false)
	return append(in.around(link.Source).data(evaluates), in.unexpected(link.Source, r.faults...)...)
}

// variants returns the known faults of n. Where a WSDL is missing, the type of
// a fault's data may be any that a handler asks for, so each is one variant.
func (in *injector) variants(n *tree.Node, cv *cover) []tree.Fault {
	var none tree.QName
	list := slices.Clone(in.known(n))
	partsUnknown := n.Kind == tree.Throw && len(n.Reads) > 0 && n.Reads[0].Variable != nil && n.Reads[0].Variable.Parts == nil
	for _, f := range in.known(n) {
		if !f.HasData || f.Element != none || f.Message != none && !partsUnknown {
			continue
		}
		for _, h := range cv.typed {
			want := dataOf(h.Variable)
			if h.Name != none && h.Name != f.Name || f.Message != none && want.Message != none {
				continue
			}
			want.Name = f.Name
			if f.Message != none {
				want.Message = f.Message
			}
			list = including(list, want)
		}
	}
	return list
}

// early lists the faults that n can raise before it has any effect.
func (in *injector) early(n *tree.Node) []source {
	cv := in.around(n)
	var list []source
	if n.Kind == tree.Throw {
		for _, f := range in.variants(n, cv) {
			list = append(list, source{f, system.NoFaults})
		}
	}
	if n.Fallible && !callsOut(n) && n.Kind != tree.Throw {
		list = append(list, source{tree.Fault{Name: unforeseen}, system.ExpectedFaults})
	}
	r := risks{unset: in.unset}
	r.node(n)
	if slices.Contains(r.faults, tree.Fault{Name: unforeseen}) {
		r.faults = append(r.faults, in.runtimeFaults(cv)...)
	}
	return slices.Concat(list, cv.data(abilities(n)), in.unexpected(n, r.faults...))
}

// data lists the expected faults of an activity or link that does these things with data.
func (cv *cover) data(can ability) []source {
	var list []source
	for _, f := range cv.standard {
		if dataFaults[f.Name.Local]&can != 0 {
			list = append(list, source{f, system.ExpectedFaults})
		}
	}
	return list
}

// An ability is a way of using data that some standard fault can come from.
type ability uint8

const (
	evaluates ability = 1 << iota
	copies
	reads
	sends
	correlates
	counts
	declares
)

// dataFaults says what raises each standard fault that does not come from
// control flow alone (WS-BPEL 2.0, appendix A).
var dataFaults = map[string]ability{
	"selectionFailure":            evaluates | copies,
	"subLanguageExecutionFault":   evaluates | copies,
	"invalidExpressionValue":      evaluates | copies,
	"xsltInvalidSource":           copies,
	"xsltStylesheetNotFound":      copies,
	"mismatchedAssignmentFailure": copies,
	"invalidVariables":            copies,
	"unsupportedReference":        copies,
	"uninitializedVariable":       evaluates | copies | reads,
	"uninitializedPartnerRole":    copies | sends,
	"correlationViolation":        correlates,
	"ambiguousReceive":            correlates,
	"invalidBranchCondition":      counts,
	"scopeInitializationFailure":  declares,
}

func abilities(n *tree.Node) ability {
	var can ability
	add := func(a ability, has bool) {
		if has {
			can |= a
		}
	}
	add(evaluates, canFail(n.Cond) || slices.ContainsFunc(evaluatedOnStart(n), canFail))
	add(copies, n.Kind == tree.Assign && !n.Synthetic)
	add(reads, len(n.Reads) > 0 && n.Kind != tree.Throw)
	add(sends, n.Kind == tree.Invoke)
	add(correlates, n.Message != nil && n.Message.Correlations != "")
	add(counts, mayLackBranches(n))
	add(declares, slices.ContainsFunc(n.Variables, func(v *tree.Variable) bool { return v.Init != nil }))
	return can
}

// evaluatedOnStart lists the deadlines and counts that n evaluates as it starts.
func evaluatedOnStart(n *tree.Node) []*tree.Expr {
	exprs := Evaluates(n)
	if n.Kind == tree.OnAlarm { // its pick or scope evaluates the deadline, on starting
		exprs = nil
	}
	for _, arm := range n.Children {
		if arm.Kind == tree.OnAlarm {
			exprs = append(exprs, arm.Exprs...)
		}
	}
	return exprs
}
