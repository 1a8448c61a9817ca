package petri

import (
	"math"
	"strconv"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// defaultSide is the size of a node whose file gives none.
const defaultSide = 30

func point(e *source.Element) (p system.Point, ok bool) {
	x, errX := strconv.ParseFloat(e.Attr("x"), 64)
	y, errY := strconv.ParseFloat(e.Attr("y"), 64)
	return system.Point{X: x, Y: y}, errX == nil && errY == nil && math.Abs(x)+math.Abs(y) < 1e9
}

// box reads where a node is drawn. PNML gives its centre.
func box(graphics *source.Element) *system.Box {
	centre, ok := point(graphics.Child("position"))
	if !ok {
		return nil
	}
	size, ok := point(graphics.Child("dimension"))
	if !ok {
		size = system.Point{X: defaultSide, Y: defaultSide}
	}
	return &system.Box{X: centre.X - size.X/2, Y: centre.Y - size.Y/2, Width: size.X, Height: size.Y}
}

// points reads the bends of an arc.
func points(graphics *source.Element) []system.Point {
	var bends []system.Point
	for e := range graphics.All("position") {
		if p, ok := point(e); ok {
			bends = append(bends, p)
		}
	}
	return bends
}

// route returns the whole line of an arc that has bends.
func route(from *system.Box, bends []system.Point, to *system.Box) []system.Point {
	if len(bends) == 0 || from == nil || to == nil {
		return nil
	}
	centre := func(b *system.Box) system.Point { return system.Point{X: b.X + b.Width/2, Y: b.Y + b.Height/2} }
	return append(append([]system.Point{centre(from)}, bends...), centre(to))
}
