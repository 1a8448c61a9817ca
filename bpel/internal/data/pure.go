package data

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// pureFunctions give the same result for the same arguments.
var pureFunctions = strings.Fields(`abs boolean ceiling compare concat contains count decimal double empty ends-with
	exists false float floor index-within-string int integer last last-index-within-string left-trim local-name long
	lower-case matches max min name namespace-uri normalize-space not number position right-trim round starts-with string
	string-length substring substring-after substring-before sum translate true upper-case`)

// settings read a preference or a lookup table of the deployment, which is taken
// to stay as it is while an instance runs.
var settings = []string{"getPreference", "lookupValue", "lookupValue1M"}

// standardSpaces are parts of the namespaces, or the usual prefixes, under which
// those names have their usual meaning.
var standardSpaces = []string{"www.w3.org/", "oracle.tip.pc.services.functions.Xpath20", "fn", "xp20", "xs", "xsd"}

// Function returns the name of a pure function, or "". A cast such as
// xsd:boolean has "xsd:" in front.
func (r *reader) Function(e *expr.Expr) string {
	if e.Kind != expr.Call {
		return ""
	}
	name := r.qname(e.Text)
	standard := name.Space == "" || slices.ContainsFunc(standardSpaces, func(s string) bool {
		return name.Space == s || strings.Contains(s, ".") && strings.Contains(name.Space, s)
	})
	switch {
	case !standard || !slices.Contains(pureFunctions, name.Local):
		return ""
	case strings.HasSuffix(name.Space, "XMLSchema") || strings.HasPrefix(name.Space, "xs"):
		return "xsd:" + name.Local
	default:
		return name.Local
	}
}

// A signature collects what identifies an expression and what it reads.
type signature struct {
	*reader
	key    strings.Builder
	reads  []place
	impure bool
}

// Derived returns the term for the value of an expression, or nil if that may
// change while no variable does. role tells apart several terms of one expression.
func (r *reader) Derived(e *expr.Expr, role string, single bool) *values.Term {
	s := &signature{reader: r}
	s.key.WriteString(role + strconv.FormatBool(r.source.Later))
	s.add(e, false)
	return s.term(single)
}

// selected returns the term for the nodes of a selection, or nil.
func (r *reader) selected(sel selection) *values.Term {
	if sel.isPlain() {
		return r.at(sel.place)
	}
	s := &signature{reader: r}
	s.addSelection(sel)
	return s.term(false)
}

func (s *signature) term(single bool) *values.Term {
	if s.impure {
		return nil
	}
	return s.intern(s.key.String(), func() (values.Term, term) { return values.Term{Single: single}, term{reads: s.reads} })
}

// add takes paths without a variable only within a predicate.
func (s *signature) add(e *expr.Expr, inPredicate bool) {
	if sel, ok := s.selects(e); ok {
		s.addSelection(sel)
		return
	}
	if t := s.property(e); t != nil {
		s.key.WriteString("#" + strconv.Itoa(t.ID))
		s.reads = append(s.reads, s.origin(t).reads...)
		return
	}
	name := strconv.Quote(e.Text)
	switch e.Kind {
	case expr.Variable:
		s.impure = true
	case expr.Call:
		name = s.Function(e)
		if q := s.qname(e.Text); slices.Contains(settings, q.Local) && strings.Contains(q.Space, "oracle.") && !s.setsPreferences {
			name = q.Space + q.Local
		}
		s.impure = s.impure || name == "" || len(e.Args) == 0 && !inPredicate && name != "true" && name != "false"
	case expr.Path:
		name = strconv.FormatBool(e.Absolute)
		s.impure = s.impure || len(e.Args) == 0 && !inPredicate || len(e.Args) > 0 && slices.ContainsFunc(e.Steps, climbs)
	}
	s.key.WriteString(strconv.Itoa(int(e.Kind)) + name + "(")
	for _, a := range e.Args {
		s.add(a, inPredicate)
	}
	s.addSteps(e.Steps)
}

func (s *signature) addSelection(sel selection) {
	s.reads = append(s.reads, s.canonical(sel.place))
	if !sel.isPlain() {
		sel.place = sel.from
	}
	s.key.WriteString(strconv.Quote(s.terms.key(sel.place)) + strconv.FormatBool(sel.text))
	s.addSteps(sel.beyond)
}

func (s *signature) addSteps(steps []expr.Step) {
	for _, step := range steps {
		name := s.qname(step.Test)
		s.key.WriteString("/" + step.Axis + strconv.Quote(name.Space) + name.Local)
		for _, p := range step.Predicates {
			s.key.WriteString("[")
			s.add(p, true)
		}
	}
	s.key.WriteString(")")
}

// property returns the term for a call of getVariableProperty, or nil.
func (r *reader) property(e *expr.Expr) *values.Term {
	if e.Kind != expr.Call || r.qname(e.Text).Local != "getVariableProperty" || len(e.Args) != 2 ||
		e.Args[0].Kind != expr.String || e.Args[1].Kind != expr.String || r.variable(e.Args[0].Text) == nil {
		return nil
	}
	return r.propertyOf(r.variable(e.Args[0].Text), e.Args[1].Text)
}

func setsPreferences(p *tree.Process) bool {
	return slices.ContainsFunc(p.Nodes, func(n *tree.Node) bool {
		return slices.ContainsFunc(n.Copies, func(c tree.Copy) bool {
			return c.From.Expr != nil && strings.Contains(c.From.Expr.Text, "setPreference")
		})
	})
}
