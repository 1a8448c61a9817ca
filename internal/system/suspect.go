package system

// A Flaw is a kind of mistake that shows in how a model is written. The last three
// only look like one, and make notes of what other checks find.
type Flaw uint8

// The flaws.
const (
	NoFlaw          Flaw = iota
	NoCallback           // an asynchronous request is not answered
	IgnoredFault         // a handler does nothing about a failed call
	BadCorrelation       // a message cannot find its instance, or breaks a correlation set
	SharedVariable       // parallel branches use one variable
	ConstantTest         // a condition has one value whatever the data
	SwitchedOffPart      // a condition such as 1=2 keeps runs out of some activities
	BlankMessage         // a message is sent that nothing ever writes
	PromptReply          // a request is answered before anything else can run
)

// A Suspect is a place that looks flawed, with the run that would prove it.
type Suspect struct {
	At, Other *Activity
	Message   string
	Part      string // tells the suspects at one activity apart
	Harmless  bool   // it is at most a note
	// Through has lists of steps. The run takes one step of each, in this order.
	// If there are no lists, no run is needed.
	Through [][]StepID
	// Ends, unless empty, lists how the run may end.
	Ends []Outcome
	// Without are steps that the run avoids: up to its end if there are Ends, and
	// otherwise until it is through.
	Without []StepID
	// Covers are the activities of a SwitchedOffPart.
	Covers []*Activity
}

// A Linter is a Model that can find suspects in its structure.
type Linter interface {
	// Flaws lists those that its language can have.
	Flaws() []Flaw
	// Suspects offers each suspect to confirm, which reports whether a run proves it.
	// The linter may then leave out others that have the same cause.
	Suspects(flaw Flaw, confirm func(Suspect) bool)
}
