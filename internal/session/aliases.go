package session

import (
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
)

// The names of package result.
type (
	Report      = result.Report
	Process     = result.Process
	Result      = result.Result
	Finding     = result.Finding
	Identity    = result.Identity
	Suppression = result.Suppression
	Stale       = result.Stale
	Location    = result.Location
	Run         = result.Run
	Step        = result.Step
	Verdict     = result.Verdict
	Severity    = result.Severity
)

// The constants of package result.
const (
	Holds         = result.Holds
	Violated      = result.Violated
	Undecided     = result.Undecided
	Never         = result.Never
	ExitClean     = result.ExitClean
	ExitViolated  = result.ExitViolated
	ExitUnusable  = result.ExitUnusable
	ExitUndecided = result.ExitUndecided
)

// Rank is that of package result.
var Rank = result.Rank

// The names of package rules.
type (
	Subject   = rules.Subject
	Rule      = rules.Rule
	Move      = rules.Move
	RulesFile = rules.Source
)

// DefaultRules is that of package rules.
const DefaultRules = rules.DefaultName

// RulesFileIn is that of package rules.
var RulesFileIn = rules.FileIn
