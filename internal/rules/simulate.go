package rules

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules/monitor"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Move is a step of the model or, if negative, the end of the run with some outcome.
type Move int

// A Walk is the beginning of a run that somebody chooses step by step.
type Walk struct {
	Run *result.Run
	// Choices are the ways to go on. There are none once the run has ended.
	Choices []Choice
	// Incomplete is set if a bound or a limit may have hidden some choices.
	Incomplete bool
	// Rules has the pattern rules, in order.
	Rules []Standing
}

// A Choice is a possible next step.
type Choice struct {
	Move Move
	Step result.Step
}

// A Standing says how a rule is doing.
type Standing struct {
	Rule string
	// State is "kept so far", "waiting", "kept", "broken" or "not judged".
	State string
	// Notes say what it waits for, or why it is broken.
	Notes []string
}

// ErrNoSuchRun says that the model cannot make the moves that were asked for.
var ErrNoSuchRun = errors.New("the process has no run that starts with these steps")

// maxPossible is how many states a walk keeps open at once. They differ in
// bookkeeping and in data, which the user does not choose.
const maxPossible = 2000

// Walk makes the moves from the start of the unreduced model.
func (s *Subject) Walk(ctx context.Context, moves []Move) (walk *Walk, err error) {
	defer source.Guard(s.File, &err)
	sys, err := s.Model.System(ctx, s.Config.Query("", s.watched()))
	if err != nil {
		return nil, err
	}
	w := simulator{info: s.Model.Info(), state: sys.Start()}
	next := w.successors([]string{string(w.state.Pack(nil))})
	trace := &engine.Trace{Run: &system.Run{Loop: -1}, Decisive: -1, Partial: true}
	for _, move := range moves {
		states, ok := next[move]
		if !ok || ctx.Err() != nil {
			return nil, errors.Join(ErrNoSuchRun, ctx.Err())
		}
		next = w.successors(states)
		if move < 0 {
			trace.Outcome, trace.Partial = system.Outcome(endLetter(0)-int(move)), false
		} else {
			trace.Steps = append(trace.Steps, system.StepID(move))
		}
	}
	walk = &Walk{Run: s.Narrate(trace), Incomplete: w.incomplete}
	for _, move := range slices.Sorted(maps.Keys(next)) {
		walk.Choices = append(walk.Choices, Choice{Move: move, Step: w.describe(move)})
	}
	for _, b := range s.Rules {
		if b.Pattern != nil {
			walk.Rules = append(walk.Rules, b.standing(trace))
		}
	}
	return walk, nil
}

// watched lists the steps that the pattern rules name, some of which occur only then.
func (s *Subject) watched() []system.StepID {
	var steps []system.StepID
	for _, b := range s.Rules {
		if b.Pattern == nil {
			continue
		}
		steps = append(steps, b.Pattern.Resolve(b.Pattern.Unless).Steps...)
		for p := range b.Pattern.Expr.Patterns() {
			steps = append(steps, b.Pattern.Resolve(slices.Concat(p.Events()...)).Steps...)
		}
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

type simulator struct {
	info       *system.Info
	state      system.State
	incomplete bool
}

// successors returns where each move leads from any of the packed states, after
// any number of silent steps.
func (w *simulator) successors(from []string) map[Move][]string {
	next, seen := map[Move][]string{}, map[string]bool{}
	var queue []string
	reach := func(packed string) {
		switch {
		case seen[packed]:
		case len(queue) == maxPossible:
			w.incomplete = true
		default:
			seen[packed], queue = true, append(queue, packed)
		}
	}
	for _, packed := range from {
		reach(packed)
	}
	for i := 0; i < len(queue); i++ {
		w.state.Load([]byte(queue[i]))
		moves := w.state.Moves(nil)
		w.incomplete = w.incomplete || w.state.Bounded()
		if len(moves) == 0 {
			next[Move(endLetter(w.state.Outcome()))] = nil
		}
		for _, m := range moves {
			w.state.Apply(m)
			packed := string(w.state.Pack(nil))
			if w.info.Steps[m.Step].Kind == system.Silent {
				reach(packed)
			} else {
				next[Move(m.Step)] = append(next[Move(m.Step)], packed)
			}
			w.state.Revert()
		}
	}
	return next
}

func (w *simulator) describe(move Move) result.Step {
	if move < 0 {
		return endStep(system.Outcome(endLetter(0) - int(move)))
	}
	return newStep(&w.info.Steps[move])
}

func (b *Binding) standing(t *engine.Trace) Standing {
	m := b.watch(b.Rule.Expr, t.Steps)
	narrate(b.info, t, m)
	state := m.State()
	var notes []string
	switch {
	case m.Excused():
		notes = []string{"the run has " + b.Pattern.Unless.String()}
	case state == monitor.NotJudged:
		notes = []string{"the outcome is " + t.Outcome.String()}
	case state == monitor.Broken && b.Rule.Given.Value != "":
		notes = []string{m.Why(), "this counts only if " + b.Rule.Given.Value}
	case state == monitor.Broken:
		notes = []string{m.Why()}
	case state != monitor.Kept:
		notes = m.Waiting()
	}
	return Standing{b.Rule.Name, string(state), notes}
}
