package tree

import "time"

// A Recovery is what the engine does about a call that fails, before the
// process's own handlers see the fault.
type Recovery struct {
	// Expected are faults that the call can end with because a policy names them.
	Expected []Fault
	// Adapter, unless nil, retries within each attempt of the call. Its fault
	// need not ever reach the process.
	Adapter *Rule
	// Policies are asked in order until one is sure to have a rule for the fault.
	// Any of a policy's rules that fit may be the one that is followed.
	Policies [][]Rule
	// Replay is the jump that runs the scope around the call again.
	Replay QName
}

// ReplayProcess is the jump that starts the whole process again.
var ReplayProcess = QName{Space: Control, Local: "replay"}

// A Rule chooses a remedy for some faults.
type Rule struct {
	Match Match
	Fault QName
	// Sure says that a fault which fits gets no further.
	Sure   bool
	Remedy *Remedy
}

// Match says which faults a Rule fits.
type Match uint8

// The ways to match.
const (
	ByName    Match = iota
	ByVendor        // those in the namespace of Fault, and those that nothing names
	AnyFault        //
	Unhandled       // those that the innermost scope has no handler for
)

// A Remedy is one thing that can be done about a fault. Remedies can lead to
// each other in a circle.
type Remedy struct {
	Kind RemedyKind
	// By names who acts, as the subject of a sentence. File and Line say where that is written.
	By   string
	File string
	Line int
	// Manual marks what an operator chooses to do.
	Manual bool
	// Fault, unless zero, is what a Raise raises in place of the call's own fault.
	Fault QName
	// Count, Interval and Backoff belong to a Retry. The first pause is Interval,
	// or any time if that is negative, and a Backoff above 1 multiplies it each time.
	Count    int
	Interval time.Duration
	Backoff  int
	// Next are the remedies of which one follows a Choose, or the last failure of
	// a Retry. Succeeded, unless nil, follows a Retry that succeeds.
	Next      []*Remedy
	Succeeded *Remedy
}

// RemedyKind is the kind of a Remedy.
type RemedyKind uint8

// The kinds of remedy.
const (
	Raise    RemedyKind = iota // the handlers get the fault
	Retry                      // the call is made again, at most Count times
	Redo                       // the call starts afresh, with all its retries
	Continue                   // the process goes on as if the call had succeeded
	Abort                      // the instance ends, and no handler runs
	Replay                     // the scope around the call runs again
	Choose                     // one of Next
)
