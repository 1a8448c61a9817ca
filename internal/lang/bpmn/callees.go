package bpmn

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// The callees in other files belong to the library, and all their callers share them.
// A caller lists their activities and steps as its own, so that rules can name them. These
// steps occur on demand, and the built-in checks leave them to the callee's own file.

// calledFrom lists the processes that some nodes may call, directly or not.
func calledFrom(nodes []*node) []*node {
	return calledBy(nodes, func(_, _ *node) bool { return true })
}

// calledBy is calledFrom for only some of the calls, and of the processes that each may start.
func calledBy(nodes []*node, counts func(call, p *node) bool) (found []*node) {
	seen := map[*node]bool{}
	var visit func([]*node)
	visit = func(nodes []*node) {
		for _, n := range nodes {
			visit(n.members)
			for _, p := range n.targets() {
				if !seen[p] && counts(n, p) {
					seen[p], found = true, append(found, p)
					visit(p.members)
				}
			}
		}
	}
	visit(nodes)
	return found
}

// ownPools lists the processes that run on their own. Those that only call each other all do.
func (d *diagram) ownPools() []*node {
	isCallee := func(p *node) bool { return p.called && !p.pooled }
	reached := calledFrom(slices.DeleteFunc(slices.Clone(d.processes), isCallee))
	return slices.DeleteFunc(slices.Clone(d.processes), func(p *node) bool { return isCallee(p) && slices.Contains(reached, p) })
}

// adoptCallees lists the activities and steps of the callees in other files.
func (d *diagram) adoptCallees() {
	var files []*diagram
	for _, p := range d.callees {
		if !slices.Contains(files, p.home) {
			files = append(files, p.home)
		}
	}
	d.adopted, d.stepOwners = map[*system.Activity]*system.Activity{}, map[system.StepID]*node{}
	owners := map[*system.Activity]*node{}
	for _, p := range d.callees {
		d.adopt(p.Activity, d.info.Activities[0], func(a *system.Activity) { owners[a] = p })
	}
	for _, file := range files {
		for _, e := range file.info.Edges {
			if from, to := d.adopted[e.From], d.adopted[e.To]; from != nil && to != nil && !e.Message {
				d.info.Edges = append(d.info.Edges, system.Edge{From: from, To: to, Name: e.Name, Label: e.Label})
			}
		}
		if _, err := file.asCallee(); err != nil {
			d.info.Gaps = append(d.info.Gaps, system.Gap{
				File: file.info.File, Line: 1, Key: "callee", Missing: file.info.File, Message: "This called diagram is too large to be followed.",
			})
			continue
		}
		for _, s := range file.info.Steps[1:] {
			if owners[s.At] == nil {
				continue
			}
			id, key := system.StepID(len(d.info.Steps)), withoutContext(s)
			if _, known := d.similar[key]; known {
				continue
			}
			d.similar[key], d.stepOwners[id] = id, owners[s.At]
			s.At, s.Failed, s.OnDemand, s.Shows, s.Mode = d.adopted[s.At], d.adopted[s.Failed], true, system.NoMark, system.NoFaults
			d.info.Steps = append(d.info.Steps, s)
		}
	}
}

// adopt copies an activity and all in it. A process is no child of the root, and has no place in its layout.
func (d *diagram) adopt(a, parent *system.Activity, note func(*system.Activity)) *system.Activity {
	own := *a
	own.ID, own.Parent, own.Children, own.Work = len(d.info.Activities), parent, nil, false
	d.adopted[a], d.info.Activities = &own, append(d.info.Activities, &own)
	note(a)
	for _, child := range a.Children {
		own.Children = append(own.Children, d.adopt(child, &own, note))
	}
	return &own
}

// withoutContext leaves out of a step what depends on who calls its process.
func withoutContext(s system.Step) system.Step {
	s.Mode, s.Shows = system.NoFaults, system.NoMark
	if s.Failed != nil {
		s.Failed = s.At
	}
	return s
}

// An interest says how a question concerns a process of another file.
type interest uint8

const (
	unknownInterest interest = iota
	unwatched
	// remotely says that its watched steps all lie behind bottomless calls.
	remotely
	closely
)

// interestIn says what a question watches of a process that a node may call, and of those which that one calls.
func (b *builder) interestIn(call, p *node) interest {
	switch {
	case len(b.watchedCallees) == 0:
		return unwatched
	case b.isBottomless(call):
		return remotely
	case b.interests[p] != unknownInterest:
		return b.interests[p]
	}
	isWatched := func(q *node) bool { return b.watchedCallees[q] }
	b.interests[p] = unwatched
	if isWatched(p) || slices.ContainsFunc(calledBy([]*node{p}, func(call, _ *node) bool { return !b.isBottomless(call) }), isWatched) {
		b.interests[p] = closely
	} else if slices.ContainsFunc(calledFrom([]*node{p}), isWatched) {
		b.interests[p] = remotely
	}
	return b.interests[p]
}

// isBottomless reports whether an expression chooses what a node calls, and may choose a process
// that leads to such a call again. Any process can then be running at any depth.
func (b *builder) isBottomless(n *node) bool {
	answer, known := b.bottomless[n]
	if !known && n.isDynamic() {
		answer = slices.ContainsFunc(calledFrom([]*node{n}), func(p *node) bool { return hasDynamicCall(p.members) })
		b.bottomless[n] = answer
	}
	return answer
}

func hasDynamicCall(nodes []*node) bool {
	return slices.ContainsFunc(nodes, func(n *node) bool { return n.isDynamic() || hasDynamicCall(n.members) })
}

// writtenOut lists the processes of other files that the translation may hold.
func (b *builder) writtenOut() []*node {
	called := calledBy(b.processes, func(call, p *node) bool { return p.home == b.diagram || b.interestIn(call, p) == closely })
	return slices.DeleteFunc(called, func(p *node) bool { return p.home == b.diagram })
}

// mayHang reports whether a call may never return, because a process gets stuck, enters
// a loop without an exit or finds no way out.
func (b *builder) mayHang(n *node) bool {
	return b.showsHangs && slices.ContainsFunc(calledFrom([]*node{n}), func(p *node) bool {
		hangs, _ := p.home.hanging.Load(hangQuery{b.faults, b.precise})
		return hangs == true
	})
}

type hangQuery struct {
	faults system.Faults
	data   bool
}

// maxHangStates limits the search of a callee. Past it, the callee is taken to hang.
const maxHangStates = 100_000

// searchHangs finds out whether a diagram of the library can hang, once for all its callers.
// It fails only if ctx ends.
func (d *diagram) searchHangs(ctx context.Context, q hangQuery) error {
	if _, known := d.hanging.Load(q); known {
		return nil
	}
	hangs := true
	if m, err := d.asCallee(); err == nil {
		cfg := engine.Config{Faults: q.faults, Data: q.data, Limits: graph.Limits{MaxStates: maxHangStates}}
		result, err := engine.Run(ctx, m, system.Ends, cfg, findHangs)
		hangs = err != nil || result.Verdict != engine.Holds
	}
	if err := graph.Stopped(ctx); err != nil {
		return err
	}
	d.hanging.Store(q, hangs)
	return nil
}

func findHangs(p *engine.Pass) error {
	one := []engine.Finding{{}}
	found, err := p.Inspect(engine.Inspection{
		Stuck: func([]system.Wait) []engine.Finding { return one },
		Trap:  func(engine.Trap) []engine.Finding { return one },
	})
	p.Report(found...)
	if err != nil || len(found) > 0 {
		return err
	}
	deadEnds := p.Candidates(func(s *system.Step) bool { return s.Shows == system.NoWayOut && !s.Injected })
	coverage, err := p.Cover(deadEnds)
	if slices.ContainsFunc(deadEnds, coverage.Occurs) {
		p.Report(one...)
	}
	return err
}
