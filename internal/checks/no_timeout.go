package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var noTimeout = &Check{
	Name:     "no-timeout",
	Doc:      "Every wait for a message has an alarm that can end it.",
	Severity: propols.Note,
	Mark:     system.UntimedWaits,
	Run: func(p *engine.Pass) error {
		return reportMarked(p, system.UntimedWaits, "waits for a message, and no alarm ends the wait.")
	},
}
