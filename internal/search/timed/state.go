package timed

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A state is a cursor on the model's states, with the clocks that run there. Its zone
// has all values from when the state is entered until some move is due.
//
// No clock passes the greatest time of its moves, nor that of the deadline its limit
// unless the step Late follows. So there are finitely many zones.
type state struct {
	system.State
	model    *Model
	deadline *Deadline
	clocks
	loaded, spare clocks
	// urgent says that no time can pass in the state that was last entered.
	urgent  bool
	moves   []system.Move
	sources []int
}

// Toil implements [system.Toiler].
func (s *state) Toil() int { return system.Toil(s.State) }

type clocks struct {
	stage  stage
	timers []timer // sorted by key
	// The zone has a clock for each timer that counts, and then one for a pending deadline.
	zone zone
}

// A timer is the clock of the moves that have one [system.Delay.Clock].
type timer struct {
	key    int64
	tokens int
	round  round
	most   ticks
	// index is its clock in the zone, or 0 if it is due at once or never.
	index int
	// fresh says that the last move has started it.
	fresh bool
	// holdsBack says that one of its moves has a least time. Like fresh, it is not packed.
	holdsBack bool
}

type round uint8

const (
	firstRound round = iota
	laterRound
	// inherited is the round of a token that has waited behind an older one, for a time that is not known.
	inherited
)

func (l *layer) start(d *Deadline) *state {
	s := &state{State: l.inner.Start(), model: l.model, deadline: d}
	s.zone = zone{1, []ticks{0}}
	s.enter(d.first(), false, -1)
	s.loaded.copyFrom(&s.clocks)
	return s
}

func (c *clocks) copyFrom(from *clocks) {
	c.stage, c.timers = from.stage, append(c.timers[:0], from.timers...)
	c.zone = zone{from.zone.size, append(c.zone.bounds[:0], from.zone.bounds...)}
}

func (c *clocks) find(key int64) (int, bool) {
	return slices.BinarySearchFunc(c.timers, key, func(t timer, key int64) int { return cmp.Compare(t.key, key) })
}

// waited returns the clock of the deadline, or 0.
func (c *clocks) waited() int {
	if c.stage == pending {
		return c.zone.size - 1
	}
	return 0
}

func (s *state) limit() ticks {
	if s.stage != pending {
		return unbounded
	}
	return ticksBelow(s.deadline.Limit)
}

func (s *state) delay(m system.Move) system.Delay {
	d := s.State.(system.Clocked).Delay(m) //nolint:forcetypeassert // Model.System has seen to it
	if d.Call != nil {
		d.Span = system.Span{Max: s.model.durations[d.Call.ID]}
	}
	return d
}

func (r round) span(d system.Delay) system.Span {
	switch {
	case r == inherited:
		return system.Span{Max: d.Max}
	case r == laterRound && d.Again != nil:
		return *d.Again
	default:
		return d.Span
	}
}

// needsTimer is false of a move that is always due at once, or never.
func needsTimer(d system.Delay) bool {
	return d.Again != nil || d.Max > 0 && ticksAbove(d.Max) != unbounded
}

// guard returns the place of a move's timer or -1, its clock, and the least value of that.
// A move without a greatest time is let off its least, which adds runs.
func (s *state) guard(m system.Move) (at, clock int, least ticks) {
	d := s.delay(m)
	at, ok := s.find(d.Clock)
	if !ok || !needsTimer(d) {
		return -1, 0, 0
	}
	t := s.timers[at]
	if t.index == 0 {
		return at, 0, 0
	}
	return at, t.index, ticksBelow(t.round.span(d).Min)
}

// Moves lists the model's moves that can be taken before the deadline passes, and its passing.
func (s *state) Moves(buf []system.Move) []system.Move {
	s.moves = s.State.Moves(s.moves[:0])
	for _, m := range s.moves {
		if _, clock, least := s.guard(m); s.zone.allows(clock, least, s.waited(), s.limit()) {
			buf = append(buf, m)
		}
	}
	if s.stage == pending && s.zone.at(s.waited(), 0) > s.limit() || s.stage == unmeasured && s.deadline.Limit == 0 && len(s.moves) > 0 {
		buf = append(buf, system.Move{Step: s.model.Late()})
	}
	return buf
}

// Apply takes a move at any moment that is left for it.
func (s *state) Apply(m system.Move) {
	if m.Step == s.model.Late() {
		if s.stage == pending {
			s.zone.constrain(0, s.waited(), -s.limit()-1)
		}
		s.enter(over, false, -1)
		return
	}
	taken, clock, least := s.guard(m)
	s.zone.constrain(0, clock, -least)
	if s.stage == pending {
		s.zone.constrain(s.waited(), 0, s.limit())
		s.model.longest = max(s.model.longest, s.zone.at(s.waited(), 0))
	}
	s.State.Apply(m)
	next, begins := s.deadline.next(s.stage, m.Step)
	s.enter(next, begins, taken)
}

// enter sets the clocks for the model's state. taken is the place of the timer whose move has led there, or -1.
func (s *state) enter(next stage, begins bool, taken int) {
	s.clocks, s.spare = s.spare, s.clocks
	old := &s.spare
	if next == pending && s.deadline.Unmeasured {
		next, begins = unmeasured, false
	}
	s.stage = next
	s.listTimers(old, taken)
	s.sources = append(s.sources[:0], 0)
	for i := range s.timers {
		if t := &s.timers[i]; t.most != 0 && t.most != unbounded {
			s.sources, t.index = append(s.sources, t.index), len(s.sources)
		} else {
			t.index = 0
		}
	}
	if begins {
		s.sources = append(s.sources, 0)
	} else if next == pending {
		s.sources = append(s.sources, old.waited())
	}
	s.zone.rename(&old.zone, s.sources)
	if !s.urgent {
		s.zone.elapse()
	}
	for _, t := range s.timers {
		if t.index != 0 {
			s.zone.constrain(t.index, 0, t.most)
		}
	}
	for _, t := range s.timers {
		if t.index != 0 && !t.holdsBack {
			// No move waits for this clock, so a greater value allows nothing that a lesser one does not.
			s.zone.forgetMost(t.index, t.most)
		}
	}
	if next == pending {
		// Only how long the wait can be matters. A path that skips Late is still one of the model's.
		s.zone.forgetLeast(s.waited())
	}
}

// Stay returns the most time that can pass in a state of a Model's System.
func Stay(cursor system.State) time.Duration {
	s, most := cursor.(*state), unbounded //nolint:forcetypeassert // the caller's promise
	s.moves = s.State.Moves(s.moves[:0])
	for _, m := range s.moves {
		if d := s.delay(m); !needsTimer(d) && d.Max == 0 {
			return 0
		}
	}
	for _, t := range s.timers {
		if t.most != unbounded {
			most = min(most, t.most+s.zone.at(0, t.index))
		}
	}
	return most.duration()
}

// Frozen reports whether no time can pass in a trap of a Model's System, while a move
// waits for some to pass. If any of its states lets time pass, every run in the trap can
// come back there again and again.
func Frozen(space *graph.Space, trap []int32) (blocked bool) {
	for _, id := range trap {
		s := space.At(id).(*state) //nolint:forcetypeassert // the caller's promise
		if Stay(s) > 0 {
			return false
		}
		blocked = blocked || len(s.Moves(nil)) < len(s.moves)
	}
	return blocked
}

// listTimers gives each timer the index that it had in the old zone, or 0 if it starts.
func (s *state) listTimers(old *clocks, taken int) {
	s.moves = s.State.Moves(s.moves[:0])
	s.timers, s.urgent = s.timers[:0], len(s.moves) == 0
	for _, m := range s.moves {
		d := s.delay(m)
		if !needsTimer(d) {
			s.urgent = s.urgent || d.Max == 0
			continue
		}
		at, listed := s.find(d.Clock)
		if listed {
			s.timers[at].holdsBack = s.timers[at].holdsBack || d.Min > 0
			continue
		}
		t := timer{key: d.Clock, tokens: max(d.Tokens, 1), fresh: true}
		if i, ran := old.find(d.Clock); ran {
			switch was := old.timers[i]; {
			case t.tokens < was.tokens, i == taken && was.tokens > 1:
				t.round = inherited
			case i == taken:
				t.round = laterRound
			default:
				t.round, t.index, t.fresh = was.round, was.index, false
			}
		}
		t.most, t.holdsBack = ticksAbove(t.round.span(d).Max), t.round.span(d).Min > 0
		s.timers, s.urgent = slices.Insert(s.timers, at, t), s.urgent || t.most == 0
	}
}

// Pack writes the clocks, and then the model's state.
func (s *state) Pack(buf []byte) []byte {
	put := func(values ...int64) {
		for _, v := range values {
			buf = binary.AppendVarint(buf, v)
		}
	}
	put(int64(s.stage), int64(len(s.timers)), int64(s.zone.size))
	for _, t := range s.timers {
		put(t.key, int64(t.tokens), int64(t.round), int64(t.most), int64(t.index))
	}
	for _, bound := range s.zone.bounds {
		put(int64(bound))
	}
	return s.State.Pack(buf)
}

// Load goes to a packed state.
func (s *state) Load(packed []byte) {
	get := func() int64 {
		v, n := binary.Varint(packed)
		packed = packed[n:]
		return v
	}
	s.stage = stage(get())
	timers := get()
	s.timers, s.zone = s.timers[:0], zone{int(get()), s.zone.bounds[:0]}
	for range timers {
		s.timers = append(s.timers, timer{key: get(), tokens: int(get()), round: round(get()), most: ticks(get()), index: int(get())})
	}
	for range s.zone.size * s.zone.size {
		s.zone.bounds = append(s.zone.bounds, ticks(get()))
	}
	s.State.Load(packed)
	s.loaded.copyFrom(&s.clocks)
}

// Revert goes back to the state last loaded.
func (s *state) Revert() {
	s.State.Revert()
	s.copyFrom(&s.loaded)
}
