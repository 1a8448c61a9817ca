package system

// An Aspect is something about states that a System shows only if its [Query]
// asks for it, because it costs states or rules out reductions.
type Aspect uint8

// The aspects. All but the first two show as [State.Alerts].
const (
	NoAspect     Aspect = iota
	Waits               // who is blocked, as [State.Waits] lists it
	Ends                // whether an end can still be reached
	OpenRequests        // requests that are left without their reply
	Leftovers           // messages and tokens that are left at the end
	TokenCounts         // second tokens on a place or flow
	UnsetReads          // reads of a variable that nothing has written
)

// A Mark says what it means that a step occurs. A search finds that out by
// watching the step, so a mark is no part of a [Query].
type Mark uint8

// The marks.
const (
	NoMark            Mark = iota
	UnaskedReplies         // a reply finds no open request
	CompetingReceives      // a second activity starts to wait for one message
	UncaughtFaults         // a fault is raised that nothing around it catches
	UntimedWaits           // a wait for a message starts, which no alarm ends
	NoWayOut               // a token finds no flow to take; the step is Injected if that needs an unforeseen value
	LostMessages           // a message arrives while its receiver does not wait, and is not kept
	DelegatedFaults        // a fault ends the process, and each process that calls it catches that
)
