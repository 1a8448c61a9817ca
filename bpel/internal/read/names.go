package read

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/bpel/internal/wsdl"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// names are the declarations in force at the place being read.
type names struct {
	variables    table[*tree.Variable]
	partners     table[*tree.PartnerLink]
	exchanged    table[*tree.Exchange]
	correlations table[*correlationSet]
	linked       table[*tree.Link]
	// undo lists how to take back each declaration, so that a lookup costs the
	// same at any depth.
	undo []func()
}

type table[T any] map[string]T

// bind declares a name until [names.forget] takes it back.
func bind[T any](n *names, t *table[T], name string, value T) {
	if *t == nil {
		*t = table[T]{}
	}
	hidden := (*t)[name]
	(*t)[name] = value
	n.undo = append(n.undo, func() { (*t)[name] = hidden })
}

// mark returns what forget needs to take back all declarations from now on.
func (n *names) mark() int { return len(n.undo) }

func (n *names) forget(mark int) {
	for i := len(n.undo) - 1; i >= mark; i-- {
		n.undo[i]()
	}
	n.undo = n.undo[:mark]
}

// bindForGood declares a name that is used without a declaration.
func bindForGood[T any](t *table[T], name string, value T) T {
	if *t == nil {
		*t = table[T]{}
	}
	(*t)[name] = value
	return value
}

type correlationSet struct {
	id    string
	scope *tree.Node
	depth int
}

// opaque is what an abstract process writes for a value that it leaves open.
const opaque = "##opaque"

// declare reads the declarations of a scope. BPEL4WS 1.0 has other words for
// partner links and variables.
func (r *reader) declare(scope *tree.Node, e *source.Element) {
	for _, d := range listed(e, "partnerLinks", "partnerLink") {
		r.declarePartner(scope, d)
	}
	if r.root.Space == bpel10 {
		for _, d := range listed(e, "partners", "partner") {
			r.declarePartner(scope, d)
		}
	}
	for _, d := range listed(e, "messageExchanges", "messageExchange") {
		x := &tree.Exchange{Name: attr(d, "name"), Scope: scope}
		scope.Exchanges = append(scope.Exchanges, x)
		bind(r.names, &r.exchanged, x.Name, x)
	}
	for _, d := range listed(e, "correlationSets", "correlationSet") {
		name := attr(d, "name")
		bind(r.names, &r.correlations, name, &correlationSet{name + "@" + strconv.Itoa(r.scope.depth), scope, r.scope.depth})
	}
	for _, d := range append(listed(e, "variables", "variable"), listed(e, "containers", "container")...) {
		v := r.newVariable(d, attr(d, "name"), "messageType", "element")
		v.External = slices.ContainsFunc(d.Attrs, bindsToDatabase)
		v.Implicit = r.preset || v.External
		if from := d.Child("from"); from != nil && !isDeploymentProperty(d) {
			init := r.from(from)
			v.Init = &init
		}
		r.declareVariable(scope, v)
	}
}

// bindsToDatabase recognises ODE's external variables and Oracle's entity variables.
func bindsToDatabase(a source.Attr) bool {
	return strings.HasSuffix(a.Space, "/externalVariables") || a.Space == bpelx && strings.HasPrefix(a.Name, "entity")
}

func (r *reader) declarePartner(scope *tree.Node, d *source.Element) {
	pl := &tree.PartnerLink{
		Name: attr(d, "name"), Scope: scope, MyRole: attr(d, "myRole"), PartnerRole: attr(d, "partnerRole"),
		Type: cmp.Or(wsdl.QName(d, "partnerLinkType"), wsdl.QName(d, "serviceLinkType")),
	}
	pl.MyPort, pl.PartnerPort = r.library.Port(pl.Type, pl.MyRole), r.library.Port(pl.Type, pl.PartnerRole)
	if wire := child(d, tibex, "ReferenceWire"); wire != nil {
		pl.Process, pl.Service = attr(wire, "processName"), attr(wire, "serviceName")
	}
	scope.PartnerLinks = append(scope.PartnerLinks, pl)
	bind(r.names, &r.partners, pl.Name, pl)
}

// newVariable makes a variable whose type stands in the named attributes of e.
func (r *reader) newVariable(e *source.Element, name, messageAttr, elementAttr string) *tree.Variable {
	v := &tree.Variable{
		Name: name, Line: e.Line, Implicit: true,
		Message: wsdl.QName(e, messageAttr), Element: wsdl.QName(e, elementAttr), Type: wsdl.QName(e, "type"),
	}
	if m := r.library.Message(v.Message); m != nil {
		v.Parts, v.PartTypes, v.IsEmpty = m.Parts, m.PartTypes, r.library.Emptiness(v.Message)
	}
	return v
}

func (r *reader) declareVariable(owner *tree.Node, v *tree.Variable) {
	v.Scope = owner
	owner.Variables = append(owner.Variables, v)
	bind(r.names, &r.variables, v.Name, v)
}

// variable returns the variable that e names, or nil if the name is empty or
// left open. One that is not declared is taken to belong to the process.
func (r *reader) variable(e *source.Element, name string) *tree.Variable {
	if v := r.variables[name]; v != nil || name == "" || name == opaque {
		return v
	}
	if !r.preset {
		r.warn(e, "the variable %q is not declared", name)
	}
	root := r.process.Root
	v := &tree.Variable{Name: name, Scope: root, Line: e.Line, Implicit: true}
	root.Variables = append(root.Variables, v)
	return bindForGood(&r.variables, name, v)
}

// refs returns the whole variables that some attributes of e name.
func (r *reader) refs(e *source.Element, attrs ...string) []tree.Ref {
	var refs []tree.Ref
	for _, name := range attrs {
		if v := r.variable(e, attr(e, name)); v != nil {
			refs = append(refs, tree.Ref{Variable: v})
		}
	}
	return refs
}

// partner returns the partner link of that name. The one without a name stands
// for the broker of events.
func (r *reader) partner(e *source.Element, name string) *tree.PartnerLink {
	if pl := r.partners[name]; pl != nil {
		return pl
	}
	if name != "" && name != opaque {
		r.gap(e, "partner link "+name, "the partner link %q is not declared", name)
	}
	root := r.process.Root
	pl := &tree.PartnerLink{Name: name, Scope: root}
	root.PartnerLinks = append(root.PartnerLinks, pl)
	return bindForGood(&r.partners, name, pl)
}

// exchangeOf returns the message exchange of e. The draft of WS-BPEL 2.0 uses
// them without declaring them.
func (r *reader) exchangeOf(e *source.Element) *tree.Exchange {
	name := attr(e, "messageExchange")
	if name == "" {
		return r.exchange
	}
	if x := r.exchanged[name]; x != nil {
		return x
	}
	root := r.process.Root
	x := &tree.Exchange{Name: name, Scope: root}
	root.Exchanges = append(root.Exchanges, x)
	return bindForGood(&r.exchanged, name, x)
}

func (r *reader) declareDefaultExchange(scope *tree.Node) {
	x := &tree.Exchange{Scope: scope}
	scope.Exchanges = append(scope.Exchanges, x)
	r.exchanges.nest(x, r.exchange)
	r.exchange = x
}
