package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/propols"
)

var incompleteModel = &Check{
	Name:     "incomplete-model",
	Doc:      "All that the process is made of was found and understood.",
	Severity: propols.Warning,
	Run: func(p *engine.Pass) error {
		for _, gap := range p.Info.Gaps {
			p.Report(engine.Finding{Gap: &gap, Part: gap.File + "\x00" + gap.Key, Message: gap.Message})
		}
		return nil
	},
}
