// Package bpmn reads BPMN 2.0 diagrams and gives their meaning as a
// [system.Model].
//
// A file is read into a diagram of nodes and flows, which is then translated to
// a net of package tokens. What is not known of data can go either way and timers
// can always fire, so the net has all runs of the diagram and perhaps more.
package bpmn

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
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

func parse(in source.Input, data []byte, finder *project.Finder) (system.Model, error) {
	root, err := source.ParseXML(in.Path, data, source.XMLOptions{Skip: []string{"BPMNDiagram", "incoming"}})
	if err != nil {
		return nil, err
	}
	d, err := readDiagram(root, in, finder)
	if err != nil {
		return nil, err
	}
	d.info.Place = d.placer(data)
	m := &model{diagram: d}
	m.net, err = translate(d, system.Query{Precision: system.Exact})
	if err != nil {
		return nil, err
	}
	d.seal()
	return m, nil
}

type model struct {
	*diagram
	// net is the translation with data and for the default bounds, without unforeseen faults or steps on demand.
	net *tokens.Net
}

func (m *model) Info() *system.Info { return &m.info }

func (m *model) System(_ context.Context, opts system.Query) (system.System, error) {
	if err := opts.Check(&m.info, true); err != nil {
		return nil, err
	}
	onDemand := slices.ContainsFunc(opts.Watch, func(s system.StepID) bool { return m.info.Steps[s].OnDemand })
	fails := opts.Faults > system.ExpectedFaults && slices.ContainsFunc(m.info.Steps, func(s system.Step) bool { return s.Kind == system.Fault })
	sameData := opts.Given == "" && (opts.FollowsData() || !m.isSteered())
	if sameData && !onDemand && !fails && opts.Bounds.OrDefault() == (system.Bounds{}).OrDefault() {
		return m.net.System(opts), nil
	}
	net, err := translate(m.diagram, opts)
	if err != nil {
		return nil, err
	}
	return net.System(opts), nil
}
