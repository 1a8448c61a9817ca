package system

// Info is what is written in a model, whether or not a run reaches it.
type Info struct {
	Name     string
	File     string
	Language Language
	// Activities are in document order, parents first; the first is the root.
	Activities []*Activity
	// Edges are links, sequence flows, message flows, arcs and wires.
	Edges []Edge
	// Steps are all that can happen in any fault mode. Steps[0] is Tau.
	Steps []Step
	// Aspects are those that its Systems can show, and Marks those that its
	// language would give to steps, whether or not any step has them.
	Aspects []Aspect
	Marks   []Mark
	// Unstartable says that no message creates an instance, so that no run reaches
	// anything. The runs are those that the model would have if one did.
	Unstartable bool
	// Abrupt says that a fault which nothing catches sets nothing off, such as
	// a compensation: whatever follows it could have happened without it.
	Abrupt bool
	// Gaps are what the model leaves out or only approximates.
	Gaps []Gap
	// Warnings are remarks about the input that change no verdict.
	Warnings []string
	// Wiring describes the wires of a composition, with where each was found.
	Wiring []string
	// Unmet, unless nil, lists the conditions that a step has found false besides that of [Step.Assumed].
	Unmet func(*Step) []string
	// Annotations is nil unless tokens carry data that a formula can ask about.
	Annotations Annotations
	// Lanes are the named bands of a saved layout.
	Lanes []Lane
	// Place, unless nil, has to be called before Lanes and the boxes, captions and
	// points of activities and edges are read. A layout can be most of a file, and
	// few commands need it.
	Place func()
}

// Annotations turns questions about the data of tokens into derived places. These are no
// part of the model, but a [Marking] counts their tokens.
type Annotations interface {
	// Matching returns a place with a token for each one on some places that contains a pattern.
	Matching(places []*Activity, pattern string) (*Activity, error)
	// Possible returns a place that is marked while a condition on the parameters can still be true.
	Possible(condition string) (*Activity, error)
}

// A Lane is a band of a diagram, which means nothing for its runs.
type Lane struct {
	Name string
	Box  *Box
}

// Language is the notation of a model.
type Language string

// The languages.
const (
	BPEL        Language = "bpel"
	BPMN        Language = "bpmn"
	Net         Language = "net"
	Rybu        Language = "rybu"
	Composition Language = "composition"
	Log         Language = "log"
)

// An Activity is an element of a model that a step, a finding or a drawing can
// point at.
type Activity struct {
	ID       int // index into Info.Activities
	Parent   *Activity
	Children []*Activity
	Shape    Shape
	// Tag is the kind of element, as written: "invoke", "userTask", "place".
	Tag string
	// Name is what the author called it, or empty. Aliases are other names
	// that select it, such as an id or a display name.
	Name    string
	Aliases []string
	// Label is the condition of an arm or loop, the fault of a handler, or the
	// kind of an event.
	Label string
	// Key identifies the activity within its file without a line number.
	// Copies of one written activity share it.
	Key string
	// Process is the name of the process or pool that it belongs to.
	Process       string
	File          string
	Line, EndLine int
	// Port is set where a message is sent or received.
	Port *Port
	// Calls names a call: step: its target first, if it has one, then its type.
	Calls []string
	// Kinds say what sort of work it is, and Lanes name the lanes that it lies in, the outermost first.
	Kinds []ActivityKind
	Lanes []string
	// Assignees and Roles say who may perform a human task: persons, and roles or groups.
	// Where an expression gives one, it is [Anybody].
	Assignees, Roles []string
	// Catches lists the faults that an event may catch, where its step does not say which it was.
	Catches []string
	// Work marks an activity that is meant to run: it is dead if no step at it, or at
	// a copy of it, occurs. OnDemand and Instead steps do not count.
	Work bool
	// Box is its place in a saved layout, and Caption that of its name. Either may be nil.
	Box, Caption *Box
}

// Title returns the name, or something to show in its place.
func (a *Activity) Title() string {
	switch {
	case a.Name != "":
		return a.Name
	case len(a.Aliases) > 0:
		return a.Aliases[0]
	default:
		return a.Tag
	}
}

// Shape says how an activity relates to its children.
type Shape uint8

// The shapes.
const (
	Basic    Shape = iota // no children
	Sequence              // one after the other
	Choice                // one of them; each is an Arm
	Arm                   // one alternative of a Choice, with one child
	Loop                  // its child, repeatedly
	Parallel              // all at once, ordered by Edges
	Scope                 // the first child is the body, the others are Handlers
	Handler               // a fault, event, compensation or termination handler, with one child
	Graph                 // joined by Edges alone: a pool, a sub-process, a net, a composition
	Gateway               // a BPMN gateway
	Event                 // a BPMN event
	Place                 // holds tokens: a place, or a sequence flow
)

// A Port is the operation at which a message is sent or received.
type Port struct {
	PartnerLink string
	PortType    string // local name, or empty
	Operation   string
	// Concepts are the operation's model references, as written.
	Concepts []string
	// TwoWay is set for a request that expects a reply.
	TwoWay bool
	// Creates is set where the message starts an instance.
	Creates bool
}

func (p *Port) String() string {
	if p.PartnerLink == "" {
		return p.Operation
	}
	return p.PartnerLink + "." + p.Operation
}

// An Edge joins two activities.
type Edge struct {
	From, To *Activity
	Name     string
	Label    string // its condition or weight
	Message  bool   // it carries a message, not control
	Points   []Point
	Caption  *Box // where its label is drawn, or nil
}

// A Point is a position in a saved layout.
type Point struct{ X, Y float64 }

// A Box is a rectangle in a saved layout.
type Box struct{ X, Y, Width, Height float64 }

// A Gap is something that the model leaves out or only approximates.
type Gap struct {
	File    string
	Line    int
	Key     string // identifies it within the file without a line number
	Message string
	// Missing, unless empty, names a file that was not found and would add steps.
	// No rule can be proved without it.
	Missing string
}
