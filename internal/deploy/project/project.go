// Package project says what the descriptors around a process say about it:
// Oracle's composite.xml with its adapter files and fault policies, the bpel.xml
// of Oracle 10g, ODE's deploy.xml, and the manifest of a TIBCO module. It also
// finds the files that locations such as "oramds:/apps/..." stand for.
//
// It knows no process language. What it returns is plain data that is shared
// and must not be changed.
package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// Options say where files are looked for.
type Options struct {
	// Map says in which folder the locations with a prefix lie.
	Map map[string]string
	// Root, unless empty, is a folder outside which nothing is read.
	Root string
	// Paths are the files and folders that the user named. Without version
	// control, such a folder is the repository. Files are named in the style of
	// the first, absolute or relative.
	Paths []string
}

// A Finder reads each descriptor and folder when it is first asked about it, and
// remembers all but the composites that are long out of use. It is safe for concurrent use, and does not notice changes on disk.
type Finder struct {
	opts Options
	here string // the working folder

	folders     memo[[]string]
	entries     recall[error]
	files       recall[string]
	tops        memo[string]
	indexes     memo[*index]
	stores      memo[[]store]
	composites  source.Recent[Composite]
	deployed    memo[map[string][]string]
	adapters    memo[[]Operation]
	endpoints   memo[endpoints]
	policies    memo[*policyFile]
	bindings    memo[*bindingFile]
	deployments memo[*Deployment]
	suitcases   memo[*Suitcase]
	modules     memo[*Module]
}

// NewFinder returns a finder that has read nothing yet.
func NewFinder(opts Options) *Finder {
	here, _ := os.Getwd()
	if resolved, err := filepath.EvalSymlinks(here); err == nil {
		here = resolved
	}
	return &Finder{opts: opts, here: here}
}

// A Place is where something is written.
type Place struct {
	File string
	Line int
}

// String returns "file:line".
func (p Place) String() string { return p.File + ":" + strconv.Itoa(p.Line) }

func placeOf(e *source.Element) Place { return Place{e.File.Path, e.Line} }

// A Name is a qualified name.
type Name struct{ Space, Local string }

// qualified resolves a name written in e. A prefix that is not declared gives
// no namespace.
func qualified(e *source.Element, name string) Name {
	if strings.TrimSpace(name) == "" {
		return Name{}
	}
	space, local, _ := e.Resolve(name)
	return Name{space, local}
}

func attr(e *source.Element, name string) string { return strings.TrimSpace(e.Attr(name)) }

// A memo computes one value for each key; others who ask meanwhile wait for it.
type memo[T any] struct{ entries sync.Map }

func (m *memo[T]) get(key string, compute func() T) T {
	entry, ok := m.entries.Load(key)
	if !ok {
		entry, _ = m.entries.LoadOrStore(key, sync.OnceValue(compute))
	}
	return entry.(func() T)() //nolint:forcetypeassert // nothing else is stored
}

// maxRecalled is more than the paths that neighbouring processes share.
const maxRecalled = 10_000

// A recall is a memo for many cheap values. When it is full it starts again.
type recall[T any] struct {
	mu     sync.Mutex
	values map[string]T
}

func (r *recall[T]) get(key string, compute func() T) T {
	r.mu.Lock()
	value, known := r.values[key]
	r.mu.Unlock()
	if known {
		return value
	}
	value = compute()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.values == nil || len(r.values) == maxRecalled {
		r.values = map[string]T{}
	}
	r.values[key] = value
	return value
}

func (f *Finder) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(f.here, path)
}

// spell gives every file one name, which reports show and caches use as a key.
func (f *Finder) spell(path string) string {
	path = f.abs(path)
	relative := contains(f.here, path)
	if len(f.opts.Paths) > 0 {
		relative = !filepath.IsAbs(f.opts.Paths[0])
	}
	if rel, err := filepath.Rel(f.here, path); relative && err == nil {
		return rel
	}
	return path
}

// contains reports whether an absolute path is the folder or lies below it.
func contains(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

// Same reports whether two paths name one file, in any letter case: descriptors
// are mostly written on Windows.
func (f *Finder) Same(a, b string) bool { return strings.EqualFold(f.abs(a), f.abs(b)) }

// existing returns the name of the regular file at a path, in any letter case,
// or "". Paths come from inputs, and reading a pipe or device could block.
func (f *Finder) existing(path string) string {
	return f.files.get(path, func() string {
		path := f.recase(f.abs(path))
		if f.lookUp(path) != nil || !source.IsFile(path) || !source.Within(f.opts.Root, path) {
			return ""
		}
		return f.spell(path)
	})
}

// lookUp returns nil if the name is taken.
func (f *Finder) lookUp(path string) error {
	return f.entries.get(path, func() error {
		_, err := os.Lstat(path)
		return errors.Unwrap(err)
	})
}

func (f *Finder) recase(path string) string {
	if !errors.Is(f.lookUp(path), fs.ErrNotExist) || path == filepath.Dir(path) {
		return path
	}
	dir, base := f.recase(filepath.Dir(path)), filepath.Base(path)
	names := f.list(dir)
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, base) }); i >= 0 {
		base = names[i]
	}
	return filepath.Join(dir, base)
}

// list returns the sorted names in a folder.
func (f *Finder) list(dir string) []string {
	return f.folders.get(dir, func() (names []string) {
		if !source.Within(f.opts.Root, dir) {
			return nil
		}
		entries, _ := os.ReadDir(dir) // a folder that cannot be read holds nothing to be found
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	})
}

// above lists the folders around a file, from its own up to the last within the root.
func (f *Finder) above(file string) []string {
	var dirs []string
	for dir := f.abs(file); dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if !source.Within(f.opts.Root, dir) {
			break
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

// around lists the files at a relative path from the folder of a file and from
// at most levels folders above it, nearest first.
func (f *Finder) around(file, name string, levels int) []string {
	var found []string
	for i, dir := range f.above(file) {
		if i > levels {
			break
		}
		if path := f.existing(filepath.Join(dir, name)); path != "" {
			found = append(found, path)
		}
	}
	return found
}

// beside returns the path that a file means by a relative one, which need not exist.
func (f *Finder) beside(file, relative string) string {
	return f.spell(f.recase(f.abs(filepath.Join(filepath.Dir(file), slashed(relative)))))
}

func slashed(path string) string { return strings.ReplaceAll(strings.TrimSpace(path), `\`, "/") }

func readXML(path string) (*source.Element, error) {
	return source.ReadXML(path, source.XMLOptions{Entities: true})
}
