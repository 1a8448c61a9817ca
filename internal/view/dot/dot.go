// Package dot draws the end of a scene in Graphviz's DOT.
//
// Block-structured processes become flow charts, diagrams and nets stay the
// graphs that they are, and each process of a composition gets a lane.
package dot

import (
	"io"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

const (
	// blockRoom is how many activities are shown one by one. With the folds
	// between them that makes a picture of two or three screens.
	blockRoom = 30
	// graphRoom is the same for diagrams and nets, whose elements cannot be
	// folded into blocks, and for a picture that has nothing to focus on.
	graphRoom = 90
)

// Write writes the scene as one graph. The first line of the caption is bold,
// and outcome says in a word how the run ends.
func Write(w io.Writer, s *scene.Scene, caption []string, outcome string) error {
	room := blockRoom
	if s.Info.Language == system.BPMN || s.Info.Language == system.Net || s.Blank() {
		room = graphRoom
	}
	d := &drawing{Scene: s, ending: outcome, folding: s.Fold(room), links: findLinks(s.Info), anchor: map[*system.Activity]string{}}
	d.begin(s.Info.Name, append(slices.Clip(caption), d.legend()))
	root := s.Info.Activities[0]
	if root.Shape == system.Graph {
		d.members(root)
		d.callees()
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
	*scene.Scene
	canvas
	ending  string
	folding *scene.Folding
	links   *links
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
		if a.Parent != nil && a.Parent.Shape == system.Graph && d.folding.Open[a.Parent.ID] {
			break
		}
	}
	return ""
}
