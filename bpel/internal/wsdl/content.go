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
// content. They are read only when it is called.
func (l *Library) Emptiness(name tree.QName) func() bool {
	d := find(l, name.Space, func(d *document) *document {
		if d.messages[name.Local] == nil {
			return nil
		}
		return d
	})
	finder, cache := l.finder, l.cache
	return sync.OnceValue(func() bool {
		s := schemas{finder: finder, cache: cache, loaded: map[string]bool{}}
		s.load(d.path)
		for _, part := range d.messages[name.Local].PartTypes {
			if !s.isEmpty(part.Element, part.Type) {
				return false
			}
		}
		return true
	})
}

// A schemaFile is what the schemas in one file say about emptiness.
type schemaFile struct {
	// imports are the locations that it names.
	imports []string
	// elements and types are the global ones.
	elements, types map[tree.QName]content
}

// content says that an element or a type allows nothing within it, or else which type decides that.
type content struct {
	isEmpty bool
	asType  tree.QName
}

func (c *cache) schemaFile(path string) *schemaFile {
	return c.schemas.Get(path, func() *schemaFile {
		f := &schemaFile{elements: map[tree.QName]content{}, types: map[tree.QName]content{}}
		if root, err := source.ReadXML(path, source.XMLOptions{Entities: true, Skip: []string{"annotation"}}); err == nil {
			f.collect(root)
		}
		return f
	})
}

func (f *schemaFile) collect(parent *source.Element) {
	for _, e := range parent.Children {
		name := tree.QName{Space: strings.TrimSpace(parent.Attr("targetNamespace")), Local: nameOf(e)}
		switch e.Name {
		case "types", "schema":
			f.collect(e)
		case "import", "include":
			if location := strings.TrimSpace(cmp.Or(e.Attr("schemaLocation"), e.Attr("location"))); location != "" {
				f.imports = append(f.imports, location)
			}
		case "element":
			if own := e.Child("complexType"); own != nil {
				f.elements[name] = content{isEmpty: allowsNothing(own)}
			} else {
				f.elements[name] = content{asType: QName(e, "type")}
			}
		case "complexType":
			f.types[name] = content{isEmpty: allowsNothing(e)}
		}
	}
}

func allowsNothing(complexType *source.Element) bool {
	return complexType.Attr("mixed") != "true" && !slices.ContainsFunc(complexType.Children, func(c *source.Element) bool {
		return c.Name != "sequence" && c.Name != "all" || len(c.Children) > 0
	})
}

// schemas are those that a document can see. Each file is read only when the earlier ones lack a name.
type schemas struct {
	finder *project.Finder
	cache  *cache
	loaded map[string]bool
	files  []*schemaFile
	// unread are the imports of those files.
	unread []Import
}

func (s *schemas) load(path string) {
	if path == "" || s.loaded[path] {
		return
	}
	f := s.cache.schemaFile(path)
	s.loaded[path], s.files = true, append(s.files, f)
	for _, location := range f.imports {
		s.unread = append(s.unread, Import{Place: project.Place{File: path}, Location: location})
	}
}

func (s *schemas) find(name tree.QName, among func(*schemaFile) map[tree.QName]content) content {
	for next := 0; name.Local != ""; next++ {
		for ; next == len(s.files) && len(s.unread) > 0; s.unread = s.unread[1:] {
			s.load(s.finder.Locate(s.unread[0].File, s.unread[0].Location))
		}
		if next == len(s.files) {
			break
		}
		if c, ok := among(s.files[next])[name]; ok {
			return c
		}
	}
	return content{}
}

// isEmpty reports whether a part, which has an element or a type, is known to allow nothing within it.
func (s *schemas) isEmpty(element, typ tree.QName) bool {
	c := s.find(element, func(f *schemaFile) map[tree.QName]content { return f.elements })
	return c.isEmpty || s.find(cmp.Or(c.asType, typ), func(f *schemaFile) map[tree.QName]content { return f.types }).isEmpty
}
