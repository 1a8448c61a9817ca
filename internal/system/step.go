package system

// A StepID is an index into [Info.Steps].
type StepID int32

// Tau is the step that every Info has first: bookkeeping at no activity.
const Tau StepID = 0

// Kind says what happens at a step.
type Kind uint8

// The kinds of step. The comments name the selectors that each one matches
// besides those given by the step's other fields.
const (
	Silent   Kind = iota // bookkeeping; no step for CTL, and never shown
	Receive              // receive:
	Reply                // reply:, and reply-ok: or reply-fault:
	Invoke               // invoke:
	Response             // response:
	Call                 // call:
	Task                 // a BPMN task or a visible transition, which is a request
	Act                  // any other basic activity or event takes effect
	Enter                // a structured activity starts
	Leave                // an activity ends
	Fault                // a fault is raised
	Alarm                // alarm: with the name of At.Parent
	Branch               // a branch is taken, or a loop repeats or ends
	Link                 // a link or sequence flow gets its status
	Recovery             // the engine or an operator acts on a call that has failed
)

// A Step is one thing that can happen. It may match several selectors.
type Step struct {
	Kind Kind
	// At is where it happens; nil only for Tau.
	At *Activity
	// Effect makes the step match activity: for At.
	Effect bool
	// Started makes the step match started: for At. Where an activity has no
	// such step, it starts with the step that has Effect.
	Started bool
	// Done makes the step match done: for At.
	Done bool
	// Failed, unless nil, makes the step match failed: for At and for each of
	// its ancestors up to and including this one.
	Failed *Activity
	// Fault is the local name of the fault raised (fault:), or for a Reply the
	// fault that it carries (reply-fault:).
	Fault string
	// Link is the name of the link that becomes true (link:).
	Link string
	// When is the text of the condition that is found true (when:).
	When string
	// Note says in a few words what the other fields do not, such as "else".
	Note string
	// File and Line, unless empty, say where its cause is written if that is not
	// at At, as with a retry that a fault policy asks for.
	File string
	Line int
	// Assumed is what a run with this step takes for granted, if anything.
	Assumed string
	// Injected marks a fault that cannot happen under NoFaults.
	Injected bool
	// Mode is the first fault mode in which an injected fault can happen. Left
	// at NoFaults it is not known, and searches that it could spare are made.
	Mode Faults
	// OnDemand marks a step that occurs only when it is watched.
	OnDemand bool
	// Instead marks a step that happens in place of At, which does not start:
	// it is skipped, or its join fails.
	Instead bool
	// Slow marks a step at an activity that can take time by itself, such as a wait.
	// A Receive, Alarm, Recovery or Task needs no mark. See [Clocked].
	Slow bool
	// Queued marks an Invoke whose call waits to be taken. The step that takes it is the request.
	Queued bool
	// Shows says what it means that the step occurs, if anything.
	Shows Mark
}

// IsRequest reports whether the step counts for IsUniversal and for bare names.
func (s *Step) IsRequest() bool {
	return s.Kind == Invoke && !s.Queued || s.Kind == Receive || s.Kind == Call || s.Kind == Task
}

// IsListed reports whether the step appears in a listing of runs.
func (s *Step) IsListed() bool { return s.IsRequest() || s.Kind == Reply }

// Event returns the selector that describes the step best. It is empty for a
// silent step.
func (s *Step) Event() string {
	if s.IsCatch() {
		return "catch:" + s.Fault
	}
	if s.Started && !s.Effect {
		return "started:" + s.At.Title()
	}
	switch s.Kind {
	case Silent:
		return ""
	case Receive:
		return "receive:" + s.At.Port.String()
	case Reply:
		return "reply:" + s.At.Port.String()
	case Invoke:
		return "invoke:" + s.At.Port.String()
	case Response:
		return "response:" + s.At.Port.String()
	case Call:
		return "call:" + s.At.Calls[0]
	case Fault:
		return "fault:" + s.Fault
	case Alarm:
		return "alarm:" + s.At.Parent.Title()
	case Leave:
		if s.Failed != nil {
			return "failed:" + s.At.Title()
		}
		return "done:" + s.At.Title()
	case Recovery:
		return "recovery:" + s.At.Title()
	case Branch, Link:
		return s.choice()
	default:
		return "activity:" + s.At.Title()
	}
}

// choice describes a Branch or Link step. No selector matches a condition
// found false, so that has a prefix of its own.
func (s *Step) choice() string {
	switch {
	case s.Link != "":
		return "link:" + s.Link
	case s.When != "":
		return `when:"` + s.When + `"`
	default:
		return "branch:" + s.Note
	}
}
