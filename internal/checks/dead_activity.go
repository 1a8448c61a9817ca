package checks

import (
	"fmt"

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
		for _, a := range p.Info.Activities {
			if a.Work && !mayRun[engine.OffenderOf(a)] {
				p.Report(engine.Finding{At: a, Message: fmt.Sprintf("No run reaches %s.", describe(a))})
			}
		}
		return err
	},
}
