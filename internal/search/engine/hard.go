package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// sampledEdges is how many of a search's last edges show where it was stuck.
const sampledEdges = 4096

// Explain words the limit that has stopped a search. If the search was too large, it
// adds where in the model the states came from, and what to try. space may be nil.
func Explain(limit error, info *system.Info, space *graph.Space, data bool) string {
	var reached *graph.LimitError
	if !errors.As(limit, &reached) || reached.Remedy == "" {
		return limit.Error()
	}
	text := limit.Error()
	if space != nil && len(space.Step) >= sampledEdges {
		text += hardPart(info, space.Step[len(space.Step)-sampledEdges:])
	}
	text += "; try " + reached.Remedy
	if data && info.Language != system.Net {
		text += ", or --data off"
	}
	return text
}

// hardPart names the innermost parallel part or loop that has most of the steps, or
// else the activity that has more of them than any other.
func hardPart(info *system.Info, steps []system.StepID) string {
	own, within, total := make([]int, len(info.Activities)), make([]int, len(info.Activities)), 0
	for _, s := range steps {
		if at := info.Steps[s].At; s != system.Tau && at != nil {
			own[at.ID]++
			total++
			for ; at != nil; at = at.Parent {
				within[at.ID]++
			}
		}
	}
	if total == 0 {
		return ""
	}
	for _, a := range slices.Backward(info.Activities) {
		switch {
		case 3*within[a.ID] < 2*total:
		case a.Shape == system.Parallel:
			return " on the orders and outcomes of the branches of " + located(a)
		case a.Shape == system.Loop:
			return " on the rounds of " + located(a)
		}
	}
	return " on the many states around " + located(info.Activities[slices.Index(own, slices.Max(own))])
}

func located(a *system.Activity) string {
	if a.Line == 0 || a.Name == "" {
		return placed(a)
	}
	return fmt.Sprintf("%s at line %d", a.Name, a.Line)
}
