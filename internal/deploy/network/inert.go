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
//
// Where entry points are taken one at a time, a service that stands alone is
// searched at its own. For its callers only its answers matter, and a message to
// it that awaits none is inert without a search.

// A summary shows that a call is inert. It has a run of the callee for each step
// with which the call can end.
type summary struct {
	runs map[system.StepID]*system.Run
	// any is one of them, for a call that is cut short.
	any *system.Run
}

// settings are the parts of a query on which the runs of a member depend.
type settings struct {
	faults system.Faults
	aspect system.Aspect
	part   int
	reduce system.Reductions
	data   system.Precision
	bounds system.Bounds
	timed  bool
}

func settingsOf(q system.Query) settings {
	return settings{q.Faults, q.Aspect, q.Part, q.Reduce, q.Precision, q.Bounds, q.Timed}
}

// memoised computes a value once for each key. If ctx ends it gives zero, which has to be safe.
func memoised[T any](ctx context.Context, n *Network, key any, compute func() T) T {
	stored, _ := n.memos.LoadOrStore(key, new(graph.Memo[T]))
	value, _ := stored.(*graph.Memo[T]).Get(ctx, compute) //nolint:forcetypeassert // the type of a key settles that of its value
	return value
}

// A probeKey is a kind of call. All calls of one kind share a probe.
type probeKey struct {
	inbox                                          *inbox
	waits, subprocess, inline, remote, provisional bool
	apart, shared                                  bool
	// port is nil unless the callee calls back.
	port *port
	settings
}

// A result is one way in which a probe has ended: the call's message, with a run that leads there.
type result struct {
	message
	run *system.Run
}

// summaryStates is how many states are spent on showing that a call is inert.
const summaryStates = 5000

// summaryOf returns nil unless the call is inert. watch has the watched steps of each member.
func (n *Network) summaryOf(ctx context.Context, p *port, opts system.Query, watch [][]system.StepID) *summary {
	callee := p.targets[0].member
	shared := n.apart && callee.standsAlone
	switch {
	case !opts.Reduce.Has(system.Slice) || opts.Given != "" || !p.closed:
		return nil
	case shared && !p.Waits:
		return &summary{any: &system.Run{}}
	case shared:
		opts.Aspect, opts.Part = system.NoAspect, 0
	case !p.once || slices.ContainsFunc(n.members, func(m *member) bool { return len(watch[m.index]) > 0 && callee.leadsTo(m) }):
		return nil
	}
	opts.Watch = nil
	key := probeKey{p.targets[0], p.Waits, p.Subprocess, p.Inline, p.Remote, p.provisional, n.apart, shared, nil, settingsOf(opts)}
	if slices.ContainsFunc(callee.ports, func(q *port) bool { return q.route == toAncestor }) {
		key.port = p
	}
	return n.summarise(p, memoised(ctx, n, key, func() []result { return n.probe(ctx, p, opts, shared) }))
}

// isClosed reports whether the instance that a port starts, and those below it,
// trade nothing with the rest but the one request and its answer.
func (n *Network) isClosed(p *port) bool {
	callee := p.targets[0].member
	if p.route != toNew || p.Broadcast || p.aborts() || callee.global {
		return false
	}
	return !slices.ContainsFunc(n.ports, func(q *port) bool {
		leaves := func(in *inbox) bool { return q.member == callee || !callee.leadsTo(in.member) }
		unheard := q.member == callee && slices.ContainsFunc(q.targets, func(in *inbox) bool { return p.isUnheard(q, in) })
		return q.member == p.member && q.route == toChild && q.targets[0].member == callee ||
			callee.leadsTo(q.member) && (q.member.joinable || q.route == toAncestor && !unheard && slices.ContainsFunc(q.targets, leaves))
	})
}

// probe explores what one call sets off, with a caller that only waits. It
// returns nil if something can go wrong that matters to the caller's search.
func (n *Network) probe(ctx context.Context, p *port, opts system.Query, shared bool) (results []result) {
	c := n.newComposed(opts)
	if c.build(ctx, []*member{p.targets[0].member}) != nil {
		return nil
	}
	c.slots = []slot{{slotKey: slotKey{parent: nobody}, automaton: &automaton{member: p.member}}}
	callee := c.slot(slotKey{maker: p})
	c.first, c.opening = []int32{callee}, []message{{port: p.index, inbox: p.targets[0].index, to: callee, stage: addressed, revoker: nobody}}
	budget := graph.NewBudget(ctx, graph.Limits{MaxStates: summaryStates, MaxBytes: graph.SmallBytes})
	defer budget.Close()
	s := c.start()
	space := graph.NewSpace(unobserved{s}, budget)
	for !space.Complete() {
		id, err := space.Expand()
		if err != nil || s.cut || !shared && (space.Bounded || len(s.alerts(nil, p)) > 0) {
			return nil
		}
		if !space.IsFinal(id) {
			continue
		}
		var end message
		if at := slices.IndexFunc(s.messages, func(m message) bool { return m.port == p.index && m.caller == 0 }); at >= 0 {
			end = s.messages[at]
		}
		if o := s.Outcome(); o == system.Stuck || !shared && o != system.Completed || p.Waits && end.stage < answered {
			return nil
		}
		if slices.ContainsFunc(results, func(r result) bool { return r.message == end }) {
			continue
		}
		run, err := s.Lift(space.Moves(space.PathTo(id)), -1)
		if err != nil {
			return nil
		}
		results = append(results, result{end, run})
	}
	if len(space.Graph().Traps()) > 0 {
		return nil
	}
	return results
}

// summarise returns nil unless the results of a probe are just those that a call
// has on its own. There it can end in every way, so each has to be real.
func (n *Network) summarise(p *port, results []result) *summary {
	if len(results) == 0 {
		return nil
	}
	a := &summary{runs: map[system.StepID]*system.Run{}, any: results[0].run}
	fitting := make([]bool, len(results))
	for _, step := range append([]system.StepID{p.Response}, p.Failures...) {
		if p.member.info.Steps[step].Injected {
			a.runs[step] = &system.Run{} // the message is lost
			continue
		}
		for i, r := range slices.Backward(results) {
			if step == p.Response && !p.Waits || n.ends(r.message, p, step) {
				a.runs[step], fitting[i] = r.run, true
			}
		}
		if a.runs[step] == nil {
			return nil
		}
	}
	if slices.Contains(fitting, false) {
		return nil
	}
	return a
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
