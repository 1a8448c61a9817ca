package annotated

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/lang/annotated/turtle"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

type model struct {
	skeleton    system.Model
	info        system.Info
	prefixes    turtle.Prefixes
	places      []place
	transitions map[system.StepID]*transition
	// makers are the graphs that tokens start as, or are made from.
	makers []graph
	// countsTokens is set if the net has an inhibitor or reset arc.
	countsTokens bool
	// derived holds, for each place that a formula has asked for, its func(*cursor) int.
	derived sync.Map
}

// A place starts with some graphs, and with plain tokens, whose graph is empty.
type place struct {
	at     *system.Activity
	tokens []graph
	plain  int64
}

type transition struct {
	inputs  []input
	outputs []output
	resets  []int
	guards  []*condition
}

// An input is one token that a transition needs.
type input struct {
	place   int
	pattern graph
	// stays marks a read arc, and repeats a further token of the arc before.
	stays, repeats bool
}

type output struct {
	place   int
	pattern graph
	weight  int64
}

func (m *model) Info() *system.Info { return &m.info }

// System is never reduced: the skeleton does not know which tokens a transition can take.
func (m *model) System(ctx context.Context, q system.Query) (system.System, error) {
	g := newGame(m, q.Branching)
	if q.Given != "" {
		given, err := m.closed(q.Given)
		if err != nil {
			return nil, err
		}
		if !g.satisfiable(nil, given) {
			return nil, fmt.Errorf("%s can never be true", q.Given)
		}
		g.given = []int32{g.intern(given)}
	}
	q.Given, q.Reduce = "", 0
	var err error
	g.counter, err = m.skeleton.System(ctx, q)
	return g, err
}

// closed reads a condition on the parameters that the net has.
func (m *model) closed(text string) (*condition, error) {
	c, err := parseCondition(text, m.prefixes)
	for t := range c.terms {
		if err == nil && (t.Kind == turtle.Variable || t.Kind == turtle.Parameter && !m.mentions(t)) {
			err = fmt.Errorf("the net has no parameter %s", m.prefixes.Spell(t))
		}
	}
	return c, err
}

func (m *model) mentions(t turtle.Term) bool {
	var terms []turtle.Term
	for _, p := range m.places {
		terms = slices.AppendSeq(terms, slices.Concat(p.tokens...).terms)
	}
	for _, x := range m.transitions {
		terms = slices.AppendSeq(terms, all(x.guards...).terms)
		for _, in := range x.inputs {
			terms = slices.AppendSeq(terms, in.pattern.terms)
		}
		for _, out := range x.outputs {
			terms = slices.AppendSeq(terms, out.pattern.terms)
		}
	}
	return slices.Contains(terms, t)
}

func (m *model) derive(count func(*cursor) int) *system.Activity {
	at := &system.Activity{Shape: system.Place}
	m.derived.Store(at, count)
	return at
}

// Possible implements [system.Annotations].
func (m *model) Possible(text string) (*system.Activity, error) {
	c, err := m.closed(text)
	return m.derive(func(s *cursor) int {
		if s.satisfiable(s.now.known, c) {
			return 1
		}
		return 0
	}), err
}

// Matching implements [system.Annotations]. Where a token holds a parameter, it counts
// only if the run has made sure that the value is the one in the pattern.
func (m *model) Matching(places []*system.Activity, text string) (*system.Activity, error) {
	pattern, err := parseGraph(text, m.prefixes, turtle.Variable, "")
	if pattern.mostMatches(m.makers) > maxMatches {
		err = fmt.Errorf("a token could fit this pattern in more than %d ways; write fewer variables", maxMatches)
	}
	return m.derive(func(s *cursor) (count int) {
		for _, t := range s.now.tokens {
			if !slices.Contains(places, m.places[t.place].at) {
				continue
			}
			ways := &condition{op: "||"}
			match{}.extend(pattern, s.graphs[t.graph], func(found match) { ways.args = append(ways.args, all(found.needs...)) })
			if len(ways.args) > 0 && !s.satisfiable(s.now.known, not(ways)) {
				count += int(t.count)
			}
		}
		return count
	}), err
}
