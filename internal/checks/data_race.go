package checks

import (
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var dataRace = linting(system.SharedVariable, Check{
	Name:     "data-race",
	Doc:      "No branch writes what a parallel one reads or writes.",
	Severity: propols.Warning,
})
