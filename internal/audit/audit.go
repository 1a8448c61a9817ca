// Package audit judges the cases of an event log by the rules that are proved of
// models, and asks whether they are runs of a model.
//
// A log is presented as a model with a step for each activity, so that rules are
// bound to it as to any other. One pass over its cases then answers all questions.
package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/eventlog"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// An Audit is that of one log. Bind rules to its Subject, ask the questions, and then call Run.
type Audit struct {
	Subject *rules.Subject

	log        *eventlog.Log
	model      system.Model // or nil
	naming     *naming
	attributes []string
	// performers are the log's resources, with one spelling for each person.
	performers []string
	// ends marks the letters that end a case. If it is nil, all cases have ended.
	ends     []bool
	answers  []*Answer
	calendar calendar
	// sizes counts the cases of each variant.
	sizes []int
}

// New returns the audit of a log that was read with these [eventlog.Options.Attributes]. The model may be nil.
func New(log *eventlog.Log, attributes []string, model *rules.Subject) *Audit {
	a := &Audit{log: log, attributes: attributes, calendar: newCalendar(log.First, log.Last), sizes: make([]int, log.Variants())}
	members := []rules.Member{{File: log.Path, Name: log.Name}}
	if model == nil {
		a.naming = newNaming(log, nil)
	} else {
		a.model, a.naming, members = model.Model, newNaming(log, model.Model.Info()), append(members, model.Members...)
	}
	a.Subject = rules.NewSubject(log.Path, a.naming)
	a.Subject.Members = members
	spelling := map[string]string{}
	for _, name := range log.Resources {
		if spelling[names.Fold(name)] == "" {
			spelling[names.Fold(name)] = name
		}
		a.performers = append(a.performers, spelling[names.Fold(name)])
	}
	return a
}

// EndAt leaves open the cases that have no such event, nor that of another call. It
// reports whether the event matches anything. The text is a name as it stands, or
// an event as the rules would have it.
func (a *Audit) EndAt(text string) (known bool) {
	if a.ends == nil {
		a.ends = make([]bool, len(a.naming.letters))
	}
	index := names.New(a.naming.info, nil)
	resolvers := []func(propols.Event) engine.Match{}
	for _, b := range a.Subject.Rules {
		if b.Pattern != nil {
			resolvers = append(resolvers, b.Pattern.Resolve)
		}
	}
	resolvers = append(resolvers, index.Resolve)
	events := []propols.Event{{{Name: text}}}
	if parsed, err := propols.ParseEvent(text); err == nil {
		events = append(events, parsed)
	}
	observable := a.naming.observable()
	for _, event := range events {
		for _, resolve := range resolvers {
			steps := resolve(event).Steps
			for _, l := range a.naming.matching(steps, nil) {
				a.ends[l] = true
			}
			if slices.ContainsFunc(steps, func(id system.StepID) bool { return observable[id] }) {
				return true
			}
		}
	}
	return false
}

// AskRule adds a pattern rule. The error is about its condition.
func (a *Audit) AskRule(b *rules.Binding) (answer *Answer, err error) {
	t := &tally{question: a.newRule(b), verbs: [2]string{"breaks the rule", "break the rule"}}
	if given := b.Rule.Given.Value; given != "" {
		t.given, err = compiler{a.log, a.attributes}.condition(given)
		if err != nil {
			return nil, err
		}
	}
	answer = a.ask(t)
	answer.conditions = b.Conditions()
	return answer, nil
}

// AskFit adds the question whether the cases are runs of the model. ctx and the budget limit the replay.
func (a *Audit) AskFit(ctx context.Context, config engine.Config, budget *graph.Budget) (*Answer, error) {
	t := &tally{verbs: [2]string{"leaves the model", "leave the model"}}
	switch f, err := a.newFit(ctx, config, budget); {
	case graph.IsLimit(err):
		t.limit = err.Error()
	case err != nil:
		return nil, err
	default:
		t.question = f
	}
	return a.ask(t), nil
}

func (a *Audit) ask(t *tally) *Answer {
	t.cases = result.Cases{Total: a.log.Cases, ByPeriod: make([]int, len(a.calendar.periods))}
	t.doubts, t.verdicts, t.variants = map[string]int{}, make([]verdict, a.log.Variants()), map[int]*violatingVariant{}
	a.answers = append(a.answers, &Answer{tally: t, audit: a})
	return a.answers[len(a.answers)-1]
}

// Run judges every case, and returns the entry of the report, as yet without results.
// It tells progress how many cases it has judged.
func (a *Audit) Run(ctx context.Context, progress func(done, total int)) (*result.Process, error) {
	l := a.log
	summary := &result.Log{
		SHA256: l.SHA256, Cases: l.Cases, Events: l.Events, Variants: l.Variants(),
		First: l.First.Local(), Last: l.Last.Local(), Periods: a.calendar.periods,
	}
	var t trace
	done := 0
	for c, err := range l.All() {
		if err != nil {
			return nil, fmt.Errorf("cannot read a temporary file: %w", err)
		}
		if done%256 == 0 {
			progress(done, l.Cases)
		}
		a.spell(c, &t)
		t.period = a.calendar.add(c.Events)
		if t.open {
			summary.Open++
		}
		a.sizes[c.Variant]++
		a.count(&t, graph.Stopped(ctx))
		done++
	}
	p := &result.Process{File: l.Path, Name: l.Name, Info: a.naming.info, Warnings: l.Warnings, Log: summary}
	if a.model != nil {
		p.Info, summary.Model = a.model.Info(), a.Subject.Members[1].File
		if strangers := a.naming.info.Activities[len(p.Info.Activities):]; len(strangers) > 0 {
			p.Warnings = append(p.Warnings, "the model has no activity "+titles(strangers))
		}
	}
	return p, nil
}

// titles quotes the names of the first few activities.
func titles(list []*system.Activity) string {
	var quoted []string
	for _, at := range list[:min(len(list), shownCases)] {
		quoted = append(quoted, "“"+at.Title()+"”")
	}
	if len(list) > shownCases {
		quoted = append(quoted, fmt.Sprintf("%d more that the log has", len(list)-shownCases))
	}
	return series(quoted, "or")
}

// IsOfModel reports whether the log has no model, or any activity of it.
func (a *Audit) IsOfModel() bool {
	return slices.ContainsFunc(a.naming.own, func(l int) bool { return a.naming.letters[l].at != nil && a.isModelled(a.naming.letters[l].at) })
}

// count puts a case to each question that nothing has stopped.
func (a *Audit) count(t *trace, stopped error) {
	for _, answer := range a.answers {
		if answer.limit != "" || answer.err != nil {
			continue
		}
		err := stopped
		if err == nil {
			err = answer.count(t)
		}
		if limit, ok := errors.AsType[*graph.LimitError](err); ok {
			answer.limit = limit.Reason
		} else {
			answer.err = err
		}
	}
}

// spell makes a trace of a case.
func (a *Audit) spell(c *eventlog.Case, t *trace) {
	*t = trace{Case: c, word: t.word[:0], open: a.ends != nil}
	for i, e := range c.Events {
		for _, l := range a.naming.spelling[e.Class] {
			t.word, t.open = append(t.word, occurrence{l, i}), t.open && !a.ends[l]
		}
	}
	if !t.open {
		t.word = append(t.word, occurrence{a.naming.end(), len(c.Events)})
	}
}

func (a *Audit) activity(e eventlog.Event) *system.Activity {
	return a.naming.letters[a.naming.own[e.Class]].at
}

// isModelled is false of an activity that the log has and its model lacks.
func (a *Audit) isModelled(at *system.Activity) bool {
	return a.model == nil || at == nil || at.ID < len(a.model.Info().Activities)
}

// newRun has a step for each event, and a last one that says whether the case has ended.
func (a *Audit) newRun(t *trace) *result.Run {
	run := &result.Run{Case: t.ID, Open: t.open, Partial: t.open, Decisive: -1, Loop: -1}
	for _, e := range t.Events {
		s := &a.naming.info.Steps[a.naming.letters[a.naming.own[e.Class]].steps[0]]
		step := result.Step{Event: s.Event(), Activity: s.At, Text: "is completed", Entry: &result.Entry{
			Location: result.Location{File: a.log.Path, Line: e.Line}, Time: e.Time.Local(), Resource: a.log.Resources[e.Resource],
		}}
		if a.log.Classes[e.Class].Transition == eventlog.Start {
			step.Text, step.Entry.Starts = "starts", true
		}
		if a.isModelled(s.At) {
			step.Step = s
		}
		run.Steps = append(run.Steps, step)
	}
	last := result.Step{Event: "end:completed", Text: "the case ends"}
	if t.open {
		last = result.Step{Event: "open", Text: "the case is still open where the log ends"}
	}
	run.Steps = append(run.Steps, last)
	return run
}
