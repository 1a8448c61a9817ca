package tokens

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Counter abstraction (Pnueli, Xu and Zuck 2002). Each place has a count that stands for
// "so many or more". No arc, guard or meaning tells such counts apart, so all markings behind
// a state enable the same transitions, and have the same stubborn sets. A transition that takes
// from such a place has one move for each count that it can leave.

// A Move's Arg is its case of data plus perCase times the number of its outcome.
const (
	perCase     = 1 << 12
	maxOutcomes = 1 << 18
)

// findMany gives each place the least count from which on nothing tells counts apart.
// What a single arc puts there stays exact, since that is how loops count their rounds.
func findMany(n *Net) []int64 {
	many := make([]int64, len(n.Places))
	for p, place := range n.Places {
		many[p] = max(n.Alike, place.Initial+1, 2)
	}
	for _, t := range n.Transitions {
		for _, arcs := range [...][]Arc{t.Take, t.Below, t.Give} {
			for _, a := range arcs {
				many[a.Place] = max(many[a.Place], a.Weight+1)
			}
		}
	}
	return many
}

// Pile implements [system.Abstractable].
func (g *game) Pile(state system.State) *system.Activity {
	if s, ok := state.(*State); ok && g.Alike > 0 {
		for p := range s.Marked() {
			if s.Marking[p] > g.index.many[p] {
				return g.Places[p].At
			}
		}
	}
	return nil
}

// Counting implements [system.Abstractable].
func (g *game) Counting(detail int, fair bool) system.System {
	if g.Alike == 0 {
		return nil
	}
	c := &countingGame{exact: g, fair: fair, many: slices.Clone(g.index.many), depths: make([][]Arc, len(g.Transitions))}
	for p := range c.many {
		c.many[p] += int64(detail)
	}
	for id, t := range g.Transitions {
		outcomes := int64(1)
		for _, p := range set(g.index.transitions[id].lowers) {
			depth := c.depth(t, p)
			c.depths[id], outcomes = append(c.depths[id], Arc{p, depth}), outcomes*(depth+1)
			if outcomes > maxOutcomes {
				return nil
			}
		}
	}
	return c
}

type countingGame struct {
	exact *game
	fair  bool
	many  []int64
	// depths has the places that each transition lowers, with their depth.
	depths [][]Arc
}

// depth is the number of tokens beyond many past which more make no difference to what t leaves.
func (c *countingGame) depth(t *Transition, p PlaceID) int64 {
	depth := weight(t.Take, p)
	for _, skimmed := range t.Skim {
		if skimmed == p {
			depth++
		}
	}
	if slices.ContainsFunc(t.Relays, func(r Relay) bool { return r.From == p }) {
		most := slices.MaxFunc(t.Relays, func(a, b Relay) int { return int(c.many[a.To] - c.many[b.To]) })
		depth += max(c.many[most.To]-c.many[p], 0)
	}
	return depth
}

func (c *countingGame) Start() system.State {
	s := c.exact.start()
	s.fair = c.fair
	return &counted{State: s, s: s, countingGame: c}
}

// A counted is a cursor on the abstraction. It has finitely many states, and so is no Grower.
type counted struct {
	system.State
	*countingGame
	s *State
	// real are the moves that were listed last, without their outcomes.
	real []system.Move
}

func (c *counted) Moves(buf []system.Move) []system.Move {
	c.real = c.s.Moves(c.real[:0])
	return c.withOutcomes(buf)
}

// Toil implements [system.Toiler].
func (c *counted) Toil() int { return c.s.Toil() }

// Stubborn implements [system.Reducer].
func (c *counted) Stubborn(moves []system.Move, o system.Observer) []system.Move {
	c.real = c.s.Stubborn(c.real, o)
	return c.withOutcomes(moves[:0])
}

func (c *counted) withOutcomes(buf []system.Move) []system.Move {
	for _, m := range c.real {
		for range c.outcomes(m.Who) {
			buf = append(buf, m)
			m.Arg += perCase
		}
	}
	return buf
}

func (c *counted) hasMany(p PlaceID) bool { return c.s.Marking[p] == c.many[p] }

func (c *counted) outcomes(id int32) int {
	count := 1
	for _, a := range c.depths[id] {
		if c.hasMany(a.Place) {
			count *= int(a.Weight) + 1
		}
	}
	return count
}

// Apply picks real counts by the outcome, fires, and forgets them again.
func (c *counted) Apply(m system.Move) {
	first, outcome := len(c.s.undo), int64(m.Arg/perCase)
	for _, a := range c.depths[m.Who] {
		if c.hasMany(a.Place) {
			c.s.add(a.Place, outcome%(a.Weight+1))
			outcome /= a.Weight + 1
		}
	}
	m.Arg %= perCase
	c.s.Apply(m)
	for _, changed := range c.s.undo[first:] {
		p := changed.Place
		c.s.put(p, min(c.s.Marking[p], c.many[p]))
	}
}

// Firings implements [system.Counted].
func (c *counted) Firings(buf []system.Firing) []system.Firing {
	for _, m := range c.real {
		choice := system.Firing{Moves: c.outcomes(m.Who), Rises: c.s.index.transitions[m.Who].raises}
		for _, a := range c.depths[m.Who] {
			if c.hasMany(a.Place) {
				choice.Falls = append(choice.Falls, a.Place)
			}
		}
		buf = append(buf, choice)
	}
	return buf
}
