package rules

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules/monitor"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Move names a step, or the end of a run, in terms that outlast changes elsewhere in the process.
type Move string

// A Walk is the beginning of a run that somebody chooses step by step.
type Walk struct {
	Run *result.Run
	// Taken is how many of the moves could be made.
	Taken int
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

	// letter is the step's ID, or the [endLetter] of an outcome.
	letter int
}

// A Standing says how a rule is doing.
type Standing struct {
	Rule string
	// State is "kept so far", "waiting", "kept", "broken" or "not judged".
	State string
	// Notes say what it waits for, or why it is broken or not judged.
	Notes []string
}

// Walk makes the moves from the start of the unreduced model, as far as they are
// possible. Rules differ in the runs that they judge, so the model is walked under
// the settings of each, and a move is possible if it is so under any.
func (s *Subject) Walk(ctx context.Context, moves []Move) (walk *Walk, err error) {
	defer source.Guard(s.File, &err)
	var bindings []*Binding
	for _, b := range s.Rules {
		if b.Pattern != nil {
			bindings = append(bindings, b.Instances()...)
		}
	}
	sim := simulation{model: s.Model, watch: watched(bindings), walkers: map[walkerKey]*walker{}}
	if _, err := sim.walker(ctx, s.Config, s.Config.Faults.OrExpected(), ""); err != nil {
		return nil, err
	}
	judges := make([]judge, len(bindings))
	for i, b := range bindings {
		judges[i], err = sim.judge(ctx, b)
		if err != nil {
			return nil, b.Rule.Blame(s, err)
		}
	}
	walk = &Walk{Choices: sim.choices()}
	trace := &engine.Trace{Run: &system.Run{Loop: -1}, Decisive: -1, Partial: true}
	for _, move := range moves {
		i := slices.IndexFunc(walk.Choices, func(c Choice) bool { return c.Move == move })
		if i < 0 || ctx.Err() != nil {
			break
		}
		letter := walk.Choices[i].letter
		if letter < 0 {
			trace.Outcome, trace.Partial = outcomeOf(letter), false
		} else {
			trace.Steps = append(trace.Steps, system.StepID(letter))
		}
		walk.Taken++
		for _, w := range sim.walkers {
			w.take(letter, walk.Taken)
		}
		walk.Choices = sim.choices()
	}
	if model, ok := s.Model.(system.Determinate); ok {
		trace.Values = model.ValuesAlong(trace.Steps)
	}
	walk.Run = s.Narrate(trace)
	for _, w := range sim.walkers {
		walk.Incomplete = walk.Incomplete || w.incomplete
	}
	for _, j := range judges {
		walk.Rules = append(walk.Rules, j.standing(trace))
	}
	return walk, ctx.Err()
}

func outcomeOf(letter int) system.Outcome { return system.Outcome(endLetter(0) - letter) }

// watched lists the steps that the rules name, some of which occur only then.
func watched(bindings []*Binding) []system.StepID {
	var steps []system.StepID
	for _, b := range bindings {
		steps = append(steps, b.Pattern.Resolve(b.Pattern.Unless).Steps...)
		for p := range b.Pattern.Expr.Patterns() {
			steps = append(steps, b.Pattern.Resolve(slices.Concat(p.Events()...)).Steps...)
		}
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// A simulation has a walker for each set of runs that some rule judges.
type simulation struct {
	model   system.Model
	watch   []system.StepID
	walkers map[walkerKey]*walker
}

type walkerKey struct {
	faults system.Faults
	given  string
	bounds system.Bounds
	data   bool
}

func (sim *simulation) walker(ctx context.Context, config engine.Config, faults system.Faults, given string) (*walker, error) {
	key := walkerKey{faults, given, config.Bounds, config.Data}
	if sim.walkers[key] == nil {
		config.Faults = faults
		sys, err := sim.model.System(ctx, config.Query(given, sim.watch))
		if err != nil {
			return nil, err
		}
		sim.walkers[key] = newWalker(sim.model.Info(), sys)
	}
	return sim.walkers[key], nil
}

// choices lists the next steps, those that make something fail last.
func (sim *simulation) choices() []Choice {
	letters := map[int]bool{}
	for _, w := range sim.walkers {
		for letter := range w.next {
			letters[letter] = true
		}
	}
	var plain, faults []Choice
	seen := map[string]int{}
	for _, letter := range slices.Sorted(maps.Keys(letters)) {
		if letter < 0 {
			step := endStep(outcomeOf(letter))
			plain = append(plain, Choice{Move(step.Event), step, letter})
			continue
		}
		s := &sim.model.Info().Steps[letter]
		step, list := newStep(s), &plain
		if s.Injected {
			list = &faults
		}
		key := fmt.Sprintln(s.At.Key, step.Event, step.Text)
		seen[key]++
		*list = append(*list, Choice{Move(fmt.Sprint(key, seen[key])), step, letter})
	}
	return append(plain, faults...)
}

// A judge follows one rule.
type judge struct {
	*Binding
	mode system.Faults
	// possible has the runs of its fault mode, and judged those of them that obey given:.
	// Under auto, the runs that inFull lacks have died of an unforeseen fault.
	possible, judged, inFull *walker
}

func (sim *simulation) judge(ctx context.Context, b *Binding) (j judge, err error) {
	j = judge{Binding: b, mode: b.Pattern.Mode(b.Config.Faults)}
	widest, strict := j.mode, j.mode
	if j.mode == system.AutoFaults {
		widest, strict = system.AllFaults, system.CaughtFaults
	}
	j.possible, err = sim.walker(ctx, b.Config, widest, "")
	if err != nil {
		return j, err
	}
	j.judged, err = sim.walker(ctx, b.Config, widest, b.Pattern.Given)
	if err != nil {
		return j, err
	}
	j.inFull, err = sim.walker(ctx, b.Config, strict, "")
	return j, err
}

func (j judge) standing(t *engine.Trace) Standing {
	name := j.Rule.Name
	if j.Instance != "" {
		name += " (" + j.Instance + ")"
	}
	state, notes := j.state(t)
	return Standing{name, string(state), notes}
}

func (j judge) state(t *engine.Trace) (monitor.State, []string) {
	unjudged := func(format string, args ...any) (monitor.State, []string) {
		return monitor.NotJudged, []string{fmt.Sprintf(format, args...)}
	}
	m := j.watch(j.Pattern.Expr, t.Steps)
	narrate(j.info, &engine.Trace{Run: t.Run, Decisive: -1, Partial: true}, m)
	repairable := m.State() != monitor.Broken
	if !t.Partial {
		m.Advance(endLetter(t.Outcome), false)
		m.End(t.Outcome.String())
	}
	died := j.inFull.left > 0 && !t.Partial && t.Outcome != system.Completed && t.Outcome != system.Handled
	switch state := m.State(); {
	case j.possible.left > 0:
		return unjudged("step %d cannot happen under this rule's bounds and faults: %v", j.possible.left, j.mode)
	case j.judged.left > 0:
		return unjudged("step %d cannot happen given %s", j.judged.left, j.Pattern.Given)
	case m.Excused() && j.IsRestricted():
		return unjudged("the run has a step that never-fails, assume or unless rules out")
	case m.Excused():
		return unjudged("the run has %v", j.Pattern.Unless)
	case state == monitor.NotJudged:
		return unjudged("the outcome is %v", t.Outcome)
	case state == monitor.Broken && died && repairable:
		return unjudged("the run died of an unforeseen fault while the rule could still be kept")
	case j.Rule.HasDeadline() && (state == monitor.Kept || state == monitor.Broken && j.Pattern.Expr.Op != propols.Leaf):
		return unjudged("a walk has no clock, so only the results judge the deadline")
	case state == monitor.Broken:
		return state, []string{j.why(m, t.Steps)}
	case state == monitor.Kept:
		return state, nil
	}
	return m.State(), m.Waiting()
}

// why puts a SeparateFrom in the user's words, and not in those of its parts.
func (j judge) why(m *monitor.Monitor, steps []system.StepID) string {
	var broken []string
	for part, separation := range j.separations {
		pm := j.watch(&propols.Expr{Pattern: part}, steps)
		for _, id := range steps {
			pm.Advance(int(id), false)
		}
		if !pm.Value() {
			broken = append(broken, "one person may have performed both sides of “"+separation.sentence+"”")
		}
	}
	if len(broken) > 0 {
		return slices.Min(broken)
	}
	return m.Why()
}
