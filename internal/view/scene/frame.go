package scene

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Tone says how an element relates to the run. It only ever rises.
type Tone uint8

// The tones.
const (
	Idle     Tone = iota // the run does not touch it
	Neutral              // there is no run
	Passed               // the run goes through it
	Relevant             // the rule names it
	Failing              // it raises a fault
	Decisive             // it breaks the rule, or is to blame
)

func (t Tone) String() string {
	return [...]string{"idle", "neutral", "passed", "relevant", "failing", "decisive"}[t]
}

// MarshalText gives the page the name of the tone.
func (t Tone) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// A Frame is what one step adds to the picture. It holds only changes, so a
// scene grows with its run, and not with the run times the process.
type Frame struct {
	// At is the ID of the activity or arm of the step, and Focus that of the
	// one to look at: for an arm its choice, and at the opening the culprit.
	// Either may be -1.
	At    int `json:"at"`
	Focus int `json:"focus"`
	// Lit has the new tones, by the ID of the activity.
	Lit map[int]Tone `json:"lit,omitempty"`
	// Edges are those of Info.Edges that the run takes for the first time.
	Edges []int `json:"edges,omitempty"`
	// Tokens has the new counts, by the ID of the place, flow or running activity.
	Tokens map[int]int `json:"tokens,omitempty"`
	// Waits says what each activity that is blocked from here on waits for.
	Waits map[int]string `json:"waits,omitempty"`

	Actor string `json:"actor,omitempty"`
	Text  string `json:"text"`
	// Kind is "branch", "fault" or empty.
	Kind    string   `json:"kind,omitempty"`
	Matches []string `json:"matches,omitempty"`
	Remark  string   `json:"remark,omitempty"`
	// Waiting is nil where it is that of the step before.
	Waiting *[]string `json:"waiting,omitempty"`
	// Values are pairs of a name and its value.
	Values [][2]string `json:"values,omitempty"`
}

// Preview places and labels a step, and lights nothing.
func Preview(step *result.Step) Frame {
	f := Frame{At: -1, Focus: -1, Actor: step.Actor(), Text: step.Caption(), Matches: step.Matches, Remark: step.Remark}
	for _, v := range step.Values {
		f.Values = append(f.Values, [2]string{v.Name, v.Value})
	}
	if step.Step == nil || step.Activity == nil {
		return f
	}
	a := step.Activity
	f.At, f.Focus = a.ID, a.ID
	switch step.Step.Kind {
	case system.Fault:
		f.Kind = "fault"
	case system.Branch, system.Link:
		f.Kind = "branch"
	}
	if step.Step.Kind == system.Branch && a.Shape == system.Arm {
		f.Focus = a.Parent.ID
		if step.Step.When == "" { // a test that fails leads to the arm after it
			arms := a.Parent.Children
			f.At = arms[min(slices.Index(arms, a)+1, len(arms)-1)].ID
		}
	}
	return f
}

func (s *Scene) visit(a *system.Activity) *Visit {
	if s.visits[a] == nil {
		s.visits[a] = &Visit{}
	}
	return s.visits[a]
}

// light raises the tone of an activity from a frame on.
func (s *Scene) light(f *Frame, a *system.Activity, t Tone) *Visit {
	v := s.visit(a)
	if t > v.Tone {
		if f.Lit == nil {
			f.Lit = map[int]Tone{}
		}
		v.Tone, f.Lit[a.ID] = t, t
	}
	return v
}

// blame lights the culprits, whether or not the run reaches them. The root
// only gets the focus, because lighting everything would say nothing.
func (s *Scene) blame(f *Frame, culprits []*system.Activity) {
	for _, a := range slices.Backward(culprits) {
		if a.Parent != nil {
			s.light(f, a, Decisive)
		}
		f.Focus = a.ID
	}
}
