package rules

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/propols"
)

// An Explanation says what a rule means, apart from any process.
type Explanation struct {
	Name, Description string
	Severity          result.Severity
	Sentence, English string
	// Notes say what its aliases stand for, and to which processes it applies.
	Notes []string
	// Keeps and Breaks are shortest runs, each nil if there is none. Keeps puts
	// the rule to the test where that is possible.
	Keeps, Breaks []string
	// NoRuns, unless empty, says why neither was looked for.
	NoRuns string
}

// Explain explains the rule.
func (r *Rule) Explain() Explanation {
	e := Explanation{Name: r.Name, Description: r.Description, Severity: r.Severity, Sentence: r.Sentence(), English: r.English()}
	if len(r.settings.AppliesTo) > 0 {
		globs := map[bool][]string{}
		for _, entry := range r.settings.AppliesTo {
			globs[takesIn(entry)] = append(globs[takesIn(entry)], strings.TrimPrefix(entry.Value, "!"))
		}
		if globs[true] != nil {
			e.Notes = append(e.Notes, "It applies to "+strings.Join(globs[true], ", ")+".")
		}
		if globs[false] != nil {
			e.Notes = append(e.Notes, "It does not apply to "+strings.Join(globs[false], ", ")+".")
		}
	}
	if r.settings.AppliesIf != nil {
		e.Notes = append(e.Notes, "It applies only to processes that contain "+r.settings.AppliesIf.String()+".")
	}
	e.Notes = slices.Concat(e.Notes, r.aliasNotes(), r.assumptionNotes())
	e.NoRuns = r.whyNoRuns()
	if e.NoRuns != "" {
		return e
	}
	automaton, err := r.Sample().Automaton()
	if err != nil {
		e.NoRuns = err.Error()
		return e
	}
	if run, ok := automaton.Keeping(); ok {
		e.Keeps = run
	}
	if run, ok := automaton.Breaking(); ok {
		e.Breaks = run
	}
	return e
}

func (r *Rule) assumptionNotes() (notes []string) {
	for _, s := range r.settings.NeverFails {
		notes = append(notes, "It assumes that "+s.String()+" never fails.")
	}
	for _, condition := range r.settings.Assume {
		notes = append(notes, "It assumes that "+condition.Value+" is true whenever it is evaluated.")
	}
	if r.HasDeadline() {
		notes = append(notes, "The runs below have no clock. One in which the answer comes too late breaks the rule as well.")
	}
	return notes
}

func (r *Rule) aliasNotes() []string {
	var notes []string
	said := map[string]bool{}
	for p := range r.Expr.Patterns() {
		for _, event := range p.Events() {
			r.file.walk(event, "", map[occurrence]bool{}, func(s propols.Selector) bool {
				if _, members := r.file.alias(s); members != nil && !said[s.Name] {
					said[s.Name] = true
					notes = append(notes, s.String()+" stands for "+members.String()+".")
				}
				return true
			})
		}
	}
	return notes
}
