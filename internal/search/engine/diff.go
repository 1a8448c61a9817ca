package engine

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/lts"
)

// A Difference is a run that one version of a process has and the other lacks.
type Difference struct {
	// Words are its listed steps and its outcome.
	Words []string
	Trace *Trace
}

// A version is one side of a comparison.
type version struct {
	*question
	whole   *explicit
	visible *lts.LTS
}

// A View is a model with a word for each step that tells runs apart, and "" for the others.
type View struct {
	Model system.Model
	Word  func(*system.Step) string
}

// Compare returns for each of two models a shortest run that only it has, or
// nil. Runs are told apart by their words and their outcome. given, unless empty,
// is a condition on the values received. bounded says that a modelling bound was met.
func Compare(ctx context.Context, views [2]View, cfg Config, given string) (only [2]*Difference, bounded bool, err error) {
	var v vocabulary
	var versions [2]version
	for i, view := range views {
		x := version{question: ask(ctx, view.Model, cfg)}
		x.opts = exactly(x.opts, system.Slice)
		x.opts.Given = given
		x.whole, x.visible, err = x.listing(&v, view.Word)
		x.budget.Close()
		if err != nil {
			return only, false, err
		}
		versions[i], bounded = x, bounded || x.result.Bounded
	}
	for i := range versions {
		only[i], err = versions[i].without(versions[1-i], &v)
		if err != nil {
			break
		}
	}
	return only, bounded, err
}

// A Behaviour is the transition system of a model, sliced to some of its steps.
// Its labels are steps, and after those the outcomes, which lead to the last state.
type Behaviour struct {
	*lts.LTS
	// Bounded says that a modelling bound was met.
	Bounded bool
	version version
}

// Explore builds the behaviour that has all orders of the watched steps.
func Explore(ctx context.Context, model system.Model, cfg Config, watch []system.StepID) (*Behaviour, error) {
	q := ask(ctx, model, cfg)
	defer q.budget.Close()
	q.opts = exactly(q.opts, system.Slice)
	q.opts.Watch = watch
	x, err := q.explore(q.opts)
	if err != nil {
		return nil, err
	}
	return &Behaviour{x.lts, q.result.Bounded, version{question: q, whole: x}}, nil
}

// Trace makes a run of the whole model out of a path from the first state to the
// last. Each choice is an index into the transitions from the state at hand.
func (b *Behaviour) Trace(choices []int) (*Trace, error) {
	x, state := b.version.whole, int32(0)
	edges := make([]int32, len(choices)-1)
	for i := range edges {
		edges[i] = x.space.Graph().First[state] + int32(choices[i])
		state = x.space.Graph().To[edges[i]]
	}
	return b.version.lift(&path{sys: x.sys, moves: x.space.Moves(edges), loop: -1, outcome: x.space.At(state).Outcome()})
}

// without looks for a run of x that y lacks. An endless run of x is cut off where
// it is trapped. Since y may take a few more laps until it is, it is enough that
// y can be past all hope of an end by then.
func (x version) without(y version, v *vocabulary) (*Difference, error) {
	endless := v.letter("=> " + system.Endless.String())
	mine, edges, err := x.ending(slices.Concat(x.whole.space.Graph().Traps()...), endless)
	if err != nil {
		return nil, err
	}
	theirs, _, err := y.ending(y.doomed(), endless)
	if err != nil {
		return nil, err
	}
	var automata [2]*fsa.DFA
	for i, l := range []*lts.LTS{mine, theirs} {
		automata[i], err = x.tdfa(l, len(v.words))
		if err != nil {
			return nil, err
		}
	}
	room := x.budget.Limits().MaxBytes / (8 * len(v.words))
	product, _, err := fsa.Product(automata[0], automata[1], func(a, b bool) bool { return a && !b }, room)
	if err != nil {
		return nil, asLimit(err)
	}
	word, found := product.Shortest()
	if !found {
		return nil, nil
	}
	d := &Difference{}
	for _, letter := range word {
		d.Words = append(d.Words, v.words[letter])
	}
	d.Trace, err = x.lift(x.pathOf(mine, edges, word, word[len(word)-1] == endless))
	return d, err
}

// ending adds a last letter after some states. It also returns the edge of the
// space behind each transition.
func (x version) ending(states []int32, letter fsa.Letter) (*lts.LTS, []int32, error) {
	slices.Sort(states)
	var transitions []lts.Transition
	var edges []int32
	end, known := int32(x.visible.States()-1), x.whole.edge
	for s := range end {
		from := x.visible.From(s)
		transitions, edges, known = append(transitions, from...), append(edges, known[:len(from)]...), known[len(from):]
		if _, ok := slices.BinarySearch(states, s); ok {
			transitions, edges = append(transitions, lts.Transition{From: s, Label: letter, To: end}), append(edges, -1)
		}
	}
	l, err := lts.New(transitions, append(make([]bool, end), true))
	return l, edges, err
}

// doomed lists the states from which no end can be reached.
func (x version) doomed() (states []int32) {
	space := x.whole.space
	back, _ := space.Graph().Reverse()
	hopeful := make([]bool, space.Len())
	var queue []int32
	for s := range int32(space.Len()) {
		hopeful[s] = space.IsFinal(s)
		if hopeful[s] {
			queue = append(queue, s)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, s := range back.Successors(queue[0]) {
			if !hopeful[s] {
				hopeful[s], queue = true, append(queue, s)
			}
		}
	}
	for s, ok := range hopeful {
		if !ok {
			states = append(states, int32(s))
		}
	}
	return states
}

func (x version) pathOf(l *lts.LTS, edgeOf []int32, word []fsa.Letter, endless bool) *path {
	transitions, _ := l.Path(word)
	space, last := x.whole.space, int32(0)
	edges := make([]int32, len(transitions)-1)
	for i := range edges {
		edges[i] = edgeOf[transitions[i]]
		last = space.Graph().To[edges[i]]
	}
	if endless {
		return lasso(x.whole.sys, space, edges, last, nil)
	}
	return &path{sys: x.whole.sys, moves: space.Moves(edges), loop: -1, outcome: space.At(last).Outcome()}
}
