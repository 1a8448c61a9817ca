package wsdl

import (
	"errors"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A Library is the definitions that one process can see: first those that it
// imports or embeds, then those that lie near it, which are read only when
// something is not found otherwise.
type Library struct {
	cache         *Cache
	prefixes      map[string]string
	process, root string
	loaded        map[string]bool
	spaces        map[string][]*document
	// nearby are the files not tried yet, once listed.
	nearby []string
	listed bool
}

// NewLibrary returns an empty library for the process at a path. prefixes maps
// the start of a location, such as "oramds:/apps", to a folder. Unless root is
// empty, a file that lies outside it counts as not found.
func NewLibrary(process, root string, prefixes map[string]string, cache *Cache) *Library {
	return &Library{
		cache: cache, prefixes: prefixes, process: process, root: root,
		loaded: map[string]bool{}, spaces: map[string][]*document{},
	}
}

// Import adds the document at a location written in the file from, and all
// that it imports. The error is [fs.ErrNotExist] if there is no such file.
func (l *Library) Import(from, location string) error {
	for _, path := range l.candidates(from, strings.TrimSpace(location)) {
		if err := l.load(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return fs.ErrNotExist
}

// Embed adds definitions that stand within the process.
func (l *Library) Embed(definitions *source.Element) { l.add(parse(definitions)) }

// Beside lists the files with an extension in the folder of the process.
func (l *Library) Beside(extension string) []string {
	paths := slices.Clone(l.cache.files(filepath.Dir(l.process), extension))
	return slices.DeleteFunc(paths, func(path string) bool { return !source.Within(l.root, path) })
}

// InProject lists the files with an extension anywhere in the project: below the
// nearest folder around the process that has a composite.xml or a JDeveloper
// project file, or else below its own.
func (l *Library) InProject(extension string) []string {
	top := filepath.Dir(l.process)
	abs, _ := filepath.Abs(top)
	for dir := top; abs != filepath.Dir(abs); abs, dir = filepath.Dir(abs), filepath.Join(dir, "..") {
		if slices.Contains(l.cache.files(dir, ".xml"), filepath.Join(dir, "composite.xml")) || len(l.cache.files(dir, ".jpr")) > 0 {
			top = dir
			break
		}
	}
	paths := slices.Clone(l.cache.below(top, extension))
	return slices.DeleteFunc(paths, func(path string) bool { return !source.Within(l.root, path) })
}

func (l *Library) load(path string) error {
	if !source.Within(l.root, path) {
		return fs.ErrNotExist
	}
	d, err := l.cache.document(path)
	if err == nil && !l.loaded[path] {
		l.loaded[path] = true
		l.add(d)
	}
	return err
}

func (l *Library) add(d *document) {
	l.spaces[d.namespace] = append(l.spaces[d.namespace], d)
	for _, location := range d.imports {
		_ = l.Import(d.path, location) // it matters only if something is then not found
	}
}

// candidates lists the files that a location may mean.
func (l *Library) candidates(from, location string) []string {
	dir, longest := filepath.Dir(from), ""
	for prefix, mapped := range l.prefixes {
		if strings.HasPrefix(location, prefix) && len(prefix) > len(longest) {
			dir, longest = mapped, prefix
		}
	}
	rest := strings.ReplaceAll(location[len(longest):], `\`, "/")
	if longest == "" {
		rest = strings.TrimPrefix(rest, "file:")
		if strings.Contains(rest, ":") || strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "///") {
			return nil // it lies on another machine
		}
		if strings.HasPrefix(rest, "/") {
			dir = "/"
		}
	}
	spellings := []string{rest}
	if plain, err := url.PathUnescape(rest); err == nil && plain != rest {
		spellings = append(spellings, plain)
	}
	if service, _, ok := strings.Cut(rest, "?"); ok {
		spellings = append(spellings, service, service+".wsdl")
	}
	for i, s := range spellings {
		spellings[i] = filepath.Join(dir, filepath.FromSlash(s))
	}
	return spellings
}

// widen adds one more file from near the process, and reports whether any was left.
func (l *Library) widen() bool {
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

// listNearby lists the WSDL files where designers put them. The one named like
// the process comes first.
func (l *Library) listNearby() []string {
	dir := filepath.Dir(l.process)
	paths := []string{strings.TrimSuffix(l.process, filepath.Ext(l.process)) + ".wsdl"}
	folders := []string{".", "wsdl", "WSDLs", "../wsdl", "../WSDLs"}
	if abs, err := filepath.Abs(dir); err == nil {
		up := ".."
		for ; abs != filepath.Dir(abs); abs, up = filepath.Dir(abs), up+"/.." {
			if filepath.Base(abs) == "Processes" { // a TIBCO module
				folders = append(folders, up+"/Service Descriptors")
			}
		}
	}
	for _, folder := range folders {
		paths = append(paths, l.cache.files(filepath.Join(dir, folder), ".wsdl")...)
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
		if !l.widen() {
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
