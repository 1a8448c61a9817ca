package system

// Anybody stands for a performer who is not known until the process runs.
const Anybody = "*"

// An ActivityKind is a sort of work, in any language.
type ActivityKind string

// The kinds of activity.
const (
	UserKind         ActivityKind = "user"          // a person does it
	ServiceKind      ActivityKind = "service"       // it calls another system
	ScriptKind       ActivityKind = "script"        // it runs code
	AssignKind       ActivityKind = "assign"        // it only copies data between variables
	WaitKind         ActivityKind = "wait"          // it waits for time to pass
	SubprocessKind   ActivityKind = "subprocess"    // it holds or calls a process
	ReadKind         ActivityKind = "read"          // a call that is known only to read
	WriteKind        ActivityKind = "write"         // a call that is known to change something
	AsyncRequestKind ActivityKind = "async-request" // a one-way start message from a partner that can be called back
)

// ActivityKinds lists them all.
var ActivityKinds = []ActivityKind{UserKind, ServiceKind, ScriptKind, AssignKind, WaitKind, SubprocessKind, ReadKind, WriteKind, AsyncRequestKind}

// IsCatch reports whether the step is the start of a handler for its Fault (catch:).
func (s *Step) IsCatch() bool { return s.Kind == Enter && s.Fault != "" }
