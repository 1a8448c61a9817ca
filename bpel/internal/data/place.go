package data

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// A place is a variable, a part, or what a path of plain names selects below one.
type place struct {
	variable *tree.Variable
	part     string
	// rooted says that the path is absolute. Engines differ on whether its first
	// name is then the part's own element or a child of it.
	rooted bool
	steps  []tree.QName
}

// maxSteps ends the chain of places that copying a child over its parent makes.
const maxSteps = 24

func (p place) isWhole() bool { return len(p.steps) == 0 }

func (p place) below(steps ...tree.QName) place {
	p.steps = slices.Concat(p.steps, steps)
	return p
}

// parent returns the place one step up, or a whole variable or part as it is.
func (p place) parent() place {
	p.steps = p.steps[:max(0, len(p.steps)-1)]
	p.rooted = p.rooted && !p.isWhole()
	return p
}

// overlaps reports whether a write to one place may change the other.
func (p place) overlaps(q place) bool {
	switch {
	case p.variable != q.variable:
		return false
	case p.part != q.part:
		return p.part == "" || q.part == ""
	case p.isWhole() || q.isWhole():
		return true
	case p.rooted == q.rooted && !p.rooted:
		return nested(p.steps, q.steps)
	default:
		return nested(p.steps, q.steps) || p.rooted && nested(p.steps[1:], q.steps) || q.rooted && nested(p.steps, q.steps[1:])
	}
}

// nested ignores namespaces, which some engines do.
func nested(a, b []tree.QName) bool {
	n := min(len(a), len(b))
	return slices.EqualFunc(a[:n], b[:n], sameLocal)
}

func sameLocal(a, b tree.QName) bool { return a.Local == b.Local }

// moved returns where the value at p comes from when from is copied over to. ok
// is false unless p certainly lies at or below to.
func (p place) moved(from, to place) (source place, ok bool) {
	switch {
	case p.variable != to.variable:
		return p, false
	case to.part == "" && to.isWhole() && p.part != "": // a whole message
		p.variable = from.variable
		return p, from.part == "" && from.isWhole()
	case p.part != to.part || len(p.steps) < len(to.steps) || !slices.Equal(p.steps[:len(to.steps)], to.steps):
		return p, false
	case to.isWhole() && p.rooted: // the root keeps its name, so it has to be the same
		a, b := from.variable, to.variable
		p.variable = a
		return p, from.isWhole() && from.part == to.part && a.Message == b.Message && a.Element == b.Element && a.Type == b.Type
	case !to.isWhole() && p.rooted != to.rooted:
		return p, false
	case len(p.steps) > len(to.steps) && strings.HasPrefix(p.steps[len(to.steps)].Local, "@") && !from.isElement():
		return p, false // a copy of text leaves the target its attributes
	}
	source = from.below(p.steps[len(to.steps):]...)
	return source, len(source.steps) <= maxSteps
}

func (p place) isElement() bool {
	return p.kind() == values.Nodes && (p.isWhole() || !strings.HasPrefix(p.steps[len(p.steps)-1].Local, "@"))
}

// spell writes the place as an expression, with each name as the function has it.
func (p place) spell(name func(tree.QName) string) string {
	text := strings.TrimSuffix("$"+p.variable.Name+"."+p.part, ".")
	for _, step := range p.steps {
		text += "/" + name(step)
	}
	return text
}

func (p place) String() string { return p.spell(func(q tree.QName) string { return q.Local }) }

// relative drops the root of an absolute path if it is known to be the element
// of the part or variable.
func (p place) relative() place {
	element := p.variable.Element
	if p.part != "" {
		element = p.variable.PartTypes[p.part].Element
	}
	if p.rooted && element.Local != "" && sameLocal(p.steps[0], element) {
		p.rooted, p.steps = false, p.steps[1:]
	}
	return p
}

// kindOf follows section 8.2.2 of WS-BPEL 2.0.
func (p place) kind() values.Kind {
	declared := tree.PartType{Element: p.variable.Element, Type: p.variable.Type}
	if p.part != "" {
		declared = p.variable.PartTypes[p.part]
	}
	switch {
	case !p.isWhole() || declared.Element.Local != "":
		return values.Nodes
	case !strings.HasSuffix(declared.Type.Space, "/XMLSchema"):
		return values.Untyped
	}
	switch declared.Type.Local {
	case "boolean":
		return values.Boolean
	case "string", "normalizedString", "token", "anyURI", "date", "dateTime", "time", "duration":
		return values.Text
	case "float", "int", "short", "byte", "unsignedInt", "unsignedShort", "unsignedByte":
		return values.Number
	case "double", "decimal", "integer", "long", "unsignedLong", "positiveInteger", "nonNegativeInteger":
		return values.Numeral
	default:
		return values.Untyped
	}
}
