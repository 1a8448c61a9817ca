package timed

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A schedule has the constraints on the moments of a path. Moment 0 is its start, and
// moment i+1 that of move i.
type schedule struct {
	constraints []constraint // in the order of the path
	// states has the packed state after each moment, and oldest the first moment from
	// which one of its clocks has been running.
	states []string
	oldest []int
	steps  []system.StepID
	// outcome is that of the last state.
	outcome system.Outcome
}

// A constraint says that the moment to is at most so long after from.
type constraint struct {
	from, to int
	most     ticks
}

// schedule replays moves, of which none is the step Late.
func (l *layer) schedule(moves []system.Move) *schedule {
	c, s, started := &schedule{outcome: system.Endless}, l.start(nil), map[int64]int{}
	for now := 0; ; now++ {
		oldest := now + 1
		for _, t := range s.timers {
			if t.fresh {
				started[t.key] = now
			}
			if t.index != 0 {
				oldest = min(oldest, started[t.key])
			}
		}
		c.states, c.oldest = append(c.states, string(s.Pack(nil))), append(c.oldest, oldest)
		if now == len(moves) {
			break
		}
		c.add(now+1, now, 0)
		if s.urgent {
			c.add(now, now+1, 0)
		}
		for _, t := range s.timers {
			if t.index != 0 {
				c.add(started[t.key], now+1, t.most)
			}
		}
		if at, _, least := s.guard(moves[now]); least > 0 {
			c.add(now+1, started[s.timers[at].key], -least)
		}
		c.steps = append(c.steps, moves[now].Step)
		s.Apply(moves[now])
	}
	if len(s.State.Moves(nil)) == 0 {
		c.outcome = s.Outcome()
	}
	return c
}

func (c *schedule) add(from, to int, most ticks) {
	c.constraints = append(c.constraints, constraint{from, to, most})
}

// relax applies a rule to the constraints until it changes nothing, as Bellman and Ford
// do. Going to and fro along the path settles a chain in one round.
func (c *schedule) relax(rule func(constraint) (changed bool)) {
	for changed := true; changed; {
		changed = false
		for _, k := range c.constraints {
			changed = rule(k) || changed
		}
		for _, k := range slices.Backward(c.constraints) {
			changed = rule(k) || changed
		}
	}
}

// longest returns the most time that can lie between two moments.
func (c *schedule) longest(from, to int) ticks {
	after := slices.Repeat([]ticks{unbounded}, len(c.states))
	after[from] = 0
	c.relax(func(k constraint) bool {
		tighter := after[k.from] != unbounded && after[k.from]+k.most < after[k.to]
		if tighter {
			after[k.to] = after[k.from] + k.most
		}
		return tighter
	})
	return after[to]
}

// earliest returns the least time of each moment.
func (c *schedule) earliest() []ticks {
	times := make([]ticks, len(c.states))
	c.relax(func(k constraint) bool {
		later := times[k.to]-k.most > times[k.from]
		if later {
			times[k.from] = times[k.to] - k.most
		}
		return later
	})
	return times
}

// round returns the time of a stretch between two moments that can be repeated without
// end, or 0. It leads back to its state and zone, and no clock outlasts it.
func (c *schedule) round(times []ticks, from, to int) ticks {
	first := map[string]int{}
	for now := from; now < to; now++ {
		before, seen := first[c.states[now]]
		if !seen {
			first[c.states[now]] = now
		} else if c.oldest[now] > before && times[now] > times[before] {
			return times[now] - times[before]
		}
	}
	return 0
}
