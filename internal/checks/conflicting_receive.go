package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var conflictingReceive = &Check{
	Name:     "conflicting-receive",
	Doc:      "No two activities wait for the same message at once.",
	Severity: propols.Error,
	Mark:     system.CompetingReceives,
	Run: func(p *engine.Pass) error {
		return reportMarked(p, system.CompetingReceives, "can start to wait while another activity waits for the same message.")
	},
}
