// Package scene decides what a picture of a process shows: what is folded, and
// what is lit and labelled at each step of a run. It draws nothing. DOT shows
// the end of a scene, and the browser, which gets it as JSON, any frame.
package scene

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Scene is a process with at most one run on it, and the culprits of some findings.
type Scene struct {
	Info *system.Info `json:"-"`
	// Run is nil for findings that have none, such as dead activities.
	Run *result.Run `json:"-"`
	// Start is what shows before any step. Each of Frames adds one step of Run to it.
	Start  Frame   `json:"start"`
	Frames []Frame `json:"frames"`
	// Opening is the frame to show first, or -1 for Start. The culprits are lit from there on.
	Opening int `json:"opening"`
	// Decisive and Loop are those of Run, or -1.
	Decisive int `json:"decisive"`
	Loop     int `json:"loop"`
	// Assumed and NeedsFault say what Run takes for granted. A view may edit them, and the texts of frames.
	NeedsFault bool     `json:"needsFault,omitempty"`
	Assumed    []string `json:"assumed,omitempty"`

	// violation is false if the run is a witness or a simulation.
	violation bool
	visits    map[*system.Activity]*Visit
	taken     map[int]bool // by index into Info.Edges
	// If the run says where its tokens go, flows has the edge of each flow, and played marks those edges.
	flows  map[*system.Activity]int
	played map[int]bool
	// announced has the edges that a run only takes with a step that says so.
	announced map[link]bool
	// order lists the activity of each step, and after those the culprits.
	order []*system.Activity
}

// A Visit is what the whole run does at one activity.
type Visit struct {
	Tone Tone
	// Steps are the numbers of the steps here, from 1, and Fault is the last one raised here.
	Steps []int
	Fault string
	// First and Last are the numbers of the steps here or within, or 0.
	First, Last int
	// Before is where the run was just before it first came here or within.
	Before *system.Activity
	// Reached says that the run came here or within, and Left that it also
	// went on from here without a fault.
	Reached, Left bool
	// Marked are the counts of its tokens, each from a step on, with 0 for the start.
	Marked []Marked
	// Waits is what it waits for in vain, or empty.
	Waits string

	message bool
}

// New returns the scene of a run, which may be nil, and of the findings that it shows.
func New(info *system.Info, run *result.Run, findings ...*result.Finding) *Scene {
	s := &Scene{
		Info: info, Run: run, Start: Frame{At: -1, Focus: -1}, Frames: []Frame{}, Opening: -1, Decisive: -1, Loop: -1,
		violation: len(findings) > 0, visits: map[*system.Activity]*Visit{}, taken: map[int]bool{},
	}
	blamed := culprits(info, findings)
	if run != nil && len(findings) > 0 && !slices.ContainsFunc(blamed, func(a *system.Activity) bool { return a.Parent != nil }) {
		blamed = append(suspects(info, run), blamed...)
	}
	if run == nil || len(run.Steps) == 0 {
		s.blame(&s.Start, blamed)
	}
	if run != nil {
		s.play(blamed)
	}
	for _, a := range slices.Backward(slices.Concat(blamed, s.holders())) { // so that the first are the last to be folded
		if a.Parent != nil {
			s.order = append(s.order, a)
		}
	}
	return s
}

// OfResult returns the scene of a result's counterexample, or else of its
// witness. Without either it shows the culprits of all its findings.
func OfResult(info *system.Info, r *result.Result) *Scene {
	switch {
	case r.Counterexample != nil && r.Lead != nil:
		return New(info, r.Counterexample, r.Lead)
	case r.Counterexample != nil || len(r.Findings) > 0:
		return New(info, r.Counterexample, r.Findings...)
	default:
		return New(info, r.Witness)
	}
}

// culprits lists what the findings blame. One that names no activity blames
// the first that is written on its line.
func culprits(info *system.Info, findings []*result.Finding) []*system.Activity {
	var list []*system.Activity
	for _, f := range findings {
		if f.Activity != nil {
			if f.Activity.ID < len(info.Activities) { // a log may have activities that its model lacks
				list = append(list, f.Activity)
			}
			continue
		}
		onLine := func(a *system.Activity) bool { return a.Line == f.Location.Line && a.File == f.Location.File }
		if i := slices.IndexFunc(info.Activities, onLine); i >= 0 && f.Location.Line > 0 {
			list = append(list, info.Activities[i])
		}
	}
	return list
}

// suspects stand in for a culprit where the run as a whole is to blame: what it is stuck
// at, else the step that settles the verdict, else the last one before that.
func suspects(info *system.Info, run *result.Run) (list []*system.Activity) {
	for _, w := range run.Waits {
		if w.At != nil {
			list = append(list, w.At)
		}
	}
	steps := run.Steps
	if run.Decisive >= 0 {
		steps = steps[:run.Decisive+1]
	}
	for i := len(steps) - 1; i >= 0 && len(list) == 0; i-- {
		if id := Preview(&steps[i]).Focus; id >= 0 && id < len(info.Activities) && info.Activities[id].Parent != nil {
			list = append(list, info.Activities[id])
		}
	}
	return list
}

// At says how an activity stands at the end of the scene.
func (s *Scene) At(a *system.Activity) Visit {
	if v := s.visits[a]; v != nil {
		return *v
	}
	return Visit{Tone: s.Tone(false)}
}

// Takes reports whether the run goes along one of Info.Edges.
func (s *Scene) Takes(edge int) bool { return s.taken[edge] }

// Tone is that of something that the run does or does not go through.
func (s *Scene) Tone(taken bool) Tone {
	switch {
	case s.Run == nil:
		return Neutral
	case taken:
		return Passed
	default:
		return Idle
	}
}

// EndTone is that of the end of the run, which may be what breaks the rule.
func (s *Scene) EndTone() Tone {
	if s.violation && s.Decisive >= 0 && s.Run.Steps[s.Decisive].Activity == nil {
		return Decisive
	}
	return Passed
}
