package checks

import (
	"fmt"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var canFinish = &Check{
	Name:     "can-finish",
	Doc:      "Whatever has happened, the process can still end.",
	Severity: propols.Warning,
	Aspect:   system.Ends,
	Run: func(p *engine.Pass) error {
		return inspect(p, engine.Inspection{
			Stuck: func(waits []system.Wait) []engine.Finding {
				if len(waits) == 0 {
					return []engine.Finding{{Message: stuck}}
				}
				return []engine.Finding{{Other: waits[0].At, Message: "A run gets stuck. " + waiting(p.Info, waits[0])}}
			},
			Trap: func(t engine.Trap) []engine.Finding {
				f := engine.Finding{At: loopOf(p.Info, t), Message: "A run enters a loop that it can never leave."}
				if f.At != nil && f.At.Shape == system.Loop {
					f.Message = fmt.Sprintf("A run can never leave %s.", describe(f.At))
				}
				return []engine.Finding{f}
			},
		})
	},
}

// loopOf returns the first loop that turns in a trap or, without one, its first activity.
func loopOf(info *system.Info, t engine.Trap) (first *system.Activity) {
	for _, step := range t.Steps() {
		switch a := info.Steps[step].At; {
		case a == nil:
		case first == nil, a.Shape == system.Loop && first.Shape != system.Loop, (a.Shape == system.Loop) == (first.Shape == system.Loop) && a.ID < first.ID:
			first = a
		}
	}
	return first
}
