package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var lostMessage = &Check{
	Name:     "lost-message",
	Doc:      "No message arrives before its receiver waits, on a platform that does not keep it.",
	Severity: propols.Warning,
	Mark:     system.LostMessages,
	Run: func(p *engine.Pass) error {
		return reportMarked(p, system.LostMessages, "may not be waiting when its message arrives, and this platform does not keep messages.")
	},
}
