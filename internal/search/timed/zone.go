package timed

import (
	"math"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Time is counted in whole ticks. All bounds are then closed, as "more than D" is
// "at least D and a tick", and closed bounds that can be met at all can be met by integers.
type ticks int64

// Tick is the least time that is told apart.
const Tick = time.Millisecond

const unbounded ticks = math.MaxInt64 / 4

func ticksBelow(d time.Duration) ticks { return ticks(d / Tick) }

func ticksAbove(d time.Duration) ticks {
	if d > system.LongestSpan {
		return unbounded
	}
	return ticksBelow(d + Tick - 1)
}

func (t ticks) duration() time.Duration {
	if t > ticksBelow(system.Forever) {
		return system.Forever
	}
	return time.Duration(t) * Tick
}

// A zone is a difference bound matrix: the entry i, j is the most that clock i can be
// ahead of clock j. Clock 0 is always zero. Every entry is as tight as it can be, so
// equal sets of values have equal matrices.
type zone struct {
	size   int
	bounds []ticks
}

func (z *zone) at(i, j int) ticks { return z.bounds[i*z.size+j] }

// constrain keeps the values with xi − xj ≤ bound, of which there must be some.
func (z *zone) constrain(i, j int, bound ticks) {
	if bound >= z.at(i, j) {
		return
	}
	for a := range z.size {
		for b := range z.size {
			if to, from := z.at(a, i), z.at(j, b); to != unbounded && from != unbounded {
				z.bounds[a*z.size+b] = min(z.at(a, b), to+bound+from)
			}
		}
	}
}

// allows reports whether some value has xi ≥ least and, unless k is 0, xk ≤ most.
func (z *zone) allows(i int, least ticks, k int, most ticks) bool {
	return z.at(i, 0) >= least && (k == 0 || -z.at(0, k) <= most && z.at(i, k) >= least-most)
}

// elapse lets any time pass.
func (z *zone) elapse() {
	for i := 1; i < z.size; i++ {
		z.bounds[i*z.size] = unbounded
	}
}

// forgetLeast adds the values in which a clock is less.
func (z *zone) forgetLeast(clock int) {
	for i := range z.size {
		if i != clock {
			z.bounds[i*z.size+clock] = z.at(i, 0)
		}
	}
}

// forgetMost adds the values in which a clock is more, up to a bound.
func (z *zone) forgetMost(clock int, most ticks) {
	for j := range z.size {
		if j != clock {
			z.bounds[clock*z.size+j] = most + z.at(0, j)
		}
	}
}

// rename makes z a zone whose clock i is the clock sources[i] of old. A source of 0 starts a clock.
func (z *zone) rename(old *zone, sources []int) {
	z.size, z.bounds = len(sources), z.bounds[:0]
	for _, i := range sources {
		for _, j := range sources {
			z.bounds = append(z.bounds, old.at(i, j))
		}
	}
}
