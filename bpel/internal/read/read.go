// Package read turns WS-BPEL 2.0, its draft, BPEL4WS 1.1 and the vendors'
// dialects of them into the core tree.
//
// What would leave a process without a meaning, such as a link cycle, is an
// error. What is missing or not understood is a gap, and the rest is still read.
package read

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/bpel/internal/wsdl"
	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Options say where to look for what a process imports.
type Options struct {
	// Map gives the folder in which locations with a prefix, such as "oramds:/apps", lie.
	Map map[string]string
	// Cache, unless nil, is shared with the reading of other processes.
	Cache *source.Cache
	// Root, unless empty, is a folder outside which no file counts as found.
	Root string
}

// File reads the process in a file. Its error holds [source.Diagnostic]s.
func File(path string, opts Options) (*tree.Process, error) {
	data, err := source.ReadFile(path, source.MaxSize)
	if err != nil {
		return nil, err
	}
	return Bytes(path, data, opts)
}

// withoutDrawing leaves out the picture and the schemas that are most of a TIBCO file.
var withoutDrawing = source.XMLOptions{Skip: []string{"/Diagram", "/Types/schema", "/Types/definitions/types"}}

// Bytes reads a process as if it lay at path, in time linear in its size.
func Bytes(path string, data []byte, opts Options) (*tree.Process, error) {
	root, err := source.ParseXML(path, data, withoutDrawing)
	if err != nil {
		return nil, err
	}
	if !isProcess(root) {
		return nil, root.Errorf(codeNotBPEL, "this is not a BPEL process: the root element is <%s> in the namespace %q", root.Name, root.Space)
	}
	r := newReader(root, opts)
	r.read(root)
	if err := r.mistakes.Err(); err != nil {
		return nil, err
	}
	return r.process, nil
}

// The codes of this package's diagnostics.
const (
	codeNotBPEL      = "not-bpel"
	codeInvalid      = "invalid-bpel"
	codeUndeclared   = "undeclared-link"
	codeLinkEnds     = "link-ends"
	codeLinkCycle    = "link-cycle"
	codeLinkBoundary = "link-boundary"
	codeMisplaced    = "misplaced-activity"
	codeNoTarget     = "unknown-scope"
)

// The namespaces of BPEL's versions.
const (
	bpel10       = "http://schemas.xmlsoap.org/ws/2002/07/business-process/"
	bpel11       = "http://schemas.xmlsoap.org/ws/2003/03/business-process/"
	bpelDraft    = "http://schemas.xmlsoap.org/ws/2004/03/business-process/"
	bpelAbstract = "http://docs.oasis-open.org/wsbpel/2.0/process/abstract"
)

func isBPEL(space string) bool {
	return space == tree.Standard || space == bpel11 || space == bpelDraft || space == bpelAbstract || space == bpel10
}

func isProcess(root *source.Element) bool {
	return root.Name == "process" && isStandard(root) || isSubprocessFile(root)
}

// A reader turns one process into a tree.
type reader struct {
	process *tree.Process
	root    *source.Element
	library *wsdl.Library
	// preset says that variables get values in ways that the file does not show.
	preset bool

	*names
	context
	subprocesses
	deployment

	// What can be settled only once the whole tree stands.
	exchanges     exchanges
	compensations []compensation
	links         map[*tree.Link]*linkSite

	strays   []*tree.Node // see ignore
	jumps    map[jumpTarget]tree.QName
	callsOut int // the invokes and calls read so far
	mistakes source.List
	said     map[string]bool
}

// A context is what an activity inherits from those around it.
type context struct {
	scope    *openScope
	exchange *tree.Exchange // the default one
	// handler is the kind of the innermost fault, compensation or termination
	// handler, and handled its scope, or nil.
	handler tree.Kind
	handled *tree.Node
	// guarded says that some enclosing scope has a catchAll, or a catch of Oracle's rollback.
	guarded bool
	// task is the vendor pattern that an enclosing scope stands for, if any.
	task *patternScope
	// inExtension says that an extension which is not understood lies around it.
	inExtension                              bool
	suppressJoinFailure, exitOnStandardFault bool
}

func newReader(root *source.Element, opts Options) *reader {
	path := root.File.Path
	finder := project.For(source.Input{Root: opts.Root, Map: opts.Map, Cache: opts.Cache})
	return &reader{
		process: &tree.Process{
			Name: attr(root, "name"), Namespace: attr(root, "targetNamespace"), File: path,
			Legacy: root.Space == bpel11 || root.Space == bpel10, EngineFaults: oracleEngineFaults,
			Lenient: root.Namespaces.Lookup("bpelx") == bpelx,
		},
		root: root, library: wsdl.NewLibrary(path, finder, opts.Cache), deployment: deployment{finder: finder},
		preset: isFragment(root) || isTIBCO(root),
		names:  &names{}, links: map[*tree.Link]*linkSite{}, said: map[string]bool{},
		jumps: map[jumpTarget]tree.QName{}, subprocesses: newSubprocesses(),
	}
}

func (r *reader) read(root *source.Element) {
	p := r.process
	if root.Space == "" {
		r.warn(root, "the process has no namespace, and is read as WS-BPEL 2.0")
	}
	if len(r.contents(root, scopeParts...)) == 0 {
		r.fail(root, codeInvalid, "the process has no activity")
	}
	r.findDeployment()
	r.imports(root)
	r.extensions(root)
	r.suppressJoinFailure = yes(root, "suppressJoinFailure")
	p.Root = r.node(tree.Scope, root)
	r.fillScope(p.Root, root, r.declareDefaultExchange)
	if len(r.mistakes) > 0 {
		return
	}
	r.fillRepetitions()
	p.Index()
	r.tibcoVariables()
	p.Unstartable = !isFragment(root) && waitsInVain(p.Nodes)
	r.pairMessages()
	r.aimCompensations()
	r.verifyLinks()
}

// isFragment reports whether the file is not meant to run by itself.
func isFragment(root *source.Element) bool {
	return root.Space == bpelAbstract || yes(root, "abstractProcess") || isSubprocessFile(root)
}

// waitsInVain reports whether messages are awaited, and none creates an instance.
func waitsInVain(nodes []*tree.Node) bool {
	return slices.ContainsFunc(nodes, func(n *tree.Node) bool { return n.Kind == tree.Receive || n.Kind == tree.OnMessage }) &&
		!slices.ContainsFunc(nodes, func(n *tree.Node) bool { return n.Message != nil && n.Message.CreateInstance })
}

// isStandard reports whether e belongs to BPEL itself. No extension can lack a
// namespace, so such an element has lost its prefix.
func isStandard(e *source.Element) bool { return isBPEL(e.Space) || e.Space == "" }

// maxMistakes keeps the report on a hopeless file short, and quick to make.
const maxMistakes = 50

// fail records a mistake. Reading goes on, so that one run lists them all.
func (r *reader) fail(e *source.Element, code, format string, args ...any) {
	if len(r.mistakes) < maxMistakes && r.first(fmt.Sprint(e.File.Path, e.Line, e.Column, format, args)) {
		r.mistakes = append(r.mistakes, e.Errorf(code, format, args...))
	}
}

// gap records what the model leaves out, once for each key.
func (r *reader) gap(e *source.Element, key, format string, args ...any) {
	if r.first(key) {
		gap := system.Gap{File: e.File.Path, Line: e.Line, Key: key, Message: fmt.Sprintf(format, args...)}
		r.process.Gaps = append(r.process.Gaps, gap)
	}
}

// missing records that a file which would add steps could not be used.
func (r *reader) missing(e *source.Element, file, key, format string, args ...any) {
	if !r.said[key] {
		r.gap(e, key, format, args...)
		r.process.Gaps[len(r.process.Gaps)-1].Missing = file
	}
}

// warn records how something that the standard forbids was read.
func (r *reader) warn(e *source.Element, format string, args ...any) {
	if message := fmt.Sprintf(format, args...); r.first(message) {
		r.process.Warnings = append(r.process.Warnings, fmt.Sprintf("line %d: %s", e.Line, message))
	}
}

func (r *reader) first(key string) bool {
	seen := r.said[key]
	r.said[key] = true
	return !seen
}

// attr returns an attribute without the white space that the schema ignores.
func attr(e *source.Element, name string) string { return strings.TrimSpace(e.Attr(name)) }

func yes(e *source.Element, name string) bool { return isYes(e.Attr(name)) }

func isYes(value string) bool {
	value = strings.TrimSpace(value)
	return strings.EqualFold(value, "yes") || strings.EqualFold(value, "true")
}

// inherited returns a yes-or-no attribute, or outer if it is not given.
func inherited(e *source.Element, name string, outer bool) bool {
	if value := attr(e, name); value != "" {
		return isYes(value)
	}
	return outer
}

// child returns the first child with this name in a namespace, or nil.
func child(e *source.Element, space, name string) *source.Element {
	for c := range e.All(name) {
		if c.Space == space {
			return c
		}
	}
	return nil
}

// listed returns the items of a list such as variables/variable.
func listed(e *source.Element, list, item string) []*source.Element {
	var items []*source.Element
	for l := range e.All(list) {
		for c := range l.All(item) {
			items = append(items, c)
		}
	}
	return items
}
