package bpel

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/lts"
)

// LTSOptions say which runs a transition system has.
type LTSOptions struct {
	// Faults is "none", "expected" or "all". The default, "all", leaves out no run.
	Faults string
	// MaxStates, unless zero, is the most states that may be explored.
	MaxStates int
}

// An Event is what a label stands for.
type Event struct {
	// Name is spelt as in a rule, such as "invoke:bank.pay" or "end:completed".
	Name string
	// Request says that it is a receive, an invoke or a call.
	Request bool
}

// Behaviour is the transition system of a process, with the meaning of its labels.
type Behaviour struct {
	*lts.LTS
	// Events is indexed by label.
	Events []Event
	// Bounded says that a modelling bound, such as that on the instances of an
	// event handler, was reached, so that some runs may be missing.
	Bounded bool
}

// LTS explores every state of the process. Messages, calls and faults are
// visible, and all other steps silent. Each run ends with an "end:" event, which
// is "end:endless" in a loop that cannot be left. Values are not followed: a
// condition that is no constant can go either way.
//
// No reduction is applied, so parallel branches multiply the states. Package
// check decides far larger processes.
func (p *Process) LTS(ctx context.Context, opts LTSOptions) (*Behaviour, error) {
	faults, ok := system.ParseFaults(cmp.Or(opts.Faults, "all"))
	if !ok || faults == system.AutoFaults {
		return nil, fmt.Errorf("faults must be none, expected or all, not %q", opts.Faults)
	}
	m := system.ModelOf(p)
	b := &Behaviour{}
	labels, visible := b.label(m.Info().Steps)
	sys, err := m.System(ctx, system.Query{Faults: faults, Preserve: system.Preserve{Watch: visible}})
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	budget := graph.NewBudget(ctx, graph.Limits{MaxStates: opts.MaxStates})
	defer budget.Close()
	space, err := graph.Explore(sys, budget)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	b.Bounded = space.Bounded
	b.LTS, err = lts.New(transitions(space, labels), append(make([]bool, space.Len()), true))
	return b, err
}

// label fills Events, in which each outcome has its own number, and returns the
// label of each step.
func (b *Behaviour) label(steps []system.Step) (labels []fsa.Letter, visible []system.StepID) {
	for _, outcome := range system.OutcomeNames {
		b.Events = append(b.Events, Event{Name: "end:" + outcome})
	}
	labels = slices.Repeat([]fsa.Letter{lts.Silent}, len(steps))
	letters := map[Event]fsa.Letter{}
	for i, s := range steps {
		isAnswer := s.Kind == system.Response && s.At.Port != nil && s.At.Port.TwoWay
		if !s.IsListed() && !isAnswer && s.Kind != system.Fault {
			continue
		}
		event := Event{Name: s.Event(), Request: s.IsRequest()}
		if _, known := letters[event]; !known {
			letters[event] = fsa.Letter(len(b.Events))
			b.Events = append(b.Events, event)
		}
		labels[i], visible = letters[event], append(visible, system.StepID(i))
	}
	return labels, visible
}

// transitions leads every run to one more state than the space has.
func transitions(space *graph.Space, labels []fsa.Letter) []lts.Transition {
	g, end := space.Graph(), lts.State(space.Len())
	var all []lts.Transition
	for s := range end {
		for e := g.First[s]; e < g.First[s+1]; e++ {
			all = append(all, lts.Transition{From: s, Label: labels[space.Step[e]], To: g.To[e]})
		}
		if space.IsFinal(s) {
			all = append(all, lts.Transition{From: s, Label: fsa.Letter(space.At(s).Outcome()), To: end})
		}
	}
	for _, s := range slices.Concat(g.Traps()...) {
		all = append(all, lts.Transition{From: s, Label: fsa.Letter(system.Endless), To: end})
	}
	return all
}
