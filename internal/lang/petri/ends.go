package petri

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// leftoversLast reports whether nothing leaves a final place, and no transition
// makes the last of the other tokens vanish. That is so in a workflow net.
func (n *net) leftoversLast() bool {
	if len(n.finals) != 1 {
		return false
	}
	for _, t := range n.transitions {
		if !slices.ContainsFunc(t.arcs, func(a arc) bool { return a.kind == produce && a.place.role == internal }) ||
			slices.ContainsFunc(t.arcs, func(a arc) bool { return a.kind == reset || a.kind == consume && n.finals[0][a.place] > 0 }) {
			return false
		}
	}
	return true
}

// canLeaveEnd reports whether a final marking may enable a transition.
func (n *net) canLeaveEnd() bool {
	return n.condition != nil || slices.ContainsFunc(n.finals, func(final marking) bool {
		return slices.ContainsFunc(n.transitions, func(t *transition) bool {
			return !slices.ContainsFunc(t.arcs, func(a arc) bool {
				return a.kind == consume && a.place.role == internal && final[a.place] < a.weight
			})
		})
	})
}

// offerEnd adds a silent step by which a run ends where it could also go on.
func (m *model) offerEnd() {
	if !slices.ContainsFunc(m.parts, func(p *part) bool { return p.canLeaveEnd() }) {
		return
	}
	m.ended = m.game.AddPlace(tokens.Place{At: m.info.Activities[0], Transient: true})
	m.addTransition(&tokens.Transition{Guard: atEnd{m}, Give: tokens.Arcs(m.ended)})
	for _, t := range m.game.Transitions {
		t.Below = append(t.Below, tokens.Arc{Place: m.ended, Weight: 1})
	}
}

// atEnd is true where every net is in a final marking and no message is on its way.
type atEnd struct{ *model }

func (g atEnd) Reads() []tokens.PlaceID {
	all := make([]tokens.PlaceID, g.ended)
	for p := range all {
		all[p] = tokens.PlaceID(p)
	}
	return all
}

func (g atEnd) Blockers(marking tokens.Marking, buf []tokens.PlaceID) []tokens.PlaceID {
	v := valuation{g.ids, marking}
	for _, p := range g.parts {
		if !v.holds(p.end) {
			return append(v.reasons(p.end, buf), g.ended) // a constant has no reasons
		}
	}
	for _, channel := range g.channels {
		if marking[channel] > 0 {
			return append(buf, channel)
		}
	}
	return buf
}

func (m *model) isFinal(s *tokens.State, p *part) bool {
	return valuation{m.ids, s.Marking}.holds(p.end)
}

func (m *model) Outcome(s *tokens.State) system.Outcome {
	if slices.ContainsFunc(m.parts, func(p *part) bool { return !m.isFinal(s, p) }) {
		return system.Stuck
	}
	return system.Completed
}

func (m *model) Leftovers(s *tokens.State, buf []system.Alert) []system.Alert {
	for _, p := range m.parts {
		for _, final := range p.finals {
			if !m.covers(s, final) || m.isFinal(s, p) || !p.lasting && len(s.Enabled()) > 0 {
				continue
			}
			alert := system.Alert{At: p.root, Message: "The net reaches its end with a token left on " + m.surplus(s, p, final) + "."}
			if i := slices.IndexFunc(p.places, func(x *place) bool { return final[x] > 0 }); i >= 0 {
				alert.At = m.activities[&p.places[i].node]
			}
			buf = append(buf, alert)
		}
	}
	for _, channel := range m.channels {
		if s.Marking[channel] > 0 && m.Outcome(s) == system.Completed && len(s.Enabled()) == 0 {
			at := m.game.Places[channel].At
			buf = append(buf, system.Alert{At: at, Message: "The nets end with a message left on " + tokens.Describe(at) + "."})
		}
	}
	return buf
}

// covers is false for an empty final marking, which no token marks as reached.
func (m *model) covers(s *tokens.State, final marking) bool {
	for p, count := range final {
		if p.role == internal && s.Marking[m.ids[p]] < count {
			return false
		}
	}
	return len(final) > 0
}

// surplus names the first few places that hold more than a final marking does.
func (m *model) surplus(s *tokens.State, p *part, final marking) string {
	const shown = 5
	var names []string
	for _, x := range p.places {
		if x.role == internal && s.Marking[m.ids[x]] > final[x] {
			names = append(names, fmt.Sprintf("%q", m.activities[&x.node].Title()))
		}
	}
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	return strings.Join(names, ", ")
}

// Waits has one entry for each net that cannot move and has not ended.
func (m *model) Waits(s *tokens.State, buf []system.Wait) []system.Wait {
	moves := s.Enabled()
	if len(moves) == 0 && !slices.ContainsFunc(s.Marking, func(count int64) bool { return count > 0 }) &&
		slices.ContainsFunc(m.parts, func(p *part) bool { return !p.hasEnd() }) {
		return append(buf, system.Wait{For: "A run gets stuck with no token left. If that is how the net ends, a final marking is missing."})
	}
	for _, p := range m.parts {
		moving := slices.ContainsFunc(moves, func(move system.Move) bool { return slices.Contains(m.owners[move.Who], p) })
		if moving || m.isFinal(s, p) || !p.hasEnd() && len(moves) > 0 {
			continue
		}
		if wait, ok := m.nearestWait(s, p); ok {
			buf = append(buf, wait)
		}
	}
	return buf
}

// nearestWait finds a transition that has some of its tokens, and prefers one
// that lacks only a message.
func (m *model) nearestWait(s *tokens.State, p *part) (wait system.Wait, found bool) {
	for _, t := range p.transitions {
		var lacking *place
		begun := false
		for _, a := range t.arcs {
			switch id, inside := m.ids[a.place]; {
			case !inside || a.kind != consume:
			case s.Marking[id] >= a.weight:
				begun = begun || a.place.role == internal
			case lacking == nil || a.place.role == internal:
				lacking = a.place
			}
		}
		switch at := m.activities[&t.node]; {
		case !begun:
		case lacking == nil && len(t.channels) > 0:
			return system.Wait{At: at, For: fmt.Sprintf("a partner on the channel %q", t.channels[0])}, true
		case lacking == nil && t.guard.tree != nil && !slices.ContainsFunc(t.arcs, func(a arc) bool { return a.kind == inhibit || a.kind == read }):
			return system.Wait{At: at, For: "values that meet its guard " + t.guard.text}, true
		case lacking != nil && lacking.role != internal:
			return system.Wait{At: at, For: fmt.Sprintf("the message %q", lacking.id)}, true
		case lacking != nil && !found:
			wait, found = system.Wait{At: at, For: "a token on " + tokens.Describe(m.activities[&lacking.node])}, true
		}
	}
	return wait, found
}
