package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var missingCallback = linting(system.NoCallback, Check{
	Name:     "missing-callback",
	Doc:      "An asynchronous process calls its client back before it ends.",
	Severity: propols.Warning,
})
