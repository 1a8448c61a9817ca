package annotated

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A game is the System of an annotated net. It numbers graphs and conditions as it meets them.
// Firing makes no new term, so there are finitely many of both.
type game struct {
	*model
	counter system.System
	// lazy leaves a parameter open until the run passes a guard on it. See [game.successors].
	lazy       bool
	given      []int32
	graphs     []graph
	conditions []*condition
	numbers    map[string]int32
	decided    map[string]bool
}

func newGame(m *model, lazy bool) *game {
	return &game{model: m, lazy: lazy, numbers: map[string]int32{}, decided: map[string]bool{}}
}

// A state does not change once it is made.
type state struct {
	// counts is the packed state of the skeleton.
	counts []byte
	// tokens are sorted by place and graph.
	tokens []token
	// known are the sorted numbers of the conditions that are true of the parameters.
	known []int32
}

// A token is some equal graphs on one place.
type token struct {
	place, graph int32
	count        int64
}

func (t token) compare(u token) int {
	return cmp.Or(cmp.Compare(t.place, u.place), cmp.Compare(t.graph, u.graph))
}

func withToken(tokens []token, t token) []token {
	switch i, found := slices.BinarySearchFunc(tokens, t, token.compare); {
	case found:
		tokens[i].count += t.count
	case t.count > 0:
		return slices.Insert(tokens, i, t)
	}
	return tokens
}

func numberOf[T any](g *game, table *[]T, key string, value T) int32 {
	n, met := g.numbers[key]
	if !met {
		n = int32(len(*table))
		g.numbers[key], *table = n, append(*table, value)
	}
	return n
}

func (g *game) token(place int, of graph, count int64) token {
	key := []byte("graph ")
	for t := range of.terms {
		key = append(strconv.AppendInt(append(key, byte(t.Kind)), int64(len(t.Value)), 10), " "+t.Value+t.Type+" "...)
	}
	return token{int32(place), numberOf(g, &g.graphs, string(key), of), count}
}

func (g *game) intern(c *condition) int32 {
	return numberOf(g, &g.conditions, "condition "+c.spell(nil), c)
}

// knowing adds a condition to what is known, unless it follows from that.
func (g *game) knowing(known []int32, c *condition) []int32 {
	if !g.satisfiable(known, not(c)) {
		return known
	}
	known = append(slices.Clone(known), g.intern(c))
	slices.Sort(known)
	return slices.Compact(known)
}

func (g *game) Start() system.State {
	s := &cursor{game: g, State: g.counter.Start(), now: &state{known: g.given}}
	s.now.counts = s.State.Pack(nil)
	for i, p := range g.places {
		s.now.tokens = withToken(s.now.tokens, g.token(i, graph{}, p.plain))
		for _, written := range p.tokens {
			s.now.tokens = withToken(s.now.tokens, g.token(i, written, 1))
		}
	}
	s.loaded = s.now
	return s
}

// A firing is a move of the skeleton with the tokens that it leaves, and what it needs of the parameters.
type firing struct {
	system.Move
	tokens []token
	needs  *condition
}

// firings lists the ways to take a move of the skeleton, whatever is known of the parameters.
func (g *game) firings(from *state, move system.Move) (found []firing) {
	t := g.transitions[move.Step]
	if t == nil {
		return []firing{{move, from.tokens, all()}}
	}
	left, taken := slices.Clone(from.tokens), make([]int, len(t.inputs))
	var take func(int, match)
	take = func(i int, m match) {
		if i == len(t.inputs) {
			needs := slices.Clone(m.needs)
			for _, guard := range t.guards {
				needs = append(needs, guard.filled(m.binding))
			}
			found = append(found, firing{move, g.produce(t, slices.Clone(left), taken, m.binding), all(needs...)})
			return
		}
		in := t.inputs[i]
		for j := range left {
			if int(left[j].place) == in.place && left[j].count > 0 && (!in.repeats || j >= taken[i-1]) {
				left[j].count, taken[i] = left[j].count-1, j
				m.extend(in.pattern, g.graphs[left[j].graph], func(wider match) { take(i+1, wider) })
				left[j].count++
			}
		}
	}
	take(0, match{})
	return found
}

// produce finishes a firing, in the order of the skeleton: resets come before all that is put.
func (g *game) produce(t *transition, left []token, taken []int, b binding) []token {
	for i := range left {
		if slices.Contains(t.resets, int(left[i].place)) {
			left[i].count = 0
		}
	}
	for i, in := range t.inputs {
		if in.stays {
			left[taken[i]].count++
		}
	}
	for _, out := range t.outputs {
		left = withToken(left, g.token(out.place, out.pattern.filled(b), out.weight))
	}
	return slices.DeleteFunc(left, func(t token) bool { return t.count == 0 })
}

// A successor is a firing with what is known after it. One that only learns something
// about the parameters is no move of the skeleton.
type successor struct {
	firing
	known      []int32
	onlyLearns bool
}

// successors lists the ways to leave a state, given the moves of its skeleton.
//
// A run that is stuck, or trapped in a loop, for only some values of the parameters must not
// seem to be freed by the others. So a state in which a guard is still open is split first,
// by a silent step to each answer. CTL asks what is still possible, and would see that
// choice. For it a run learns only the guards that it passes, or that it can pass none.
func (g *game) successors(from *state, moves []system.Move) (next []successor) {
	learning := func(c *condition) successor {
		return successor{firing{tokens: from.tokens}, g.knowing(from.known, c), true}
	}
	stuck := &condition{op: "&&"}
	for _, move := range moves {
		for _, f := range g.firings(from, move) {
			if !g.satisfiable(from.known, f.needs) {
				continue
			}
			if !g.lazy && g.satisfiable(from.known, not(f.needs)) {
				return []successor{learning(f.needs), learning(not(f.needs))}
			}
			next, stuck.args = append(next, successor{f, g.knowing(from.known, f.needs), false}), append(stuck.args, not(f.needs))
		}
	}
	if g.lazy && len(next) > 0 && g.satisfiable(from.known, stuck) {
		next = append(next, learning(all(stuck.args...)))
	}
	return next
}
