package timed

import (
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Lift implements [system.Lifter]. The run has a clock. If a deadline is overdue in it,
// that wait is as long as it can be; all else happens as early as it can.
func (l *layer) Lift(moves []system.Move, loop int) (*system.Run, error) {
	late := slices.IndexFunc(moves, func(m system.Move) bool { return m.Step == l.model.Late() })
	if late >= 0 {
		moves = slices.Delete(slices.Clone(moves), late, late+1)
		if loop > late {
			loop--
		}
	}
	c := l.schedule(moves)
	run, err := system.Lift(l.model.inner.Info(), l.inner, moves, loop, c.outcome)
	if err != nil {
		return nil, err
	}
	overdue := l.overdue(c, late)
	if overdue != nil && overdue.Late {
		l.stretch(c, overdue)
	}
	times := c.earliest()
	moments := l.moments(c.steps, run.Steps)
	for _, moment := range moments {
		run.Clock = append(run.Clock, times[moment].duration())
	}
	if overdue != nil {
		overdue.Round = c.round(times, overdue.From, min(overdue.To, len(moves))).duration()
		overdue.From, _ = slices.BinarySearch(moments, overdue.From)
		overdue.To, _ = slices.BinarySearch(moments[:len(run.Steps)], overdue.To)
		run.Overdue = overdue
	}
	return run, nil
}

// overdue finds, in moments, the wait that is going on before the move late, or else
// the first that gets no answer. The end is the moment after the last.
func (l *layer) overdue(c *schedule, late int) *system.Overdue {
	d, now, from := l.deadline, l.deadline.first(), 0
	for i, step := range c.steps {
		next, begins := d.next(now, step)
		if now == pending && (next != pending || begins) {
			answered := !has(d.Close, step)
			if late >= 0 && i >= late || late < 0 && !answered {
				return &system.Overdue{From: from, To: i + 1, Late: late >= 0, Answered: answered}
			}
		}
		now = next
		if begins {
			from = i + 1
		}
	}
	if now != pending {
		return nil
	}
	return &system.Overdue{From: from, To: len(c.steps) + 1, Late: late >= 0, Answered: slices.Contains(d.Ends, c.outcome)}
}

// stretch makes an overdue wait as long as it can be. One without a bound is shown at twice the time allowed.
func (l *layer) stretch(c *schedule, o *system.Overdue) {
	to := min(o.To, len(c.steps))
	longest := c.longest(o.From, to)
	o.Longest = longest.duration()
	if longest == unbounded {
		longest = ticksBelow(max(2*min(l.deadline.Allowed, system.LongestSpan/2), time.Second))
	}
	c.add(to, o.From, -longest)
}

// moments returns the moment of each step of a lifted run, and of its end. A step that
// the path lacks takes no time, and gets the moment of the watched one before it.
func (l *layer) moments(path, run []system.StepID) []int {
	moments, now, same := make([]int, 0, len(run)+1), 0, slices.Equal(path, run)
	for _, step := range run {
		if same || has(l.watched, step) {
			now += slices.Index(path[now:], step) + 1
		}
		moments = append(moments, now)
	}
	return append(moments, len(path))
}
