package petri

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A model is one net, or several that are joined at their interfaces.
type model struct {
	info  system.Info
	game  tokens.Net
	parts []*part
	// ids has no entry for an interface place that faces the environment, which
	// supplies every message and takes every message away.
	ids        map[*place]tokens.PlaceID
	activities map[*node]*system.Activity
	steps      map[*transition]system.StepID
	// channels are the places between nets.
	channels []tokens.PlaceID
	// owners lists, by transition of the game, the parts that it moves.
	owners [][]*part
	// fires lists the transitions of the files that one of the game stands for.
	fires map[*tokens.Transition][]*transition
	// data is nil if no net has variables or guards.
	data *netData
	// ended, unless it is negative, is marked when a run chooses to end in a
	// final marking from which it could go on.
	ended tokens.PlaceID
}

// A part is one net of a model.
type part struct {
	*net
	root *system.Activity
	end  *condition
	// lasting says that a token left beside a final marking can never go away.
	lasting bool
}

func (m *model) Info() *system.Info { return &m.info }

func (m *model) System(_ context.Context, opts system.Query) (system.System, error) {
	if opts.Given != "" && m.data == nil {
		return nil, errors.New("the net has no variables, so given: cannot be judged; applies-to: can leave it out")
	}
	if err := opts.Check(&m.info, true); err != nil {
		return nil, err
	}
	if m.data != nil && (opts.FollowsData() || opts.Given != "") {
		return m.dataSystem(opts)
	}
	return m.game.System(opts), nil
}

func newModel(nets []*net) *model {
	m := &model{
		ids: map[*place]tokens.PlaceID{}, activities: map[*node]*system.Activity{},
		steps: map[*transition]system.StepID{}, fires: map[*tokens.Transition][]*transition{}, ended: -1,
	}
	m.game.Meaning = m
	m.info = system.Info{Name: nets[0].name, File: nets[0].file, Language: system.Net, Steps: []system.Step{{}}}
	var root *system.Activity
	if len(nets) > 1 {
		m.info.Name = jointName(nets)
		root = m.add(&system.Activity{Shape: system.Graph, Tag: "composition", Name: m.info.Name, Key: "composition", File: nets[0].file})
	}
	for _, n := range nets {
		m.describe(n, root)
	}
	m.fusePlaces()
	m.fuseTransitions()
	m.offerEnd()
	m.addData()
	m.info.Aspects = []system.Aspect{system.Waits, system.Ends, system.Leftovers, system.TokenCounts}
	if slices.ContainsFunc(nets, func(n *net) bool { return !n.hasEnd() }) {
		m.info.Aspects = []system.Aspect{system.Waits, system.TokenCounts}
	}
	return m
}

func (m *model) add(a *system.Activity) *system.Activity {
	a.ID = len(m.info.Activities)
	m.info.Activities = append(m.info.Activities, a)
	if a.Parent != nil {
		a.Parent.Children = append(a.Parent.Children, a)
	}
	return a
}

// describe adds a net's elements to the Info, and its internal places to the game.
func (m *model) describe(n *net, parent *system.Activity) {
	root := m.add(&system.Activity{Parent: parent, Shape: system.Graph, Tag: "net", Name: n.name, Key: "net", Process: n.name, File: n.file, Line: n.line})
	m.parts = append(m.parts, &part{net: n, root: root, end: n.final(), lasting: n.leftoversLast()})
	m.info.Gaps, m.info.Warnings = append(m.info.Gaps, n.gaps...), append(m.info.Warnings, n.warnings...)
	for _, p := range n.places {
		at := m.element(&p.node, root, system.Place, "place")
		if p.role == internal {
			m.ids[p] = m.game.AddPlace(tokens.Place{At: at, Initial: p.initial, Single: true})
		}
	}
	for _, t := range n.transitions {
		step := system.Step{Kind: system.Task, At: m.element(&t.node, root, system.Basic, "transition"), Effect: true, Done: true}
		step.At.Work = true
		if t.invisible {
			step.Kind = system.Act
		}
		m.steps[t], m.info.Steps = system.StepID(len(m.info.Steps)), append(m.info.Steps, step)
		for _, a := range t.arcs {
			m.info.Edges = append(m.info.Edges, edge(a, m.activities[&a.place.node], step.At))
		}
	}
}

func (m *model) element(n *node, root *system.Activity, shape system.Shape, tag string) *system.Activity {
	a := m.add(&system.Activity{
		Parent: root, Shape: shape, Tag: tag, Name: cmp.Or(n.name, n.id), Key: tag + " " + n.id,
		Process: root.Process, File: root.File, Line: n.line, EndLine: n.endLine, Box: n.box,
	})
	for _, alias := range append([]string{n.id}, n.aliases...) {
		if alias != a.Name && alias != "" {
			a.Aliases = append(a.Aliases, alias)
		}
	}
	m.activities[n] = a
	return a
}

func edge(a arc, p, t *system.Activity) system.Edge {
	e := system.Edge{From: p, To: t, Label: [...]string{inhibit: "inhibitor", reset: "reset", read: "read"}[a.kind]}
	if a.kind == produce {
		e.From, e.To = t, p
	}
	if a.weight > 1 && e.Label == "" {
		e.Label = strconv.FormatInt(a.weight, 10)
	}
	e.Points = route(e.From.Box, a.points, e.To.Box)
	return e
}

// wire adds a transition's arcs to one of the game.
func (m *model) wire(t *transition, to *tokens.Transition) {
	m.fires[to] = append(m.fires[to], t)
	gain := map[*place]int64{}
	for _, a := range t.arcs {
		id, inside := m.ids[a.place]
		if !inside {
			continue
		}
		switch weighted := (tokens.Arc{Place: id, Weight: a.weight}); a.kind {
		case consume:
			to.Take, gain[a.place] = append(to.Take, weighted), gain[a.place]-a.weight
		case produce:
			to.Give, gain[a.place] = append(to.Give, weighted), gain[a.place]+a.weight
		case read:
			to.Take, to.Give = append(to.Take, weighted), append(to.Give, weighted)
		case inhibit:
			to.Below = append(to.Below, weighted)
		case reset:
			to.Reset = append(to.Reset, id)
		}
	}
	for _, a := range t.arcs {
		if p := a.place; a.kind == produce && p.capacity > 0 && gain[p] > 0 {
			to.Below = append(to.Below, tokens.Arc{Place: m.ids[p], Weight: p.capacity - gain[p] + 1})
		}
	}
}

func (m *model) addTransition(t *tokens.Transition, owners ...*part) {
	m.game.Transitions, m.owners = append(m.game.Transitions, t), append(m.owners, owners)
}
