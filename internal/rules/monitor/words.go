package monitor

import (
	"fmt"
	"strings"

	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// spell names an event within a sentence.
func spell(e propols.Event) string {
	parts := make([]string, len(e))
	for i, s := range e {
		parts[i] = s.String()
	}
	return strings.Join(parts, " or ")
}

func chain(events []propols.Event) string {
	parts := make([]string, len(events))
	for i, e := range events {
		parts[i] = spell(e)
	}
	return strings.Join(parts, " and then ")
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	default:
		return fmt.Sprintf("%d times", n)
	}
}

// where says which part of the run the pattern is about.
func (t *tracker) where() string {
	switch t.Scope {
	case patterns.Before:
		return " before " + spell(t.Close)
	case patterns.After:
		return " after " + spell(t.Open)
	case patterns.Between:
		return " between " + spell(t.Open) + " and " + spell(t.Close)
	case patterns.AfterUntil:
		return " after " + spell(t.Open) + " and before the next " + spell(t.Close)
	}
	return ""
}

// complaint says what is wrong with the segment if it ends here, or is empty.
func (t *tracker) complaint() string {
	p, where := chain(t.P), t.where()
	switch spoilt := t.spoilt(); {
	case t.offence != "":
		return t.offence
	case spoilt && t.Kind.Binary():
		return chain(t.Q) + " happens without an earlier " + p + where
	case spoilt && t.Kind == patterns.Universal:
		return "a request other than " + p + " is made" + where
	case spoilt && t.Count == 0, spoilt && t.Kind == patterns.Absent:
		return p + " happens" + where + ", which is forbidden"
	case spoilt:
		return p + " happens more than " + times(t.Count) + where
	case t.owed > 0:
		return p + " happens, but no " + chain(t.Q) + " follows" + where
	case t.lacking() && t.count == 0:
		return p + " never happens" + where
	case t.lacking():
		return fmt.Sprintf("%s happens only %s%s, not %s", p, times(t.count), where, times(t.Count))
	}
	return ""
}

// account says why the pattern has its value if the run ends here.
func (t *tracker) account() string {
	switch {
	case t.breach != "":
		return t.breach
	case !t.value():
		return t.complaint()
	case t.Scope == patterns.Globally && t.Kind == patterns.AtLeast && t.Count == 1:
		return chain(t.P) + " happens"
	case t.Scope == patterns.Globally && t.Kind == patterns.Absent:
		return chain(t.P) + " never happens"
	}
	return "“" + t.String() + "” is true"
}

// remark says what a move means.
func (t *tracker) remark(m move) string {
	switch m {
	case opens:
		return "from here on the rule applies"
	case closes:
		if t.inside {
			return "this stretch keeps the rule, and the next one begins"
		}
		return "this stretch keeps the rule, and ends here"
	case counts:
		return chain(t.P) + " has now happened " + times(t.count)
	case offends:
		return t.complaint()
	case prepares:
		return "from now on " + chain(t.Q) + " is allowed"
	case obliges:
		return chain(t.Q) + " must now follow"
	case answers:
		return "this is the " + chain(t.Q) + " that had to follow"
	case breaks:
		return t.breach
	}
	return ""
}

// wish says what a pending pattern waits for.
func (t *tracker) wish() string {
	deadline := " before the run ends"
	if t.Close != nil {
		deadline = " before " + spell(t.Close)
	}
	switch {
	case t.spoilt():
		return spell(t.Close) + " must not come any more, because " + t.complaint()
	case t.owed > 0:
		return chain(t.Q[len(t.Q)-t.owed:]) + " must still happen" + deadline
	case t.lacking() && t.Count-t.count == 1:
		return chain(t.P) + " must still happen" + deadline
	case t.lacking():
		return chain(t.P) + " must still happen " + times(t.Count-t.count) + deadline
	case t.early > 0:
		return chain(t.Q[t.early:]) + " must not happen, because " + chain(t.P) + " did not come first"
	}
	return chain(t.Q) + " is not allowed until " + chain(t.P[t.earlier:]) + " has happened"
}

// maxReasons is how many parts of a rule one explanation names.
const maxReasons = 4

// Why says why the rule is true or false of a run that ends here.
func (m *Monitor) Why() string {
	values := map[*propols.Expr]bool{}
	m.evaluate(m.rule.Expr, values)
	var reasons []string
	more := 0
	for t := range m.deciding(values) {
		if len(reasons) < maxReasons {
			reasons = append(reasons, t.account())
		} else {
			more++
		}
	}
	if more > 0 {
		reasons = append(reasons, fmt.Sprintf("and so on for %d more parts", more))
	}
	return m.headline(m.rule.Expr, values) + strings.Join(reasons, "; ")
}

// headline says how the operator that makes the rule false is not met.
func (m *Monitor) headline(e *propols.Expr, values map[*propols.Expr]bool) string {
	if values[e] {
		return ""
	}
	met := 0
	for _, arg := range e.Args {
		if values[arg] {
			met++
		}
	}
	switch {
	case e.Op == propols.And:
		return m.headline(e.Args[m.telling(e, values)], values)
	case e.Op == propols.Or, e.Op == propols.Xor && met == 0:
		return "none of the alternatives is met: "
	case e.Op == propols.Xor && len(e.Args) == 2:
		return "both alternatives are met, and only one may be: "
	case e.Op == propols.Xor:
		return fmt.Sprintf("%d alternatives are met, and their number must be odd: ", met)
	case e.Op == propols.Not:
		return "what the rule forbids is the case: "
	case e.Op == propols.Imply:
		return "the condition is met, but not what it demands: "
	}
	return ""
}
