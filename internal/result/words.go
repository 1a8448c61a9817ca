package result

import "github.com/bpelcheck/bpelcheck/internal/system"

// Location is that of the step's activity, or of the nearest around it that has
// a line. It is zero for the end of a run. In a case it is the line of the log.
func (s *Step) Location() Location {
	if s.Entry != nil {
		return s.Entry.Location
	}
	if s.Step != nil && s.Step.File != "" {
		return Location{s.Step.File, s.Step.Line}
	}
	a := s.Activity
	for a != nil && a.Line == 0 {
		a = a.Parent
	}
	if a == nil {
		return Location{}
	}
	return Location{a.File, a.Line}
}

// Actor names where a step happens. An arm without a name goes by its choice.
func (s *Step) Actor() string {
	a := s.Activity
	switch {
	case a == nil:
		return ""
	case a.Name == "" && len(a.Aliases) == 0 && a.Parent != nil && a.Shape == system.Arm:
		return a.Parent.Title()
	}
	return a.Title()
}

// Ending says in a word how a run ends.
func (r *Run) Ending() string {
	if r.Open {
		return "open"
	}
	if r.Partial {
		return "partial"
	}
	return r.Outcome.String()
}

// String says why the finding does not count, and for how long.
func (s *Suppression) String() string {
	if s.Waiver {
		return "waived until " + s.Expires + ": " + s.Reason
	}
	return s.Reason
}

// Caption is Text with the time of the step, and who performs it, as far as these are known.
func (s *Step) Caption() string {
	if s.Clock != nil {
		return s.Text + " (at " + system.Spell(*s.Clock) + ")"
	}
	return s.Text + s.Entry.String()
}
