package wsdl

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// Emptiness returns a test for whether the schemas leave a known message type no
// content. They are read only when it is called, which is rare.
func (l *Library) Emptiness(name tree.QName) func() bool {
	d := find(l, name.Space, func(d *document) *document {
		if d.messages[name.Local] == nil {
			return nil
		}
		return d
	})
	finder := l.finder
	return sync.OnceValue(func() bool {
		s := schemas{finder, map[string]bool{}, map[tree.QName]*source.Element{}, map[tree.QName]*source.Element{}}
		s.load(d.path)
		for _, part := range d.messages[name.Local].PartTypes {
			if !s.isEmpty(cmp.Or(s.elements[part.Element], s.types[part.Type])) {
				return false
			}
		}
		return true
	})
}

// schemas are the global elements and complex types that a document can see.
type schemas struct {
	finder          *project.Finder
	loaded          map[string]bool
	elements, types map[tree.QName]*source.Element
}

func (s schemas) load(path string) {
	if path == "" || s.loaded[path] {
		return
	}
	s.loaded[path] = true
	if root, err := source.ReadXML(path, source.XMLOptions{Entities: true}); err == nil {
		s.collect(root)
	}
}

func (s schemas) collect(parent *source.Element) {
	for _, e := range parent.Children {
		name := tree.QName{Space: strings.TrimSpace(parent.Attr("targetNamespace")), Local: nameOf(e)}
		switch e.Name {
		case "types", "schema":
			s.collect(e)
		case "import", "include":
			if location := strings.TrimSpace(cmp.Or(e.Attr("schemaLocation"), e.Attr("location"))); location != "" {
				s.load(s.finder.Locate(e.File.Path, location))
			}
		case "element":
			s.elements[name] = e
		case "complexType":
			s.types[name] = e
		}
	}
}

// isEmpty reports whether an element or a type, which may be nil, is known to allow nothing within it.
func (s schemas) isEmpty(e *source.Element) bool {
	if e != nil && e.Name == "element" {
		e = cmp.Or(e.Child("complexType"), s.types[QName(e, "type")])
	}
	return e != nil && e.Attr("mixed") != "true" && !slices.ContainsFunc(e.Children, func(c *source.Element) bool {
		return c.Name != "annotation" && (c.Name != "sequence" && c.Name != "all" || len(c.Children) > 0)
	})
}
