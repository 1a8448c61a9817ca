package result

import (
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Verdict is the answer of a rule or a check.
type Verdict = engine.Verdict

// The verdicts.
const (
	Holds     = engine.Holds
	Violated  = engine.Violated
	Undecided = engine.Undecided
)

// Severity says how much a violation matters.
type Severity = propols.Severity

// Never is the threshold with which no result fails the check.
const Never Severity = "never"

// Rank orders severities: a higher one matters more.
func Rank(s Severity) int {
	switch s {
	case propols.Note:
		return 1
	case propols.Warning:
		return 2
	case Never:
		return 4
	default:
		return 3
	}
}
