package checks

import (
	"fmt"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

var noWayOut = &Check{
	Name:      "no-way-out",
	Doc:       "A token always finds a flow to take.",
	Severity:  propols.Warning,
	Mark:      system.NoWayOut,
	AllFaults: true,
	Run: func(p *engine.Pass) error {
		reported := map[*system.Activity]bool{}
		for _, unforeseen := range []bool{false, true} {
			candidates := p.Candidates(func(s *system.Step) bool {
				return s.Shows == system.NoWayOut && s.Injected == unforeseen && !reported[s.At]
			})
			coverage, err := p.Cover(candidates)
			for _, c := range candidates {
				if !coverage.Occurs(c) {
					continue
				}
				f := engine.Finding{At: c.At, Message: fmt.Sprintf("All conditions after %s can be false, and there is no default flow.", describe(c.At))}
				if unforeseen {
					f.Note, f.Part, f.Message = true, "unforeseen", f.Message+" That takes a value which nothing mentions."
				}
				if err == nil && p.CanShow() {
					f.Trace, err = p.RunThrough(c.Steps)
				}
				p.Report(f)
				reported[c.At] = true
			}
			if err != nil {
				return err
			}
		}
		return nil
	},
}
