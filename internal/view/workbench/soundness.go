package workbench

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// soundnessChecks together say that a net is sound. A sound net need not be safe.
var soundnessChecks = []string{"deadlock", "proper-completion", "can-finish", "dead-activity"}

type soundness struct {
	// Verdict is "sound", "assuming", "unsound", "undecided", "endless" without a final marking, or "invalid".
	Verdict  string       `json:"verdict"`
	Findings []netFinding `json:"findings,omitempty"`
}

type netFinding struct {
	Check   string `json:"check"`
	Message string `json:"message"`
	// At has the nodes to blame, Run the transitions that fire, and Marking the tokens after them.
	At      []netNode `json:"at,omitempty"`
	Run     []netNode `json:"run,omitempty"`
	Marking []netNode `json:"marking,omitempty"`
}

type netNode struct {
	File   string `json:"file"`
	ID     string `json:"id"`
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
}

func nodeOf(a *system.Activity) netNode {
	return netNode{File: a.File, ID: strings.TrimPrefix(a.Key, a.Tag+" "), Name: a.Name}
}

// checkNets judges the nets as they would be saved, joined at their interface places.
func (s *Server) checkNets(ctx context.Context, request *struct{ Nets []netFile }) (any, error) {
	if len(request.Nets) == 0 {
		return nil, errors.New("there is no net to check")
	}
	var models []system.Model
	var mistakes []netFinding
	for _, net := range request.Nets {
		model, err := petri.Parse(net.File, []byte(net.Text))
		if err != nil {
			mistakes = append(mistakes, mistakesIn(net, err)...)
		}
		models = append(models, model)
	}
	if len(mistakes) > 0 {
		return soundness{"invalid", mistakes}, nil
	}
	p, err := session.CheckModels(ctx, models, s.opts)
	if err != nil {
		return nil, err
	}
	return soundnessOf(p), nil
}

// mistakesIn places each of the reader's errors at the element with an id that it lies in.
func mistakesIn(net netFile, err error) (mistakes []netFinding) {
	root, _ := parseNet(net.File, []byte(net.Text)) // without a tree the errors have no place
	for _, d := range source.Diagnostics(net.File, err) {
		mistake := netFinding{Check: net.File, Message: d.Message}
		for e := range root.Descendants() {
			if e.Line == d.Line && e.Column == d.Column {
				mistake.At = []netNode{{File: net.File, ID: cmp.Or(e.Attr("id"), e.Parent.Attr("id"))}}
			}
		}
		mistakes = append(mistakes, mistake)
	}
	return mistakes
}

func soundnessOf(p *result.Process) soundness {
	var findings, remarks []netFinding
	broken, open, assuming := false, false, false
	for _, r := range p.Results {
		check := strings.TrimPrefix(r.Rule, "builtin/")
		counts, list := slices.Contains(soundnessChecks, check), &remarks
		if counts {
			list = &findings
		}
		for _, f := range r.Findings {
			*list = append(*list, newNetFinding(check, f))
		}
		if r.Verdict == result.Undecided {
			remarks = append(remarks, netFinding{Check: check, Message: r.Message})
		}
		broken = broken || counts && r.Verdict == result.Violated
		open = open || (counts || check == "incomplete-model") && (r.Verdict != result.Holds || r.Bounded)
		assuming = assuming || counts && len(r.Assumes) > 0
		for _, assumed := range r.Assumes {
			if counts && !slices.ContainsFunc(remarks, func(f netFinding) bool { return f.Message == assumed }) {
				remarks = append(remarks, netFinding{Check: "assumed", Message: assumed})
			}
		}
	}
	answer := soundness{"sound", append(findings, remarks...)}
	switch {
	case !slices.Contains(p.Info.Aspects, system.Ends):
		answer.Verdict = "endless"
	case broken:
		answer.Verdict = "unsound"
	case open:
		answer.Verdict = "undecided"
	case assuming:
		answer.Verdict = "assuming"
	}
	return answer
}

func newNetFinding(check string, f *result.Finding) netFinding {
	found := netFinding{Check: check, Message: f.Message}
	if f.Activity != nil {
		found.At = append(found.At, nodeOf(f.Activity))
	}
	run := f.Counterexample
	if run == nil {
		return found
	}
	for _, wait := range run.Waits {
		if wait.At != nil {
			found.At = append(found.At, nodeOf(wait.At))
		}
	}
	changes := slices.Clone(run.Tokens)
	for _, step := range run.Steps {
		if step.Activity != nil {
			found.Run = append(found.Run, nodeOf(step.Activity))
		}
		changes = append(changes, step.Tokens...)
	}
	seen := map[*system.Activity]bool{}
	for _, last := range slices.Backward(changes) {
		if !seen[last.At] && last.Count > 0 {
			place := nodeOf(last.At)
			place.Tokens = last.Count
			found.Marking = append(found.Marking, place)
		}
		seen[last.At] = true
	}
	return found
}
