package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Qualify makes a rule that holds undecided if the model lacks a file that would
// add steps, and otherwise lists what it assumes: that no fault happens beyond
// those of a mode, and the bounds if it met them.
func (r *Result) Qualify(info *system.Info, proved system.Faults, bounds system.Bounds) {
	if r.Verdict != Holds {
		return
	}
	var missing names
	for _, gap := range info.Gaps {
		missing.add(gap.Missing)
	}
	if len(missing.list) > 0 {
		r.Verdict, r.Vacuous, r.Witness, r.Assumes = Undecided, false, nil, nil
		r.Limit = missing.sentence("%s was not found, and would add steps", "%s were not found, and would add steps")
		return
	}
	r.Assumes = assumedSuccesses(info, proved)
	if r.Bounded {
		r.Assumes = append(r.Assumes, assumedBounds(info, bounds.OrDefault()))
	}
}

// assumedSuccesses says which activities could fail in a wider mode.
func assumedSuccesses(info *system.Info, mode system.Faults) (sentences []string) {
	requests := map[*system.Activity]bool{}
	for _, s := range info.Steps {
		if s.IsRequest() {
			requests[s.At] = true
		}
	}
	var calls, others names
	for _, s := range info.Steps {
		switch {
		case !s.Injected || s.Mode <= mode:
		case s.At.Port != nil:
			calls.add(s.At.Port.String())
		case requests[s.At]:
			calls.add(s.At.Title())
		default:
			others.add(placed(s.At))
		}
	}
	if len(calls.list) > 0 {
		sentences = append(sentences, calls.sentence("The call %s does not fail unexpectedly.", "The calls %s do not fail unexpectedly."))
	}
	if len(others.list) > 0 {
		sentences = append(sentences, others.sentence("The data or code of %s causes no fault.", "The data and code of %s cause no fault."))
	}
	return sentences
}

// assumedProgress says what has to happen outside the model for a run to go on.
func assumedProgress(info *system.Info) (sentences []string) {
	var awaited names
	for _, s := range info.Steps {
		if s.Shows == system.UntimedWaits && s.At.Port != nil {
			awaited.add(s.At.Port.String())
		} else if s.Shows == system.UntimedWaits {
			awaited.add(placed(s.At))
		}
	}
	if len(awaited.list) > 0 {
		sentences = append(sentences, awaited.sentence("The wait for %s comes to an end.", "The waits for %s come to an end."))
	}
	if slices.ContainsFunc(info.Activities, func(a *system.Activity) bool { return a.Shape == system.Loop && a.Tag != "forEach" }) {
		sentences = append(sentences, "A loop that can be left is left in the end.")
	}
	return sentences
}

// placed names an activity, by its line if it has no name.
func placed(a *system.Activity) string {
	if a.Shape == system.Arm && a.Name == "" {
		a = a.Parent
	}
	if a.Name != "" || a.Line == 0 {
		return a.Title()
	}
	return fmt.Sprintf("the %s at line %d", cmp.Or(a.Title(), "activity"), a.Line)
}

func assumedBounds(info *system.Info, b system.Bounds) string {
	text := fmt.Sprintf("Nothing new happens with more than %d instances of a handler, loop body or process at once", b.Instances)
	if info.Language == system.Composition {
		text += fmt.Sprintf(", or more than %d messages in transit on a wire", b.Buffer)
	}
	return text + "."
}

// maxNames is how many names a sentence spells out.
const maxNames = 8

// names are distinct, and in the order in which they were added.
type names struct {
	list []string
	seen map[string]bool
}

func (n *names) add(name string) {
	if name == "" || n.seen[name] {
		return
	}
	if n.seen == nil {
		n.seen = map[string]bool{}
	}
	n.list, n.seen[name] = append(n.list, name), true
}

// sentence puts the names into the format for one or for several.
func (n *names) sentence(one, several string) string {
	list := n.list
	if len(list) == 1 {
		return fmt.Sprintf(one, list[0])
	}
	if len(list) > maxNames+1 {
		list = append(slices.Clip(list[:maxNames]), fmt.Sprintf("%d others", len(list)-maxNames))
	}
	last := len(list) - 1
	return fmt.Sprintf(several, strings.Join(list[:last], ", ")+" and "+list[last])
}
