package checks

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var deadlock = &Check{
	Name:     "deadlock",
	Doc:      "No run gets stuck, and no branch or partner waits for ever.",
	Severity: propols.Error,
	Aspect:   system.Waits,
	Run: func(p *engine.Pass) error {
		trapped := map[*system.Activity][]system.Wait{}
		found, err := p.Inspect(engine.Inspection{
			Stuck: func(waits []system.Wait) []engine.Finding {
				if len(waits) == 0 {
					return []engine.Finding{{Message: stuck}}
				}
				return blocked(p.Info, waits)
			},
			Trap: func(t engine.Trap) []engine.Finding {
				waits := t.Waits()
				for _, w := range waits {
					if trapped[w.At] == nil {
						trapped[w.At] = waits
					}
				}
				return blocked(p.Info, waits)
			},
		})
		for _, f := range found {
			if f.Trace != nil && f.Trace.Outcome == system.Endless {
				f.Trace.Waits = trapped[f.At]
			}
		}
		p.Report(found...)
		return err
	},
}

// blocked returns a finding for each wait, which also names the next.
func blocked(info *system.Info, waits []system.Wait) (found []engine.Finding) {
	for i, w := range waits {
		f := engine.Finding{At: w.At, Message: waiting(info, w)}
		if len(waits) > 1 {
			other := waits[(i+1)%len(waits)]
			f.Other, f.Message = other.At, f.Message+" "+waiting(info, other)
		}
		found = append(found, f)
	}
	return found
}

// waiting says who waits for what. Where there are several processes, it says in which.
func waiting(info *system.Info, w system.Wait) string {
	if w.At == nil { // the model as a whole is stuck, and says why
		return w.For
	}
	who := capital(describe(w.At))
	if slices.ContainsFunc(info.Edges, func(e system.Edge) bool { return e.Message }) && w.At.Process != "" {
		who += " of " + w.At.Process
	}
	return fmt.Sprintf("%s waits for ever for %s.", who, w.For)
}
