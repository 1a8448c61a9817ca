package petri

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Join implements [system.Joiner]. An output place becomes one place with the input
// places of the same name in other nets, and transitions on the same synchronous
// channel fire in pairs. The rest of each interface faces the environment.
func (m *model) Join(others []system.Model) (system.Model, error) {
	var nets []*net
	for _, other := range slices.Concat([]system.Model{m}, others) {
		found, ok := other.(*model)
		if !ok {
			return nil, fmt.Errorf("%s is not a net, and nets can be composed only with each other", other.Info().File)
		}
		for _, p := range found.parts {
			if slices.Contains(nets, p.net) {
				return nil, fmt.Errorf("%s is given twice", p.file)
			}
			nets = append(nets, p.net)
		}
	}
	return newModel(nets), nil
}

func jointName(nets []*net) string {
	names := make([]string, len(nets))
	for i, n := range nets {
		names[i] = n.name
	}
	return strings.Join(names, " + ")
}

// channelName drops the direction that BPEL2oWFN puts in front of a name.
func channelName(p *place) string {
	if p.role == input {
		return strings.TrimPrefix(p.id, "in.")
	}
	return strings.TrimPrefix(p.id, "out.")
}

func (m *model) fusePlaces() {
	type end struct {
		*place
		owner *part
	}
	var names []string
	ends := map[string][]end{}
	for _, owner := range m.parts {
		for _, p := range owner.places {
			if name := channelName(p); p.role != internal {
				names, ends[name] = append(names, name), append(ends[name], end{p, owner})
			}
		}
	}
	for _, name := range names {
		id := tokens.PlaceID(-1)
		for _, from := range ends[name] {
			for _, to := range ends[name] {
				if from.role != output || to.role != input || from.owner == to.owner {
					continue
				}
				at := m.activities[&to.node]
				if id < 0 {
					id = m.game.AddPlace(tokens.Place{At: at, Initial: from.initial + to.initial, Single: true})
					m.channels = append(m.channels, id)
				}
				m.ids[from.place], m.ids[to.place] = id, id
				m.info.Edges = append(m.info.Edges, system.Edge{From: m.activities[&from.node], To: at, Name: name, Label: name, Message: true})
			}
		}
		delete(ends, name)
	}
}

// A member is a transition with its net.
type member struct {
	*transition
	owner *part
}

func (m *model) fuseTransitions() {
	on := map[string][]member{}
	for _, owner := range m.parts {
		for _, t := range owner.transitions {
			for _, channel := range t.channels {
				on[channel] = append(on[channel], member{t, owner})
			}
		}
	}
	var pairs [][2]member
	for _, owner := range m.parts {
		for _, t := range owner.transitions {
			partners := m.partners(member{t, owner}, on)
			if len(partners) == 0 {
				alone := &tokens.Transition{Step: m.steps[t]}
				m.wire(t, alone)
				m.addTransition(alone, owner)
			}
			for _, partner := range partners {
				if m.steps[t] < m.steps[partner.transition] {
					pairs = append(pairs, [2]member{{t, owner}, partner})
				}
			}
		}
	}
	m.addHandshakes(pairs)
}

// partners lists the transitions of other nets that one can fire with.
func (m *model) partners(t member, on map[string][]member) []member {
	var found []member
	shared := 0
	for _, channel := range t.channels {
		before := len(found)
		for _, other := range on[channel] {
			if other.owner != t.owner {
				found = append(found, other)
			}
		}
		if len(found) > before {
			shared++
		}
	}
	if shared > 1 {
		m.info.Gaps = append(m.info.Gaps, system.Gap{File: t.owner.file, Line: t.line, Key: "transition " + t.id,
			Message: fmt.Sprintf("the transition %q is taken to use one of its synchronous channels, not all at once", t.id)})
	}
	return found
}

// addHandshakes makes each pair fire at once. It shows as two steps, in either
// order, with nothing between them.
func (m *model) addHandshakes(pairs [][2]member) {
	if len(pairs) == 0 {
		return
	}
	busy := tokens.Arcs(m.game.AddPlace(tokens.Place{At: m.info.Activities[0], Transient: true}))
	for _, t := range m.game.Transitions {
		t.Below = append(t.Below, busy...)
	}
	for _, pair := range pairs {
		for i := range pair {
			half := append(tokens.Arcs(m.game.AddPlace(tokens.Place{At: m.activities[&pair[i].node]})), busy...)
			first := &tokens.Transition{Step: m.steps[pair[i].transition], Below: slices.Clone(busy), Give: slices.Clone(half)}
			m.wire(pair[0].transition, first)
			m.wire(pair[1].transition, first)
			m.addTransition(first, pair[0].owner, pair[1].owner)
			m.addTransition(&tokens.Transition{Step: m.steps[pair[1-i].transition], Take: half}, pair[0].owner, pair[1].owner)
		}
	}
	m.channels = append(m.channels, busy[0].Place)
}
