package bpmn

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A layout says, by id, where the modelling tool drew each element.
type layout struct {
	boxes, captions map[string]*system.Box
	lines           map[string][]system.Point
}

// pageGap is the space between the pages of a diagram.
const pageGap = 60

// placer returns the function that reads the file again for its layout. Without
// a layout that can be read, the diagram is drawn like one that has none.
func (d *diagram) placer(data []byte) func() {
	info, pools, own := &d.info, d.pools, len(d.info.Activities)
	return sync.OnceFunc(func() {
		root, err := source.ParseXML(info.File, data, source.XMLOptions{})
		if err != nil {
			return
		}
		l := readLayout(root)
		for _, a := range info.Activities {
			if id := cmp.Or(pools[a], a.Key); a.ID < own {
				a.Box, a.Caption = l.boxes[id], l.captions[id]
			}
		}
		for i, e := range info.Edges {
			info.Edges[i].Points, info.Edges[i].Caption = l.lines[e.Name], l.captions[e.Name]
		}
		for e := range root.Descendants() {
			if box := l.boxes[e.Attr("id")]; e.Name == "lane" && box != nil {
				info.Lanes = append(info.Lanes, system.Lane{Name: tidy(e.Attr("name")), Box: box})
			}
		}
	})
}

// readLayout puts each page below the one before, and keeps the first drawing of an element.
func readLayout(root *source.Element) layout {
	l := layout{map[string]*system.Box{}, map[string]*system.Box{}, map[string][]system.Point{}}
	top, bottom := 0.0, 0.0
	for page := range root.All("BPMNDiagram") {
		plane := page.Child("BPMNPlane")
		for e := range plane.All("BPMNShape") {
			if id := drawn(e); e.Child("Bounds") != nil && l.boxes[id] == nil {
				box := bounds(e, top)
				l.boxes[id], l.captions[id], bottom = box, bounds(e.Child("BPMNLabel"), top), max(bottom, box.Y+box.Height)
			}
		}
		for e := range plane.All("BPMNEdge") {
			if id := drawn(e); l.lines[id] == nil {
				l.captions[id] = bounds(e.Child("BPMNLabel"), top)
				for p := range e.All("waypoint") {
					l.lines[id] = append(l.lines[id], system.Point{X: number(p, "x"), Y: top + number(p, "y")})
				}
			}
		}
		top = bottom + pageGap
	}
	delete(l.boxes, "")
	delete(l.lines, "")
	return l
}

// bounds returns the box of a shape or a label on a page that starts at top, or nil.
func bounds(e *source.Element, top float64) *system.Box {
	b := e.Child("Bounds")
	if b == nil {
		return nil
	}
	return &system.Box{X: number(b, "x"), Y: top + number(b, "y"), Width: number(b, "width"), Height: number(b, "height")}
}

func drawn(e *source.Element) string {
	id := e.Attr("bpmnElement")
	return id[strings.IndexByte(id, ':')+1:]
}

// number returns 0 for a coordinate that cannot be drawn.
func number(e *source.Element, attribute string) float64 {
	if x, err := strconv.ParseFloat(e.Attr(attribute), 64); err == nil && math.Abs(x) < 1e9 {
		return x
	}
	return 0
}
