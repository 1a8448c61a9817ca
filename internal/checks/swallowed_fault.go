package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var swallowedFault = linting(system.IgnoredFault, Check{
	Name:     "swallowed-fault",
	Doc:      "A handler does something about a call that has failed.",
	Severity: propols.Note,
})
