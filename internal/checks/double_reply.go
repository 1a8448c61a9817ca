package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var doubleReply = &Check{
	Name:     "double-reply",
	Doc:      "Every reply answers a request that is still open.",
	Severity: propols.Error,
	Mark:     system.UnaskedReplies,
	Run: func(p *engine.Pass) error {
		return reportMarked(p, system.UnaskedReplies, "can run when no request is open: it has been answered already, or was never received.")
	},
}
