package checks

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var deadActivity = &Check{
	Name:      "dead-activity",
	Doc:       "Every activity occurs in some run.",
	Severity:  propols.Warning,
	AllFaults: true,
	Run: func(p *engine.Pass) error {
		if p.Info.Unstartable {
			p.Report(engine.Finding{At: p.Info.Activities[0], Message: `Nothing creates an instance, so no activity ever runs: no receive or pick has createInstance="yes".`})
			return nil
		}
		candidates := p.Candidates(func(s *system.Step) bool { return s.At.Work && !s.OnDemand && !s.Instead })
		coverage, err := p.Cover(candidates)
		mayRun := map[engine.Offender]bool{}
		for _, c := range candidates {
			mayRun[engine.OffenderOf(c.At)] = !coverage.Never(c)
		}
		dead := func(a *system.Activity) bool { return a.Work && !mayRun[engine.OffenderOf(a)] }
		if !slices.ContainsFunc(p.Info.Activities, dead) {
			return err
		}
		off := switchedOff(p, dead)
		for _, a := range p.Info.Activities {
			if dead(a) && !off[a] {
				p.Report(engine.Finding{At: a, Note: isPlaceholder(a) || isPrecaution(a, dead), Message: fmt.Sprintf("No run reaches %s.", describe(a))})
			}
		}
		return err
	},
}

// switchedOff reports one note for each switch that leaves activities dead, and returns those.
func switchedOff(p *engine.Pass, dead func(*system.Activity) bool) map[*system.Activity]bool {
	off := map[*system.Activity]bool{}
	p.Suspects(system.SwitchedOffPart, func(s system.Suspect) bool {
		var covered []*system.Activity
		for _, a := range s.Covers {
			if dead(a) && !off[a] {
				off[a], covered = true, append(covered, a)
			}
		}
		if len(covered) == 0 {
			return false
		}
		what := describe(covered[0])
		if len(covered) > 1 {
			what += fmt.Sprintf(" and %d more", len(covered)-1)
		}
		p.Report(engine.Finding{At: s.At, Part: covered[0].Key, Note: true, Message: s.Message + " " + what + "."})
		return true
	})
	return off
}

// isPlaceholder reports whether a is an empty that only fills an else or a handler.
func isPlaceholder(a *system.Activity) bool {
	return a.Tag == "empty" && (a.Parent.Shape == system.Handler || a.Parent.Shape == system.Arm && a.Parent.Label == "else")
}

// isPrecaution reports whether a lies in a fault handler that does run, and so is
// prepared for more failures than the process can have.
func isPrecaution(a *system.Activity, dead func(*system.Activity) bool) bool {
	var runs func(*system.Activity) bool
	runs = func(a *system.Activity) bool { return a.Work && !dead(a) || slices.ContainsFunc(a.Children, runs) }
	handler := faultHandlerOf(a)
	return handler != nil && runs(handler)
}
