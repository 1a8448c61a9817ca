package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var properCompletion = &Check{
	Name:     "proper-completion",
	Doc:      "No message or token is left when the run ends.",
	Severity: propols.Error,
	Aspect:   system.Leftovers,
	Run: func(p *engine.Pass) error {
		return inspect(p, engine.Inspection{Alert: asWorded})
	},
}
