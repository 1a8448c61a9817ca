package checks

import (
	"fmt"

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
		if len(found) > 0 {
			p.Report(found...)
			return err
		}
		f := engine.Finding{Message: "A fault that nothing catches can end the process."}
		if err == nil {
			f.Trace, err = p.RunEnding(system.Faulted)
			if f.Trace == nil && err == nil {
				return nil // a reduced system had a run that data rules out
			}
		}
		p.Report(f)
		return err
	},
}

// escapingFaults finds where the faults come from that end the process.
func escapingFaults(p *engine.Pass) (found []engine.Finding, err error) {
	for _, c := range marked(p, system.UncaughtFaults) {
		f, escapes := engine.Finding{At: c.At}, false
		if p.CanShow() {
			f.Trace, err = p.RunThrough(c.Steps, system.Faulted)
			escapes = f.Trace != nil
		} else {
			escapes, err = p.HasRunThrough(c.Steps, system.Faulted)
		}
		if escapes {
			f.Message = fmt.Sprintf("Nothing catches %s from %s, so it ends the process.", faultOf(p.Info, f.Trace), describe(c.At))
			found = append(found, f)
		} else if err != nil {
			return found, err
		}
	}
	return found, nil
}

// faultOf names the fault that is the offence of a run, which may be nil.
func faultOf(info *system.Info, t *engine.Trace) string {
	if t == nil || info.Steps[t.Steps[t.Offence]].Fault == "unforeseen" {
		return "a fault"
	}
	return "the fault " + info.Steps[t.Steps[t.Offence]].Fault
}
