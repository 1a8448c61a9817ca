package petri

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// arcKinds has the types of arcs that do not simply move tokens, in lower case.
var arcKinds = map[string]arcKind{
	"inhibitor": inhibit, "tapninhibitor": inhibit, "inhibit": inhibit, "reset": reset, "read": read, "test": read,
}

// plainArcs are the types that do. Without time, so do TAPAAL's timed and transport arcs.
var plainArcs = []string{"", "normal", "regular", "input", "output", "timed", "transport"}

// readArcs reads <arc>, and the elements that name a type, such as <inhibitorArc>.
func (r *pnmlReader) readArcs() {
	for _, name := range slices.Sorted(maps.Keys(r.elements)) {
		if style, isArc := strings.CutSuffix(strings.ToLower(name), "arc"); isArc {
			r.each(name, func(e *source.Element) { r.readArc(e, style) })
		}
	}
}

func (r *pnmlReader) readArc(e *source.Element, style string) {
	r.refuseColours(e)
	r.refuseTime(e)
	weight := r.attribute(e, "weight", 1)
	if n, ok := parseCount(e.Attr("inscription")); ok && e.Attr("weight") == "" {
		weight = n
	}
	a := arc{weight: r.count(e.Child("inscription"), weight), points: points(e.Child("graphics")), element: e}
	t, end := r.transitionByID[r.target(e, "target")], "source"
	if t == nil {
		t, end, a.kind = r.transitionByID[r.target(e, "source")], "target", produce
	}
	if through := r.transitionByID[r.target(e, "transition")]; t == nil && through != nil && style == "transport" {
		r.addArc(through, arc{kind: consume, place: r.place(e, "source"), weight: a.weight})
		t = through
	}
	if t == nil {
		r.fail(e, codeStructure, "an arc joins a place and a transition, but neither %q nor %q is a transition", e.Attr("source"), e.Attr("target"))
		return
	}
	for _, said := range []string{style, label(e.Child("arctype")), e.Child("type").Attr("value"), label(e.Child("type")), e.Attr("type")} {
		if kind, ok := arcKinds[strings.ToLower(said)]; ok {
			a.kind = kind
		} else if !slices.Contains(plainArcs, strings.ToLower(said)) {
			r.fail(e, codeUnsupported, "arcs of type %q are not supported", said)
		}
	}
	a.place = r.place(e, end)
	r.addArc(t, a)
}

func (r *pnmlReader) addArc(t *transition, a arc) {
	if a.place != nil && a.weight > 0 {
		t.arcs = append(t.arcs, a)
	}
}

// attribute reads a number that TAPAAL writes as an attribute.
func (r *pnmlReader) attribute(e *source.Element, name string, otherwise int64) int64 {
	if e.Attr(name) == "" {
		return otherwise
	}
	n, ok := parseCount(e.Attr(name))
	if !ok {
		r.fail(e, codeStructure, "expected a whole number from 0 to %d as the %s, found %q", maxCount, name, e.Attr(name))
	}
	return n
}

// refuseTime refuses limits on the age of tokens, which can make a net stuck.
func (r *pnmlReader) refuseTime(e *source.Element) {
	limit, _, _ := strings.Cut(strings.ReplaceAll(cmp.Or(e.Attr("invariant"), e.Attr("inscription")), " ", ""), ":")
	if _, isWeight := parseCount(limit); !isWeight && !slices.Contains([]string{"", "<inf", "[0,inf)"}, limit) {
		r.fail(e, codeUnsupported, "time limits such as %q are not supported", limit)
	}
}
