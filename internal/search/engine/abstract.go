package engine

import (
	"iter"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A search of a system with tokens that grows large tries two abstractions: the outline of
// its structure, and then its counter abstraction. Neither loses a run, so what they do not
// show does not happen. Of what they show, only a path of certain moves is believed.

// AbstractAfter is the number of states from which a search tries them. Tests lower it.
var AbstractAfter = 500

// countingStates bounds one counter abstraction, and earlyCounting one that is tried before the search is large.
const countingStates, earlyCounting = 40_000, 4000

// allDetails are those of the counter abstractions that are tried in turn.
var allDetails = []int{0, 1, 3}

// attempts is what a search knows of its abstractions.
type attempts struct {
	// pile is a place on which tokens have been seen to pile up.
	pile *system.Activity
	// stage is the latest that the search has come to, and counted says that it has tried counting.
	// postponed says that counting needs more room, which it gets once the search is large.
	stage              stage
	counted, postponed bool
	// proved says that an abstraction has spared the rest of the search.
	proved bool
}

// A stage says how unlikely a search is to end.
type stage uint8

const (
	small  stage = iota
	grown        // it has AbstractAfter states
	piling       // and tokens pile up
	large        // it has ten times as many
)

// abstractionDue is asked with the cursor on a state that has just been expanded. It is true
// at each new stage, and if tokens begin to pile up only after the last.
func (s *search) abstractionDue() bool {
	if _, ok := s.sys.(system.Abstractable); !ok || !s.goal.opts.Reduce.Has(system.Prove|system.Count) {
		return false
	}
	s.notePile()
	before := s.stage
	switch states := s.space.Len(); {
	case states < AbstractAfter:
		return false
	case states >= 10*AbstractAfter:
		s.stage = large
	case s.piles():
		s.stage = piling
	default:
		s.stage = grown
	}
	return s.stage > before || s.piles() && !s.counted
}

// abstractable is the system of a search for which an abstraction has been due.
func (s *search) abstractable() system.Abstractable {
	return s.sys.(system.Abstractable) //nolint:forcetypeassert // abstractionDue has asked
}

func (s *search) notePile() {
	if s.pile == nil && !s.product.settled() {
		s.pile = s.abstractable().Pile(s.product.State)
	}
}

// piles reports whether counting is worth a try. Tests have every model try it.
func (s *search) piles() bool { return s.pile != nil || s.space.Pump != nil || AbstractAfter == 0 }

// maySwarm reports whether it is time for walks, whose runs are longer than those of a search.
func (s *search) maySwarm() bool { return s.stage == large && s.goal.opts.Reduce.Has(system.Prove) }

// outline returns nil or the outline, with the packed monitor for each state of its automaton.
// One that may meet a bound is a last resort, since the search may show that none is met.
func (s *search) outline() (*system.Outline, *graph.Table) {
	if !s.goal.opts.Reduce.Has(system.Prove) {
		return nil, nil
	}
	m, states := newMonitor(s.against, true), &graph.Table{}
	key := m.pack(nil)
	states.Intern(key)
	o := s.abstractable().Outline(func(state int, step system.StepID) int {
		if len(m.usesOf(step)) == 0 {
			return state
		}
		m.load(states.Key(int32(state)))
		m.read(step)
		key = m.pack(key[:0])
		next, _ := states.Intern(key)
		return int(next)
	})
	if o == nil || o.Bounded && s.stage == grown && !s.space.Bounded {
		return nil, nil
	}
	return o, states
}

// accept ends the search on the strength of an abstraction.
func (s *search) accept(bounded bool) {
	s.proved, s.result.Bounded = true, s.result.Bounded || bounded
}

// An abstraction is the whole counter abstraction of a search's product.
type abstraction struct {
	*search
	game *graph.Game
	// certain has the moves that do not depend on forgotten counts, and edges their numbers in the space.
	certain *graph.Graph
	edges   []int32
	// real lists the states that certain moves lead to, nearest first.
	real []int32
	// exact is the system that is abstracted.
	exact system.System
}

// abstractions yields counter abstractions of some details, unless it has done so before. One that is
// too large is passed over: a finer one can be smaller, since it makes up fewer tokens.
func (s *search) abstractions(details []int) iter.Seq[*abstraction] {
	due := s.piles() && (!s.counted || s.postponed && s.stage == large) && s.goal.opts.Reduce.Has(system.Count)
	s.counted, s.postponed = s.piles(), s.postponed && !due
	return func(yield func(*abstraction) bool) {
		for failures := 0; due && failures < 2 && len(details) > 0; details = details[1:] {
			// Fairness costs states, and no move is put off for ever if every run can end.
			a := s.abstract(details[0], false)
			if a != nil && a.product.reduced && a.losing(a.space.IsFinal) != nil {
				a = s.abstract(details[0], true)
			}
			if a == nil {
				failures++
				s.postponed = s.stage < large
			} else if !yield(a) {
				return
			}
		}
	}
}

func (s *search) abstract(detail int, fair bool) *abstraction {
	sys := s.abstractable().Counting(detail, fair)
	if sys == nil {
		return nil
	}
	room := earlyCounting
	if s.stage == large {
		room = countingStates
	}
	budget, p := s.budget.Within(room), newProduct(sys, s.against, s.goal.opts.Reduce)
	defer budget.Close()
	a := &abstraction{search: &search{question: s.question, goal: s.goal, sys: sys, product: p, space: graph.NewSpace(p, budget)}, exact: s.sys}
	var choices []system.Firing
	for !a.space.Complete() {
		id, err := a.space.Expand()
		if err != nil {
			return nil
		}
		if !a.space.IsFinal(id) {
			choices = p.State.(system.Counted).Firings(choices) //nolint:forcetypeassert // Counting promises it
		}
	}
	a.game = graph.NewGame(a.space.Graph(), choices)
	a.certain, a.edges = a.game.Certain()
	a.real = reachable(a.certain, 0)
	return a
}

// reachable lists some nodes and all that they lead to, nearest first.
func reachable(g *graph.Graph, from ...int32) []int32 {
	seen := make([]bool, g.Len())
	for _, n := range from {
		seen[n] = true
	}
	for i := 0; i < len(from); i++ {
		for _, to := range g.Successors(from[i]) {
			if !seen[to] {
				from, seen[to] = append(from, to), true
			}
		}
	}
	return from
}

// losing marks the states behind which some real one may be unable to reach a goal.
// It returns nil if there is none.
func (a *abstraction) losing(goal func(id int32) bool) []bool {
	marks := make([]bool, a.space.Len())
	for id := range marks {
		marks[id] = goal(int32(id))
	}
	won, err := a.game.Winning(marks, a.budget)
	for id := range marks {
		marks[id] = err != nil || !won[id]
	}
	if !slices.Contains(marks, true) {
		return nil
	}
	return marks
}

// realTraps returns the traps that certain moves lead to, each with a state that they reach in front.
// A real state behind a trap can never leave it either.
func (a *abstraction) realTraps() (found [][]int32) {
	traps, within := a.space.Graph().Traps(), map[int32]int{}
	for i, trap := range traps {
		for _, id := range trap {
			within[id] = i
		}
	}
	for _, id := range a.real {
		if i, ok := within[id]; ok && traps[i] != nil {
			trap, at := traps[i], slices.Index(traps[i], id)
			trap[0], trap[at] = id, trap[0]
			found, traps[i] = append(found, trap), nil
		}
	}
	if len(found) == 0 && len(traps) > 0 {
		return a.doomedLoop()
	}
	return found
}

// doomedLoop looks for a real loop from which no end can be reached, and returns all
// that can follow it. That cannot be left either, though only a part of it may repeat.
func (a *abstraction) doomedLoop() [][]int32 {
	var ends []int32
	for id := range int32(a.space.Len()) {
		if a.space.IsFinal(id) {
			ends = append(ends, id)
		}
	}
	reversed, _ := a.game.Reverse()
	mayEnd := make([]bool, a.space.Len())
	for _, id := range reachable(reversed, ends...) {
		mayEnd[id] = true
	}
	component, _ := a.certain.Components()
	for _, id := range a.real {
		if !mayEnd[id] && slices.ContainsFunc(a.certain.Successors(id), func(to int32) bool { return component[to] == component[id] }) {
			return [][]int32{reachable(a.game.Graph, id)}
		}
	}
	return nil
}

// pathTo returns a path of the exact system to a real state. For an endless one it goes on
// round a cycle of certain moves, which can be repeated whatever the counts become.
func (a *abstraction) pathTo(state int32, endless bool) *path {
	isState := func(n int32) bool { return n == state }
	edges, _ := a.certain.Path(0, isState)
	p := &path{sys: a.exact, loop: -1, partial: !a.space.IsFinal(state)}
	if !p.partial {
		p.outcome = a.space.At(state).Outcome()
	}
	if lap, ok := a.certain.Walk(state, isState); ok && endless {
		p.loop, p.outcome, p.partial, edges = len(edges), system.Endless, false, append(edges, lap...)
	}
	for i, e := range edges {
		edges[i] = a.edges[e]
	}
	p.moves = a.space.Moves(edges)
	return p
}
