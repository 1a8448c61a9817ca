package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var correlation = linting(system.BadCorrelation, Check{
	Name:     "correlation",
	Doc:      "Every message can find its instance, and each correlation set is initiated once, before it is used.",
	Severity: propols.Warning,
})
