package starter

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/propols"
)

// MinProcesses is how many processes it takes to make a convention.
const MinProcesses = 3

// maxListed is how many exceptions to a rule the file names.
const maxListed = 10

// isConvention reports whether so many of all are enough: three in five.
func isConvention(some, all int) bool { return some >= MinProcesses && 5*some >= 3*all }

// A tally sorts the files of the processes that put one rule to the test.
type tally struct{ keep, broken, undecided []string }

// A convention is a wording of a candidate, with what has become of it.
type convention struct {
	candidate
	rule *propols.Rule
	tally
}

// trials lists all wordings, named by their places in the list.
func trials(candidates []candidate) (list []entry) {
	for _, c := range candidates {
		for _, wording := range c.wordings {
			rule := *wording
			rule.Name = trialName(len(list))
			list = append(list, entry{Rule: &rule})
		}
	}
	return list
}

func trialName(i int) string { return "candidate-" + strconv.Itoa(i) }

// tallies reads a report, and spells its files from a folder.
func tallies(r *result.Report, folder string) map[string]tally {
	all := map[string]tally{}
	for _, p := range r.Processes {
		file := discover.Relative(folder, p.File)
		for _, res := range p.Results {
			t := all[res.Rule]
			switch {
			case res.Verdict == result.Undecided:
				t.undecided = append(t.undecided, file)
			case res.Verdict == result.Violated:
				t.broken = append(t.broken, file)
			case !res.Vacuous:
				t.keep = append(t.keep, file)
			}
			all[res.Rule] = t
		}
	}
	return all
}

// choose returns the candidates that are conventions: the house rules, and then
// the orders that most processes keep.
func choose(candidates []candidate, tried map[string]tally) (list []convention) {
	next := 0
	for _, c := range candidates {
		var best convention
		for _, rule := range c.wordings {
			t := tried[trialName(next)]
			next++
			// Taking more for granted has to pay, by a tenth more processes that keep the rule.
			if isConvention(len(t.keep), len(t.keep)+len(t.broken)) && 10*len(t.keep) > 11*len(best.keep) {
				best = convention{c, rule, t}
			}
		}
		if best.rule != nil {
			list = append(list, best)
		}
	}
	houseRules := 0
	for houseRules < len(list) && list[houseRules].topic == "" {
		houseRules++
	}
	slices.SortStableFunc(list[houseRules:], func(a, b convention) int { return len(b.keep) - len(a.keep) })
	var chosen []convention
	for _, c := range list {
		if len(chosen) < MaxProposals && !slices.ContainsFunc(chosen, c.repeats) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// repeats reports whether an order says little after another: it is on the same
// topic, or is one more order in the very same processes, which are likely to be copies.
func (c convention) repeats(other convention) bool {
	return c.topic != "" && other.topic != "" &&
		(c.topic == other.topic || c.rule.Expr.Pattern.Kind == other.rule.Expr.Pattern.Kind && slices.Equal(c.keep, other.keep) && slices.Equal(c.broken, other.broken))
}

// headline says how widely the convention is kept.
func (c convention) headline() string {
	text := fmt.Sprintf("%d of %d processes %s", len(c.keep), len(c.keep)+len(c.broken), c.claim)
	if slices.ContainsFunc(c.rule.NeverFails, func(s propols.Selector) bool { return s.Kind == propols.Catch }) {
		text += ", if their fault handlers do not fail"
	}
	for _, condition := range c.rule.Assume {
		text += ", if " + condition.Value
	}
	switch len(c.broken) {
	case 0:
		return text + "."
	case 1:
		return text + "; 1 does not."
	}
	return fmt.Sprintf("%s; %d do not.", text, len(c.broken))
}

// entry returns the rule under its headline and exceptions. It leaves out the
// processes for which it cannot be decided, since no baseline accepts those.
func (c convention) entry() entry {
	e := entry{c.rule, []string{c.headline()}}
	for _, file := range c.broken[:min(len(c.broken), maxListed)] {
		e.comment = append(e.comment, "- "+file)
	}
	if len(c.broken) > maxListed {
		e.comment = append(e.comment, fmt.Sprintf("- and %d more", len(c.broken)-maxListed))
	}
	if len(c.undecided) > 0 {
		e.comment = append(e.comment, fmt.Sprintf("It cannot be decided for %s, which applies-to leaves out. Delete that key to see why.",
			printable.Count(len(c.undecided), "process")))
	}
	for _, file := range c.undecided {
		e.AppliesTo = append(e.AppliesTo, propols.Text{Value: "!" + escapeGlob(file)})
	}
	return e
}
