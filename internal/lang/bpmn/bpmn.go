// Package bpmn reads BPMN 2.0 diagrams and gives their meaning as a
// [system.Model].
//
// A file is read into a diagram of nodes and flows, which is then translated to
// a net of package tokens. What is not known of data can go either way and timers
// can always fire, so the net has all runs of the diagram and perhaps more.
package bpmn

import (
	"context"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

const codeInvalid = "invalid-diagram"

const (
	// maxNesting limits sub-processes and calls within each other.
	maxNesting = 200
	// maxSize limits the places and transitions of a diagram's net, which calls
	// can make exponentially larger than the file.
	maxSize = 300_000
)

// Read reads a diagram.
func Read(path string) (system.Model, error) { return Open(source.Input{Path: path}) }

// Open reads a diagram with what it needs of the repository around it.
func Open(in source.Input) (system.Model, error) {
	data, err := source.ReadFile(in.Path, source.MaxSize)
	if err != nil {
		return nil, err
	}
	return parse(in, data, project.For(in))
}

// Parse reads a diagram that stands alone, which path names in positions.
func Parse(path string, data []byte) (system.Model, error) {
	return parse(source.Input{Path: path}, data, nil)
}

var withoutLayout = source.XMLOptions{Skip: []string{"BPMNDiagram", "incoming"}}

func parse(in source.Input, data []byte, finder *project.Finder) (system.Model, error) {
	root, err := source.ParseXML(in.Path, data, withoutLayout)
	if err != nil {
		return nil, err
	}
	r := newReader(in, finder)
	if err := r.readFile(root); err != nil {
		return nil, err
	}
	r.info.Place, r.text = r.placer(data), data
	m, err := r.finish()
	if err != nil {
		return nil, err
	}
	if m.platform == oracle {
		return newComponent(m, r), nil
	}
	return joiner{m}, nil
}

// finish gives the model of what has been read, with its callees.
func (r *reader) finish() (*model, error) {
	r.linkCalls()
	m, err := r.compile()
	if err != nil {
		return nil, err
	}
	r.adoptCallees()
	return m, nil
}

// compile numbers the steps of a diagram, by translating it.
func (d *diagram) compile() (*model, error) {
	d.callees = slices.DeleteFunc(calledFrom(d.processes), func(p *node) bool { return p.home == d })
	for _, p := range d.callees {
		d.compensates = d.compensates || p.home.throwsCompensation()
		for _, n := range p.home.nodes {
			for _, t := range n.triggers {
				if t.kind == "signal" && n.throws("signal") { // a summary does not say when, so it comes from outside
					delete(d.signalled, t.code)
				}
			}
		}
	}
	net, err := translate(d, system.Query{Precision: system.Exact})
	if err != nil {
		return nil, err
	}
	d.seal()
	return &model{diagram: d, net: net}, nil
}

func (d *diagram) throwsCompensation() bool {
	return slices.ContainsFunc(d.nodes, func(n *node) bool { return n.throws("compensate") || n.throws("cancel") })
}

type model struct {
	*diagram
	// net is the translation with data and for the default bounds, without unforeseen faults or steps on demand.
	net *tokens.Net
	// variants keeps other translations, since one rule takes several searches.
	variants graph.Latest[variant, *tokens.Net]
}

func (m *model) Info() *system.Info { return &m.info }

func (m *model) System(ctx context.Context, opts system.Query) (system.System, error) {
	if err := opts.Check(&m.info, true); err != nil {
		return nil, err
	}
	demanded := slices.DeleteFunc(slices.Clone(opts.Watch), func(s system.StepID) bool {
		return !m.info.Steps[s].OnDemand && m.info.Steps[s].Shows != system.LostMessages
	})
	fails := opts.Faults > system.ExpectedFaults && slices.ContainsFunc(m.info.Steps, func(s system.Step) bool { return s.Kind == system.Fault })
	sameData := opts.Given == "" && (opts.FollowsData() || !m.isSteered())
	if sameData && !m.needsHangs(opts) && len(demanded) == 0 && !fails && !opts.Timed && opts.Bounds.OrDefault() == (system.Bounds{}).OrDefault() {
		return m.net.System(opts), nil
	}
	if m.needsHangs(opts) {
		for _, p := range m.callees {
			if err := p.home.searchHangs(ctx, hangQuery{opts.Faults, opts.FollowsData()}); err != nil {
				return nil, err
			}
		}
	}
	key := variant{opts.Faults, opts.Bounds, opts.FollowsData(), opts.Timed, m.needsHangs(opts), opts.Given, fmt.Sprint(demanded)}
	net, err := m.variants.Get(key, func() (*tokens.Net, error) { return translate(m.diagram, opts) })
	if err != nil {
		return nil, err
	}
	return net.System(opts), nil
}

// A variant is all that a translation depends on.
type variant struct {
	faults             system.Faults
	bounds             system.Bounds
	data, timed, hangs bool
	given, demanded    string
}

// needsHangs reports whether a query has to be shown the runs in which a callee never ends, or a message
// is lost. Each has a check of its own, so the other checks do not report them again.
func (d *diagram) needsHangs(q system.Query) bool {
	return d.sealed && d.asCallee == nil && !q.Local && q.Aspect == system.NoAspect && !q.Unordered &&
		(slices.Contains(d.info.Marks, system.LostMessages) || slices.ContainsFunc(d.nodes, (*node).leadsOut))
}
