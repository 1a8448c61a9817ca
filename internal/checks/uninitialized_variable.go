package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var uninitializedVariable = &Check{
	Name:     "uninitialized-variable",
	Doc:      "No variable is read before something has written it.",
	Severity: propols.Warning,
	Aspect:   system.UnsetReads,
	Run: func(p *engine.Pass) error {
		found, err := p.Inspect(engine.Inspection{Alert: asWorded, Pointing: engine.Pointing{AtOnce: true}})
		if len(found) == 0 {
			return err
		}
		blank := harmless(p, system.BlankMessage)
		for _, f := range found {
			f.Note = blank[f.At]
			p.Report(f)
		}
		return err
	},
}
