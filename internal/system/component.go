package system

// A Component is a model with ports. It can be composed with any other, whatever
// their languages. Messages arrive at its steps of the kinds Receive and Reply,
// whose activities have a [Port].
type Component interface {
	Model
	// Ports describes how it talks to others.
	Ports() *Ports
	// Wire returns the component as it behaves among these partners, and leaves
	// the receiver as it is. Equal arguments give the same numbers to the steps.
	Wire(Connections) Wired
}

// A Joiner is a model of a language that has its own way of composing, as open
// nets have in fusing places.
type Joiner interface {
	Model
	// Join composes it with others, and fails if one is of another language.
	Join(others []Model) (Model, error)
}

// A Divisible is a model with several entry points that never meet.
type Divisible interface {
	// OneAtATime returns the model in which each run uses one of them. It has the
	// same Info, and serves to look for defects: each that some entry point can
	// lead to is in one of its runs. Its Systems leave out the entry points that
	// are not needed to reach the watched steps, if there are any.
	OneAtATime() Model
	// Separately returns the model whose reduced Systems may show the steps of only
	// one of them in a run, with the outcome that all have together.
	Separately() Model
}

// OneAtATime is [Divisible.OneAtATime] for any model.
func OneAtATime(m Model) Model {
	if d, ok := m.(Divisible); ok {
		return d.OneAtATime()
	}
	return m
}

// A QName is a name in a namespace.
type QName struct{ Space, Local string }

// Ports are all that is needed to wire a component.
type Ports struct {
	Name, Namespace, File string
	Links                 []PartnerLink
	// Inbound and Outbound have an entry for each activity that takes or sends a
	// request, in the order in which they are written.
	Inbound      []Inbound
	Outbound     []Outbound
	FaultReplies []FaultReply
	// RollsBack says that it can roll its transaction back.
	RollsBack bool
}

// A PartnerLink is a named connection to one partner.
type PartnerLink struct {
	Name                string
	Line                int
	Type                QName
	MyRole, PartnerRole string
	// MyPort and PartnerPort are zero where they are not known.
	MyPort, PartnerPort QName
	// Sends and Receives are the operations used on it. Starts says that one of
	// the latter starts the component, and Leads that it sends before it receives.
	Sends, Receives []string
	Starts, Leads   bool
	// Process and Service name the partner, where the component itself does.
	Process, Service string
}

// An Inbound is an activity that takes a message.
type Inbound struct {
	Link, Operation string
	// Starts says that the message starts an instance, and TwoWay that it is answered.
	Starts, TwoWay bool
	// Event, unless zero, is the business event that it takes. It has no Link then.
	Event QName
}

// An Outbound is an activity that sends a message on a partner link, or that
// calls the component named Callee.
type Outbound struct {
	Link, Operation, Callee string
	Line                    int
	// Waits says that it waits for the answer or for the callee's end. Unless
	// that is Declared, it also waits if the receiver is TwoWay.
	Waits, Declared bool
	// Event, unless zero, is the business event that it publishes. It has no Link then.
	Event QName
}

// A FaultReply is a fault with which a component can answer an operation.
type FaultReply struct {
	Link, Operation string
	Name            QName
	// Message and Element are the types of its data, and zero if unknown.
	Message, Element QName
	HasData          bool
}

// Connections are what a composition tells a component of its partners.
type Connections struct {
	// Fed lists the partner links whose messages come from components alone.
	Fed []string
	// Partners has an entry for each Outbound that leads to a component.
	Partners []Partner
	// InCycle says that the components may keep each other going for ever.
	InCycle bool
}

// A Partner says how the components behind one activity can answer it.
type Partner struct {
	// Outbound is an index into [Ports.Outbound].
	Outbound int
	// Waits says that the activity waits for the answer.
	Waits bool
	// Remote says that the call goes by an address, and so fails on the way as any other does.
	Remote  bool
	Replies []FaultReply
	// Escapes are the local names of the faults that may end the partner, from
	// the mode Crashes on.
	Escapes []string
	Crashes Faults
}

// Wired is a component among its partners.
type Wired struct {
	Model Model
	// Sends has an entry for each of [Connections.Partners].
	Sends []SendSteps
	// Escapes are the local names of the faults that nothing in it catches.
	Escapes []string
	// Repeats says that one instance can trade messages with components without end.
	Repeats bool
	// Rollbacks are the steps that roll its transaction back. By each of Commits it
	// has waited, and so has committed what it did before.
	Rollbacks, Commits []StepID
}

// SendSteps are the steps of an activity that sends to another component.
type SendSteps struct {
	// Request and Response are the steps at which it sends and succeeds. Until
	// it has succeeded or failed, Response is among the moves of its model.
	Request, Response StepID
	// Failures can happen in place of Response. One that is Injected needs no
	// cause; any other needs a fault reply of its name, or is among Crashes.
	Failures []StepID
	// Crashes can happen when the receiver ends in a fault without an answer.
	Crashes []StepID
	// Retried says that the engine may make the request again.
	Retried bool
}

// A Handle carries a model in a value of a public package, whose API must not
// show the types of this one. It is embedded under an unexported name.
type Handle struct{ model Model }

// NewHandle returns the handle of a model.
func NewHandle(m Model) Handle { return Handle{m} }

func (h Handle) held() Model { return h.model }

// ModelOf returns the model of a value that embeds a [Handle].
func ModelOf(v interface{ held() Model }) Model { return v.held() }
