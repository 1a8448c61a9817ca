package checks

import (
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var unhandledFault = &Check{
	Name:     "unhandled-fault",
	Doc:      "No fault escapes the process.",
	Severity: propols.Warning,
	Mark:     system.UncaughtFaults,
	Run: func(p *engine.Pass) error {
		if may, err := p.MayEnd(system.Faulted); !may {
			return err
		}
		found, err := escapingFaults(p)
		if len(found) > 0 || len(marked(p, system.DelegatedFaults)) > 0 {
			p.Report(found...)
			return err
		}
		f := engine.Finding{Message: "A fault that nothing catches can end the process."}
		if err == nil {
			f.Trace, err = p.RunEnding(system.Faulted)
			if f.Trace == nil && err == nil {
				return nil // a reduced system had a run that data rules out
			}
			if f.Trace != nil && slices.ContainsFunc(f.Trace.Steps, func(s system.StepID) bool { return p.Info.Steps[s].Shows == system.NoWayOut }) {
				return err // that has a check of its own
			}
		}
		if f.Trace == nil && len(marked(p, system.NoWayOut)) > 0 {
			return err // without the run it is not known whether the fault is one of those
		}
		p.Report(blamingLastFault(p.Info, f))
		return err
	},
}

// escapingFaults finds where the faults come from that end the process.
func escapingFaults(p *engine.Pass) (found []engine.Finding, err error) {
	candidates, err := p.Possible(marked(p, system.UncaughtFaults))
	for _, c := range candidates {
		f, escapes := engine.Finding{At: c.At}, false
		if p.CanShow() {
			f.Trace, err = p.RunThrough(c.Steps, system.Faulted)
			escapes = f.Trace != nil
		} else {
			escapes, err = p.HasRunThrough(c.Steps, system.Faulted)
		}
		if escapes {
			found = append(found, escaping(p.Info, f, &p.Info.Steps[c.Steps[0]]))
		} else if err != nil {
			return found, err
		}
	}
	return found, err
}

// blamingLastFault names the last fault of a finding's run, if it has one.
func blamingLastFault(info *system.Info, f engine.Finding) engine.Finding {
	if f.Trace == nil {
		return f
	}
	for i, id := range slices.Backward(f.Trace.Steps) {
		if step := &info.Steps[id]; step.Fault != "" && step.Kind == system.Fault {
			f.At, f.Trace.Offence = step.At, i
			f = escaping(info, f, step)
			f.At, f.Other = nil, step.At
			return f
		}
	}
	return f
}

// escaping words the finding for a fault that ends the process. step stands in for a run
// that is not shown. It is a note if the process means to end so, or was failing already.
func escaping(info *system.Info, f engine.Finding, step *system.Step) engine.Finding {
	if f.Trace != nil {
		step = &info.Steps[f.Trace.Steps[f.Trace.Offence]]
	}
	fault := "the fault " + step.Fault
	if step.Fault == "unforeseen" || step.Fault == "" {
		fault = "a fault"
	}
	switch {
	case isDeliberate(info, step):
		f.Note, f.Message = true, fmt.Sprintf("%s ends the process with %s, on purpose.", capital(describe(f.At)), fault)
	case step.Injected && faultHandlerOf(f.At) != nil:
		f.Note, f.Message = true, fmt.Sprintf("Nothing catches %s from %s, so it ends the process in the middle of a fault handler.", fault, describe(f.At))
	default:
		f.Note = step.Shows == system.UnaskedReplies || step.Shows == system.CompetingReceives || step.Fault == "missingReply" // those are errors of their own
		f.Message = fmt.Sprintf("Nothing catches %s from %s, so it ends the process.", fault, describe(f.At))
	}
	return f
}

// isDeliberate reports whether a fault comes from a throw or rethrow that is written,
// as opposed to one that stands for a timeout or an assertion. A rollback is read as
// a written throw with further ones beside it, and an error end event is one.
func isDeliberate(info *system.Info, step *system.Step) bool {
	isThrow := func(a *system.Activity) bool { return a.Tag == "throw" || a.Tag == "rethrow" || a.Label == "rollback" }
	if step.At.Shape == system.Event {
		return step.Effect && !step.Injected
	}
	return step.Effect && !step.Injected && slices.ContainsFunc(info.Activities, func(a *system.Activity) bool {
		return a.Work && a.Line == step.At.Line && a.File == step.At.File && isThrow(a) && isThrow(step.At)
	})
}
