package network

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An automaton is the state graph of one member, as far as it has been needed.
type automaton struct {
	*member
	// effects are the member's, without those of the inert calls. summaries has these, by their Request.
	effects   []effect
	summaries map[system.StepID]*summary

	sys    system.System
	opts   system.Query
	cursor system.State
	table  graph.Table
	locals []*local
	key    []byte
}

// A local is a state of one member. State 0 is the first.
type local struct {
	id      int32
	moves   []system.Move
	next    []int32 // by move, or unexplored
	outcome system.Outcome
	bounded bool
}

const unexplored int32 = -1

// newAutomaton settles what a member is asked. watch has the watched steps of each member.
func (c *composed) newAutomaton(ctx context.Context, m *member, watch [][]system.StepID) *automaton {
	x := &automaton{member: m, effects: slices.Clone(m.effects), summaries: map[system.StepID]*summary{}, opts: c.opts}
	for _, p := range m.ports {
		x.summaries[p.Request] = c.summaryOf(ctx, p, c.opts, watch)
	}
	x.opts.Watch = slices.Clone(watch[m.index])
	for _, s := range m.wired {
		if p := m.effects[s].port; p != nil && x.summaries[p.Request] != nil {
			x.effects[s] = effect{}
		} else {
			x.opts.Watch = append(x.opts.Watch, s)
		}
	}
	slices.Sort(x.opts.Watch)
	x.opts.Watch = slices.Compact(x.opts.Watch)
	if c.shown != nil && !c.shown[m.index] || x.opts.Part >= m.parts(ctx, x.opts) {
		x.opts.Aspect, x.opts.Part = system.NoAspect, 0
	}
	return x
}

func (x *automaton) compile(ctx context.Context) (err error) {
	x.sys, err = x.Model.System(ctx, x.opts)
	if err == nil {
		x.cursor = x.sys.Start()
		x.intern()
	}
	return err
}

// intern returns the state that the cursor stands on.
func (x *automaton) intern() *local {
	x.key = x.cursor.Pack(x.key[:0])
	id, fresh := x.table.Intern(x.key)
	if fresh {
		l := &local{id: id, moves: x.cursor.Moves(nil), outcome: system.Stuck}
		l.bounded, l.next = x.cursor.Bounded(), slices.Repeat([]int32{unexplored}, len(l.moves))
		if len(l.moves) == 0 {
			l.outcome = x.cursor.Outcome()
		}
		x.locals = append(x.locals, l)
	}
	return x.locals[id]
}

func (x *automaton) at(l *local) system.State {
	x.cursor.Load(x.table.Key(l.id))
	return x.cursor
}

func (x *automaton) after(l *local, move int) *local {
	if l.next[move] == unexplored {
		x.at(l).Apply(l.moves[move])
		l.next[move] = x.intern().id
	}
	return x.locals[l.next[move]]
}

// finish takes the last move of an instance at once, if that is bookkeeping, so
// that the instance does not hold its slot when all its work is done.
func (x *automaton) finish(l *local) *local {
	if len(l.moves) == 1 && l.moves[0].Step == system.Tau && x.after(l, 0).ended() {
		return x.after(l, 0)
	}
	return l
}

func (l *local) ended() bool { return l.outcome != system.Stuck }

// awaiting counts the threads that have sent at a port and not yet gone on.
// The moves of one thread lie together.
func (l *local) awaiting(p *port) int {
	count, last := 0, system.Move{}
	for _, m := range l.moves {
		if m.Step == p.Response && (count == 0 || m.Who != last.Who) {
			count, last = count+1, m
		}
	}
	return count
}
