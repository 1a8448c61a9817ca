// Package wsdl finds and reads the WSDL 1.1 definitions that a process uses:
// which operations answer, with which faults, and what they are annotated to
// mean. It reads local files only, and a file that is missing is no error.
package wsdl

import (
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// Namespace is that of WSDL 1.1, and the importType of a WSDL import.
const Namespace = "http://schemas.xmlsoap.org/wsdl/"

// A document is one definitions element. It does not change once it is read,
// and holds on to nothing of its XML.
type document struct {
	path, namespace string
	imports         []Import
	messages        map[string]*Message
	operations      map[operationName]*Operation
	roles           map[roleName]tree.QName
}

type (
	operationName struct{ portType, operation string }
	roleName      struct{ linkType, role string }
)

// A Message is a message type.
type Message struct {
	// Parts is never nil.
	Parts     []string
	PartTypes map[string]tree.PartType
	// Element is the element of its only part, or zero.
	Element tree.QName
}

// An Operation is one operation of a port type.
type Operation struct {
	TwoWay bool
	// Faults lack their Element, which may be defined in another document.
	Faults []tree.Fault
	// Concepts are its SAWSDL and WSDL-S model references.
	Concepts []string
}

func parse(definitions *source.Element) *document {
	d := &document{
		path: definitions.File.Path, namespace: strings.TrimSpace(definitions.Attr("targetNamespace")),
		messages: map[string]*Message{}, operations: map[operationName]*Operation{}, roles: map[roleName]tree.QName{},
	}
	for _, e := range definitions.Children {
		name := nameOf(e)
		switch e.Name {
		case "import":
			d.imports = append(d.imports, ImportOf(e))
		case "message":
			d.messages[name] = parseMessage(e)
		case "portType":
			for op := range e.All("operation") {
				d.operations[operationName{name, nameOf(op)}] = d.parseOperation(op)
			}
		case "partnerLinkType":
			for role := range e.All("role") {
				d.roles[roleName{name, nameOf(role)}] = portOf(role)
			}
		}
	}
	return d
}

func nameOf(e *source.Element) string { return strings.TrimSpace(e.Attr("name")) }

func parseMessage(e *source.Element) *Message {
	m := &Message{Parts: []string{}, PartTypes: map[string]tree.PartType{}}
	for part := range e.All("part") {
		m.Parts = append(m.Parts, nameOf(part))
		m.PartTypes[nameOf(part)] = tree.PartType{Element: QName(part, "element"), Type: QName(part, "type")}
	}
	if len(m.Parts) == 1 {
		m.Element = QName(e.Child("part"), "element")
	}
	return m
}

func (d *document) parseOperation(e *source.Element) *Operation {
	op := &Operation{TwoWay: e.Child("output") != nil, Concepts: modelReferences(e)}
	for _, c := range e.Children {
		switch c.Name {
		case "fault":
			name := tree.QName{Space: d.namespace, Local: nameOf(c)}
			op.Faults = append(op.Faults, tree.Fault{Name: name, Message: QName(c, "message"), HasData: true})
		case "attrExtensions": // where SAWSDL annotates an operation of WSDL 1.1
			op.Concepts = append(op.Concepts, modelReferences(c)...)
		}
	}
	return op
}

// modelReferences accepts any namespace, since WSDL-S has had several.
func modelReferences(e *source.Element) []string {
	var concepts []string
	for _, a := range e.Attrs {
		if a.Name == "modelReference" {
			concepts = append(concepts, strings.Fields(a.Value)...)
		}
	}
	return concepts
}

// portOf reads a role, whose port type is a child in BPEL4WS 1.1.
func portOf(role *source.Element) tree.QName {
	if child := role.Child("portType"); child != nil {
		return QName(child, "name")
	}
	return QName(role, "portType")
}

// QName resolves an attribute that holds a qualified name, and returns zero if
// there is none.
func QName(e *source.Element, attr string) tree.QName { return Resolve(e, e.Attr(attr)) }

// Resolve resolves a qualified name written in e. A prefix that is not declared
// stands for itself, so that equal spellings still give equal names.
func Resolve(e *source.Element, name string) tree.QName {
	name = strings.TrimSpace(name)
	if name == "" {
		return tree.QName{}
	}
	space, local, ok := e.Resolve(name)
	if !ok {
		space, _, _ = strings.Cut(name, ":")
	}
	return tree.QName{Space: space, Local: local}
}
