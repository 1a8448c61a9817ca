package petri

import (
	"context"
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/search/structure"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Shortcut implements [system.Shortcutter].
func (m *model) Shortcut(ctx context.Context, q system.Query, work int) system.Evidence {
	m.game.System(q) // the first call sorts the arcs, which must not happen while they are read
	n := m.plain()
	if n == nil {
		return system.Evidence{}
	}
	s := shortcut{m, ctx, n, work}
	switch q.Aspect {
	case system.Waits, system.Ends:
		// A net by itself waits only where nothing can fire. One of several can also wait
		// while the others go round, and any net can go round without reaching its end.
		e := s.reach(s.stuck(), s.isStuck)
		e.Clean = e.Clean && len(m.parts) == 1 && q.Aspect == system.Waits
		return e
	case system.TokenCounts:
		return s.reach(s.unsafe(), s.isUnsafe)
	case system.Leftovers:
		return s.leftovers()
	case system.NoAspect:
		return s.occurring(q.Watch)
	default:
		return system.Evidence{}
	}
}

// plain returns the game with the same numbers for places and transitions, or nil if it
// has data or more than arcs and inhibitor arcs. It leaves out the step that ends a run in
// a final marking: that leads to no stuck state, moves no token, and is no step of the file.
func (m *model) plain() *structure.Net {
	if m.game.Data != nil {
		return nil
	}
	n := &structure.Net{}
	for _, p := range m.game.Places {
		n.Initial = append(n.Initial, p.Initial)
	}
	for id, t := range m.game.Transitions {
		if _, ends := t.Guard.(atEnd); ends && id == len(m.game.Transitions)-1 {
			break
		}
		if t.Guard != nil || t.Ghost || t.LastResort || t.Faults > system.NoFaults || len(t.Any)+len(t.Skim)+len(t.Relays)+len(t.Reset)+len(t.Ops) > 0 {
			return nil
		}
		n.Transitions = append(n.Transitions, plainTransition(t))
	}
	return n
}

func plainTransition(t *tokens.Transition) (plain structure.Transition) {
	taken, gained := map[tokens.PlaceID]int64{}, map[tokens.PlaceID]int64{}
	for _, a := range t.Take {
		taken[a.Place] += a.Weight
		gained[a.Place] -= a.Weight
	}
	for _, a := range t.Give {
		gained[a.Place] += a.Weight
	}
	for _, p := range slices.Sorted(maps.Keys(gained)) {
		if taken[p] > 0 {
			plain.Needs = append(plain.Needs, structure.Bound{Place: p, Count: taken[p]})
		}
		if gained[p] != 0 {
			plain.Effect = append(plain.Effect, structure.Change{Place: p, By: gained[p]})
		}
	}
	for _, a := range t.Below {
		plain.Needs = append(plain.Needs, structure.Bound{Place: a.Place, AtMost: true, Count: a.Weight - 1})
	}
	return plain
}

// A shortcut is one attempt on a plain net.
type shortcut struct {
	*model
	ctx  context.Context
	net  *structure.Net
	work int
}

// reach proves that no reachable marking satisfies the clauses, or else walks to the goal.
func (s shortcut) reach(clauses []structure.Clause, goal structure.Goal) system.Evidence {
	prover := structure.NewProver(s.ctx, s.net, s.work)
	proved, firings := prover.Unreachable(clauses)
	if proved {
		return system.Evidence{Clean: true, Work: prover.Work()}
	}
	walker := structure.NewWalker(s.ctx, s.net, s.work)
	run, found := walker.Find(goal, firings)
	if !found {
		return system.Evidence{Work: prover.Work() + walker.Work()}
	}
	var path []system.Move
	for _, id := range walker.Shorten(run) {
		path = append(path, system.Move{Step: s.game.Transitions[id].Step, Who: id})
	}
	return system.Evidence{Paths: [][]system.Move{path}, Work: prover.Work() + walker.Work()}
}

// stuck is true of every stuck marking. Where a condition or several nets say what is
// final, it is true of the final markings that enable nothing as well.
func (s shortcut) stuck() []structure.Clause {
	clauses := s.net.Dead()
	if only := s.parts[0]; len(s.parts) == 1 && only.condition == nil {
		for _, final := range only.finals {
			clauses = append(clauses, structure.Other(s.counts(final)))
		}
	}
	return clauses
}

func (s shortcut) counts(final marking) []int64 {
	counts := make([]int64, len(s.net.Initial))
	for p, count := range final {
		if p.role == internal {
			counts[s.ids[p]] = count
		}
	}
	return counts
}

// leftovers looks for more tokens than those of the final marking, in a net that has just one.
// Where they could still go away, they count only in a marking that enables nothing.
func (s shortcut) leftovers() system.Evidence {
	only := s.parts[0]
	if len(s.parts) > 1 || only.condition != nil || len(only.finals) != 1 {
		return system.Evidence{}
	}
	final := s.counts(only.finals[0])
	clauses := []structure.Clause{structure.Other(final)}
	var covered []structure.Bound
	for p, count := range final {
		if count > 0 {
			b := structure.Bound{Place: int32(p), Count: count}
			clauses, covered = append(clauses, structure.Clause{b}), append(covered, b)
		}
	}
	if !only.lasting {
		clauses = append(clauses, s.net.Dead()...)
	}
	return s.reach(clauses, func(marking []int64, dead bool, _ []structure.Change) bool {
		lacks := func(b structure.Bound) bool { return marking[b.Place] < b.Count }
		return (dead || only.lasting) && len(covered) > 0 && !slices.ContainsFunc(covered, lacks) && !slices.Equal(marking, final)
	})
}

func (s shortcut) isStuck(marking []int64, dead bool, _ []structure.Change) bool {
	return dead && slices.ContainsFunc(s.parts, func(p *part) bool { return !valuation{s.ids, marking}.holds(p.end) })
}

func (s shortcut) unsafe() []structure.Clause {
	var some structure.Clause
	for p, place := range s.game.Places {
		if place.Single {
			some = append(some, structure.Bound{Place: int32(p), Count: 2})
		}
	}
	return []structure.Clause{some}
}

func (s shortcut) isUnsafe(marking []int64, _ bool, last []structure.Change) bool {
	return slices.ContainsFunc(last, func(c structure.Change) bool { return marking[c.Place] > 1 && s.game.Places[c.Place].Single })
}

// occurring walks until all steps have been seen, and tries to prove of the
// others that no marking enables them.
func (s shortcut) occurring(steps []system.StepID) (e system.Evidence) {
	byStep := map[system.StepID][]int{}
	for id := range s.net.Transitions {
		step := s.game.Transitions[id].Step
		byStep[step] = append(byStep[step], id)
	}
	walker, open := structure.NewWalker(s.ctx, s.net, s.work), steps
	seen := func(step system.StepID) bool {
		return slices.ContainsFunc(byStep[step], func(id int) bool { return walker.Fired[id] })
	}
	walker.Find(func([]int64, bool, []structure.Change) bool {
		for len(open) > 0 && seen(open[0]) {
			open = open[1:]
		}
		return len(open) == 0
	}, nil)
	prover := structure.NewProver(s.ctx, s.net, s.work)
	mayFire := func(id int) bool {
		never, _ := prover.Unreachable(s.net.Transitions[id].Enabling())
		return !never
	}
	for _, step := range steps {
		if seen(step) {
			e.Some = append(e.Some, step)
		} else if len(byStep[step]) > 0 && !slices.ContainsFunc(byStep[step], mayFire) {
			e.None = append(e.None, step)
		}
	}
	e.Work = prover.Work() + walker.Work()
	return e
}
