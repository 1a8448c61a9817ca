// Package checks holds the built-in checks. Each is a value in a file of its own,
// and one line of [All]. No language and no search knows any of them.
package checks

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// All lists the checks in the order in which they are reported.
var All = []*Check{
	deadlock,
	canFinish,
	missingReply,
	doubleReply,
	conflictingReceive,
	unhandledFault,
	deadActivity,
	noTimeout,
	incompleteModel,
	properCompletion,
	safeness,
	noWayOut,
	lostMessage,
	uninitializedVariable,
	missingCallback,
	swallowedFault,
	correlation,
	dataRace,
	constantCondition,
}

// A Check is a question that is asked of every model to which it applies.
type Check struct {
	// Name is what rules files call it.
	Name string
	// Doc says in one sentence what it demands.
	Doc string
	// Severity holds unless a rules file gives another.
	Severity propols.Severity
	// Aspect is what it needs to see of states, and reductions to preserve. Mark is
	// what it needs to know of steps. It applies to the models that have what it needs.
	Aspect system.Aspect
	Mark   system.Mark
	// Flaw is what a [system.Linter] has to look for on its behalf.
	Flaw system.Flaw
	// AllFaults lets every fault happen, whatever the user's fault mode.
	AllFaults bool
	// NamedByOther lets a waiver name a finding by its Other activity as well.
	NamedByOther bool
	// Run reports the findings.
	Run func(*engine.Pass) error
}

// Of lists the checks that apply to a model.
func Of(model system.Model) []*Check {
	if linter, ok := model.(system.Linter); ok {
		return For(model.Info(), linter.Flaws()...)
	}
	return For(model.Info())
}

// For lists the checks that apply to a model whose linter looks for these flaws.
func For(info *system.Info, flaws ...system.Flaw) []*Check {
	return slices.DeleteFunc(slices.Clone(All), func(c *Check) bool {
		return c.Aspect != system.NoAspect && !slices.Contains(info.Aspects, c.Aspect) ||
			c.Mark != system.NoMark && !slices.Contains(info.Marks, c.Mark) ||
			c.Flaw != system.NoFlaw && !slices.Contains(flaws, c.Flaw)
	})
}

// FitsModel names the check that is asked of event logs, and so is not among [All].
const FitsModel = "fits-model"

// Names lists the names of all checks.
func Names() []string {
	names := make([]string, len(All))
	for i, c := range All {
		names[i] = c.Name
	}
	return append(names, FitsModel)
}

// Rule returns the name under which results and waivers know the check.
func (c *Check) Rule() string { return "builtin/" + c.Name }

// Order returns the place of the check in reports, from 1. It is 0 for nil.
func (c *Check) Order() int { return slices.Index(All, c) + 1 }

// Mode returns the fault mode under which the check is decided if f is asked for.
func (c *Check) Mode(f system.Faults) system.Faults {
	if c.AllFaults {
		return system.AllFaults
	}
	return f.OrExpected()
}

// Decide runs the check on a model. A limit makes the result undecided; an error
// says that the model cannot be built.
func (c *Check) Decide(ctx context.Context, model system.Model, cfg engine.Config) (*engine.Result, error) {
	cfg.Faults = c.Mode(cfg.Faults)
	return engine.Run(ctx, model, c.Aspect, cfg, c.Run)
}
