package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules/monitor"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A result shows runs for this many findings, and past the first only while
// they stay within so many steps, which keeps a report linear in its input.
// More than manyRules rules share the steps of that many.
const (
	maxRuns     = 10
	maxRunSteps = 5000
	manyRules   = 20
)

// HasRoom reports whether one result may show so many runs, with so many steps in all.
func (s *Subject) HasRoom(runs, steps int) bool {
	return runs <= maxRuns && steps <= maxRunSteps*manyRules/max(len(s.Rules), manyRules)
}

// Describe words a finding of a built-in check and, if withRun is set, its run.
func (s *Subject) Describe(f *engine.Finding, withRun bool) (string, *result.Run) {
	message := AsSentence(f.Message)
	if !withRun || f.Trace == nil {
		return message, nil
	}
	run := s.Narrate(f.Trace)
	remarkOnDecisive(run, message)
	return message, run
}

// Narrate puts a trace into words, with no rule in mind.
func (s *Subject) Narrate(t *engine.Trace) *result.Run { return narrate(s.Model.Info(), t, nil) }

// narrate leaves out the silent steps. Unless it is nil, m follows the run.
func narrate(info *system.Info, t *engine.Trace, m *monitor.Monitor) *result.Run {
	run := &result.Run{Outcome: t.Outcome, Partial: t.Partial, Decisive: -1, Loop: -1, Assumed: t.Assumed, Waits: t.Waits}
	tokens := t.Tokens
	// moveTokens gives the changes up to a step of the trace to the last step that is shown.
	moveTokens := func(step int) {
		to := &run.Tokens
		if len(run.Steps) > 0 {
			to = &run.Steps[len(run.Steps)-1].Tokens
		}
		for ; len(tokens) > 0 && tokens[0].Step <= step; tokens = tokens[1:] {
			*to = append(*to, tokens[0])
		}
	}
	moveTokens(-1)
	values := slices.Clone(t.Values)
	slices.SortStableFunc(values, func(a, b system.Value) int { return a.Step - b.Step })
	var waiting []string
	if m != nil {
		waiting = m.Waiting()
	}
	at := 0
	add := func(step result.Step, letter int, request bool) {
		if t.Clock != nil {
			step.Clock = &t.Clock[at]
		}
		if m != nil {
			effect := m.Step(letter, request)
			step.Matches, step.Remark = effect.Matches, effect.Remark
			if effect.Changed {
				waiting = m.Waiting()
			}
		}
		if at < len(t.Parts) {
			waiting = t.Parts[at]
		}
		step.Waiting = waiting
		run.Steps = append(run.Steps, step)
	}
	for i, id := range t.Steps {
		s := &info.Steps[id]
		if i == t.Loop && (t.Outcome == system.Endless || t.Partial) {
			run.Loop = len(run.Steps)
		}
		at = i
		if s.Kind != system.Silent {
			add(newStep(s), int(id), s.IsRequest())
		}
		moveTokens(i)
		last := len(run.Steps) - 1
		for ; last >= 0 && len(values) > 0 && values[0].Step <= i; values = values[1:] {
			run.Steps[last].Values = append(run.Steps[last].Values, values[0])
		}
		if i == t.Decisive {
			run.Decisive = last
		}
		run.NeedsFault = run.NeedsFault || s.Injected
	}
	if t.Outcome != system.Endless && !t.Partial {
		at = len(t.Steps)
		add(endStep(t.Outcome), endLetter(t.Outcome), false)
		if m != nil {
			m.End(t.Outcome.String())
		}
	}
	if t.Decisive >= len(t.Steps) {
		run.Decisive = len(run.Steps) - 1
	}
	return run
}

func newStep(s *system.Step) result.Step {
	return result.Step{Event: s.Event(), Activity: s.At, Step: s, Text: describe(s)}
}

func endStep(o system.Outcome) result.Step {
	return result.Step{Event: "end:" + o.String(), Text: describeEnd(o)}
}

// remarkOnDecisive gives the decisive step its remark.
func remarkOnDecisive(r *result.Run, message string) {
	if r.Decisive >= 0 {
		r.Steps[r.Decisive].Remark = strings.TrimSuffix(message, ".")
	}
}

// endLetter numbers the ends apart from the steps.
func endLetter(o system.Outcome) int { return -1 - int(o) }

// watch returns a monitor of a part of the rule, for a run of these steps.
// Leaving out the others keeps many findings on a large model cheap.
func (b *Binding) watch(expr *propols.Expr, steps []system.StepID) *monitor.Monitor {
	occurs := make(map[system.StepID]bool, len(steps))
	for _, id := range steps {
		occurs[id] = true
	}
	rule := b.Rule.monitored()
	rule.Expr = expr
	return monitor.New(rule, func(event propols.Event) []int {
		match := b.Pattern.Resolve(event)
		var letters []int
		for _, id := range match.Steps {
			if occurs[id] {
				letters = append(letters, int(id))
			}
		}
		for _, o := range match.Ends {
			letters = append(letters, endLetter(o))
		}
		return letters
	})
}

// Describe words a finding of a user's rule.
func (b *Binding) Describe(f *engine.Finding, withRun bool) (string, *result.Run) {
	message := AsSentence(cmp.Or(f.Message, "the formula is false at the start of the process"))
	var m *monitor.Monitor
	if b.Pattern != nil {
		expr := b.Pattern.Expr
		message = "The rule is false of a run."
		if f.Pattern != nil {
			expr, message = &propols.Expr{Pattern: b.brokenHalf(f)}, "A run breaks “"+f.Pattern.String()+"” here."
		}
		if f.Trace != nil && (withRun || len(f.Trace.Steps) <= maxRunSteps/maxRuns && f.Pattern != nil) {
			m = b.watch(expr, f.Trace.Steps)
		}
	}
	if f.Trace == nil || m == nil && !withRun {
		return message, nil
	}
	run := narrate(b.info, f.Trace, m)
	if f.Message != "" {
		message = AsSentence(f.Message)
	} else if m != nil && !m.Value() {
		message = AsSentence(m.Why())
	}
	if run.Outcome == system.Endless && !run.Partial {
		message += " The run is caught in a loop that it can never leave."
	}
	remarkOnDecisive(run, message)
	if !withRun {
		return message, nil
	}
	return message, run
}

// brokenHalf returns the finding's pattern. A PLeadsTo whose offender is only a
// P is cut down to LeadsTo, so that the message is about that activity even if
// the run has a Q too early as well.
func (b *Binding) brokenHalf(f *engine.Finding) *propols.Pattern {
	p, t := *f.Pattern, f.Trace
	if p.Kind == patterns.PLeadsTo && t != nil && t.Offence >= 0 && t.Offence < len(t.Steps) {
		isOffence := func(e propols.Event) bool { return slices.Contains(b.Pattern.Resolve(e).Steps, t.Steps[t.Offence]) }
		if !slices.ContainsFunc(p.Q, isOffence) && slices.ContainsFunc(p.P, isOffence) {
			p.Kind = patterns.LeadsTo
		}
	}
	return &p
}

func (b *Binding) witness(t *engine.Trace) *result.Run {
	var m *monitor.Monitor
	if b.Pattern != nil {
		m = b.watch(b.Pattern.Expr, t.Steps)
	}
	run := narrate(b.info, t, m)
	run.Decisive = -1
	return run
}

var openers = strings.Fields("a after an before both each either every in it no nobody none the this what whenever")

// AsSentence ends a text with a full stop, and gives it a capital if it starts
// with a word that is no name.
func AsSentence(text string) string {
	if first, _, _ := strings.Cut(text, " "); slices.Contains(openers, first) {
		r, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(r)) + text[size:]
	}
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".?!") {
		return text
	}
	return text + "."
}
