package guide

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/machine"
	"github.com/bpelcheck/bpelcheck/bpel/internal/slice"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// An urgency says how soon a thread moves. What can wait is left undone if the
// script gets by without it, which keeps a run short.
type urgency int

const (
	now urgency = iota
	// soon starts an event handler or a round, once those started have had their turn.
	soon
	aside
	lastResort
	never
)

// An agenda has a stack of threads for each urgency.
type agenda [never][]machine.Thread

// options returns the moves to try next, best first. done says that the run is whole.
func (l *lifter) options() (moves []system.Move, done bool) {
	for l.route != nil {
		reached, missed := l.progress()
		if missed {
			return nil, false
		}
		if !reached {
			break
		}
		l.begin(l.next + 1)
	}
	l.isScripted = false
	moves = l.free(now)
	if moves != nil {
		return moves, false
	}
	if t := l.task(); t != nil && t.member == nil {
		moves = l.state.MovesAt(t.Place, l.buf[:0])
		if len(moves) > 0 && !slices.ContainsFunc(moves, func(m system.Move) bool { return l.state.Describe(m).Same(t.Choice) }) {
			l.noteForced(moves[0])
		}
		moves = slices.DeleteFunc(moves, func(m system.Move) bool { return !l.state.Describe(m).Same(t.Choice) })
		if len(moves) > 0 {
			return l.scripted(t, slices.Clone(moves)), false
		}
	}
	if l.task() == nil && l.partial {
		return nil, true
	}
	moves = l.free(lastResort)
	if moves != nil {
		return moves, false
	}
	// A thread that waits for a dead link is not woken.
	l.log.Woken = l.state.Threads()
	moves = l.free(lastResort)
	if moves != nil {
		return moves, false
	}
	return nil, l.task() == nil && l.state.Outcome() == l.outcome && len(l.state.Moves(nil)) == 0
}

// scripted returns the moves of the task, unless work aside has to be done first:
// before a lap, so that it is one, and before an instance is started, so that
// the same one is idle as in the slice.
func (l *lifter) scripted(t *task, moves []system.Move) []system.Move {
	if l.next == l.lap || startsInstance(t.Choice) {
		if first := l.free(aside); first != nil {
			return first
		}
	}
	l.isScripted = true
	if l.next == l.lap {
		l.lapAt = len(l.steps)
	}
	return moves
}

func startsInstance(c machine.Choice) bool {
	return c.Event || c.Node.Kind == tree.ForEach && c.Tests()
}

// progress says whether the member at hand has met its goal, or ended otherwise.
func (l *lifter) progress() (reached, missed bool) {
	t, ended := l.task(), l.log.Ended
	switch {
	case t.goal == slice.Complete:
		reached = ended.Completes
	case t.goal == slice.Exit || t.Late():
		reached = ended.Exits
	case t.goal == slice.Commit:
		reached = slices.ContainsFunc(l.state.ThreadsIn(t.at), func(th machine.Thread) bool {
			return slices.ContainsFunc(l.state.MovesOf(th, nil), func(m system.Move) bool {
				return l.route.At(l.state.Describe(m).Node).Committed
			})
		})
	default:
		reached = slices.Equal(ended.Faults, t.Ends.Faults)
	}
	return reached, !reached && (ended.Completes || ended.Exits || len(ended.Faults) > 0)
}

// free returns the moves that the script leaves open to the most urgent thread.
func (l *lifter) free(limit urgency) []system.Move {
	var waiting agenda
	for _, t := range l.log.Woken {
		if _, u := l.offer(t); u != never {
			waiting[u] = append(waiting[u], t)
		}
	}
	l.log.Woken = l.log.Woken[:0]
	for u, threads := range waiting {
		slices.Reverse(threads) // so that they move in document order
		l.agenda[u] = append(l.agenda[u], threads...)
	}
	for u := now; u <= limit; u++ {
		for stack := &l.agenda[u]; len(*stack) > 0; {
			t := (*stack)[len(*stack)-1]
			*stack = (*stack)[:len(*stack)-1]
			if moves, still := l.offer(t); still <= u {
				return moves
			} else if still != never {
				l.agenda[still] = append(l.agenda[still], t)
			}
		}
	}
	return nil
}

// A rank orders the moves of one thread.
type rank int

const (
	meetsGoal rank = iota
	onRoute
	offRoute
	derails // only if there is nothing else
)

// offer returns the open moves of a thread, best first, and how urgent that one is.
func (l *lifter) offer(t machine.Thread) ([]system.Move, urgency) {
	var ranked [derails + 1][]system.Move
	var urgencies [derails + 1]urgency
	l.buf = l.state.MovesOf(t, l.buf[:0])
	for _, m := range l.buf {
		if r, u := l.judge(m); u != never {
			if len(ranked[r]) == 0 {
				urgencies[r] = u
			}
			ranked[r] = append(ranked[r], m)
		}
	}
	for r := range ranked {
		if len(ranked[r]) > 0 {
			if rank(r) == offRoute {
				l.noteForced(ranked[r][0])
			}
			return slices.Concat(ranked[r:max(rank(r)+1, derails)]...), urgencies[r]
		}
	}
	return nil, never
}

func (l *lifter) judge(m system.Move) (rank, urgency) {
	c, route := l.state.Describe(m), l.calm
	member, within, doomed := l.state.Around(m, l.cut.Summarises)
	switch t := l.task(); {
	case within && l.route != nil && member == t.at:
		route = l.route
	case within && (!doomed || t == nil || slices.Contains(t.frozen, member)):
		return 0, never
	case !within && (l.cut.Has(c.Node) || !c.Within()) && l.small.StopsAt(c.Place):
		if c.Launches() { // of a round in which the slice has nothing to undo
			return onRoute, lastResort
		}
		return 0, never
	}
	leg, u := route.At(c.Node), now
	switch {
	case c.Event && leg.Off, c.Ends.Exits && route == l.calm:
		return 0, never
	case leg.Aside:
		u = aside
	case startsInstance(c):
		u = soon
	}
	return l.rank(c, leg), u
}

func (l *lifter) rank(c machine.Choice, leg slice.Leg) rank {
	var wanted bool
	switch {
	case c.Recovers:
		return rankRecovery(c, leg.Goal)
	case len(c.Ends.Faults) > 0 && c.Ends.Faults[0] == leg.Goal, c.Event:
		return meetsGoal
	case len(c.Ends.Faults) > 0:
		return derails
	case c.Link != nil:
		forced := l.cut.Forces[c.Link]
		wanted = c.Declines == (forced != nil && l.skipsNext(c.Sibling(forced), l.next))
	case c.Launches():
		wanted = !c.Declines
	case c.Tests() && c.Node.Kind == tree.Branch:
		wanted = c.Declines == leg.Off
	case c.Tests():
		leaves := c.Declines != (c.Node.Kind == tree.RepeatUntil)
		wanted = leaves == (leg.Goal == slice.Complete || !l.cut.Meets(c.Node, leg.Goal))
	default:
		wanted = !leg.Off
	}
	if wanted {
		return onRoute
	}
	return offRoute
}

// rankRecovery lets a call fail only for the sake of its goal, and as often as that takes.
func rankRecovery(c machine.Choice, goal slice.Goal) rank {
	switch {
	case goal == slice.Exit && c.Leads.Exits, c.Leads.Raises(goal):
		return meetsGoal
	case c.Retries:
		return onRoute
	default:
		return derails
	}
}
