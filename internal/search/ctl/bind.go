package ctl

import (
	"errors"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Match is what a selector stands for in one model.
type Match struct {
	Steps    []system.StepID
	Outcomes []system.Outcome // of end: selectors
}

// A Resolver says what the names of a formula mean in one model.
type Resolver interface {
	// Event resolves a selector, a bare name or an alias.
	Event(Name) (Match, error)
	// Transitions resolves an argument of enabled.
	Transitions(Name) ([]system.StepID, error)
	// Places resolves an argument of tokens.
	Places(Name) ([]*system.Activity, error)
	// Derived resolves a Matches or a Possible to a place that is marked where it is true.
	Derived(*Formula) (*system.Activity, error)
}

// A Query is a formula whose names are resolved.
type Query struct {
	Formula *Formula
	// Atoms has an entry for each part of Formula that names something.
	Atoms map[*Formula]*Atom
}

// An Atom is the meaning of the names in a part of a formula.
type Atom struct {
	Match                          // of an Event or an Enabled
	Left, Right []*system.Activity // the places that a Compare sums, or in Left a derived one
}

// Bind resolves every name of f. Its error joins all those of the resolver.
func Bind(f *Formula, r Resolver) (*Query, error) {
	q := &Query{Formula: f, Atoms: map[*Formula]*Atom{}}
	var errs []error
	f.Walk(func(part *Formula) {
		switch part.Op {
		case Event:
			match, err := r.Event(part.Names[0])
			q.Atoms[part], errs = &Atom{Match: match}, append(errs, err)
		case Enabled:
			q.Atoms[part] = &Atom{Match: Match{Steps: resolveAll(part.Names, r.Transitions, &errs)}}
		case Matches, Possible:
			place, err := r.Derived(part)
			q.Atoms[part], errs = &Atom{Left: []*system.Activity{place}}, append(errs, err)
		case Compare:
			q.Atoms[part] = &Atom{
				Left:  resolveAll(part.Left.Places, r.Places, &errs),
				Right: resolveAll(part.Right.Places, r.Places, &errs),
			}
		}
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return q, nil
}

func resolveAll[T any](names []Name, resolve func(Name) ([]T, error), errs *[]error) []T {
	var all []T
	for _, name := range names {
		found, err := resolve(name)
		all, *errs = append(all, found...), append(*errs, err)
	}
	return all
}

// Steps lists, in order, the steps that the query names.
func (q *Query) Steps() []system.StepID {
	var steps []system.StepID
	for _, atom := range q.Atoms {
		steps = append(steps, atom.Steps...)
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// Derive is [Resolver.Derived] for a model. places resolves the place of a Matches.
func Derive(f *Formula, info *system.Info, places func(Name) ([]*system.Activity, error)) (*system.Activity, error) {
	text := f.Names[len(f.Names)-1].Unquoted()
	switch {
	case info.Annotations == nil:
		return nil, errors.New(spelling[f.Op] + "() is only for annotated nets; leave this file out with applies-to:")
	case f.Op == Possible:
		return info.Annotations.Possible(text)
	}
	found, err := places(f.Names[0])
	if err != nil {
		return nil, err
	}
	return info.Annotations.Matching(found, text)
}

// of is what the query asks of a model.
func (q *Query) of(cfg engine.Config, given string) system.Query {
	query := cfg.Query(given, q.Steps())
	query.Branching = true
	return query
}
