package rules

import (
	"time"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// durations gives each call, by activity ID, the time of the first entry that matches it.
func durations(info *system.Info, entries []propols.CallDuration, resolve func(propols.Event) engine.Match) map[int]time.Duration {
	longest := map[int]time.Duration{}
	for _, entry := range entries {
		for _, s := range resolve(entry.Calls).Steps {
			id := info.Steps[s].At.ID
			if _, known := longest[id]; !known {
				longest[id] = entry.Longest.Value
			}
		}
	}
	return longest
}
