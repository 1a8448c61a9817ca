// Package patterns turns a property pattern with its scope into a total
// deterministic automaton that accepts the runs of which the pattern is true.
//
// It knows nothing of names. The caller sorts the steps of a process into
// classes, and says for each class which roles in the pattern it plays; one
// step can play several. "Earlier" and "later" are strict, so a step never
// precedes or answers itself.
package patterns

import (
	"errors"
	"fmt"

	"github.com/bpelcheck/bpelcheck/fsa"
)

// Kind says what must be true of a segment of a run.
type Kind uint8

// The kinds. "P Exists" is AtLeast with a Count of 1.
const (
	Absent    Kind = iota // no step matches P
	Universal             // every request matches P
	AtLeast               // at least Count steps match P
	AtMost                // at most Count steps match P
	Exactly               // exactly Count steps match P
	Precedes              // every Q has an earlier P
	LeadsTo               // every P has a later Q
	PLeadsTo              // both Precedes and LeadsTo
	// SeparateFrom says that nobody performs both a P and a Q. Letters do not say
	// who performs them, so it has no automaton.
	SeparateFrom
)

// Binary reports whether the kind has a second operand. Only the operands of
// such kinds can be chains.
func (k Kind) Binary() bool { return k >= Precedes }

// Scope says how a run is cut into segments. The steps that open and close a
// segment are not in it.
type Scope uint8

// The scopes.
const (
	Globally   Scope = iota // the whole run
	Before                  // up to the first Close, if there is one
	After                   // from the first Open, if there is one, to the end
	Between                 // from an Open outside any segment to the next Close, if there is one
	AfterUntil              // as Between, and a last segment that is never closed counts too
)

// MaxCount is the largest Count.
const MaxCount = 100_000

// maxCells bounds the table of one pattern. Only a long chain in front of
// LeadsTo comes near it: any subset of its members can be waited for at once,
// so even the minimal automaton doubles with each member.
const maxCells = 1 << 23

// A Pattern is the shape of a property, without the events that fill its roles.
type Pattern struct {
	Kind  Kind
	Scope Scope
	// Count is the bound of AtLeast, AtMost and Exactly.
	Count int
	// P and Q are the lengths of the operands as chains. Zero counts as one.
	P, Q int
}

// Roles says what the steps of one class are to a pattern. An alphabet is a
// slice of them, indexed by [fsa.Letter].
type Roles struct {
	// P and Q say which members of each operand the step matches. Members past
	// the end of the slice are not matched.
	P, Q []bool
	// Open and Close say whether it matches the delimiters of the scope.
	Open, Close bool
	// Request says whether it counts for Universal.
	Request bool
	// Excused says that the step cannot be the one at fault: it needs nothing
	// before or after it, and is never one too many. It still serves other steps.
	Excused bool
}

// Compile returns the minimal automaton that accepts a word when the pattern is
// true of every one of its segments. It has O(Count) states. The error is
// [fsa.ErrBudget] if a chain in front of LeadsTo is too long to tabulate, which
// happens at about 18 different members.
func (p Pattern) Compile(alphabet []Roles) (*fsa.DFA, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	segment, err := p.segment(alphabet)
	if err != nil {
		return nil, err
	}
	return p.Scope.every(segment, alphabet), nil
}

// Trigger returns the minimal automaton that accepts a word when it has a
// segment that puts the pattern to the test: one with Q for Precedes, with P for
// LeadsTo, with either for PLeadsTo, and any segment for the other kinds. A
// chain has to occur in full. A pattern holds vacuously of all other words.
func (p Pattern) Trigger(alphabet []Roles) (*fsa.DFA, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	return p.Scope.every(p.untriggered(alphabet), alphabet).Complement(), nil
}

func (p Pattern) validate() error {
	switch {
	case p.Kind > PLeadsTo || p.Scope > AfterUntil:
		return fmt.Errorf("there is no pattern of kind %d and scope %d", p.Kind, p.Scope)
	case p.Count < 0 || p.Count > MaxCount:
		return fmt.Errorf("the count %d is not between 0 and %d", p.Count, MaxCount)
	case !p.Kind.Binary() && p.P > 1:
		return errors.New("only Precedes, LeadsTo and PLeadsTo take chains")
	}
	return nil
}
