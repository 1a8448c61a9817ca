package read

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/bpel/internal/wsdl"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

const (
	// maxRecursion is how many calls of one subprocess are copied within each other.
	maxRecursion = 2
	// maxInlined stops subprocesses that call each other from multiplying out
	// of memory. It counts nodes, of which real processes have under a thousand.
	maxInlined = 100_000
)

// subprocesses is what it takes to copy Oracle's subprocesses into their callers.
type subprocesses struct {
	// files are the subprocesses that have been looked for, or nil where none was found.
	files  map[tree.QName]*source.Element
	parsed map[string]*source.Element // by path
	// active are the scopes that are being filled with each subprocess, outermost first.
	active      map[*source.Element][]*tree.Node
	repetitions []repetition
	built       int // nodes made so far
	ceiling     int // the value of built at which copying stops, once it has begun
}

func newSubprocesses() subprocesses {
	return subprocesses{
		files: map[tree.QName]*source.Element{}, parsed: map[string]*source.Element{}, active: map[*source.Element][]*tree.Node{},
	}
}

func isSubprocessFile(root *source.Element) bool {
	return root.Space == bpelx && root.Name == "subProcess"
}

// noteSubprocesses is called once a scope has made its declarations.
func (r *reader) noteSubprocesses(e *source.Element) {
	if e.Child("inlineSubProcess") != nil {
		r.scope.element, r.scope.names = e, r.copyNames()
	}
}

// inlineSubprocess returns the one that a call names, or nil, and the names that it sees.
func (r *reader) inlineSubprocess(call *source.Element, name string) (*source.Element, *names) {
	for s := r.scope; s != nil; s = s.outer {
		for e := range s.element.All("inlineSubProcess") {
			if e.File == call.File && attr(e, "name") == name {
				return e, s.names
			}
		}
	}
	return nil, nil
}

func (n *names) copyNames() *names {
	return &names{
		variables: maps.Clone(n.variables), partners: maps.Clone(n.partners),
		exchanged: maps.Clone(n.exchanged), correlations: maps.Clone(n.correlations),
	}
}

// subprocessFile returns the subprocess that a call names, or nil. One beside the
// process comes before those elsewhere in its project.
func (r *reader) subprocessFile(name tree.QName) *source.Element {
	root, known := r.files[name]
	if !known {
		root = r.subprocessAmong(r.finder.InFolder(filepath.Dir(r.process.File), ".sbpel"), name)
		if root == nil {
			root = r.subprocessAmong(r.finder.InProject(r.process.File, ".sbpel"), name)
		}
		r.files[name] = root
	}
	return root
}

// subprocessAmong returns nil unless exactly one file fits. The namespace only
// chooses among several, since designers leave out the prefix.
func (r *reader) subprocessAmong(paths []string, name tree.QName) *source.Element {
	var found []*source.Element
	for _, path := range paths {
		if _, known := r.parsed[path]; !known {
			r.parsed[path], _ = source.ReadXML(path, source.XMLOptions{}) // reported as missing, where it is called
		}
		if root := r.parsed[path]; root != nil && isSubprocessFile(root) && attr(root, "name") == name.Local {
			found = append(found, root)
		}
	}
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(root *source.Element) bool { return attr(root, "targetNamespace") != name.Space })
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// callSubprocess reads a call as a scope that holds a copy of the subprocess.
func (r *reader) callSubprocess(e *source.Element) *tree.Node {
	target := wsdl.QName(e, "target").Local
	callee, visible := r.inlineSubprocess(e, target)
	if callee == nil {
		callee, visible = r.subprocessFile(wsdl.QName(e, "target")), &names{}
	}
	if r.ceiling == 0 {
		r.ceiling = r.built + maxInlined
	}
	switch {
	case callee == nil:
		r.missing(e, target+".sbpel", "subprocess "+target, "the subprocess %q was not found in the project, is there twice, or cannot be read; its steps are not known", target)
		n := r.call(e, target, "subProcess")
		n.Clobbers = true
		return n
	case r.built > r.ceiling:
		return r.tooLarge(e)
	}
	n := r.node(tree.Scope, e)
	if !slices.Contains(append(n.Aliases, n.Name), target) {
		n.Aliases = append(n.Aliases, target)
	}
	if copies := r.active[callee]; len(copies) >= maxRecursion {
		n.Children = []*tree.Node{r.again(e, copies[0])}
		return n
	}
	if isSubprocessFile(callee) {
		r.imports(callee)
	}
	pass := r.parameters(e)
	callerNames, callerContext := r.names, r.context
	r.names, r.handled, r.task = visible.copyNames(), nil, nil
	r.active[callee] = append(r.active[callee], n)
	open := r.fillScope(n, callee, pass)
	r.active[callee] = r.active[callee][:len(r.active[callee])-1]
	r.names, r.context = callerNames, callerContext
	return r.withRestarts(open, e)
}

// tooLarge stands for steps that there is no room to copy.
func (r *reader) tooLarge(e *source.Element) *tree.Node {
	r.missing(e, "the subprocesses past "+strconv.Itoa(maxInlined)+" activities", "subprocess limit",
		"subprocesses add up to more than %d activities; the steps of further calls are not known", maxInlined)
	n := r.openStep(e)
	n.Cutoff = true
	return n
}

// A repetition is a place at which a scope around it runs again.
type repetition struct {
	element      *source.Element
	place, scope *tree.Node
}

// again stands for the steps of a scope that is still being read, any number of
// times and in any order. That covers recursion of any depth, with no bound.
func (r *reader) again(e *source.Element, scope *tree.Node) *tree.Node {
	place := r.implied(tree.Sequence, e)
	r.repetitions = append(r.repetitions, repetition{e, place, scope})
	r.callsOut++
	return place
}

// fillRepetitions is called once every scope has been read.
func (r *reader) fillRepetitions() {
	ceiling, steps := r.built+maxInlined, map[*tree.Node][]*tree.Node{}
	for _, x := range r.repetitions {
		if _, known := steps[x.scope]; !known && r.built <= ceiling {
			steps[x.scope] = r.steps(x.scope.Children...)
		}
	}
	for _, x := range r.repetitions {
		if r.built > ceiling {
			x.place.Children = []*tree.Node{r.tooLarge(x.element)}
			continue
		}
		choices := append(r.steps(steps[x.scope]...), r.swallowing(x.element, r.steps(steps[x.scope]...)))
		x.place.Children = []*tree.Node{r.repeatedly(x.element, choices)}
	}
}

// parameters reads the arguments of a call, and returns what hands them to the
// subprocess: a value starts its variable, and a reference replaces it.
func (r *reader) parameters(call *source.Element) func(scope *tree.Node) {
	values, references := map[string]tree.Source{}, map[string]*tree.Variable{}
	shared := map[string]bool{}
	for p := range call.All("param") {
		name, ref := attr(p, "name"), r.ref(p)
		if v := r.variables[strings.TrimPrefix(p.Value(), "$")]; ref == nil && v != nil && strings.HasPrefix(p.Value(), "$") {
			ref = &tree.Ref{Variable: v}
		}
		byValue := yes(p, "copyByValue")
		switch {
		case ref == nil:
			values[name] = tree.Source{Expr: r.text(p, p.Value())}
		case byValue || *ref != tree.Ref{Variable: ref.Variable}:
			values[name] = tree.Source{Ref: ref}
		default:
			references[name] = ref.Variable
			continue
		}
		// A reference to a piece of a variable is not followed, so a write to
		// either side has to be able to change the other.
		if !byValue {
			for _, target := range r.targets(p) {
				shared[name], target.Variable.External = true, true
			}
		}
	}
	return func(scope *tree.Node) {
		for _, v := range scope.Variables {
			if value, ok := values[v.Name]; ok {
				v.Init, v.Implicit, v.External = &value, true, v.External || shared[v.Name]
			}
		}
		for name, v := range references {
			bind(r.names, &r.variables, name, v)
		}
	}
}
