package petri

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
	"github.com/bpelcheck/bpelcheck/internal/data/guarded"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A netData is the variables and guards of a model, and the games that follow them.
type netData struct {
	variables []guarded.Variable
	// guards has an entry for each transition of the game but the last, which gives the first values.
	guards []guarded.Transition
	marked []int
	// plain are the game's transitions before any search has sorted their arcs.
	plain []*tokens.Transition
	// games has a function that returns the game, for each given condition.
	games sync.Map
}

// A dataGame is the game of a model with ops on its transitions.
type dataGame struct {
	*tokens.Net
	data *guarded.Net
}

func (n *net) hasData() bool {
	return len(n.variables) > 0 || slices.ContainsFunc(n.transitions, func(t *transition) bool { return t.guard.tree != nil })
}

// addData gives a model with variables or guards a silent first step, in which the variables get their values.
func (m *model) addData() {
	if !slices.ContainsFunc(m.parts, func(p *part) bool { return p.hasData() }) {
		return
	}
	m.data = &netData{}
	prefixes := m.declare()
	starting := tokens.Arcs(m.game.AddPlace(tokens.Place{At: m.info.Activities[0], Initial: 1, Transient: true}))
	for id, t := range m.game.Transitions {
		m.data.guards = append(m.data.guards, m.guardOf(id, prefixes))
		t.Below = append(t.Below, starting...)
	}
	m.addTransition(&tokens.Transition{Take: starting}, m.parts...)
	for id, p := range m.game.Places {
		m.data.marked = append(m.data.marked, onceOrTwice(id, p.Initial)...)
	}
	// The model's own game has no ops. It serves where data is not followed, and proves nothing about guards.
	m.data.plain, m.game.Data = copies(m.game.Transitions), &values.Table{}
	if game, err := m.gameFor(""); err == nil {
		m.noteApproximations(game.data)
	}
}

// declare gives each net variables of its own, and returns what stands in front of their names.
func (m *model) declare() map[*part]string {
	prefixes, taken := map[*part]string{}, map[string]bool{}
	for i, p := range m.parts {
		if slices.ContainsFunc(p.variables, func(v guarded.Variable) bool { return taken[v.Name] }) {
			prefixes[p] = fmt.Sprintf("%s#%d/", p.name, i+1)
		}
		for _, v := range p.variables {
			v.Name = prefixes[p] + v.Name
			m.data.variables, taken[v.Name] = append(m.data.variables, v), true
		}
	}
	return prefixes
}

// guardOf joins the guards of the one or two transitions that one of the game fires.
func (m *model) guardOf(id int, prefixes map[*part]string) (g guarded.Transition) {
	var texts []string
	for i, t := range m.fires[m.game.Transitions[id]] {
		prefix := prefixes[m.owners[id][i]]
		for _, name := range t.guard.writes {
			g.Writes = append(g.Writes, prefix+name)
		}
		if t.guard.tree == nil {
			continue
		}
		tree := prefixed(t.guard.tree, prefix)
		if g.Guard != nil {
			tree = &expr.Expr{Kind: expr.Operator, Text: "and", Args: []*expr.Expr{g.Guard, tree}}
		}
		g.Guard, texts = tree, append(texts, t.guard.text)
	}
	g.Text = strings.Join(texts, " && ")
	for _, a := range m.game.Transitions[id].Take {
		g.From = append(g.From, int(a.Place))
	}
	for _, a := range m.game.Transitions[id].Give {
		g.To = append(g.To, onceOrTwice(int(a.Place), a.Weight)...)
	}
	return g
}

func onceOrTwice(place int, tokens int64) []int { return []int{place, place}[:min(tokens, 2)] }

func prefixed(e *expr.Expr, prefix string) *expr.Expr {
	c := *e
	c.Args = nil
	if e.Kind == expr.Variable {
		c.Text = prefix + e.Text
	}
	for _, a := range e.Args {
		c.Args = append(c.Args, prefixed(a, prefix))
	}
	return &c
}

func copies(transitions []*tokens.Transition) (list []*tokens.Transition) {
	for _, t := range transitions {
		c := *t
		c.Take, c.Give, c.Below, c.Reset = slices.Clone(t.Take), slices.Clone(t.Give), slices.Clone(t.Below), slices.Clone(t.Reset)
		list = append(list, &c)
	}
	return list
}

func (m *model) noteApproximations(data *guarded.Net) {
	for id, t := range m.game.Transitions {
		for i, member := range m.fires[t] {
			if data.IsOpen(id) && member.guard.tree != nil && !member.guard.unread {
				m.info.Gaps = append(m.info.Gaps, m.owners[id][i].gapOf(member,
					"has a guard with more than comparisons of two values, each plus a constant; the rest is not evaluated"))
			}
		}
	}
	for _, name := range data.Inexact {
		m.info.Gaps = append(m.info.Gaps, system.Gap{File: m.parts[0].file, Line: m.parts[0].line, Key: "values of " + name,
			Message: fmt.Sprintf("the values of %q fall into too many cases, so a run that cannot finish or a dead transition may go unnoticed", name)})
	}
	for _, name := range data.Unset {
		m.info.Warnings = append(m.info.Warnings, fmt.Sprintf("the variable %q may be read before it is written, and has no initialValue; it is taken to start with any value", name))
	}
}

func (m *model) gameFor(given string) (dataGame, error) {
	game, _ := m.data.games.LoadOrStore(given, sync.OnceValues(func() (dataGame, error) { return m.newGame(given) }))
	return game.(func() (dataGame, error))()
}

func (m *model) newGame(given string) (_ dataGame, err error) {
	var condition *expr.Expr
	if given != "" {
		condition, err = xpath.Parse(given)
		if err != nil {
			return dataGame{}, err
		}
	}
	data, err := guarded.Compile(m.data.variables, m.data.guards, m.data.marked, condition)
	if err != nil {
		return dataGame{}, err
	}
	game := &tokens.Net{Places: m.game.Places, Transitions: copies(m.data.plain), Meaning: m, Data: &data.Table}
	for id, t := range game.Transitions {
		t.Ops = data.Ops(id)
	}
	return dataGame{game, data}, nil
}

// dataSystem returns the behaviour of a model with its data followed.
func (m *model) dataSystem(q system.Query) (system.System, error) {
	game, err := m.gameFor(q.Given)
	if err != nil {
		return nil, err
	}
	return explained{game.System(q), game, m.data.guards}, nil
}

// An explained is a System whose runs come with values that lead to them.
type explained struct {
	system.System
	game   dataGame
	guards []guarded.Transition
}

func (explained) OverApproximates() bool { return false }

// Lift implements [system.Lifter].
func (e explained) Lift(moves []system.Move, loop int) (*system.Run, error) {
	run, s := &system.Run{Outcome: system.Endless, Loop: loop}, e.Start().(*tokens.State)
	for _, move := range moves {
		s.Apply(move)
		run.Steps = append(run.Steps, move.Step)
	}
	if loop < 0 && len(s.Enabled()) == 0 {
		run.Outcome = s.Outcome()
	}
	run.Values, run.Assumed = e.game.data.Explain(moves)
	for id, g := range e.guards {
		if run.Outcome == system.Stuck && e.game.data.IsOpen(id) && !slices.ContainsFunc(g.From, func(p int) bool { return s.Marking[p] == 0 }) {
			run.Assumed = append(run.Assumed, g.Text+" is false")
		}
	}
	return run, nil
}
