// Package timed adds a clock to a model. It is a layer over the System seam: its
// states are those of the model, each with a zone of clock values, and its paths are
// exactly the model's that some timing allows. A zone costs the same whatever the
// unit of time.
//
// It also measures one deadline, and has a step of its own at which that passes.
// So an untimed search finds the runs that are too slow.
package timed

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Model is a model with a clock. Unlike other models it belongs to one goroutine.
type Model struct {
	inner     system.Model
	info      system.Info
	durations map[int]time.Duration
	// slow lists the steps at the activities that can take time.
	slow []system.StepID

	deadline *Deadline
	longest  ticks
}

// New wraps a model. durations has, by activity ID, the longest that calls take.
func New(m system.Model, durations map[int]time.Duration) *Model {
	t := &Model{inner: m, info: *m.Info(), durations: durations}
	slow, tasks := map[*system.Activity]bool{}, map[*system.Activity]bool{}
	for _, s := range t.info.Steps[1:] {
		tasks[s.At] = tasks[s.At] || s.Kind == system.Task
		slow[s.At] = slow[s.At] || s.Slow || durations[s.At.ID] > 0 ||
			s.Kind == system.Receive || s.Kind == system.Alarm || s.Kind == system.Recovery
	}
	for id, s := range t.info.Steps {
		if tasks[s.At] || slow[s.At] && !s.OnDemand {
			t.slow = append(t.slow, system.StepID(id))
		}
	}
	t.info.Steps = append(slices.Clip(t.info.Steps), system.Step{At: t.info.Activities[0]})
	return t
}

// Info is that of the model, with one more step.
func (m *Model) Info() *system.Info { return &m.info }

// Late is the step at which the deadline passes. It occurs at most once in a path, and
// in no lifted run.
func (m *Model) Late() system.StepID { return system.StepID(len(m.info.Steps) - 1) }

// Measure sets the deadline for the Systems to come. With nil there is none.
func (m *Model) Measure(d *Deadline) { m.deadline, m.longest = d, 0 }

// Longest is the most time that an answer has been awaited, up to the limit, in
// the states reached since Measure.
func (m *Model) Longest() time.Duration { return m.longest.duration() }

// System implements [system.Model]. A slice stays exact, because all that takes time is
// watched: a summary stands for steps that take none. Stubborn sets do not, since
// steps that are independent without a clock are not with one.
func (m *Model) System(ctx context.Context, q system.Query) (system.System, error) {
	watch := slices.Concat(q.Watch, m.slow, m.deadline.steps())
	slices.Sort(watch)
	q.Watch = slices.DeleteFunc(slices.Compact(watch), func(s system.StepID) bool { return s == m.Late() })
	q.Timed, q.Unordered, q.Reduce = true, false, q.Reduce&^system.Stubborn
	inner, err := m.inner.System(ctx, q)
	if err != nil {
		return nil, err
	}
	if _, ok := inner.Start().(system.Clocked); !ok || m.info.Language == system.Net {
		return nil, errors.New("it says nothing about time, so Within cannot be judged; leave it out with applies-to")
	}
	return &layer{model: m, inner: inner, watched: q.Watch, deadline: m.deadline}, nil
}

// A layer is the System of a Model.
type layer struct {
	model    *Model
	inner    system.System
	watched  []system.StepID
	deadline *Deadline
}

// Start implements [system.System].
func (l *layer) Start() system.State { return l.start(l.deadline) }

// OverApproximates implements [system.Lifter].
func (l *layer) OverApproximates() bool { return system.OverApproximates(l.inner) }
