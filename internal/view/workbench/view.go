package workbench

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

// The types of this file and of model.go are what the page is given. They are
// described for it in web/types.d.ts.

type overview struct {
	Summary string `json:"summary"`
	Status  int    `json:"status"`
	// Rules says which rules files were used.
	Rules string `json:"rules"`
	// Problems are the errors and warnings about the input, as the command prints them.
	Problems  []string `json:"problems,omitempty"`
	Processes []row    `json:"processes"`
	// Live and Version are set by the server. Version changes with the files.
	Live    bool   `json:"live,omitempty"`
	Version string `json:"version,omitempty"`
}

type row struct {
	File  string `json:"file"`
	Name  string `json:"name"`
	Cells []cell `json:"cells"`
}

type cell struct {
	Rule     string `json:"rule"`
	Status   string `json:"status"`
	Severity string `json:"severity"`
	Count    int    `json:"count,omitempty"`
}

type result struct {
	cell
	Description string    `json:"description,omitempty"`
	English     string    `json:"english"`
	Message     string    `json:"message"`
	Assumes     []string  `json:"assumes,omitempty"`
	Findings    []finding `json:"findings,omitempty"`
	Witness     *run      `json:"witness,omitempty"`
}

type finding struct {
	Message string `json:"message"`
	// At is the index of an activity, or -1.
	At       int    `json:"at"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Accepted string `json:"accepted,omitempty"`
	Run      *run   `json:"run,omitempty"`
}

type run struct {
	Steps      []step   `json:"steps"`
	Decisive   int      `json:"decisive"`
	Loop       int      `json:"loop"`
	Assumed    []string `json:"assumed,omitempty"`
	NeedsFault bool     `json:"needsFault,omitempty"`
}

type step struct {
	At    int    `json:"at"`
	Actor string `json:"actor,omitempty"`
	Text  string `json:"text"`
	// Kind is "branch", "fault" or empty.
	Kind string `json:"kind,omitempty"`
	// Link is the name of the link that it takes, and Arm the index of the arm, or -1.
	Link    string   `json:"link,omitempty"`
	Arm     int      `json:"arm"`
	Matches []string `json:"matches,omitempty"`
	Remark  string   `json:"remark,omitempty"`
	// Waiting is left out where it is that of the step before.
	Waiting *[]string   `json:"waiting,omitempty"`
	Values  [][2]string `json:"values,omitempty"`
}

// maxText cuts the English of a rule with hundreds of parts.
const maxText = 1500

func newOverview(r *session.Report, amount report.Source) *overview {
	o := &overview{Summary: report.Summary(r), Status: r.ExitStatus(), Rules: report.RulesUsed(r), Processes: []row{}}
	for i, d := range slices.Concat(r.Errors, r.Warnings) {
		if amount != report.AllSource {
			d.Source = ""
		}
		if i >= len(r.Errors) {
			d.Message = "warning: " + d.Message
		}
		o.Problems = append(o.Problems, d.Render())
	}
	for _, p := range r.Processes {
		line := row{File: p.File, Name: p.Name, Cells: []cell{}}
		for _, r := range p.Results {
			line.Cells = append(line.Cells, newCell(r))
		}
		o.Processes = append(o.Processes, line)
	}
	return o
}

func newCell(r *session.Result) cell {
	return cell{r.Rule, report.Status(r), string(r.Severity), len(r.Findings)}
}

func newResult(r *session.Result) result {
	view := result{cell: newCell(r), Description: r.Description, English: printable.Short(r.English, maxText), Message: r.Message, Witness: newRun(r.Witness)}
	view.Assumes = r.Assumes
	for _, f := range r.Findings {
		item := finding{Message: f.Message, At: index(f.Activity), File: f.Location.File, Line: f.Location.Line, Run: newRun(f.Counterexample)}
		if f.Suppression != nil {
			item.Accepted = f.Suppression.Reason
		}
		view.Findings = append(view.Findings, item)
		if f == r.Lead {
			view.Findings[0], view.Findings[len(view.Findings)-1] = item, view.Findings[0]
		}
	}
	return view
}

func index(a *system.Activity) int {
	if a == nil {
		return -1
	}
	return a.ID
}

func newRun(r *session.Run) *run {
	if r == nil {
		return nil
	}
	view := &run{Steps: make([]step, len(r.Steps)), Decisive: r.Decisive, Loop: r.Loop, Assumed: r.Assumed, NeedsFault: r.NeedsFault}
	var waiting []string
	for i := range r.Steps {
		s := &r.Steps[i]
		view.Steps[i] = newStep(s)
		if !slices.Equal(s.Waiting, waiting) {
			waiting = s.Waiting
			view.Steps[i].Waiting = new(append([]string{}, waiting...))
		}
	}
	return view
}

func newStep(s *session.Step) step {
	view := step{At: index(s.Activity), Arm: -1, Actor: report.Actor(s), Text: s.Text, Matches: s.Matches, Remark: s.Remark}
	for _, v := range s.Values {
		view.Values = append(view.Values, [2]string{v.Name, v.Value})
	}
	if s.Step == nil {
		return view
	}
	view.Link = s.Step.Link
	switch s.Step.Kind {
	case system.Fault:
		view.Kind = "fault"
	case system.Branch, system.Link:
		view.Kind = "branch"
	}
	if a := s.Activity; s.Step.Kind == system.Branch && a.Shape == system.Arm {
		// The step is that of the choice. A test that fails leads to the arm after it.
		view.At, view.Arm = a.Parent.ID, a.ID
		if arms := a.Parent.Children; s.Step.When == "" {
			view.Arm = arms[min(slices.Index(arms, a)+1, len(arms)-1)].ID
		}
	}
	return view
}
