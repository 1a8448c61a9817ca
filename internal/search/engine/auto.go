package engine

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// Under AutoFaults a rule that is not about failure has to hold under
// ExpectedFaults, and under AllFaults with an allowance: a run that dies of an
// unforeseen fault which nothing catches counts only if the rule was beyond repair.
//
// No search watches for such faults, as that would keep every call in every slice.
// The runs without one are those of CaughtFaults, which are judged in full. So
// under AllFaults the allowance can go to every run that does not end well.
// ExpectedFaults still comes first, since more faults are more ways out of a loop.

// failureKinds are the selectors that make a rule one about failure.
var failureKinds = []propols.Kind{propols.Fault, propols.Failed, propols.ReplyFault, "catch", propols.End}

// survived are the outcomes of runs that no fault has killed. One that has may also
// exit, or leave the other processes of a composition stuck or endless.
var survived = []system.Outcome{system.Completed, system.Handled}

// Mode returns the fault mode under which the rule is judged if f is asked for.
func (r *Rule) Mode(f system.Faults) system.Faults {
	if f != system.AutoFaults {
		return f
	}
	for p := range r.Expr.Patterns() {
		for _, event := range p.Events() {
			if r.Expand != nil {
				event = r.Expand(event)
			}
			if slices.ContainsFunc(event, func(s propols.Selector) bool { return slices.Contains(failureKinds, s.Kind) }) {
				return system.AllFaults
			}
		}
	}
	return f
}

// modes lists the fault modes to search, without those that can add nothing.
func (t *ruleCheck) modes() []system.Faults {
	if t.result.Faults != system.AutoFaults {
		return []system.Faults{t.result.Faults}
	}
	modes := []system.Faults{system.ExpectedFaults}
	if t.adds(system.CaughtFaults) {
		modes = append(modes, system.CaughtFaults)
	}
	// Where death is abrupt, all that a dying run does is the start of a run in
	// which that call succeeds. If it is beyond repair, so is that run, and only
	// a rule that leaves runs out can tell them apart.
	selective := t.rule.Unless != nil || len(t.rule.Outcomes) > 0 && t.judgesDeaths()
	if t.adds(system.AllFaults) && (!t.info.Abrupt || selective) {
		modes = append(modes, system.AllFaults)
	}
	return modes
}

// adds reports whether a mode may have a fault that the one before it lacks.
func (t *ruleCheck) adds(mode system.Faults) bool {
	return slices.ContainsFunc(t.info.Steps, func(s system.Step) bool {
		return s.Injected && (s.Mode == mode || s.Mode == system.NoFaults)
	})
}

func (t *ruleCheck) judgesDeaths() bool {
	return len(t.rule.Outcomes) == 0 ||
		slices.ContainsFunc(t.rule.Outcomes, func(o system.Outcome) bool { return !slices.Contains(survived, o) })
}

// allows reports whether the mode being searched is the one with the allowance.
func (t *ruleCheck) allows() bool {
	return t.result.Faults == system.AutoFaults && t.opts.Faults == system.AllFaults
}

// maxRepairStates bounds the automaton that says whether several demands, each of
// which can still be met, can be met together. Past it they are taken one by one.
const maxRepairStates = 1 << 12

// findOffendersAllowing is findOffenders with the allowance.
func (t *ruleCheck) findOffendersAllowing(d demand) error {
	if !d.canOwe() {
		return t.findOffenders(d)
	}
	if p, err := t.find(t.against(d.whole())); p == nil {
		return err
	}
	defer func(unjudged []*formula) { t.unjudged = unjudged }(t.unjudged)
	t.unjudged = append(slices.Clip(t.unjudged), nil)
	allowance := &t.unjudged[len(t.unjudged)-1]
	var err error
	// A run whose demand is beyond repair is blamed on that demand alone.
	*allowance, err = allowanceFor(d.whole(), maxTableCells)
	if err != nil {
		return err
	}
	whole := t.parts[t.rule.Expr]
	if err := t.findOffenders(d); err != nil || len(t.result.Findings) > 0 || d.formula == whole {
		return err
	}
	*allowance, err = allowanceFor(whole, maxRepairStates)
	if graph.IsLimit(err) {
		return nil
	} else if err != nil {
		return err
	}
	return t.findOffenders(d)
}

// allowanceFor is true of the runs that do not end well, and after which some
// steps would make f true.
func allowanceFor(f *formula, budget int) (*formula, error) {
	a := alphabetOf(f)
	d, err := a.automaton(f, min(budget, maxTableCells/len(a.members)))
	if err != nil {
		return nil, err
	}
	fates := d.Fates()
	repairable, err := leaf{alphabet: make([]patterns.Roles, len(a.members)), letters: a.letters}.compiled(
		func([]patterns.Roles) (*fsa.DFA, error) {
			open, _, err := fsa.Build(d.Letters(), fsa.Start, d.Step, func(s fsa.State) bool { return fates[s] != fsa.Rejected }, d.States()+1)
			if err != nil {
				return nil, err
			}
			return open.Minimize(), nil
		})
	if err != nil {
		return nil, err
	}
	died := atom(absence(Match{Ends: survived}.symbols()))
	return &formula{op: propols.And, args: []*formula{died, atom(repairable)}}, nil
}

// canOwe reports whether the demand may be false of a run and yet not beyond repair.
func (d demand) canOwe() bool {
	if d.leaf == nil || d.negated || len(d.escapes) > 0 {
		return true
	}
	for s, fate := range d.leaf.fates {
		if fate != fsa.Rejected && !d.leaf.dfa.Final(fsa.State(s)) {
			return true
		}
	}
	return false
}
