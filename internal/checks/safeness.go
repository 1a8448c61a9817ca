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
		return inspect(p, engine.Inspection{
			Alert: asWorded,
			Unbounded: func(at *system.Activity) engine.Finding {
				message := fmt.Sprintf("The model is unbounded: each time that the repeated steps run, %s gains a token.", describe(at))
				return engine.Finding{At: at, Message: message}
			},
		})
	},
}
