// Package starter finds rules that hold today: the orders that one process keeps,
// and the conventions that most processes of a repository share.
package starter

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Proposal is a rule that holds and is not vacuous.
type Proposal struct {
	Expr *propols.Expr
	// First and Second are where its two events are written.
	First, Second *system.Activity
	// Score is higher for a rule that says more.
	Score int
}

const (
	// maxEvents and maxTries keep the searches for one process to a few hundred,
	// and maxStates keeps each of them short.
	maxEvents, maxTries, maxStates = 60, 5, 20_000
	// MaxProposals is about as many rules as one reads at a sitting.
	MaxProposals = 12
)

// An event is a message, a call or a task, under its most readable name.
type event struct {
	name string
	at   *system.Activity
	// selector is the name that does not depend on what else the process has.
	selector string
}

// A vocabulary has the events of a process.
type vocabulary struct {
	index  *names.Index
	events []*event
	byStep map[system.StepID]*event
}

type finder struct {
	ctx    context.Context
	model  system.Model
	config engine.Config
	vocabulary
	found map[[2]*event]bool
	list  []Proposal
}

// Propose returns the most telling rules first. For each event it takes one run
// with it: whatever always comes before it, or after it, is in that run too.
func Propose(ctx context.Context, model system.Model, config engine.Config) []Proposal {
	config.Limits.MaxStates = cmp.Or(config.Limits.MaxStates, maxStates)
	f := &finder{ctx: ctx, model: model, config: config, vocabulary: listEvents(model.Info()), found: map[[2]*event]bool{}}
	for _, e := range f.events[:min(len(f.events), maxEvents)] {
		before, after := f.neighbours(e)
		for _, p := range before {
			if f.try(p, "Precedes", e) {
				break
			}
		}
		for _, q := range after {
			if f.try(e, "LeadsTo", q) {
				break
			}
		}
	}
	slices.SortStableFunc(f.list, func(a, b Proposal) int { return b.Score - a.Score })
	return f.list[:min(len(f.list), MaxProposals)]
}

func listEvents(info *system.Info) vocabulary {
	v, steps := vocabulary{index: names.New(info, nil), byStep: map[system.StepID]*event{}}, info.Steps
	for _, entry := range v.index.List() {
		parsed, err := propols.ParseEvent(entry.Selector)
		if err != nil {
			continue
		}
		matched := v.index.Resolve(parsed).Steps
		if len(matched) == 0 || slices.ContainsFunc(matched, func(s system.StepID) bool { return !steps[s].IsListed() || v.byStep[s] != nil }) {
			continue
		}
		e := &event{entry.Selector, entry.At, entry.Selector}
		if len(entry.Also) > 0 {
			if bare, err := propols.ParseEvent(entry.Also[0]); err == nil && slices.Equal(v.index.Resolve(bare).Steps, matched) {
				e.name = entry.Also[0]
			}
		}
		v.events = append(v.events, e)
		for _, s := range matched {
			v.byStep[s] = e
		}
	}
	return v
}

// check returns nil for the result if the rule cannot be decided.
func (f *finder) check(sentence string) (*propols.Expr, *engine.Result) {
	expr, err := propols.ParseSentence(sentence)
	if err != nil {
		return nil, nil
	}
	result, err := engine.CheckRule(f.ctx, f.model, &engine.Rule{Expr: expr, Resolve: f.index.Resolve}, f.config)
	if err != nil || result.Limit != "" {
		return nil, nil
	}
	return expr, result
}

func (f *finder) holds(p *event, pattern string, q *event) *propols.Expr {
	expr, result := f.check(fmt.Sprint(p.name, " ", pattern, " ", q.name))
	if result == nil || result.Verdict != engine.Holds || result.Vacuous {
		return nil
	}
	return expr
}

// neighbours lists the events before the first e of some run and after its last, the nearest first.
func (f *finder) neighbours(e *event) (before, after []*event) {
	_, result := f.check(e.name + " IsAbsent")
	if result == nil || len(result.Findings) == 0 || result.Findings[0].Trace == nil {
		return nil, nil
	}
	var run []*event
	for _, s := range result.Findings[0].Trace.Steps {
		if f.byStep[s] != nil {
			run = append(run, f.byStep[s])
		}
	}
	if !slices.Contains(run, e) {
		return nil, nil
	}
	before = nearest(run[:slices.Index(run, e)])
	slices.Reverse(run)
	return before, nearest(run[:slices.Index(run, e)])
}

// nearest lists a few different events from the end of a list backwards.
func nearest(events []*event) (list []*event) {
	for _, e := range slices.Backward(events) {
		if len(list) < maxTries && !slices.Contains(list, e) {
			list = append(list, e)
		}
	}
	return list
}

// try adds a rule if it holds, as PLeadsTo if that does too.
func (f *finder) try(p *event, pattern string, q *event) bool {
	expr := f.holds(p, pattern, q)
	if expr == nil || f.found[[2]*event{p, q}] {
		return expr != nil
	}
	score := interest(p.at, q.at)
	if both := f.holds(p, "PLeadsTo", q); both != nil {
		expr, score = both, score+1
	}
	f.found[[2]*event{p, q}], f.list = true, append(f.list, Proposal{expr, p.at, q.at, score})
	return true
}

// interest is higher for an order that an edit could break unnoticed: one
// between two partners, or across a branch or a handler. That the start comes
// first is no news.
func interest(p, q *system.Activity) (score int) {
	if p.Port != nil && p.Port.Creates {
		score -= 4
	}
	if p.Port == nil || q.Port == nil || p.Port.PartnerLink != q.Port.PartnerLink {
		score += 2
	}
	if p.Parent != q.Parent {
		score++
	}
	return score
}
