package system

import "slices"

// An Outcome is how a run ends.
type Outcome uint8

// The outcomes.
const (
	Completed Outcome = iota // it ends normally
	Handled                  // a process-level fault handler finished
	Faulted                  // a fault escaped
	Exited                   // by exit or terminate
	Stuck                    // it cannot go on and has not ended
	Endless                  // it has entered a loop that it can never leave
)

// OutcomeNames spells the outcomes, in their order.
var OutcomeNames = [...]string{"completed", "handled", "faulted", "exited", "stuck", "endless"}

func (o Outcome) String() string { return OutcomeNames[o] }

// Faults says which faults can happen.
type Faults uint8

// The fault modes. Each of the first four has the faults of the one before.
const (
	NoFaults       Faults = iota // only those of the process's own control flow
	ExpectedFaults               // also those that are declared or prepared for
	CaughtFaults                 // also unforeseen ones that something catches; a part of AutoFaults, which users cannot choose
	AllFaults                    // also those that nothing catches
	// AutoFaults chooses among the others for each question.
	// No System is built for it.
	AutoFaults
)

// FaultsNames spells the fault modes, in their order.
var FaultsNames = [...]string{"none", "expected", "caught", "all", "auto"}

// FaultsWords are the modes that users can choose.
var FaultsWords = []string{"none", "expected", "all", "auto"}

// ParseFaults returns the mode that one of FaultsWords stands for.
func ParseFaults(word string) (mode Faults, ok bool) {
	return Faults(slices.Index(FaultsNames[:], word)), slices.Contains(FaultsWords, word)
}

func (f Faults) String() string { return FaultsNames[f] }

// OrExpected is the mode for a question that is no pattern rule.
func (f Faults) OrExpected() Faults {
	if f == AutoFaults {
		return ExpectedFaults
	}
	return f
}
