package scene

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A trail says what a run does at each activity.
type trail struct {
	exists bool
	at     []visit // by Activity.ID
	// order lists the activities by the last time that the run is at them,
	// and the culprits after those.
	order []*system.Activity
}

type visit struct {
	numbers []int  // of the steps here
	fault   string // raised here
	// first and last are the numbers of the steps here or within, or 0.
	first, last int
	// before is where the run was just before it first came here or within.
	before *system.Activity
	tone   tone // of the activity itself
	// reached says that the run came here or within, and left that it also
	// went on from here without a fault.
	reached, left bool
	message       bool
}

func newTrail(s *Scene) *trail {
	t := &trail{exists: s.Outcome != "", at: make([]visit, len(s.Info.Activities))}
	if !t.exists {
		for i := range t.at {
			t.at[i].tone = neutral
		}
	}
	var previous *system.Activity
	for _, step := range s.Steps {
		if a := placeOf(step); a != nil {
			t.record(a, step, previous)
			previous = a
		}
	}
	for _, a := range slices.Backward(s.Culprits) { // so that the first are the last to be folded
		t.at[a.ID].tone = decisive
		t.order = append(t.order, a)
	}
	t.spread(s.Info)
	t.order = lastOfEach(t.order)
	return t
}

// placeOf returns where a step is shown, or nil. The test that an arm fails
// leads to the arm after it.
func placeOf(s Step) *system.Activity {
	switch {
	case s.Kind == system.Silent, s.Instead && s.Kind != system.Fault:
		return nil
	case s.Kind == system.Branch && s.When == "" && s.At.Shape == system.Arm:
		arms := s.At.Parent.Children
		return arms[min(slices.Index(arms, s.At)+1, len(arms)-1)]
	default:
		return s.At
	}
}

func (t *trail) record(a *system.Activity, s Step, previous *system.Activity) {
	v := &t.at[a.ID]
	if !v.reached {
		v.reached, v.first, v.before = true, s.Number, previous
	}
	v.last = s.Number
	v.message = v.message || s.IsListed()
	v.tone = max(v.tone, passed)
	if s.Kind != system.Link {
		v.numbers = append(v.numbers, s.Number)
	}
	switch s.Kind {
	case system.Fault:
		v.fault, v.tone = s.Fault, max(v.tone, failing)
	case system.Invoke: // it is left by its response
	default:
		v.left = true
	}
	if s.Relevant {
		v.tone = max(v.tone, relevant)
	}
	if s.Decisive {
		v.tone = decisive
	}
	t.order = append(t.order, a)
}

// spread passes each visit on to the enclosing activities, which come first.
func (t *trail) spread(info *system.Info) {
	for _, a := range slices.Backward(info.Activities) {
		v := &t.at[a.ID]
		if !v.reached {
			continue
		}
		v.tone = max(v.tone, passed)
		if a.Parent == nil {
			continue
		}
		p := &t.at[a.Parent.ID]
		if !p.reached || v.first < p.first {
			p.first, p.before = v.first, v.before
		}
		p.reached, p.last = true, max(p.last, v.last)
	}
}

func lastOfEach(list []*system.Activity) []*system.Activity {
	seen := map[*system.Activity]bool{}
	var kept []*system.Activity
	for _, a := range slices.Backward(list) {
		if !seen[a] {
			seen[a] = true
			kept = append(kept, a)
		}
	}
	slices.Reverse(kept)
	return kept
}

// tone is the colour of something that the run does or does not go through.
func (t *trail) tone(taken bool) tone {
	switch {
	case !t.exists:
		return neutral
	case taken:
		return passed
	default:
		return idle
	}
}

// steps spells the numbers of a visit: "step 3", "steps 3, 4, 9 … 20".
func (v *visit) steps() string {
	const shown = 4
	var words []string
	for _, n := range v.numbers[:min(len(v.numbers), shown)] {
		words = append(words, strconv.Itoa(n))
	}
	switch list := strings.Join(words, ", "); {
	case len(words) == 0:
		return ""
	case len(words) == 1:
		return "step " + list
	case len(v.numbers) > shown:
		return "steps " + list + " … " + strconv.Itoa(v.numbers[len(v.numbers)-1])
	default:
		return "steps " + list
	}
}
