package tree

// A QName is a name in a namespace.
type QName struct{ Space, Local string }

// Namespaces of faults that have a meaning of their own.
const (
	// Standard holds the standard faults, whichever version names them.
	Standard = "http://docs.oasis-open.org/wsbpel/2.0/process/executable"
	// Control holds faults that a rewriting uses as jumps. Only a Catch of
	// that very name takes one, and it compensates nothing on its way.
	Control = "urn:bpelcheck:control"
)

// A Fault is a fault's name and the type of its data.
type Fault struct {
	Name QName
	// Message is the data's message type. Element is its element or simple
	// type, or the element of the message's only part. Both may be zero.
	Message, Element QName
	// HasData says that there is data, even if its type is not known.
	HasData bool
}

// Catches says which faults a Catch takes.
type Catches struct {
	All bool
	// Name is zero if the fault's name does not matter.
	Name QName
	// Variable takes the fault's data, and has its type. It may be nil.
	Variable *Variable
	// Restart runs the scope again from its start once the handler is done.
	Restart bool
}

// A PartnerLink is one declared conversation with a partner.
type PartnerLink struct {
	Name                string
	Scope               *Node
	Type                QName
	MyRole, PartnerRole string
	// MyPort and PartnerPort are the port types of the roles, where known.
	MyPort, PartnerPort QName
	// Process and Service name the partner, where the process itself does.
	Process, Service string
}

// An Exchange is a declared message exchange.
type Exchange struct {
	Name  string
	Scope *Node
}

// A Message says which operation an activity sends or receives.
type Message struct {
	// Partner is never nil; an event has a partner link without a name.
	Partner   *PartnerLink
	PortType  QName // or zero
	Operation string
	// Event is the business event that is published or awaited, or zero.
	Event QName
	// Exchange pairs a reply with its request, and is never nil for those. The
	// process, each onEvent's scope and the scope of a parallel ForEach
	// declare a default one, without a name.
	Exchange *Exchange
	// Correlations identifies the correlation sets used: equal sets, equal text.
	Correlations string
	// CorrelationScope is the innermost Scope that declares one of them, or nil.
	CorrelationScope *Node
	// Sets says how each of them is used.
	Sets           []Correlation
	CreateInstance bool
	// TwoWay says that a request expects a reply.
	TwoWay bool
	// Declared says that the operation was found in a WSDL, with these Faults
	// and model references.
	Declared bool
	Faults   []Fault
	Concepts []string
}

// A Correlation is one use of a correlation set.
type Correlation struct {
	// Name and Scope, which declares it, identify the set.
	Name  string
	Scope *Node
	// Initiates says that the message gives the set its values, and Joins that it
	// does so unless the set has some.
	Initiates, Joins bool
}
