package rules

import (
	"cmp"

	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Subject is a model that has been read, with the rules that apply to it.
type Subject struct {
	File  string
	Model system.Model
	// Config is for questions about the model itself, such as the built-in checks.
	Config engine.Config
	// Rules are in the order written.
	Rules []*Binding
	// Baseline and FailOn come from the options, or else from the nearest rules
	// file that has them. They may be empty.
	Baseline string
	FailOn   result.Severity

	// Members are the processes of a composition, or else the model itself.
	Members []Member
	// files are the rules files whose settings apply, the nearest last.
	files     []*File
	resolvers map[*File]*resolver
}

// A Member is one process of a subject.
type Member struct{ File, Name string }

func (m Member) lacksData() bool { return !lang.Of(m.File).Data }

// NewSubject returns a subject that has no rules yet.
func NewSubject(file string, model system.Model) *Subject {
	return &Subject{File: file, Model: model, Members: []Member{{file, model.Info().Name}}, resolvers: map[*File]*resolver{}}
}

// Events lists the selectors that rules can use.
func (s *Subject) Events() []names.Entry { return names.New(s.Model.Info(), nil).List() }

func (s *Subject) resolver(f *File) *resolver {
	if s.resolvers[f] == nil {
		s.resolvers[f] = &resolver{file: f, info: s.Model.Info(), found: map[propols.Selector]names.Match{}}
	}
	return s.resolvers[f]
}

func firstBounds(a, b propols.Bounds) propols.Bounds {
	return propols.Bounds{
		Instances:     cmp.Or(a.Instances, b.Instances),
		Compensations: cmp.Or(a.Compensations, b.Compensations),
		Buffer:        cmp.Or(a.Buffer, b.Buffer),
	}
}

// Locate returns the place of an activity, or for nil that of the process.
func (s *Subject) Locate(a *system.Activity) result.Location {
	if all := s.Model.Info().Activities; a == nil && len(all) > 0 {
		a = all[0]
	}
	for a != nil && a.Line == 0 {
		a = a.Parent
	}
	if a == nil {
		return result.Location{File: s.File, Line: 1}
	}
	return result.Location{File: cmp.Or(a.File, s.File), Line: a.Line}
}

// FileOf returns the file within which an activity's key is unique.
func (s *Subject) FileOf(a *system.Activity) string {
	if len(s.Members) == 1 {
		return s.File
	}
	for a.Parent != nil && a.Parent.Parent != nil {
		a = a.Parent
	}
	return cmp.Or(a.File, s.File)
}

// SeverityOf returns the severity that the rules files give a built-in check, or
// else its usual one. The last file to set one wins.
func (s *Subject) SeverityOf(check string, usual result.Severity) result.Severity {
	for _, f := range s.files {
		usual = cmp.Or(f.Builtins[check], usual)
	}
	return usual
}
