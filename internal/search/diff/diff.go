// Package diff says whether an edit changes what a process does.
//
// Two versions differ if one has a run that the other lacks, for all inputs or
// for some. They are the same only if that is proved, and otherwise undecided.
//
// The proof interprets nothing but conditions. It compares guarded strings: every
// step that can do anything is a word that spells all that is written of it, and
// the tests between two words see one valuation. Take a real run of one version,
// with its real valuations. The other version has a path with the same words, whose
// tests pass under the same valuations. The same words write the same values, so by
// induction that path is a real run for the same inputs.
package diff

import (
	"context"
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Verdict says how two versions relate.
type Verdict uint8

// The verdicts, the gravest last.
const (
	Same Verdict = iota
	Undecided
	Different
)

// A Result is a verdict with its evidence.
type Result struct {
	Verdict Verdict
	Changes []Change
	// Only has, for the old and the new version, a run that the other lacks, or nil.
	Only [2]*Run
	// Doubt says why the verdict is Undecided.
	Doubt string
	// Gaps are what the readers have not understood, in either version.
	Gaps []system.Gap
	// Bounded says that a modelling bound was met.
	Bounded bool
}

// A Run is one that only one version has.
type Run struct {
	// Words are its events, at least up to the first that the other version cannot follow.
	Words []string
	// Inputs are the values for which the versions part. Without any, the other
	// version lacks the run whatever the inputs.
	Inputs []string
	// Trace may be nil for a run that cannot end.
	Trace *engine.Trace
}

type comparison struct {
	Result
	ctx      context.Context
	versions [2]*version
	cfg      engine.Config
	// doubtful are partings that inputs may or may not lead to.
	doubtful []*pair
}

// Compare compares an old and a new version. A limit leaves it undecided.
func Compare(ctx context.Context, models [2]system.Model, cfg engine.Config) (*Result, error) {
	c := &comparison{ctx: ctx, versions: [2]*version{newVersion(models[0]), newVersion(models[1])}, cfg: cfg}
	c.Changes, c.Gaps = changes(c.versions), gaps(c.versions)
	if c.versions[0].outline() == c.versions[1].outline() {
		return &c.Result, nil
	}
	titles := map[string]string{}
	for _, a := range c.versions[0].info.Activities {
		titles[a.Key] = a.Title()
	}
	for _, v := range c.versions {
		v.readGuards(titles)
	}
	for _, stage := range []func() error{c.compareRuns, c.compareGuarded, c.prove, c.tryInputs} {
		err := stage()
		switch {
		case c.Only != [2]*Run{}:
			c.Verdict, c.Doubt = Different, ""
			return &c.Result, nil
		case graph.IsLimit(err):
			c.Verdict, c.Doubt = Undecided, err.Error()
			return &c.Result, nil
		case err != nil:
			return nil, err
		}
	}
	return &c.Result, nil
}

// gaps lists those of the new version, and those that only the old one has.
func gaps(versions [2]*version) []system.Gap {
	list := slices.Clone(versions[1].info.Gaps)
	for _, g := range versions[0].info.Gaps {
		if !slices.ContainsFunc(list, func(other system.Gap) bool { return other.Key == g.Key }) {
			list = append(list, g)
		}
	}
	return list
}

func (c *comparison) compareRuns() error { return c.compareGiven("") }

// compareGiven looks for runs that only one version has, for the inputs given.
func (c *comparison) compareGiven(given string) error {
	var views [2]engine.View
	for i, v := range c.versions {
		views[i] = engine.View{Model: v.model, Word: v.event}
	}
	only, bounded, err := engine.Compare(c.ctx, views, c.cfg, given)
	c.Bounded = c.Bounded || bounded
	for i, d := range only {
		if d != nil && err == nil {
			c.Only[i] = &Run{Words: d.Words, Trace: d.Trace}
			if given != "" {
				c.Only[i].Inputs = []string{given}
			}
		}
	}
	return err
}

// compareGuarded looks for values that send the versions different ways.
func (c *comparison) compareGuarded() error {
	if len(c.versions[0].literals)+len(c.versions[1].literals) == 0 {
		return nil
	}
	s, err := newSearch(c.ctx, c.versions, c.cfg, (*version).event)
	if err != nil {
		return err
	}
	limit := s.run(false)
	c.doubtful = s.doubtful
	for i, p := range s.only {
		if p != nil {
			c.Only[i], err = s.witness(i)
			if err != nil {
				return err
			}
		}
	}
	return limit
}

// prove leaves the verdict Same only if the package's argument applies.
func (c *comparison) prove() error {
	c.Verdict = Undecided
	for _, g := range c.Gaps {
		if g.Missing != "" {
			c.Doubt = "the file " + g.Missing + " is missing"
			return nil
		}
	}
	for name, space := range c.versions[0].prefixes {
		if other, used := c.versions[1].prefixes[name]; used && other != space {
			c.Doubt = "the prefix " + name + " in the conditions stands for another namespace"
			return nil
		}
	}
	if !maps.Equal(c.versions[0].contents(), c.versions[1].contents()) {
		c.Doubt = "the edit changes data, code or settings whose effect is not known"
		return nil
	}
	cfg := c.cfg
	cfg.Data = false
	s, err := newSearch(c.ctx, c.versions, cfg, (*version).effect)
	if err != nil {
		return err
	}
	if err := s.run(true); err != nil {
		return err
	}
	if s.parted {
		c.Doubt = "the edit changes when some steps happen, and its effect depends on values that are not known"
	} else {
		c.Verdict = Same
	}
	return nil
}
