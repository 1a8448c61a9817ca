package checks

import (
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// inspect reports what an inspection finds.
func inspect(p *engine.Pass, how engine.Inspection) error {
	found, err := p.Inspect(how)
	p.Report(found...)
	return err
}

// asWorded makes a finding of an alert, in the words of the model.
func asWorded(a system.Alert) engine.Finding {
	return engine.Finding{At: a.At, Other: a.Other, Message: a.Message, Mild: a.Mild, Part: a.Part}
}

func marked(p *engine.Pass, mark system.Mark) []*engine.Candidate {
	return p.Candidates(func(s *system.Step) bool { return s.Shows == mark })
}

// reportMarked reports each activity at which a step with the mark occurs.
// predicate completes a sentence that starts with the activity.
func reportMarked(p *engine.Pass, mark system.Mark, predicate string) error {
	candidates := marked(p, mark)
	coverage, err := p.Cover(candidates)
	for _, c := range candidates {
		if !coverage.Occurs(c) {
			continue
		}
		f := engine.Finding{At: c.At, Message: capital(describe(c.At)) + " " + predicate}
		if err == nil && p.CanShow() {
			f.Trace, err = p.RunThrough(c.Steps)
			if f.Trace == nil && err == nil {
				continue // a reduced system had a run that data rules out
			}
		}
		p.Report(f)
	}
	return err
}

// linting makes c report the suspects of a flaw that a run proves.
func linting(flaw system.Flaw, c Check) *Check {
	c.Flaw = flaw
	c.Run = func(p *engine.Pass) (err error) {
		p.Suspects(flaw, func(s system.Suspect) (proved bool) {
			if err != nil {
				return true // so that the linter offers as few more as it can
			}
			f := engine.Finding{At: s.At, Other: s.Other, Message: s.Message, Part: s.Part, Note: s.Harmless}
			proved, f.Trace, err = p.Confirm(s)
			if proved {
				p.Report(f)
			}
			return proved
		})
		return err
	}
	return &c
}

// harmless returns the activities at which the model takes a flaw lightly.
func harmless(p *engine.Pass, flaw system.Flaw) map[*system.Activity]bool {
	at := map[*system.Activity]bool{}
	p.Suspects(flaw, func(s system.Suspect) bool {
		at[s.At] = s.Harmless
		return true
	})
	return at
}

// faultHandlerOf returns the innermost catch or catchAll around a, or nil.
func faultHandlerOf(a *system.Activity) *system.Activity {
	for a != nil && (a.Shape != system.Handler || !strings.HasPrefix(a.Tag, "catch")) {
		a = a.Parent
	}
	return a
}
