package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/turn"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
)

// accuse reports every activity that breaks a demand. It finds a run, blames
// the activities that are at fault in it, excuses them, and searches again.
func (t *trial) accuse(d demand) error {
	excused := map[Offender]bool{}
	written, part := d.leaf, d.spelling()
	for {
		run, err := t.findPlainRun(t.against(d.whole()))
		if run == nil {
			return err
		}
		run.Decisive = settles(d.formula, run)
		if written == nil || d.negated {
			t.reportAlone(d, part, run)
			return nil
		}
		found, err := t.blame(written, part, run, excused)
		if err != nil {
			return err
		}
		if !found {
			t.reportAlone(d, part, run)
			if written.shape.Kind != patterns.Exactly {
				return nil
			}
			relaxed := *written // too few is nobody's fault; too many remain to be looked for
			relaxed.shape.Kind, written = patterns.AtMost, &relaxed
		}
		next, err := t.excusing(written, func(o Offender) bool { return excused[o] })
		if err != nil {
			return err
		}
		d.formula = atom(next)
	}
}

// reportAlone reports a run in which no single activity is at fault.
func (t *trial) reportAlone(d demand, part string, run *Trace) {
	f := Finding{Part: part, Trace: run}
	if d.leaf != nil && !d.negated {
		f.Pattern = d.leaf.pattern
	}
	t.report(f)
}

func (q *question) activityOf(s symbol) *system.Activity {
	if s < 0 {
		return nil
	}
	return q.info.Steps[s].At
}

// excusing returns l with two letters for each of its own, the odd one excused.
func (t *trial) excusing(l *leaf, excused func(Offender) bool) (*leaf, error) {
	x := leaf{pattern: l.pattern, shape: l.shape, letters: make(map[symbol]fsa.Letter, len(l.letters))}
	for _, roles := range l.alphabet {
		x.alphabet = append(x.alphabet, roles, roles)
		x.alphabet[len(x.alphabet)-1].Excused = true
	}
	for s, letter := range l.letters {
		x.letters[s] = 2 * letter
		if excused(OffenderOf(t.activityOf(s))) {
			x.letters[s]++
		}
	}
	return x.compiled(x.shape.Compile)
}

// A hearing replays the part of a run that one pattern can see, with every step excused.
type hearing struct {
	*leaf
	word   []fsa.Letter
	place  []int       // of each letter in the run
	states []fsa.State // before each letter, and after the last
	lap    int         // where the last lap of an endless run starts, or len(word)
}

// blame reports the activities that break the pattern even if all others are
// excused, and excuses them. It says whether there were any.
func (t *trial) blame(l *leaf, part string, run *Trace, excused map[Offender]bool) (bool, error) {
	lenient, err := t.excusing(l, func(Offender) bool { return true })
	if err != nil {
		return false, err
	}
	h := hear(lenient, run)
	if !slices.ContainsFunc(h.states[h.lap:], h.dfa.Final) {
		return false, nil
	}
	var suspects []Offender
	positions := map[Offender][]int{}
	for i, place := range h.place {
		if o := OffenderOf(t.activityOf(run.symbol(place))); !excused[o] {
			if positions[o] == nil {
				suspects = append(suspects, o)
			}
			positions[o] = append(positions[o], i)
		}
	}
	found := false
	for _, o := range suspects {
		if guilty, offence, decisive := h.try(positions[o]); guilty {
			own := *run
			own.Offence, own.Decisive = h.place[offence], run.end()
			if decisive >= 0 {
				own.Decisive = h.place[decisive]
			}
			t.report(Finding{At: t.activityOf(run.symbol(own.Offence)), Pattern: l.pattern, Part: part, Trace: &own})
			found, excused[o] = true, true
		}
	}
	return found, nil
}

func (t *Trace) symbol(i int) symbol {
	if i == len(t.Steps) {
		return endOf(t.Outcome)
	}
	return t.Steps[i]
}

// hear goes round the lap of an endless run often enough for a count to overflow.
func hear(l *leaf, run *Trace) *hearing {
	h := &hearing{leaf: l, states: []fsa.State{fsa.Start}}
	read := func(i int) {
		if letter, ok := l.letters[run.symbol(i)]; ok {
			h.word, h.place = append(h.word, letter), append(h.place, i)
			h.states = append(h.states, l.dfa.Step(h.states[len(h.states)-1], letter))
		}
	}
	for i := range run.Steps {
		read(i)
	}
	if run.end() >= 0 {
		read(run.end())
	}
	h.lap = len(h.word)
	if run.Outcome == system.Endless && !run.Partial {
		for i := run.Loop; i < len(run.Steps); i++ {
			read(i)
		}
	}
	return h
}

// try replays the word with the letters at some positions not excused. If that
// breaks the pattern, it returns which of them does and where that is settled, or -1.
func (h *hearing) try(positions []int) (guilty bool, offence, decisive int) {
	offence = positions[0]
	s, recovers := h.states[offence], false
	for i := offence; i < len(h.word); i++ {
		letter := h.word[i]
		if len(positions) > 0 && positions[0] == i {
			letter, positions = letter-1, positions[1:]
			if s == h.states[i] {
				offence = i
			}
		} else if s == h.states[i] { // nothing is held against it so far
			if len(positions) == 0 {
				return false, 0, 0
			}
			i = positions[0] - 1
			recovers = recovers || i >= h.lap && slices.ContainsFunc(h.states[h.lap:i+2], h.dfa.Final)
			s = h.states[i+1]
			continue
		}
		s = h.dfa.Step(s, letter)
		if h.fates[s] == fsa.Rejected {
			return true, offence, i
		}
		recovers = recovers || i+1 >= h.lap && h.dfa.Final(s)
	}
	return !recovers, offence, -1
}

// spelling names a demand, whatever the order in which its operands are written.
func (d demand) spelling() string { return d.whole().spelling() }

func (f *formula) spelling() string {
	var text string
	if f.leaf != nil && f.leaf.pattern != nil {
		text = f.leaf.pattern.String()
	} else {
		operands := make([]string, len(f.args))
		for i, arg := range f.args {
			operands[i] = "(" + arg.spelling() + ")"
		}
		slices.Sort(operands)
		text = strings.Join(operands, " "+f.op.String()+" ")
	}
	if f.negated {
		return "Not (" + text + ")"
	}
	return text
}

// AddWays gives the findings of a rule their ways. A finding gets none in a
// model with too many states, and then stands for all ways.
func AddWays(ctx context.Context, model system.Model, rule *Rule, cfg Config, findings []Finding) error {
	t, err := newTrial(ctx, model, rule, cfg)
	if err != nil {
		return err
	}
	defer t.budget.Close()
	parts := map[string]demand{}
	for _, d := range demands(rule.Expr, t.parts, nil, nil) {
		parts[d.spelling()] = d
	}
	spent := 0
	for i := range findings {
		if d, ok := parts[findings[i].Part]; ok && spent < surveyWork {
			findings[i].Ways, err = t.waysOf(d, findings[i].At, &spent)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// waysOf compares the runs in which an activity, or for nil none, breaks a demand
// with those in which it occurs and keeps it.
func (t *trial) waysOf(d demand, at *system.Activity, spent *int) (ways []Way, err error) {
	untested := slices.Concat(t.unjudged, d.escapes, []*formula{never()})
	if d.leaf != nil && !d.negated {
		if s := d.leaf.shape; s.Scope == patterns.Globally && (s.Kind == patterns.Absent || s.Kind == patterns.Universal) {
			return nil, nil // it is broken wherever it occurs
		}
		if at != nil {
			untested = append(untested, t.without(d.leaf, at))
		}
		d.formula, err = t.accusing(*d.leaf, at)
		if err != nil {
			return nil, err
		}
	}
	for _, t.opts.Faults = range t.modes() {
		g := t.against(d.whole())
		if t.allows() {
			allowance, err := allowanceFor(d.whole(), maxTableCells)
			if err != nil {
				return nil, err
			}
			g.against = or(g.against, allowance)
		}
		g.against = or(g.against, or(untested...))
		in, err := t.survey(g, spent)
		if in == nil {
			return nil, err
		}
		ways = in.ways(ways, at, d.formula)
	}
	return ways, nil
}

// without is true of the runs in which l sees no step of an activity.
func (t *trial) without(l *leaf, at *system.Activity) *formula {
	var own []symbol
	for s := range l.letters {
		if OffenderOf(t.activityOf(s)) == OffenderOf(at) {
			own = append(own, s)
		}
	}
	return atom(absence(own))
}

// accusing is false of the runs in which one activity, or for nil none, is at fault for l.
func (t *trial) accusing(l leaf, at *system.Activity) (*formula, error) {
	if at != nil && l.shape.Kind == patterns.Exactly {
		l.shape.Kind = patterns.AtMost
	}
	alone, err := t.excusing(&l, func(o Offender) bool { return o != OffenderOf(at) })
	return atom(alone), err
}

// ways adds to those known the ways in which an activity makes f false. It needs a goal whose first
// operand is false of the bad runs, and whose second is true of those that do not count as good.
func (in *inspection) ways(ways []Way, at *system.Activity, f *formula) []Way {
	question, m := &turn.Question{Space: in.space, Info: in.info, Bad: map[int32]bool{}}, in.product.monitor
	judge := func(id int32, outcome system.Outcome, leaf func(int32) bool) {
		switch {
		case !in.judges(outcome):
		case !m.valueAt(1, leaf):
			question.Bad[id] = true
		case !m.valueAt(m.nodes[1].end, leaf):
			question.Good = append(question.Good, id)
		}
	}
	for id := range int32(in.space.Len()) {
		if in.space.IsFinal(id) {
			outcome := in.space.At(id).Outcome()
			m.read(endOf(outcome))
			judge(id, outcome, m.isFinal)
		}
	}
	for _, trap := range in.traps {
		sometimes := map[int32]bool{}
		for _, id := range trap {
			in.space.At(id)
			for i, n := range m.nodes {
				sometimes[int32(i)] = sometimes[int32(i)] || n.leaf != nil && m.isFinal(int32(i))
			}
		}
		judge(trap[0], system.Endless, func(i int32) bool { return sometimes[i] })
	}
	seen := map[turn.Choice]bool{}
	for _, w := range ways {
		seen[turn.Choice{At: w.At, Note: w.Note}] = true
	}
	for _, r := range question.Routes() {
		if seen[r.Choice] {
			continue
		}
		seen[r.Choice] = true
		w := Way{At: r.At, Note: r.Note}
		if in.canShow() {
			w.Trace = in.show(in.through(question.Edges(r), r.State), at)
		}
		if w.Trace != nil {
			w.Trace.Decisive = settles(f, w.Trace)
		}
		ways = append(ways, w)
	}
	return ways
}

// show returns the run of a path, or nil if it cannot be replayed.
func (in *inspection) show(p *path, at *system.Activity) *Trace {
	t, err := in.lift(p)
	if err != nil {
		return nil
	}
	in.point(t, at)
	return t
}

const (
	// surveyStates bounds one survey, and surveyWork all those for a rule, in bytes of states.
	surveyStates = 20_000
	surveyWork   = 256 << 20
)

// survey explores a goal's product in full, or returns nil if that is too large.
// Reductions keep runs but not the points at which they part, so it does without
// them if it can, and else watches every branch and exit. Either way it does not
// depend on the engine. It adds its work to spent.
func (q *question) survey(g goal, spent *int) (*inspection, error) {
	g.opts = exactly(g.opts, 0)
	g.opts.Watch = g.against.needed(q.info)
	for _, reduce := range []system.Reductions{0, system.Slice | system.Stubborn} {
		g.opts.Reduce = reduce
		if reduce != 0 {
			g.opts.Watch = q.withChoices(g.opts.Watch)
		}
		sys, err := q.model.System(q.ctx, g.opts)
		if err != nil {
			return nil, err
		}
		budget := graph.NewBudget(q.ctx, graph.Limits{MaxStates: surveyStates, MaxBytes: graph.SmallBytes})
		p := newProduct(sys, g.against, reduce)
		s := &search{question: q, goal: g, sys: sys, product: p, space: graph.NewSpace(p, budget)}
		for err == nil && !s.space.Complete() {
			_, err = s.space.Expand()
		}
		budget.Close()
		*spent += s.space.Work
		if err == nil {
			return &inspection{search: s, traps: s.space.Graph().Traps()}, nil
		}
	}
	return nil, graph.Stopped(q.ctx)
}

func (q *question) withChoices(watch []system.StepID) []system.StepID {
	for id, s := range q.info.Steps {
		if s.At != nil && !s.OnDemand && (s.Kind == system.Branch || s.Kind == system.Alarm || turn.IsExit(s.At) || turn.LastHandler(s.At) != nil) {
			watch = append(watch, system.StepID(id))
		}
	}
	slices.Sort(watch)
	return slices.Compact(watch)
}
