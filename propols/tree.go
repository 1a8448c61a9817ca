package propols

import (
	"iter"

	"github.com/bpelcheck/bpelcheck/patterns"
)

// A Pos is a stretch of one line of a rules file. Lines and columns count from
// 1, and columns and lengths count characters.
type Pos struct{ Line, Column, Length int }

// Kind is the word in front of a selector's colon.
type Kind string

// The kinds of selector.
const (
	Bare       Kind = "" // an alias, a request, a reply or an activity
	Receive    Kind = "receive"
	Reply      Kind = "reply"
	ReplyOK    Kind = "reply-ok"
	ReplyFault Kind = "reply-fault"
	Invoke     Kind = "invoke"
	Response   Kind = "response"
	Call       Kind = "call"
	Activity   Kind = "activity"
	Started    Kind = "started"
	Done       Kind = "done"
	Failed     Kind = "failed"
	Fault      Kind = "fault"
	Alarm      Kind = "alarm"
	Link       Kind = "link"
	When       Kind = "when"
	End        Kind = "end"
	Catch      Kind = "catch"
	Recovery   Kind = "recovery"
	OfKind     Kind = "kind"
	Lane       Kind = "lane"

	AllOf  Kind = "&"      // a step that all the events of the Compound match
	Except Kind = "Except" // a step that the first of them matches, and no other
)

// A Selector names steps of a process.
type Selector struct {
	// Process is the P of "P/kind:name". A Bare selector keeps any such prefix
	// in its Name, since only the processes can tell it from "Scope/Name".
	Process string
	Kind    Kind
	// Name is without its quotes. A star in it stands for any run of characters.
	Name string
	// Compound is set for the kinds AllOf and Except, which have no Process or Name.
	Compound *Compound
	Pos      Pos
}

// An Event matches the steps that any of its selectors matches.
type Event []Selector

// A Pattern is one property with its scope.
type Pattern struct {
	Kind  patterns.Kind
	Scope patterns.Scope
	// Count is the bound of AtLeast, AtMost and Exactly. "P Exists" is at least 1.
	Count int
	// P and Q are the operands, as chains of one event or more. Q is nil unless
	// the kind is binary. "Q RespondsTo P" is kept as "P LeadsTo Q".
	P, Q []Event
	// Open and Close delimit the scope, and are nil where it has none: Before has
	// only Close, and After only Open.
	Open, Close Event
	// Within, unless nil, is the deadline of a LeadsTo.
	Within *Duration
}

// Shape returns the pattern without its events and its deadline, ready to be compiled.
func (p *Pattern) Shape() patterns.Pattern {
	return patterns.Pattern{Kind: p.Kind, Scope: p.Scope, Count: p.Count, P: len(p.P), Q: len(p.Q)}
}

// Roles returns the letter of a step, given which events it matches and whether
// it is a request.
func (p *Pattern) Roles(matches func(Event) bool, request bool) patterns.Roles {
	members := func(chain []Event) []bool {
		matched := make([]bool, len(chain))
		for i, event := range chain {
			matched[i] = matches(event)
		}
		return matched
	}
	return patterns.Roles{
		P: members(p.P), Q: members(p.Q), Request: request,
		Open: p.Open != nil && matches(p.Open), Close: p.Close != nil && matches(p.Close),
	}
}

// Events lists the members of P, those of Q, and the delimiters that there are.
func (p *Pattern) Events() []Event {
	events := append(append(make([]Event, 0, len(p.P)+len(p.Q)+2), p.P...), p.Q...)
	for _, delimiter := range []Event{p.Open, p.Close} {
		if delimiter != nil {
			events = append(events, delimiter)
		}
	}
	return events
}

// An Op says how an [Expr] combines its operands.
type Op uint8

// The operators, from the one that binds tightest.
const (
	Leaf  Op = iota // no operator, but a pattern
	Not             // one operand
	And             // two or more
	Xor             // two or more, of which an odd number are true
	Or              // two or more
	Imply           // two
)

var opNames = [...]string{"Leaf", "Not", "And", "Xor", "Or", "Imply"}

func (o Op) String() string { return opNames[o] }

// An Expr is a node of a rule's tree.
type Expr struct {
	Op      Op
	Args    []*Expr  // unless Op is Leaf
	Pattern *Pattern // if Op is Leaf
	Pos     Pos
}

// Patterns yields the leaves of the tree from left to right. A nil tree has none.
func (e *Expr) Patterns() iter.Seq[*Pattern] {
	return func(yield func(*Pattern) bool) { e.walk(yield) }
}

func (e *Expr) walk(yield func(*Pattern) bool) bool {
	if e == nil {
		return true
	}
	for _, arg := range e.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return e.Op != Leaf || yield(e.Pattern)
}
