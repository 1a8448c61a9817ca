package workbench

import (
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

// A detail is all that the page shows of one process.
type detail struct {
	File       string     `json:"file"`
	Name       string     `json:"name"`
	Language   string     `json:"language"`
	Activities []activity `json:"activities"`
	Edges      []edge     `json:"edges,omitempty"`
	Lanes      []lane     `json:"lanes,omitempty"`
	Wiring     []string   `json:"wiring,omitempty"`
	Sources    []text     `json:"sources"`
	Results    []verdict  `json:"results"`
	Log        *eventLog  `json:"log,omitempty"`
}

type activity struct {
	scene.Label
	Parent  int    `json:"parent"`
	Shape   string `json:"shape"`
	Process string `json:"process,omitempty"`
	// Folded says that it is folded until the reader or a run opens it.
	Folded bool `json:"folded,omitempty"`
	// Called says that it lies in a process that is called in another file.
	Called bool `json:"called,omitempty"`
	// Source is an index into Sources.
	Source  int       `json:"source,omitempty"`
	Line    int       `json:"line,omitempty"`
	End     int       `json:"end,omitempty"`
	Box     []float64 `json:"box,omitempty"`
	Caption []float64 `json:"caption,omitempty"`
	// Opening is how its tag starts, if it shares its line with other activities.
	Opening string `json:"opening,omitempty"`
}

type edge struct {
	From    int          `json:"from"`
	To      int          `json:"to"`
	Name    string       `json:"name,omitempty"`
	Label   string       `json:"label,omitempty"`
	Message bool         `json:"message,omitempty"`
	Points  [][2]float64 `json:"points,omitempty"`
	Caption []float64    `json:"caption,omitempty"`
	// Flow is the ID of the activity that it stands for, or 0.
	Flow int `json:"flow,omitempty"`
}

type lane struct {
	Name string    `json:"name"`
	Box  []float64 `json:"box"`
}

func corners(b *system.Box) []float64 {
	if b == nil {
		return nil
	}
	return []float64{b.X, b.Y, b.Width, b.Height}
}

var shapes = map[system.Shape]string{
	system.Basic: "basic", system.Sequence: "sequence", system.Choice: "choice", system.Arm: "arm",
	system.Loop: "loop", system.Parallel: "parallel", system.Scope: "scope", system.Handler: "handler",
	system.Graph: "graph", system.Gateway: "gateway", system.Event: "event", system.Place: "place",
}

// room is how many activities a page starts with, so that a large process opens at once.
const room = 250

// newDetail reads sources only from within root, unless that is empty.
func newDetail(p *result.Process, amount report.Source, root string) *detail {
	if p.Info.Place != nil {
		p.Info.Place()
	}
	d := &detail{File: p.File, Name: p.Name, Language: string(p.Info.Language), Wiring: p.Info.Wiring, Results: []verdict{}}
	for _, l := range p.Info.Lanes {
		d.Lanes = append(d.Lanes, lane{l.Name, corners(l.Box)})
	}
	callees := scene.Callees(p.Info)
	sources, folding := map[string]int{}, scene.New(p.Info, nil).Fold(room)
	for _, a := range p.Info.Activities {
		if _, ok := sources[a.File]; !ok {
			sources[a.File] = len(d.Sources)
			d.Sources = append(d.Sources, text{File: a.File})
		}
		view := newActivity(a)
		view.Source, view.Folded = sources[a.File], a.Parent != nil && !folding.Whole(a)
		view.Called, view.Folded = callees[a.ID] != nil, view.Folded || callees[a.ID] == a
		d.Activities = append(d.Activities, view)
	}
	for i, flow := range scene.Flows(p.Info) {
		e := p.Info.Edges[i]
		view := edge{From: e.From.ID, To: e.To.ID, Name: e.Name, Label: e.Label, Message: e.Message, Caption: corners(e.Caption)}
		if flow != nil {
			view.Flow = flow.ID
		}
		for _, point := range e.Points {
			view.Points = append(view.Points, [2]float64{point.X, point.Y})
		}
		d.Edges = append(d.Edges, view)
	}
	for _, r := range p.Results {
		d.Results = append(d.Results, newVerdict(p.Info, r))
	}
	d.Log = newEventLog(p.Log)
	if d.Log != nil {
		amount = report.NoSource // the cases take the place of the source
	}
	d.addSource(p.Info, amount, root)
	return d
}

func newActivity(a *system.Activity) activity {
	view := activity{Label: scene.LabelOf(a), Parent: -1, Shape: shapes[a.Shape], Line: a.Line, End: a.EndLine}
	if a.Parent != nil {
		view.Parent = a.Parent.ID
	}
	if a.Parent == nil || a.Parent.Process != a.Process {
		view.Process = a.Process
	}
	view.Box, view.Caption = corners(a.Box), corners(a.Caption)
	return view
}
