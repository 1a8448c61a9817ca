package propols

import (
	"fmt"
	"strings"

	"github.com/bpelcheck/bpelcheck/patterns"
)

// stepPhrases has a noun phrase for each kind of selector.
var stepPhrases = map[Kind]string{
	Receive: "the receipt of %s", Reply: "the reply to %s", ReplyOK: "the normal reply to %s", ReplyFault: "the fault reply to %s",
	Invoke: "the call of %s", Response: "the success of %s", Call: "the call of %s",
	Activity: "the activity %s", Started: "the start of %s", Done: "the completion of %s", Failed: "the failure of %s",
	Fault: "the fault %s", Alarm: "the alarm of %s", Link: "the link %s", When: "the branch for %s", End: "the end as %s",
	Catch: "the catching of %s", Recovery: "the recovery of %s", OfKind: "an activity of the kind %s", Lane: "an activity of %s",
}

// English returns the selector as a noun phrase.
func (s Selector) English() string {
	if s.Kind == Bare {
		return s.String()
	}
	if s.Compound != nil {
		return s.compoundEnglish()
	}
	text := fmt.Sprintf(stepPhrases[s.Kind], quoteName(s.Name, s.Kind == When))
	if s.Kind == End && s.Name == "*" {
		text = "the end of the run"
	} else if s.Name == "*" && (s.Kind == Failed || s.Kind == Recovery) {
		text = map[Kind]string{Failed: "a failure", Recovery: "a recovery"}[s.Kind]
	}
	if s.Process != "" {
		text += " in " + quoteName(s.Process, false)
	}
	return text
}

func (s Selector) compoundEnglish() string {
	parts := texts(s.Compound.Events, Event.English)
	if s.Kind == Except {
		return parts[0] + " (other than " + enumerate(parts[1:], "or") + ")"
	}
	for i, e := range s.Compound.Events[1:] {
		if len(e) == 1 && (e[0].Kind == OfKind || e[0].Kind == Lane) {
			parts[i+1] = "at " + parts[i+1]
		}
	}
	return parts[0] + " (if it is " + enumerate(parts[1:], "and") + ")"
}

// English returns the event as a noun phrase.
func (e Event) English() string {
	if len(e) == 1 {
		return e[0].English()
	}
	return "either " + enumerate(texts(e, Selector.English), "or")
}

func chainEnglish(events []Event) string {
	return strings.Join(texts(events, Event.English), " and then ")
}

// English returns the pattern as a clause, without a capital or a full stop.
func (p *Pattern) English() string {
	switch p.Scope {
	case patterns.Before:
		return fmt.Sprintf("before %s first happens (if it does), %s", p.Close.English(), p.clause())
	case patterns.After:
		return fmt.Sprintf("after %s first happens (if it does), %s", p.Open.English(), p.clause())
	case patterns.Between:
		return fmt.Sprintf("each time between %s and %s, %s", p.Open.English(), p.Close.English(), p.clause())
	case patterns.AfterUntil:
		return fmt.Sprintf("each time from %s until %s or the end of the run, %s", p.Open.English(), p.Close.English(), p.clause())
	}
	return p.clause()
}

func (p *Pattern) clause() string {
	first, second := chainEnglish(p.P), chainEnglish(p.Q)
	precedes := fmt.Sprintf("%s %s only after %s", second, happen(p.Q), first)
	leadsTo := fmt.Sprintf("whenever %s %s, %s must follow", first, happen(p.P), second)
	if p.Within != nil {
		leadsTo += " within " + p.Within.Text
	}
	switch {
	case p.Kind == patterns.SeparateFrom:
		return fmt.Sprintf("nobody performs both %s and %s", first, second)
	case p.Kind == patterns.Precedes:
		return precedes
	case p.Kind == patterns.LeadsTo:
		return leadsTo
	case p.Kind == patterns.PLeadsTo:
		return leadsTo + ", and " + precedes
	case p.Kind == patterns.Universal:
		return "every request is " + first
	case p.Kind == patterns.Absent || p.Count == 0 && p.Kind != patterns.AtLeast:
		return first + " never happens"
	case p.Count == 1:
		return fmt.Sprintf("%s happens %s once", first, countWords[p.Kind])
	}
	return fmt.Sprintf("%s happens %s %d times", first, countWords[p.Kind], p.Count)
}

func happen(chain []Event) string {
	if len(chain) > 1 {
		return "happen"
	}
	return "happens"
}

// English returns the rule as one clause, without a capital or a full stop.
// Parts that have parts of their own stand in parentheses.
func (e *Expr) English() string {
	if e == nil {
		return ""
	}
	parts := texts(e.Args, func(arg *Expr) string {
		if arg.Op != Leaf || e.Op == Not && arg.Pattern.Kind == patterns.PLeadsTo {
			return "(" + arg.English() + ")"
		}
		return arg.English()
	})
	switch {
	case e.Op == Leaf:
		return e.Pattern.English()
	case e.Op == Not:
		return "it is not true that " + parts[0]
	case e.Op == And:
		return strings.Join(parts, "; and ")
	case e.Op == Or:
		return strings.Join(parts, "; or ")
	case e.Op == Imply:
		return "in a run where " + parts[0] + ", it is also true that " + parts[1]
	case len(parts) == 2:
		return "either " + parts[0] + " or " + parts[1] + ", but not both"
	}
	return "an odd number of these are true: " + strings.Join(parts, "; ")
}
