package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var constantCondition = linting(system.ConstantTest, Check{
	Name:     "constant-condition",
	Doc:      "Every condition can be true and can be false, unless it is written as a switch.",
	Severity: propols.Warning,
})
