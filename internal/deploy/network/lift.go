package network

import (
	"errors"
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A projection is the moves of one instance along a path, and the run made of them.
type projection struct {
	automaton *automaton
	moves     []system.Move
	// lap is how many of the moves come before the repeated part of the path, or -1.
	lap int
	end *local

	run *system.Run
	// made counts the moves that have been merged, and shown the steps of the run.
	made, shown int
	// places gives, for each step shown, its index in the run of the network.
	places []int
}

// Lift lifts the path of each instance on its own, and merges the runs. They
// keep their order at the watched steps, which include all that members share.
func (c *composed) Lift(moves []system.Move, loop int) (*system.Run, error) {
	run := &system.Run{Loop: -1}
	var last system.Move // a move of the network's own that ends the path, if its Who is nobody
	if end := len(moves) - 1; end >= 0 && moves[end].Who == nobody && (end > 0 || c.choices == nil) {
		last, loop = moves[end], -1
		moves = slices.Clip(moves[:end])
		for last.Step != system.Tau && moves[len(moves)-1] == last {
			moves = moves[:len(moves)-1]
		}
	}
	s := c.start()
	owners, projections, lap := s.follow(moves, loop, run)
	for _, l := range projections {
		if err := l.lift(); err != nil {
			return nil, err
		}
	}
	for at, l := range owners {
		if at == lap {
			for _, other := range projections {
				other.showUpTo(min(other.run.Loop, other.nextAnchor()), run)
			}
			run.Loop, run.Outcome = len(run.Steps), system.Endless
		}
		if err := l.merge(run); err != nil {
			return nil, err
		}
	}
	for _, l := range projections {
		l.explain(run)
	}
	slices.SortStableFunc(run.Values, func(a, b system.Value) int { return a.Step - b.Step })
	switch {
	case last.Who == nobody && last.Step == system.Tau:
		if err := s.rest().complete(run, system.Outcome(last.Arg), s.isIdle()); err != nil {
			return nil, err
		}
	case last.Who == nobody: // the calls since the last of this one repeat
		run.Outcome, run.Loop = system.Endless, lapOf(run.Steps, last.Step)
	case s.cut:
		run.Assumed = append(run.Assumed, "a partner beyond the bound on instances or messages answers as it is expected to")
	}
	return run, nil
}

// lapOf returns where the steps start that lead from the last but one of some call to the last.
func lapOf(steps []system.StepID, call system.StepID) int {
	seen := 0
	for at, s := range slices.Backward(steps) {
		if s == call {
			seen++
		}
		if seen == 2 {
			return at + 1
		}
	}
	return len(steps) - 1
}

// follow splits a path by instance. owners has the projection that each move of theirs belongs
// to, and lap says which of those starts the repeated part.
func (s *state) follow(moves []system.Move, loop int, run *system.Run) (owners, projections []*projection, lap int) {
	current, lap := map[int32]*projection{}, -1
	for at, m := range moves {
		if at == loop {
			lap = len(owners)
			for _, l := range current {
				l.lap = len(l.moves)
			}
		}
		if m.Who == nobody || m.Arg == declining {
			s.Apply(m)
			continue
		}
		where, _ := s.find(m.Who)
		i := s.instances[where]
		if current[m.Who] == nil {
			current[m.Who] = &projection{automaton: s.automatonOf(i), lap: -1}
			projections = append(projections, current[m.Who])
		}
		l, from := current[m.Who], s.localOf(i)
		index, _ := decode(m)
		l.moves, l.end, owners = append(l.moves, from.moves[index]), l.automaton.after(from, index), append(owners, l)
		if last := l.automaton.finish(l.end); last != l.end {
			l.moves, l.end, owners = append(l.moves, l.end.moves[0]), last, append(owners, l)
		}
		s.Apply(m)
		if l.end.ended() {
			delete(current, m.Who)
		}
		maps.DeleteFunc(current, func(slot int32, _ *projection) bool { return !s.runs(slot) }) // as after a rollback
	}
	run.Outcome = s.Outcome()
	return owners, projections, lap
}

// lift makes the run of the instance. A member lifts only whole runs, so the
// path of one that is left waiting is first continued as if it were on its own.
func (l *projection) lift() (err error) {
	moves, loop := l.moves, l.lap
	if l.end.ended() || loop == len(moves) {
		loop = -1
	}
	if loop < 0 {
		moves, loop = l.automaton.complete(slices.Clip(moves), l.end)
	}
	l.run, err = system.Lift(l.automaton.info, l.automaton.sys, moves, loop, l.end.outcome)
	if err == nil && len(moves) > len(l.moves) {
		l.run.Loop = -1
	}
	return err
}

// complete continues a path from a state until it ends or closes a loop.
func (x *automaton) complete(moves []system.Move, from *local) (_ []system.Move, loop int) {
	visited := map[*local]int{}
	for len(from.moves) > 0 {
		if at, again := visited[from]; again {
			return moves, at
		}
		visited[from] = len(moves)
		choice := 0
		for index := range from.moves {
			if _, seen := visited[x.after(from, index)]; !seen {
				choice = index
				break
			}
		}
		moves, from = append(moves, from.moves[choice]), x.after(from, choice)
	}
	return moves, -1
}

// anchors reports whether a step of a path is certain to be in the lifted run too.
func (x *automaton) anchors(s system.StepID) bool {
	_, watched := slices.BinarySearch(x.opts.Watch, s)
	return watched || !x.opts.Reduce.Has(system.Slice)
}

// merge adds the steps that the instance's next move stands for.
func (l *projection) merge(run *system.Run) error {
	step := l.moves[l.made].Step
	l.made++
	if l.automaton.anchors(step) {
		at := l.nextAnchor()
		if at == len(l.run.Steps) || l.run.Steps[at] != step {
			return errors.New("the run of " + l.automaton.info.Name + " does not follow its path")
		}
		l.showUpTo(at+1, run)
	}
	if l.made == len(l.moves) {
		l.showUpTo(l.nextAnchor(), run)
	}
	return nil
}

func (l *projection) nextAnchor() int {
	at := l.shown
	for at < len(l.run.Steps) && !l.automaton.anchors(l.run.Steps[at]) {
		at++
	}
	return at
}

func (l *projection) showUpTo(end int, run *system.Run) {
	for ; l.shown < end; l.shown++ {
		l.places = append(l.places, len(run.Steps))
		step := l.run.Steps[l.shown]
		run.Steps = append(run.Steps, l.automaton.step(step))
		if a := l.automaton.summaries[step]; a != nil {
			insert(run, a.runBefore(l.run.Steps[l.shown:]))
		}
	}
}

// insert adds the whole run of an inert call.
func insert(run, inner *system.Run) {
	for _, v := range inner.Values {
		v.Step += len(run.Steps)
		run.Values = append(run.Values, v)
	}
	for _, text := range inner.Assumed {
		if !slices.Contains(run.Assumed, text) {
			run.Assumed = append(run.Assumed, text)
		}
	}
	run.Steps, run.Outcome = append(run.Steps, inner.Steps...), worse(run.Outcome, inner.Outcome)
}

// explain adds what the part of the instance's run that is shown assumes and holds.
func (l *projection) explain(run *system.Run) {
	info := l.automaton.info
	unshown := map[string]bool{}
	for at, s := range slices.Backward(l.run.Steps) {
		unshown[info.Steps[s].Assumed] = at >= l.shown
	}
	for _, text := range l.run.Assumed {
		if named := info.Name + ": " + text; !unshown[text] && !slices.Contains(run.Assumed, named) {
			run.Assumed = append(run.Assumed, named)
		}
	}
	for _, v := range l.run.Values {
		if v.Step < l.shown {
			v.Step = l.places[v.Step]
			run.Values = append(run.Values, v)
		}
	}
}
