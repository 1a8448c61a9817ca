// Package scene draws a process with one run on it, in Graphviz's DOT.
//
// Block-structured processes become flow charts, diagrams and nets stay the
// graphs that they are, and each process of a composition gets a lane. What
// does not fit is folded, starting with what the run does not touch.
package scene

import (
	"io"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Scene is what to draw.
type Scene struct {
	Info *system.Info
	// Caption is shown above the drawing, its first line in bold.
	Caption []string
	// Steps are the run, if there is one, and Outcome is how it ends.
	Steps   []Step
	Outcome string
	// EndDecides says that the end of the run is what breaks the rule.
	EndDecides bool
	// Culprits are marked whether or not the run reaches them.
	Culprits []*system.Activity
}

// A Step is a step of the run.
type Step struct {
	*system.Step
	// Number is its place in the run as the other reports count it.
	Number int
	// Relevant marks a step that the rule names, Decisive the one that breaks it.
	Relevant, Decisive bool
}

// Write writes the scene as one DOT graph.
func Write(w io.Writer, s *Scene) error {
	d := &drawing{Scene: s, run: newTrail(s), anchor: map[*system.Activity]string{}}
	d.view = chooseView(s.Info, d.run)
	d.links = d.findLinks()
	d.begin(s.Info.Name, s.Caption)
	root := s.Info.Activities[0]
	if root.Shape == system.Graph {
		d.members(root)
		d.outcome()
	} else {
		d.process(root, true)
	}
	d.connections()
	_, err := io.WriteString(w, d.end())
	return err
}

// A drawing is a scene on its way to DOT.
type drawing struct {
	*Scene
	canvas
	run   *trail
	view  *view
	links *links
	// anchor is the node that stands for an activity and, unless they have
	// their own, for those within it.
	anchor map[*system.Activity]string
	// raised are the edges from where a run was to the handler that it entered.
	raised [][2]*system.Activity
}

// nodeFor returns the node that shows a, or "" if it is left out.
func (d *drawing) nodeFor(a *system.Activity) string {
	for ; a != nil; a = a.Parent {
		if id := d.anchor[a]; id != "" {
			return id
		}
		if a.Parent != nil && a.Parent.Shape == system.Graph && d.view.open[a.Parent.ID] {
			break
		}
	}
	return ""
}
