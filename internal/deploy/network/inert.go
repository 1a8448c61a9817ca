package network

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A call is inert if nothing that it sets off is watched, can go wrong, or is
// heard of again except by its answer. Its caller can then treat it as a call to
// the environment and slice it away, which is what keeps a wide flow of calls
// small when any one of them can interrupt the others.

// A summary shows that a call is inert. It has a run of the callee for each step
// with which the call can end.
type summary struct {
	runs map[system.StepID]*system.Run
	// any is one of them, for a call that is cut short or fails on its own.
	any *system.Run
}

// A summaryKey is a port with all that its summary depends on.
type summaryKey struct {
	port   *port
	faults system.Faults
	aspect system.Aspect
	part   int
	reduce system.Reductions
	data   system.Precision
	bounds system.Bounds
}

// summaryStates is how many states are spent on showing that a call is inert.
const summaryStates = 5000

// summaryOf returns nil unless the call is inert. watched says which members are.
func (n *Network) summaryOf(ctx context.Context, p *port, opts system.Query, watched func(*member) bool) *summary {
	callee := p.targets[0].member
	if !opts.Reduce.Has(system.Slice) || opts.Given != "" || !p.closed ||
		slices.ContainsFunc(n.members, func(m *member) bool { return watched(m) && callee.leadsTo(m) }) {
		return nil
	}
	opts.Watch = nil
	key := summaryKey{p, opts.Faults, opts.Aspect, opts.Part, opts.Reduce, opts.Precision, opts.Bounds}
	stored, _ := n.summaries.LoadOrStore(key, new(graph.Memo[*summary]))
	memo := stored.(*graph.Memo[*summary])                                  //nolint:forcetypeassert // nothing else is stored
	a, _ := memo.Get(ctx, func() *summary { return n.probe(ctx, p, opts) }) // nil is always safe
	return a
}

// isClosed reports whether the instance that a port starts, and those below it,
// trade nothing with the rest but the one request and its answer.
func (n *Network) isClosed(p *port) bool {
	callee := p.targets[0].member
	if p.route != toNew || !p.once || callee.global {
		return false
	}
	return !slices.ContainsFunc(n.ports, func(q *port) bool {
		leaves := func(in *inbox) bool { return q.member == callee || !callee.leadsTo(in.member) }
		return q.member == p.member && q.route == toChild && q.targets[0].member == callee ||
			callee.leadsTo(q.member) && (q.member.joinable || q.route == toAncestor && slices.ContainsFunc(q.targets, leaves))
	})
}

// probe explores what one call sets off, with a caller that only waits.
func (n *Network) probe(ctx context.Context, p *port, opts system.Query) *summary {
	c := n.newComposed(opts)
	if c.build(ctx, []*member{p.targets[0].member}) != nil {
		return nil
	}
	c.slots = []slot{{slotKey: slotKey{parent: nobody}, automaton: &automaton{member: p.member}}}
	callee := c.slot(slotKey{maker: p})
	c.first, c.opening = []int32{callee}, []message{{port: p.index, inbox: p.targets[0].index, to: callee, stage: addressed}}
	budget := graph.NewBudget(ctx, graph.Limits{MaxStates: summaryStates, MaxBytes: graph.SmallBytes})
	defer budget.Close()
	s := c.start()
	space := graph.NewSpace(unobserved{s}, budget)
	a := &summary{runs: map[system.StepID]*system.Run{}}
	for !space.Complete() {
		id, err := space.Expand()
		if err != nil || space.Bounded || len(s.alerts(nil, p)) > 0 || space.IsFinal(id) && !a.note(s, p, space, id) {
			return nil
		}
	}
	// On its own the caller can go on in every way, so each has to be real.
	unreal := func(step system.StepID) bool { return a.runs[step] == nil && !p.member.info.Steps[step].Injected }
	if len(space.Graph().Traps()) > 0 || unreal(p.Response) || slices.ContainsFunc(p.Failures, unreal) {
		return nil
	}
	return a
}

// note records a final state of a probe, and reports whether all is well in it.
func (a *summary) note(s *state, p *port, space *graph.Space, id int32) bool {
	var ends []system.StepID
	for _, step := range append([]system.StepID{p.Response}, p.Failures...) {
		answers := func(m message) bool { return s.serves(m, instance{}, step, p.member.effects[step]) }
		if step == p.Response && !p.Waits || slices.ContainsFunc(s.messages, answers) && !p.member.info.Steps[step].Injected {
			ends = append(ends, step)
		}
	}
	if s.Outcome() != system.Completed || len(ends) == 0 {
		return false
	}
	for _, step := range ends {
		if a.runs[step] != nil {
			continue
		}
		run, err := s.Lift(space.Moves(space.PathTo(id)), -1)
		if err != nil {
			return false
		}
		a.runs[step] = run
		if a.any == nil {
			a.any = run
		}
	}
	return true
}

// runBefore returns the run of the callee that fits the steps after the call.
func (a *summary) runBefore(later []system.StepID) *system.Run {
	for _, step := range later {
		if run := a.runs[step]; run != nil {
			return run
		}
	}
	return a.any
}

// unobserved is a cursor that takes stubborn sets for a search without a rule.
type unobserved struct{ *state }

func (u unobserved) Moves(buf []system.Move) []system.Move {
	all := u.state.Moves(buf)
	if len(all) < 2 || !u.opts.Reduce.Has(system.Stubborn) {
		return all
	}
	return u.Stubborn(all, u)
}

func (unobserved) Conflicts(system.StepID) []system.StepID { return nil }
