package graph

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Game is the graph of a counter abstraction. We make a choice, and the counts that
// the abstraction has forgotten decide which of its edges is taken.
type Game struct {
	*Graph
	choices  []system.Firing
	first    []int32 // the first edge of each choice
	source   []int32 // by choice
	choiceOf []int32 // by edge
	reversed *Graph
	original []int32
}

// NewGame takes choices that divide all edges of a graph, in order.
func NewGame(g *Graph, choices []system.Firing) *Game {
	game := &Game{Graph: g, choices: choices}
	for c, choice := range choices {
		edge := int32(len(game.choiceOf))
		game.first, game.source = append(game.first, edge), append(game.source, g.Source(edge))
		for range choice.Moves {
			game.choiceOf = append(game.choiceOf, int32(c))
		}
	}
	game.reversed, game.original = g.Reverse()
	return game
}

// Certain returns the graph of the edges that are alone in their choice, and for each its number in the game.
func (g *Game) Certain() (certain *Graph, original []int32) {
	certain = &Graph{First: []int32{0}}
	for n := range g.Len() {
		for e := g.First[n]; e < g.First[n+1]; e++ {
			if g.choices[g.choiceOf[e]].Moves == 1 {
				certain.To, original = append(certain.To, g.To[e]), append(original, e)
			}
		}
		certain.First = append(certain.First, int32(len(certain.To)))
	}
	return certain, original
}

// Winning marks nodes from which a goal can be reached whatever the real counts are.
//
// A node wins if all edges of some choice lead to winners. So does a set of nodes from each of
// which we can force a win or a fall of one counter, stay in the set, and never raise that
// counter: it is finite, and cannot fall for ever.
func (g *Game) Winning(goal []bool, b *Budget) ([]bool, error) {
	var counters []int32
	for _, c := range g.choices {
		counters = append(counters, c.Falls...)
	}
	slices.Sort(counters)
	counters = slices.Compact(counters)
	won := g.attract(goal, noCounter, nil)
	for i, idle := 0, 0; idle < len(counters) && slices.Contains(won, false); i, idle = i+1, idle+1 {
		set := slices.Repeat([]bool{true}, g.Len())
		for shrunk := true; shrunk; {
			if err := b.Spend(edgeWork * len(g.To)); err != nil {
				return nil, err
			}
			next := g.attract(won, counters[i%len(counters)], set)
			set, shrunk = next, !slices.Equal(next, set)
		}
		if !slices.Equal(set, won) {
			won, idle = g.attract(set, noCounter, nil), -1
		}
	}
	return won, nil
}

const (
	noCounter = -1
	// edgeWork is the work of attract for each edge.
	edgeWork = 30
)

// attract marks the nodes that can force, without raising a counter, a visit to a
// goal, or a fall of that counter which leads into a set.
func (g *Game) attract(goal []bool, counter int32, set []bool) []bool {
	won, missing := make([]bool, g.Len()), make([]int32, len(g.choices))
	var agenda []int32
	win := func(n int32) {
		if !won[n] {
			won[n], agenda = true, append(agenda, n)
		}
	}
	for n, is := range goal {
		if is {
			win(int32(n))
		}
	}
	for c, choice := range g.choices {
		missing[c] = int32(choice.Moves)
		switch targets := g.To[g.first[c]:][:choice.Moves]; {
		case slices.Contains(choice.Rises, counter):
			missing[c]++
		case slices.Contains(choice.Falls, counter) && !slices.ContainsFunc(targets, func(n int32) bool { return !set[n] }):
			win(g.source[c])
		}
	}
	for i := 0; i < len(agenda); i++ {
		for _, e := range g.original[g.reversed.First[agenda[i]]:g.reversed.First[agenda[i]+1]] {
			c := g.choiceOf[e]
			missing[c]--
			if missing[c] == 0 {
				win(g.source[c])
			}
		}
	}
	return won
}
