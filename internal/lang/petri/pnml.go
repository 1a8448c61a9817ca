package petri

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/lang/annotated"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// maxErrors is how many mistakes in one file are reported.
const maxErrors = 20

type pnmlReader struct {
	*net
	placeByID      map[string]*place
	transitionByID map[string]*transition
	// refers maps a reference node to the node that it stands for.
	refers map[string]string
	// refined are the ids of WoPeD's sub-process pages, which replace the
	// transitions with the same ids.
	refined map[string]bool
	// logged is set if transitions carry ProM 5's log events.
	logged   bool
	elements map[string][]*source.Element
	errs     source.List
}

func parsePNML(path string, data []byte) (*net, error) {
	root, err := source.ParseXML(path, data, source.XMLOptions{})
	if err != nil {
		return nil, err
	}
	holder := cmp.Or(root.Child("module"), root)
	nets := slices.Collect(holder.All("net"))
	if root.Name != "pnml" || len(nets) == 0 {
		return nil, root.Errorf(codeStructure, "this is not a PNML file: expected <pnml> with a <net> in it")
	}
	r := &pnmlReader{
		net:       &net{file: path, line: nets[0].Line, name: label(nets[0].Child("name")), element: nets[0], annotated: annotated.Has(nets[0])},
		placeByID: map[string]*place{}, transitionByID: map[string]*transition{},
		refers: map[string]string{}, refined: map[string]bool{}, elements: map[string][]*source.Element{},
	}
	if shared := cmp.Or(root.Child("shared-place"), root.Child("shared-transition")); shared != nil {
		return nil, shared.Errorf(codeUnsupported, "components with a <%s> are not supported; export them from TAPAAL as one PNML net", shared.Name)
	}
	for _, other := range slices.Concat(nets[1:], slices.Collect(root.All("module"))) {
		if other != holder {
			r.gaps = append(r.gaps, system.Gap{File: path, Line: other.Line, Key: "net " + other.Attr("id"),
				Message: "only the first net of a file is checked; save this one in a file of its own"})
		}
	}
	if len(r.gaps) > 0 { // a warning also shows where the built-in checks do not run
		r.warnings = append(r.warnings, fmt.Sprintf("the file has %d nets, and only the first, on line %d, is read", len(r.gaps)+1, nets[0].Line))
	}
	r.collect(nets[0])
	r.readPorts(holder.Child("ports"))
	r.each("place", r.readPlace)
	if !r.annotated {
		r.each("variables", r.readVariables)
	}
	r.each("transition", r.readTransition)
	r.declareRest()
	r.readArcs()
	r.each("finalmarkings", r.readFinals)
	r.readFinals(holder.Child("finalmarkings"))
	r.readFinalPlaces()
	return r.net, r.errs.Err()
}

func (r *pnmlReader) fail(e *source.Element, code, format string, args ...any) {
	if len(r.errs) < maxErrors {
		r.errs = append(r.errs, e.Errorf(code, format, args...))
	}
}

func (r *pnmlReader) each(name string, read func(*source.Element)) {
	for _, e := range r.elements[name] {
		read(e)
	}
}

// collect flattens the pages of a net.
func (r *pnmlReader) collect(page *source.Element) {
	for _, e := range page.Children {
		switch e.Name {
		case "page", "net":
			if e.Child("net").Child("transition") != nil {
				r.refined[e.Attr("id")] = true
			}
			r.collect(e)
		case "referencePlace", "referenceTransition":
			r.refers[e.Attr("id")] = e.Attr("ref")
		case "transition":
			r.logged = r.logged || tool(e, "logevent") != nil
			fallthrough
		default:
			r.elements[e.Name] = append(r.elements[e.Name], e)
		}
	}
}

// label returns the text of an annotation. Older tools call it value.
func label(e *source.Element) string {
	return cmp.Or(e.Child("text"), e.Child("value"), e).Value()
}

// tool returns an element of a node's tool-specific data, or nil.
func tool(e *source.Element, name string) *source.Element {
	for data := range e.All("toolspecific") {
		if found := data.Child(name); found != nil {
			return found
		}
	}
	return nil
}

// count reads an annotation that is a number. PIPE writes "Default,2" for 2.
func (r *pnmlReader) count(e *source.Element, otherwise int64) int64 {
	text := label(e)
	if value := e.Child("value").Value(); value != "" && value != text {
		if e.Children[0].Name == "value" {
			text = value
		}
		r.warnings = append(r.warnings, fmt.Sprintf("line %d: the <text> and the <value> of this %s differ; the first, %q, is used", e.Line, e.Name, text))
	}
	text = strings.TrimPrefix(text, "Default,")
	if text == "" {
		return otherwise
	}
	n, ok := parseCount(text)
	if !ok {
		r.fail(e, codeStructure, "expected a whole number from 0 to %d, found %q", maxCount, text)
		return otherwise
	}
	return n
}

func (r *pnmlReader) readNode(e *source.Element) node {
	n := node{id: e.Attr("id"), name: cmp.Or(label(e.Child("name")), e.Attr("name")), line: e.Line, endLine: e.EndLine, box: box(e.Child("graphics")), element: e}
	if n.id == "" {
		r.fail(e, codeStructure, "this %s has no id", e.Name)
	} else if r.placeByID[n.id] != nil || r.transitionByID[n.id] != nil {
		r.fail(e, codeStructure, "the id %q is used twice", n.id)
	}
	r.refuseColours(e)
	r.refuseTime(e)
	return n
}

func (r *pnmlReader) refuseColours(e *source.Element) {
	if found := cmp.Or(e.Child("hlinitialMarking"), e.Child("hlinscription"), e.Child("type").Child("structure")); found != nil {
		r.fail(found, codeUnsupported, "this is a coloured net; unfold it to a place/transition net first")
	}
}

func (r *pnmlReader) readPorts(ports *source.Element) {
	for e := range ports.Descendants() {
		if role, ok := map[string]role{"input": input, "output": output}[e.Name]; ok {
			r.addPlace(&place{node: r.readNode(e), role: role})
		}
	}
}

func (r *pnmlReader) addPlace(p *place) {
	r.places, r.placeByID[p.id] = append(r.places, p), p
}

func (r *pnmlReader) readPlace(e *source.Element) {
	if r.placeByID[e.Attr("id")] != nil && r.refined[e.Parent.Parent.Attr("id")] {
		return // a sub-process repeats the places around it
	}
	r.addPlace(&place{node: r.readNode(e), initial: r.count(e.Child("initialMarking"), r.attribute(e, "initialMarking", 0)), capacity: r.count(e.Child("capacity"), 0)})
}

func (r *pnmlReader) readTransition(e *source.Element) {
	t := &transition{node: r.readNode(e)}
	r.transitionByID[t.id] = t
	if r.refined[t.id] {
		return
	}
	r.transitions = append(r.transitions, t)
	r.readToolData(t, e)
	if !r.annotated {
		r.readGuard(t, e)
	}
	for _, c := range e.Children {
		switch kind, isMessage := map[string]arcKind{"receive": consume, "send": produce}[c.Name]; {
		case isMessage:
			if p := r.place(c, "idref"); p != nil {
				t.arcs = append(t.arcs, arc{kind: kind, place: p, weight: 1})
			}
		case c.Name == "synchronize":
			t.channels = append(t.channels, c.Attr("idref"))
		}
	}
}

// readToolData finds out what ProM, pm4py and WoPeD say about a transition.
func (r *pnmlReader) readToolData(t *transition, e *source.Element) {
	for data := range e.All("toolspecific") {
		t.invisible = t.invisible || data.Attr("activity") == "$invisible$"
	}
	if id := tool(e, "operator").Attr("id"); id != "" {
		t.aliases = append(t.aliases, id)
	}
	event := tool(e, "logevent")
	t.invisible = t.invisible || r.logged && event == nil || e.Attr("invisible") == "true"
	if name := event.Child("name").Value(); name != "" {
		t.aliases = append(t.aliases, t.name, name+"+"+event.Child("type").Value())
		t.name = name
	}
}

// target follows reference nodes from the id in an attribute.
func (r *pnmlReader) target(e *source.Element, attribute string) string {
	id, steps := e.Attr(attribute), 0
	for ; r.refers[id] != "" && steps <= len(r.refers); steps++ {
		id = r.refers[id]
	}
	if steps > 1 {
		r.refers[e.Attr(attribute)] = id
	}
	return id
}

func (r *pnmlReader) place(e *source.Element, attribute string) *place {
	p := r.placeByID[r.target(e, attribute)]
	if p == nil {
		r.fail(e, codeStructure, "no place has the id %q", e.Attr(attribute))
	}
	return p
}

// readFinalPlaces reads the final marking that ProM writes into the places of a data net.
func (r *pnmlReader) readFinalPlaces() {
	final := marking{}
	for _, e := range r.elements["place"] {
		if count := r.count(e.Child("finalMarking"), 0); count > 0 {
			final[r.placeByID[e.Attr("id")]] = count
		}
	}
	if len(r.finals) == 0 && len(final) > 0 {
		r.finals = []marking{final}
	}
}

// readFinals skips a marking without tokens, which tools write where none was chosen.
func (r *pnmlReader) readFinals(e *source.Element) {
	for m := range e.All("marking") {
		final := marking{}
		for entry := range m.All("place") {
			if p, count := r.place(entry, "idref"), r.count(entry, 1); p != nil && count > 0 {
				final[p] = count
			}
		}
		if len(final) > 0 {
			r.finals = append(r.finals, final)
		}
	}
}
