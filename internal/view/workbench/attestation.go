package workbench

import (
	"cmp"
	_ "embed" // for the template
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

// The attestation is the whole report as plain markup, which needs no script and
// is what gets printed. It is written one process at a time.

//go:embed attestation.html
var attestationText string

var attestationTemplate = template.Must(template.New("").Parse(attestationText))

// A standing is explained, and counted for a rule or for the whole report.
type standing struct {
	Name    result.Standing
	Meaning string
	Count   int
}

// standings are in the order in which a reader needs them.
var standings = []standing{
	{Name: result.Broken, Meaning: "Some run breaks the rule, and nobody has accepted that."},
	{Name: result.Unsettled, Meaning: "A limit or a missing file left the question open."},
	{Name: result.Waived, Meaning: "Violated, and accepted for a stated reason until a stated day."},
	{Name: result.Baselined, Meaning: "Violated, and accepted as known by a baseline."},
	{Name: result.Vacuous, Meaning: "Holds only because no run puts the rule to the test."},
	{Name: result.Bounded, Meaning: "Holds within bounds on the numbers of instances or messages."},
	{Name: result.Assuming, Meaning: "Holds if the stated assumptions are true."},
	{Name: result.Proved, Meaning: "Holds in every case of the log, or in every run of the model under the stated faults."},
}

// An attestation is what stands before the processes.
type attestation struct {
	*result.Report
	Summary, RulesUsed, Date, Version string
	Flags                             []string
	Standings                         []standing
	Rules                             []*attestedRule
	byText                            map[ruleText]*attestedRule
}

// A ruleText tells apart the rules that different files call by one name.
type ruleText struct {
	Name, Description, Sentence, English string
	Source                               result.Location
}

func textOf(r *result.Result) ruleText {
	return ruleText{r.Rule, r.Description, r.Sentence, r.English, r.Source}
}

type attestedRule struct {
	ruleText
	// Title is the name, with a number if several rules have it.
	Title     string
	Faults    []string
	Standings []standing
	order     int
}

func count(list []standing, r *result.Result) {
	name := r.Standing()
	list[slices.IndexFunc(list, func(s standing) bool { return s.Name == name })].Count++
}

func newAttestation(r *result.Report, now time.Time) *attestation {
	a := &attestation{
		Report: r, Summary: report.Summary(r), RulesUsed: report.RulesUsed(r), Date: now.Format("2006-01-02 15:04 -07:00"), Version: result.Version(),
		Standings: slices.Clone(standings), byText: map[ruleText]*attestedRule{},
	}
	for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
		a.Flags = append(a.Flags, fmt.Sprintf("%s: %v", strings.ReplaceAll(name, "_", "-"), r.Settings[name]))
	}
	namesakes := map[string]int{}
	for _, p := range r.Processes {
		for _, res := range p.Results {
			rule := a.byText[textOf(res)]
			if rule == nil {
				rule = &attestedRule{ruleText: textOf(res), Title: res.Rule, Standings: slices.Clone(standings), order: res.CheckOrder()}
				namesakes[res.Rule]++
				if namesakes[res.Rule] > 1 {
					rule.Title += fmt.Sprintf(" (%d)", namesakes[res.Rule])
				}
				a.byText[rule.ruleText], a.Rules = rule, append(a.Rules, rule)
			}
			if !slices.Contains(rule.Faults, res.Faults.String()) {
				rule.Faults = append(rule.Faults, res.Faults.String())
			}
			count(rule.Standings, res)
			count(a.Standings, res)
		}
	}
	slices.SortStableFunc(a.Rules, func(x, y *attestedRule) int { return x.order - y.order })
	return a
}

// An attestedProcess has a line for each result with findings. Others share one if the same is to be said of them.
type attestedProcess struct {
	*result.Process
	Lines []*attestedLine
}

type attestedLine struct {
	Standing result.Standing
	Tone     string
	Rules    []string
	Notes    []string
	Findings []finding
}

// process takes its sentences from the detail, in which they quote no more source than is allowed.
func (a *attestation) process(p *result.Process, d *detail) attestedProcess {
	view, shared := attestedProcess{Process: p}, map[string]*attestedLine{}
	for i, r := range p.Results {
		line := &attestedLine{Standing: r.Standing(), Tone: string(r.Standing()), Notes: notes(r, d.Results[i].Message), Findings: d.Results[i].Findings}
		if line.Standing == result.Broken {
			line.Tone = string(r.Severity)
		}
		key := fmt.Sprintf("%s %q", line.Standing, line.Notes)
		if len(line.Findings) > 0 || shared[key] == nil {
			view.Lines = append(view.Lines, line)
		}
		if len(line.Findings) == 0 {
			line = cmp.Or(shared[key], line)
			shared[key] = line
		}
		line.Rules = append(line.Rules, a.byText[textOf(r)].Title)
	}
	rank := func(l *attestedLine) int {
		return 10*slices.IndexFunc(standings, func(s standing) bool { return s.Name == l.Standing }) - result.Rank(result.Severity(l.Tone))
	}
	slices.SortStableFunc(view.Lines, func(x, y *attestedLine) int { return rank(x) - rank(y) })
	return view
}

func notes(r *result.Result, message string) (list []string) {
	switch {
	case r.Verdict == result.Undecided || r.Vacuous:
		list = append(list, message)
	case r.Limit != "":
		list = append(list, "There may be more findings: "+r.Limit+".")
	}
	if c := r.Cases; c != nil {
		list = append(list, fmt.Sprintf("Of %d cases, %d are judged, %d violate and %d are pending.", c.Total, c.Judged, len(c.Violating), c.Pending))
	}
	return append(list, r.Assumes...)
}
