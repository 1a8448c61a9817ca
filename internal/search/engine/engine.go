// Package engine decides pattern rules on a model, and offers the searches
// that other checks are made of: see [Pass].
//
// There are two engines. The reference engine builds the whole transition
// system, makes a total automaton of it, and tests its product with the rule's
// complement for emptiness. The fast engine searches reduced systems lazily.
// Both give the same answers.
package engine

import (
	"time"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// Config says how to search, and under which assumptions.
type Config struct {
	// Reference selects the reference engine, which reduces nothing.
	Reference bool
	// Without lists reductions that the fast engine must not use.
	Without system.Reductions
	Faults  system.Faults
	// Data follows the values that steer the process.
	Data bool
	// Exact keeps the fast engine from trying an over-approximation of data first.
	Exact bool
	// Eager has abstractions, and slices for CTL, tried at once, and not only when a search grows large.
	Eager  bool
	Bounds system.Bounds
	Limits graph.Limits
	// Encore, unless 0, is the most work that an inspection spends after its first finding.
	Encore int64
	// Witness asks for a run that triggers and keeps a rule that holds.
	Witness bool
}

// Query asks for the unreduced system with some steps watched. given, unless
// empty, is a condition on the values received.
func (c Config) Query(given string, watch []system.StepID) system.Query {
	q := system.Query{Faults: c.Faults.OrExpected(), Given: given, Bounds: c.Bounds, Preserve: system.Preserve{Watch: watch}}
	if c.Data {
		q.Precision = system.Exact
	}
	return q
}

// reduced asks for the smallest system that the engine may search.
func (c Config) reduced() system.Query {
	q := c.Query("", nil)
	if !c.Reference {
		q.Reduce = system.AllReductions &^ c.Without
		if c.Data && !c.Exact {
			q.Precision = system.Approximate
		}
	}
	return q
}

// exactly returns the query without over-approximation, and with only some of its reductions.
func exactly(q system.Query, keep system.Reductions) system.Query {
	q.Reduce &= keep
	if q.Precision == system.Approximate {
		q.Precision = system.Exact
	}
	return q
}

// A Match is the steps and the ends of runs that an event stands for.
type Match struct {
	Steps []system.StepID // sorted
	Ends  []system.Outcome
}

// A Rule is a pattern rule as it applies to one model.
type Rule struct {
	Expr *propols.Expr
	// Resolve says what an event of Expr, or Unless, matches in the model.
	Resolve func(propols.Event) Match
	// Expand, unless nil, replaces the aliases in an event by what they stand for.
	Expand func(propols.Event) propols.Event
	// Outcomes, unless empty, lists how the runs to be judged end.
	Outcomes []system.Outcome
	// Unless, if it is not nil, leaves out the runs with this event.
	Unless propols.Event
	// Given, unless empty, is a condition on the values received.
	Given string
	// Durations has, by activity ID, the longest that calls take. Only Within reads it.
	Durations map[int]time.Duration
}

// A Verdict is the answer to a question.
type Verdict string

// The verdicts.
const (
	Holds     Verdict = "holds"
	Violated  Verdict = "violated"
	Undecided Verdict = "undecided"
)

// A Result is a verdict with its evidence.
type Result struct {
	Verdict Verdict
	// Limit says which limit stopped the search. If the verdict is Violated all
	// the same, there may be more findings than those listed.
	Limit string
	// Findings has one entry for each offending activity, and at most one that
	// blames none. It is empty unless the verdict is Violated.
	Findings []Finding
	Witness  *Trace
	Vacuous  bool
	// Bounded says that the search met a modelling bound.
	Bounded bool
	States  int
	// Faults is the mode under which a rule was judged.
	Faults system.Faults
	// Assumes lists, in sentences, what a verdict of Holds rests on.
	Assumes []string
	// Longest is set if a rule with a deadline holds and is not vacuous. It is the
	// longest time that any P waits for its Q.
	Longest *time.Duration
}

// A Finding is one way in which a rule or a check is violated.
type Finding struct {
	// At is nil if no single activity is to blame. Other is a second activity
	// involved, or nil.
	At, Other *system.Activity
	// Gap, unless nil, places a finding that is about no activity.
	Gap *system.Gap
	// Message is a sentence for the user. Only built-in checks and deadlines have one.
	Message string
	// MissedBy is how late the answer comes in the run of a missed deadline. It is
	// [system.Forever] if that has no bound, or none comes. Message is then set too.
	MissedBy time.Duration
	// Mild makes the finding at most a warning.
	Mild bool
	// Note makes the finding a note.
	Note bool
	// Pattern is the part of the rule that is false of the run, or nil if the
	// fault lies in how several parts combine.
	Pattern *propols.Pattern
	// Part tells the findings of one rule apart that blame the same activity, or
	// none. It spells the part of the rule that fails, and is empty if that is all of it.
	// For a built-in check it names the request or variable concerned.
	Part string
	// Trace is nil where no run can show the violation, as for a dead activity.
	Trace *Trace
	// Ways are the choices that lead to the violation, if they have been looked for and told apart.
	Ways []Way
}

// A Way is a choice after which a run can only end in a violation.
type Way struct {
	At *system.Activity
	// Note tells the choices at one activity apart.
	Note string
	// Trace may be nil.
	Trace *Trace
}

// A Trace is a run of the unreduced model, with the point that it makes.
// Its indexes are into Steps, silent ones included; len(Steps) is the end.
type Trace struct {
	*system.Run
	// Decisive is the step that settles the verdict, or -1.
	Decisive int
	// Offence is the step of the offending activity, or -1. It may lie before
	// Decisive, as does a request that is never answered.
	Offence int
	// Partial marks a path that stops where its point is made, in a model with
	// infinitely many states. Its Outcome means nothing.
	Partial bool
	// Parts, for a CTL rule, says after each step which parts of the formula are true.
	Parts [][]string
}
