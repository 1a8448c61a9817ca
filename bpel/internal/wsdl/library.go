package wsdl

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A Library is the definitions that one process can see: first those that it
// imports or embeds, then those that its descriptors name, then those that lie
// near it. The last two are read only when something is not found otherwise.
type Library struct {
	cache   *cache
	finder  *project.Finder
	process string
	loaded  map[string]bool
	spaces  map[string][]*document
	// suggested and nearby have not been tried yet, the latter once it is listed.
	suggested []Import
	nearby    []string
	listed    bool
	failed    []Import
}

// An Import is a place that names a document.
type Import struct {
	project.Place
	// Namespace is empty if it is not known.
	Location, Namespace string
	// Err says why the document could not be used.
	Err error
}

// ImportOf reads an import element.
func ImportOf(e *source.Element) Import {
	return Import{
		Place:    project.Place{File: e.File.Path, Line: e.Line},
		Location: strings.TrimSpace(e.Attr("location")), Namespace: strings.TrimSpace(e.Attr("namespace")),
	}
}

// NewLibrary returns an empty library for the process at a path. shared may be nil.
func NewLibrary(process string, finder *project.Finder, shared *source.Cache) *Library {
	return &Library{
		cache: source.Shared(shared, func() *cache { return new(cache) }), finder: finder, process: process,
		loaded: map[string]bool{}, spaces: map[string][]*document{},
	}
}

// Import adds a document and all that it imports. If its location leads nowhere,
// the nearest file in the repository with its name and its namespace will do.
// The error is [fs.ErrNotExist] if there is none.
func (l *Library) Import(i Import) error {
	if path := l.finder.Locate(i.File, i.Location); path != "" {
		return l.load(path)
	}
	if i.Namespace == "" {
		return fs.ErrNotExist
	}
	for _, path := range l.finder.Namesakes(i.File, i.Location) {
		if d, err := l.cache.document(path); err == nil && d.namespace == i.Namespace {
			return l.load(path)
		}
	}
	return fs.ErrNotExist
}

// Suggest names a document to be tried when something is not found.
func (l *Library) Suggest(at project.Place, location, namespace string) {
	l.suggested = append(l.suggested, Import{Place: at, Location: location, Namespace: namespace})
}

// Embed adds definitions that stand within the process.
func (l *Library) Embed(definitions *source.Element) { l.add(parse(definitions)) }

// Lacking returns a document for one of the namespaces that something names,
// and that could not be used.
func (l *Library) Lacking(spaces ...string) (Import, bool) {
	for _, space := range spaces {
		for _, i := range l.failed {
			if i.Namespace == space && space != "" {
				return i, true
			}
		}
	}
	return Import{}, false
}

func (l *Library) load(path string) error {
	d, err := l.cache.document(path)
	if err == nil && !l.loaded[path] {
		l.loaded[path] = true
		l.add(d)
	}
	return err
}

func (l *Library) add(d *document) {
	l.spaces[d.namespace] = append(l.spaces[d.namespace], d)
	for _, i := range d.imports {
		l.try(i)
	}
}

// try imports a document that matters only if something is then not found.
func (l *Library) try(i Import) {
	if i.Location == "" || strings.EqualFold(filepath.Ext(i.Location), ".xsd") {
		return
	}
	i.Err = l.Import(i)
	if i.Err != nil {
		l.failed = append(l.failed, i)
	}
}

// widen adds one more document in search of a namespace, and reports whether any was left.
func (l *Library) widen(space string) bool {
	if len(l.suggested) > 0 {
		at := max(0, slices.IndexFunc(l.suggested, func(i Import) bool { return i.Namespace == space }))
		next := l.suggested[at]
		l.suggested = slices.Delete(l.suggested, at, at+1)
		l.try(next)
		return true
	}
	if !l.listed {
		l.listed, l.nearby = true, l.listNearby()
	}
	if len(l.nearby) == 0 {
		return false
	}
	_ = l.load(l.nearby[0]) // nothing says that the process needs this one
	l.nearby = l.nearby[1:]
	return true
}

// listNearby lists the WSDL files where designers put them, and then the rest of
// the project's. The one named like the process comes first.
func (l *Library) listNearby() []string {
	own := strings.TrimSuffix(l.process, filepath.Ext(l.process)) + ".wsdl"
	var paths []string
	for _, folder := range []string{".", "wsdl", "WSDLs", "../wsdl", "../WSDLs"} {
		paths = append(paths, l.finder.InFolder(filepath.Join(filepath.Dir(l.process), folder), ".wsdl")...)
	}
	if i := slices.IndexFunc(paths, func(path string) bool { return l.finder.Same(path, own) }); i > 0 {
		paths = slices.Insert(paths, 0, paths[i])
	}
	for _, dir := range l.finder.ModuleFolders(l.process) {
		paths = append(paths, l.finder.InFolder(filepath.Join(dir, "Service Descriptors"), ".wsdl")...)
	}
	if l.finder.Composite(l.process) != nil {
		paths = append(paths, l.finder.InProject(l.process, ".wsdl")...)
	}
	return paths
}

// find returns the first definition that pick finds in a namespace.
func find[T comparable](l *Library, space string, pick func(*document) T) T {
	var none T
	for next := 0; ; {
		for ; next < len(l.spaces[space]); next++ {
			if found := pick(l.spaces[space][next]); found != none {
				return found
			}
		}
		if !l.widen(space) {
			return none
		}
	}
}

// Defines reports whether some document has this target namespace.
func (l *Library) Defines(space string) bool {
	return find(l, space, func(*document) bool { return true })
}

// Message returns a message type, or nil.
func (l *Library) Message(name tree.QName) *Message {
	if name.Local == "" {
		return nil
	}
	return find(l, name.Space, func(d *document) *Message { return d.messages[name.Local] })
}

// Operation returns an operation of a port type, or nil.
func (l *Library) Operation(portType tree.QName, name string) *Operation {
	if portType.Local == "" {
		return nil
	}
	return find(l, portType.Space, func(d *document) *Operation { return d.operations[operationName{portType.Local, name}] })
}

// Port returns the port type of a role of a partner link type, or zero.
func (l *Library) Port(linkType tree.QName, role string) tree.QName {
	if linkType.Local == "" || role == "" {
		return tree.QName{}
	}
	return find(l, linkType.Space, func(d *document) tree.QName { return d.roles[roleName{linkType.Local, role}] })
}
