package audit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

// An Answer is what an audit has found out about one question, once it has run.
type Answer struct {
	*tally
	audit *Audit
	// conditions are those under which the rule is judged.
	conditions string
	// shown counts the findings so far that are not suppressed.
	shown int
}

// A Recorder holds findings against waivers and baselines, has them worded, and concludes the result.
type Recorder interface {
	NeedsWays(*rules.Subject) bool
	RecordCases(s *rules.Subject, r *result.Result, describe func(finding, newWay int))
}

// shownVariants are listed with an example.
const shownVariants = 8

// Fill gives a result its verdict, its counts and its findings.
func (n *Answer) Fill(r *result.Result, gate Recorder) error {
	if n.err != nil {
		return n.err
	}
	n.conclude(r)
	subject := n.audit.Subject
	r.Findings = n.findings(r.Severity, gate.NeedsWays(subject))
	var failure error
	reasons := map[*result.Finding]string{}
	gate.RecordCases(subject, r, func(i, newWay int) {
		var err error
		reasons[r.Findings[i]], err = n.describe(r.Findings[i], n.groups[i], newWay, i)
		failure = cmp.Or(failure, err)
	})
	switch {
	case r.Lead != nil:
		r.Message = n.summary() + reasons[r.Lead]
	case r.Vacuous:
		r.Message = "It holds only because no case puts it to the test."
	case r.Verdict == result.Holds:
		r.Message = "It holds in " + printable.Count(n.cases.Judged-n.cases.Pending, "case") + "."
	}
	if n.cases.Pending > 0 {
		r.Message += " Something is still owed in " + printable.Count(n.cases.Pending, "open case") + "."
	}
	return errors.Join(failure, n.listVariants())
}

func (n *Answer) conclude(r *result.Result) {
	r.Cases, r.Limit = &n.cases, n.limit
	if q, ok := n.question.(*rule); ok {
		r.Limit = cmp.Or(r.Limit, q.hidden)
	}
	if doubts := slices.Sorted(maps.Keys(n.doubts)); len(doubts) > 0 && r.Limit == "" {
		r.Limit = doubts[0] + " " + printable.Count(n.doubts[doubts[0]], "case")
	}
	switch {
	case len(n.groups) > 0:
		r.Verdict = result.Violated
	case r.Limit != "":
		r.Verdict = result.Undecided
	default:
		r.Verdict = result.Holds
	}
	switch q := n.question.(type) {
	case *rule:
		r.Vacuous = r.Verdict == result.Holds && !q.tested && n.cases.Pending == 0
	case *fit:
		r.States = q.replayer.States()
	}
}

// findings starts with the group of the shortest case, and goes on with the largest.
func (n *Answer) findings(severity result.Severity, withWays bool) (findings []*result.Finding) {
	if len(n.groups) == 0 {
		return nil
	}
	slices.SortStableFunc(n.groups, func(a, b *group) int { return len(b.cases) - len(a.cases) })
	first := slices.MinFunc(n.groups, func(a, b *group) int {
		return shorter(slices.MinFunc(a.cases, shorter), slices.MinFunc(b.cases, shorter))
	})
	n.groups = append([]*group{first}, slices.DeleteFunc(n.groups, func(g *group) bool { return g == first })...)
	for _, g := range n.groups {
		f := &result.Finding{
			Activity: g.at, Severity: severity, Cases: len(g.cases),
			Identity: result.Identity{Within: n.audit.log.Path, Part: g.part + n.conditions},
		}
		if g.at != nil {
			f.Key = g.at.Key
		}
		if withWays {
			for _, c := range slices.SortedFunc(slices.Values(g.cases), shorter) {
				f.Ways = append(f.Ways, "case "+c.id)
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// describe words a finding by its shortest case, or the shortest that the baseline lacks. It returns the sentence about that case.
func (n *Answer) describe(f *result.Finding, g *group, newWay, place int) (string, error) {
	example, which := slices.MinFunc(g.cases, shorter), ""
	if newWay >= 0 {
		example, which = slices.SortedFunc(slices.Values(g.cases), shorter)[newWay], ", which the baseline lacks"
	}
	reason, run, err := n.explain(g, example)
	if err != nil {
		return "", err
	}
	sentence := fmt.Sprintf(" In case %s%s, %s.", printable.Short(example.id, 40), which, reason)
	f.Message = n.summary() + sentence
	if len(n.groups) > 1 {
		f.Message = n.share(len(g.cases), func(i int) string { return g.cases[i].id }, " in this way") + sentence
	}
	f.Location = result.Location{File: n.audit.log.Path, Line: example.line}
	for _, step := range run.Steps[:run.Decisive+1] {
		if step.Entry != nil {
			f.Location = step.Entry.Location
		}
	}
	if place < maxExamples || f.Suppression == nil && n.shown < maxExamples {
		f.Counterexample = run
	}
	if f.Suppression == nil {
		n.shown++
	}
	return sentence, nil
}

// summary is about all the violating cases.
func (n *Answer) summary() string {
	return n.share(len(n.cases.Violating), func(i int) string { return n.cases.Violating[i] }, "") + n.delay()
}

// maxExamples findings show their case, which keeps a report small if there are thousands.
const maxExamples = 50

func (n *Answer) explain(g *group, ref *caseRef) (string, *result.Run, error) {
	c, err := n.audit.log.At(ref.offset)
	if err != nil {
		return "", nil, err
	}
	var t trace
	n.audit.spell(c, &t)
	reason, run := g.explain(&t)
	return reason, run, nil
}

func (n *Answer) listVariants() error {
	all := slices.SortedFunc(maps.Values(n.variants), func(a, b *violatingVariant) int { return cmp.Or(b.count-a.count, a.id-b.id) })
	for _, v := range all[:min(len(all), shownVariants)] {
		_, run, err := n.explain(v.group, v.example)
		if err != nil {
			return err
		}
		n.cases.Variants = append(n.cases.Variants, result.Variant{Cases: n.audit.sizes[v.id], Violating: v.count, Example: run})
	}
	return nil
}
