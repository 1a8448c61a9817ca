package bpmn

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A library has the processes of one repository, as callees. Each file is read once for a check.
type library struct {
	finder *project.Finder
	all    []*node
	byID   map[string][]*node
	// callers has the call activities that name each process.
	callers map[*node][]*node
}

type libraryKey struct {
	finder               *project.Finder
	repository, platform string
}

type libraries struct{ sync.Map }

// libraryOf returns the library of the repository around an input.
func libraryOf(in source.Input, finder *project.Finder) *library {
	key := libraryKey{finder, finder.Repository(in.Path), in.Platform}
	read, _ := source.Shared(in.Cache, func() *libraries { return new(libraries) }).
		LoadOrStore(key, sync.OnceValue(func() *library { return readLibrary(in, finder) }))
	return read.(func() *library)() //nolint:forcetypeassert // nothing else is stored
}

// readLibrary leaves out the files that cannot be read. A call of one is reported as not found.
func readLibrary(in source.Input, finder *project.Finder) *library {
	l := &library{finder: finder, byID: map[string][]*node{}, callers: map[*node][]*node{}}
	var diagrams []*diagram
	for _, path := range diagramFiles(finder, in.Path) {
		in.Path = path
		d, err := readCallee(in, finder)
		if err != nil {
			continue
		}
		diagrams = append(diagrams, d)
		for _, p := range d.processes {
			l.all, l.byID[p.Key] = append(l.all, p), append(l.byID[p.Key], p)
		}
	}
	for _, d := range diagrams {
		for _, n := range d.nodes {
			l.resolve(n)
			if n.isDynamic() {
				continue
			}
			for _, p := range n.targets() {
				l.callers[p] = append(l.callers[p], n)
			}
		}
	}
	summarise(l.all)
	return l
}

func readCallee(in source.Input, finder *project.Finder) (d *diagram, err error) {
	defer source.Guard(in.Path, &err)
	root, err := source.ReadXML(in.Path, withoutLayout)
	if err != nil {
		return nil, err
	}
	r := newReader(in, finder)
	r.isCallee = true
	if err := r.readFile(root); err != nil {
		return nil, err
	}
	r.asCallee = sync.OnceValues(r.compile)
	return r.diagram, nil
}

func diagramFiles(finder *project.Finder, from string) []string {
	files := slices.DeleteFunc(finder.WithExtension(from, ".xml"), func(path string) bool {
		return !strings.HasSuffix(strings.ToLower(path), ".bpmn.xml") && !strings.HasSuffix(strings.ToLower(path), ".bpmn20.xml")
	})
	files = slices.Concat(files, finder.WithExtension(from, ".bpmn"), finder.WithExtension(from, ".bpmn2"))
	slices.Sort(files)
	return files
}

// resolve finds the processes in other files that a node may call.
func (l *library) resolve(n *node) {
	switch {
	case n.calls == "" || n.body != nil:
	case n.isDynamic():
		n.callees = slices.DeleteFunc(slices.Clone(l.all), func(p *node) bool { return l.finder.Same(p.File, n.File) })
	default:
		n.callees = l.nearest(n.File, l.byID[n.calls])
	}
}

// nearest picks among the processes with one id those that share the most folders
// with the caller. Stand-ins for tests and a build's copies come last.
func (l *library) nearest(caller string, candidates []*node) (best []*node) {
	var top [2]int
	own := l.folders(caller)
	for _, p := range candidates {
		other, shared := l.folders(p.File), 0
		for shared < min(len(own), len(other)) && own[shared] == other[shared] {
			shared++
		}
		rank := [2]int{1, shared}
		if slices.ContainsFunc(other[shared:], func(name string) bool { return name == "test" || name == "target" || name == "build" }) {
			rank[0] = 0
		}
		if order := slices.Compare(rank[:], top[:]); order > 0 {
			best, top = []*node{p}, rank
		} else if order == 0 {
			best = append(best, p)
		}
	}
	return best
}

func (*library) folders(file string) []string {
	path, _ := filepath.Abs(file) // the finder has been there
	return strings.Split(filepath.Dir(path), string(filepath.Separator))
}

// copyOf returns the library's reading of a process, or nil.
func (l *library) copyOf(p *node) *node {
	for _, other := range l.byID[p.Key] {
		if l.finder.Same(other.File, p.File) {
			return other
		}
	}
	return nil
}

// alwaysCaught reports whether a process has callers, and each catches an error of it or
// passes it on to callers that do.
func (l *library) alwaysCaught(p *node, thrown trigger, seen map[*node]bool) bool {
	if seen[p] {
		return true
	}
	seen[p] = true
	callers := slices.DeleteFunc(slices.Clone(l.callers[p]), func(n *node) bool { return outermost(n) == p })
	return len(callers) > 0 && !slices.ContainsFunc(callers, func(n *node) bool {
		return !n.isGuarded(thrown) && !l.alwaysCaught(outermost(n), thrown, seen)
	})
}

// linkCalls connects the calls of a diagram with the repository around it.
func (r *reader) linkCalls() {
	needed := slices.ContainsFunc(r.nodes, func(n *node) bool { return n.calls != "" && n.body == nil || n.throws("error") })
	if needed && r.finder != nil {
		r.library = libraryOf(r.in, r.finder)
	}
	for _, n := range r.nodes {
		if r.library != nil {
			r.library.resolve(n)
		}
		switch {
		case n.kind != call || n.body != nil || n.isGlobalTask:
		case n.isDynamic():
			r.info.Warnings = append(r.info.Warnings, fmt.Sprintf("An expression chooses what %s calls, so it is taken to call any process.", quote(n)))
		case len(n.callees) == 0:
			r.gap(n.Activity, "call", "calls a process that is not in the repository, and is treated as a task")
		}
	}
	summarise(r.processes)
}

// isDelegated reports whether an error that leaves a process is for its callers to catch.
func (d *diagram) isDelegated(from *node, thrown trigger) bool {
	if d.library == nil {
		return false
	}
	p := d.library.copyOf(outermost(from))
	return p != nil && d.library.alwaysCaught(p, thrown, map[*node]bool{})
}
