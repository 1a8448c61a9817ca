package session

import (
	"cmp"
	"slices"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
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
	FailOn   Severity

	// members are the processes of a composition, or else the model itself.
	members []member
	// books are the rules files whose settings apply, the nearest last.
	books     []*book
	resolvers map[*book]*resolver
}

type member struct{ file, name string }

func (m member) lacksData() bool {
	return discover.IsDiagram(m.file) || discover.IsNet(m.file)
}

// A Binding is a rule with its names resolved in one model.
type Binding struct {
	Rule *Rule
	// Pattern is set for a pattern rule, and Query for a CTL rule.
	Pattern *engine.Rule
	Query   *ctl.Query
	Config  engine.Config

	info *system.Info
}

func newSubject(file string, model system.Model) *Subject {
	return &Subject{File: file, Model: model, members: []member{{file, model.Info().Name}}, resolvers: map[*book]*resolver{}}
}

// Events lists the selectors that rules can use.
func (s *Subject) Events() []names.Entry { return names.New(s.Model.Info(), nil).List() }

func (s *Subject) resolver(b *book) *resolver {
	if s.resolvers[b] == nil {
		s.resolvers[b] = &resolver{book: b, info: s.Model.Info(), found: map[propols.Selector]names.Match{}}
	}
	return s.resolvers[b]
}

// bind finds the settings and the rules that apply. Of the books, the last wins.
// It returns why some rules cannot be judged.
func (s *Subject) bind(books []*book, opts *Options, seen *sightings) (refusals []error) {
	var nearest propols.File
	for _, b := range books {
		if seen.applies(b, b.AppliesTo, s.members) {
			s.books = append(s.books, b)
			nearest.Faults, nearest.Bounds = cmp.Or(b.Faults, nearest.Faults), firstBounds(b.Bounds, nearest.Bounds)
			s.Baseline, s.FailOn = cmp.Or(b.baseline(), s.Baseline), cmp.Or(b.FailOn, s.FailOn)
		}
	}
	s.Baseline, s.FailOn = cmp.Or(opts.Baseline, s.Baseline), cmp.Or(opts.FailOn, s.FailOn)
	s.Config = opts.config("", nearest.Faults, nearest.Bounds)
	for _, b := range books {
		faults, bounds := b.Faults, b.Bounds
		if b.finder.searches() {
			faults, bounds = cmp.Or(nearest.Faults, faults), firstBounds(nearest.Bounds, bounds)
		}
		for _, r := range b.rules {
			if !seen.look(r, s) {
				continue
			}
			if binding, err := s.binding(r, opts.config(r.Faults, faults, bounds)); err != nil {
				refusals = append(refusals, err)
			} else {
				s.Rules = append(s.Rules, binding)
			}
		}
	}
	return refusals
}

func (s *Subject) binding(r *Rule, config engine.Config) (*Binding, error) {
	if r.Given.Value != "" && slices.ContainsFunc(s.members, member.lacksData) {
		return nil, r.book.errorf(r.Given.Pos, "given",
			"in %s: the data of diagrams and nets is not followed, so given: cannot be judged; leave them out with applies-to:", s.File)
	}
	b := &Binding{Rule: r, Config: config, info: s.Model.Info()}
	b.Config.Data = b.Config.Data || r.Given.Value != ""
	resolver := s.resolver(r.book)
	if r.Formula != nil {
		var err error
		b.Query, err = ctl.Bind(r.Formula, formulaResolver{r, resolver})
		return b, err
	}
	b.Pattern = &engine.Rule{Expr: r.Expr, Resolve: resolver.resolve, Expand: r.book.expand, Unless: r.settings.Unless, Given: r.Given.Value}
	for _, name := range r.settings.Outcomes {
		b.Pattern.Outcomes = append(b.Pattern.Outcomes, system.Outcome(slices.Index(system.OutcomeNames[:], name)))
	}
	return b, nil
}

// config settles the fault mode: the rule wins, then the flag, then the file.
func (o *Options) config(ruleFaults, fileFaults string, fileBounds propols.Bounds) engine.Config {
	faults, _ := system.ParseFaults(cmp.Or(ruleFaults, fileFaults, "auto"))
	if ruleFaults == "" && o.Faults != nil {
		faults = *o.Faults
	}
	return engine.Config{
		Reference: o.Reference, Faults: faults, Data: !o.NoData, Witness: o.Witness,
		Bounds: system.Bounds(firstBounds(propols.Bounds(o.Bounds), fileBounds)),
		Limits: graph.Limits{MaxStates: o.MaxStates},
	}
}

func firstBounds(a, b propols.Bounds) propols.Bounds {
	return propols.Bounds{
		Instances:     cmp.Or(a.Instances, b.Instances),
		Compensations: cmp.Or(a.Compensations, b.Compensations),
		Buffer:        cmp.Or(a.Buffer, b.Buffer),
	}
}

// A resolver looks up the names of one rules file in one model, each only once.
// It is safe for concurrent use.
type resolver struct {
	book *book
	info *system.Info

	mu    sync.Mutex
	index *names.Index
	found map[propols.Selector]names.Match
}

func (r *resolver) find(s propols.Selector) names.Match {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.Pos = propols.Pos{}
	m, ok := r.found[s]
	if !ok {
		if r.index == nil {
			r.index = names.New(r.info, r.book.broader)
		}
		m = r.index.Find(s)
		r.found[s] = m
	}
	return m
}

func (r *resolver) resolve(event propols.Event) engine.Match {
	return names.Union(r.book.expand(event), r.find)
}
