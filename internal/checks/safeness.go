package checks

import (
	"fmt"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var safeness = &Check{
	Name:     "safeness",
	Doc:      "No flow or place ever holds two tokens.",
	Severity: propols.Warning,
	Aspect:   system.TokenCounts,
	Run: func(p *engine.Pass) error {
		found, err := p.Inspect(engine.Inspection{
			Alert: asWorded,
			Unbounded: func(at *system.Activity) engine.Finding {
				message := fmt.Sprintf("The model is unbounded: each time that the repeated steps run, %s gains a token.", describe(at))
				return engine.Finding{At: at, Message: message}
			},
		})
		p.Report(downstreamAsNotes(p.Info, found)...)
		return err
	},
}

// downstreamAsNotes makes notes of the sequence flows that lie behind one which was found
// earlier. A second token there is most often the same mistake.
func downstreamAsNotes(info *system.Info, found []engine.Finding) (kept []engine.Finding) {
	type flow struct{ file, key string }
	flows, next := map[flow]system.Edge{}, map[*system.Activity][]*system.Activity{}
	for _, e := range info.Edges {
		if !e.Message {
			flows[flow{e.From.File, e.Name}], next[e.From] = e, append(next[e.From], e.To)
		}
	}
	behind := map[*system.Activity]bool{}
	for _, f := range found {
		e, isFlow := system.Edge{}, f.At != nil && f.At.Tag == "sequenceFlow"
		if isFlow {
			e, isFlow = flows[flow{f.At.File, f.At.Key}]
		}
		f.Note = isFlow && behind[e.From]
		kept = append(kept, f)
		for agenda := []*system.Activity{e.To}; isFlow && len(agenda) > 0; agenda = agenda[1:] {
			if !behind[agenda[0]] {
				behind[agenda[0]], agenda = true, append(agenda, next[agenda[0]]...)
			}
		}
	}
	return kept
}
