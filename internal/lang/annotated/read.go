// Package annotated gives meaning to nets whose tokens are RDF graphs, after COMBAS
// (González-López de Murillas, Fabra, Álvarez and Ezpeleta).
//
// It is a layer over the place/transition net that counts the tokens, the skeleton. A
// transition fires if the skeleton's does, tokens contain the patterns of its input arcs,
// and its guard can be true together with those that the run has passed.
package annotated

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/lang/annotated/turtle"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Net is a skeleton with the elements that it was read from.
type Net struct {
	Skeleton    system.Model
	Element     *source.Element
	Places      []Place
	Transitions []Transition
}

// A Place has Initial tokens in the skeleton: first those of [Tokens], and then empty graphs.
type Place struct {
	At      *system.Activity
	Element *source.Element
	Initial int64
}

// A Transition is the one of the skeleton that has the Step.
type Transition struct {
	Step    system.StepID
	Element *source.Element
	Arcs    []Arc
}

// An Arc joins a transition with one of the Places. One that Takes and Gives reads a
// token and leaves it there; one that does neither only counts.
type Arc struct {
	Place                int
	Element              *source.Element
	Weight               int64
	Takes, Gives, Resets bool
}

const (
	code = "annotation"
	// maxTriples and maxWeight bound the depth of the search for a match.
	maxTriples = 1000
	maxWeight  = 100
)

// annotations lists the children with a name of an element's data for this tool.
func annotations(e *source.Element, name string) (found []*source.Element) {
	for data := range e.All("toolspecific") {
		if isOurs(data) {
			found = slices.AppendSeq(found, data.All(name))
		}
	}
	return found
}

func isOurs(e *source.Element) bool { return e.Name == "toolspecific" && e.Attr("tool") == "bpelcheck" }

// Tokens lists the graphs that are written on a place.
func Tokens(place *source.Element) []*source.Element { return annotations(place, "token") }

// Has reports whether a net has any annotation.
func Has(net *source.Element) bool {
	for e := range net.Descendants() {
		if isOurs(e) && len(e.Children) > 0 {
			return true
		}
	}
	return false
}

type reader struct {
	*model
	errs source.List
}

// New reads the annotations of a net.
func New(n Net) (system.Model, error) {
	r := &reader{model: &model{
		skeleton: n.Skeleton, info: *n.Skeleton.Info(), prefixes: turtle.Standard(), transitions: map[system.StepID]*transition{},
	}}
	r.info.Annotations = r.model
	r.refuseStrays(n.Element)
	for e := range n.Element.Descendants() {
		if e.Name == "prefixes" && isOurs(e.Parent) {
			_, prefixes, err := turtle.Parse(e.Text, r.prefixes)
			r.prefixes = prefixes
			r.check(e, err)
		}
	}
	for _, p := range n.Places {
		r.readPlace(p)
	}
	for _, t := range n.Transitions {
		r.readTransition(t)
	}
	for _, t := range n.Transitions {
		ways := 1
		for _, in := range r.transitions[t.Step].inputs {
			ways = min(ways*in.pattern.mostMatches(r.makers), maxMatches+1)
		}
		if ways > maxMatches {
			r.fail(t.Element, "tokens could fit the patterns of this transition in more than %d ways; write fewer variables", maxMatches)
		}
	}
	if len(r.errs) > 0 {
		return nil, r.errs.Err()
	}
	return r.model, nil
}

func (r *reader) fail(e *source.Element, format string, args ...any) {
	r.errs = append(r.errs, e.Errorf(code, format, args...))
}

// check reports a mistake in the text of an element, at its own line.
func (r *reader) check(e *source.Element, err error) {
	mistake, ok := errors.AsType[*turtle.Error](err)
	switch {
	case !ok:
	case mistake.Line == 0:
		r.fail(e, "%s", mistake.Message)
	default:
		r.errs = append(r.errs, source.Errorf(r.info.File, min(e.Line+mistake.Line, e.EndLine), code, "%s", mistake.Message))
	}
}

// refuseStrays reports the annotations that nothing would read.
func (r *reader) refuseStrays(net *source.Element) {
	allowed := map[string]string{"net": "prefixes", "page": "prefixes", "place": "token", "transition": "guard", "arc": "pattern"}
	for data := range net.Descendants() {
		if !isOurs(data) {
			continue
		}
		if version := data.Attr("version"); !slices.Contains([]string{"", "1", "1.0"}, version) {
			r.fail(data, "annotations of version %q are not known; this release reads version 1", version)
		}
		for _, e := range data.Children {
			if e.Name != allowed[data.Parent.Name] {
				r.fail(e, "<%s> cannot stand here; a net has <prefixes>, a place <token>, an arc <pattern> and a transition <guard>", e.Name)
			} else if len(e.Children) > 0 {
				r.fail(e, "<%s> holds text, not elements; write < as &lt;, or put the text in CDATA", e.Name)
			}
		}
	}
}

// graph reads the Turtle in an element. A blank node becomes a term of the kind blank.
func (r *reader) graph(e *source.Element, blank turtle.Kind) graph {
	g, err := parseGraph(e.Text, r.prefixes, blank, fmt.Sprintf("%d.%d", e.Line, e.Column))
	r.check(e, err)
	return g
}

// parseGraph keeps the blank nodes without a label apart from those of other texts, by the scope.
func parseGraph(text string, prefixes turtle.Prefixes, blank turtle.Kind, scope string) (graph, error) {
	triples, _, err := turtle.Parse(text, prefixes)
	if len(triples) > maxTriples {
		return nil, &turtle.Error{Message: fmt.Sprintf("a graph may have at most %d triples", maxTriples)}
	}
	for i := range triples {
		for j, t := range triples[i] {
			if t.Kind == turtle.Blank && (blank != turtle.Blank || t.Value[:min(1, len(t.Value))] == "#") {
				triples[i][j] = turtle.Term{Kind: blank, Value: "at" + scope + strings.Replace(t.Value, "#", "-", 1)}
			}
		}
	}
	return triples, err
}

func (r *reader) readPlace(p Place) {
	own := place{at: p.At, plain: p.Initial}
	for _, e := range Tokens(p.Element) {
		g := r.graph(e, turtle.Blank)
		r.requireBound(e, g.terms, nil, "a token cannot hold the variable ?%s; an unknown value is written $%[1]s")
		own.tokens, own.plain, r.makers = append(own.tokens, g.filled(nil)), own.plain-1, append(r.makers, g)
	}
	r.places = append(r.places, own)
}

func (r *reader) readTransition(written Transition) {
	t, bound := &transition{}, map[turtle.Term]bool{}
	r.transitions[written.Step] = t
	const unbound = "no input arc of this transition binds ?%s"
	// Input arcs come first, since they bind the variables of the others.
	arcs := slices.Clone(written.Arcs)
	slices.SortStableFunc(arcs, func(a, b Arc) int { return cmp.Compare(rank(a), rank(b)) })
	for _, a := range arcs {
		pattern := r.pattern(a)
		r.countsTokens = r.countsTokens || !a.Takes && !a.Gives
		switch {
		case a.Resets:
			t.resets = append(t.resets, a.Place)
		case a.Takes && a.Weight > maxWeight:
			r.fail(a.Element, "an arc of an annotated net may take at most %d tokens", maxWeight)
		case a.Takes:
			for i := range a.Weight {
				t.inputs = append(t.inputs, input{place: a.Place, pattern: pattern, stays: a.Gives, repeats: i > 0})
			}
			for term := range pattern.terms {
				bound[term] = true
			}
		case a.Gives:
			r.requireBound(a.Element, pattern.terms, bound, unbound)
			t.outputs, r.makers = append(t.outputs, output{a.Place, pattern, a.Weight}), append(r.makers, pattern)
		}
	}
	addGuard := func(e *source.Element, text string) {
		if strings.TrimSpace(text) != "" {
			guard, err := parseCondition(text, r.prefixes)
			r.check(e, err)
			r.requireBound(e, guard.terms, bound, unbound)
			t.guards = append(t.guards, guard)
		}
	}
	addGuard(written.Element, written.Element.Attr("guard"))
	for _, e := range slices.AppendSeq(annotations(written.Element, "guard"), written.Element.All("guard")) {
		addGuard(e, cmp.Or(e.Child("text"), e).Text)
	}
}

func rank(a Arc) int {
	if a.Takes {
		return 0
	}
	return 1
}

func (r *reader) pattern(a Arc) (pattern graph) {
	for _, e := range annotations(a.Element, "pattern") {
		switch {
		case a.Takes:
			pattern = append(pattern, r.graph(e, turtle.Variable)...)
		case a.Gives:
			pattern = append(pattern, r.graph(e, turtle.Blank)...)
		default:
			r.fail(e, "an inhibitor or reset arc cannot have a pattern")
		}
	}
	return pattern
}

func (r *reader) requireBound(e *source.Element, terms func(func(turtle.Term) bool), bound map[turtle.Term]bool, format string) {
	for t := range terms {
		if t.Kind == turtle.Variable && !bound[t] {
			r.fail(e, format, t.Value)
			return
		}
	}
}

func (g graph) terms(yield func(turtle.Term) bool) {
	for _, triple := range g {
		if !yield(triple[0]) || !yield(triple[1]) || !yield(triple[2]) {
			return
		}
	}
}
