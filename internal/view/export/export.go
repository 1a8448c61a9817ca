// Package export writes a model for another checker.
//
// What is written is the model's state graph, cut down to the steps that matter,
// so that it has exactly the runs that bpelcheck judges. Rules are translated
// from their definitions, and share nothing with the automata that decide them here.
package export

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Job is a model with its rules.
type Job struct {
	Model system.Model
	// Config is for the model where no rule says otherwise.
	Config engine.Config
	Rules  []Rule
	// LeftOut says which rules no export can hold, and why.
	LeftOut []string
}

// A Rule has either a Pattern or a Query.
type Rule struct {
	Name, Text string
	Pattern    *engine.Rule
	Query      *ctl.Query
	Given      string
	Config     engine.Config
}

// Of returns the job for a subject that has been loaded.
func Of(s *rules.Subject) *Job {
	j := &Job{Model: s.Model, Config: s.Config}
	for _, b := range s.Rules {
		for _, instance := range b.Instances() {
			name := b.Rule.Name
			if instance.Instance != "" {
				name += " for " + instance.Instance
			}
			switch {
			case b.Rule.HasDeadline():
				j.LeftOut = append(j.LeftOut, fmt.Sprintf("the rule %q is left out, because an export has no clock", name))
			case instance.IsRestricted():
				j.LeftOut = append(j.LeftOut, fmt.Sprintf("the rule %q is left out, because an export has the runs that never-fails and assume rule out", name))
			default:
				j.Rules = append(j.Rules, Rule{name, b.Rule.Sentence(), instance.Pattern, instance.Query, b.Rule.Given.Value, instance.Config})
			}
		}
	}
	return j
}

// A Result is an exported model.
type Result struct {
	Text []byte
	// Bounded says that the model met a modelling bound.
	Bounded bool
	// Omitted names the rules that the language cannot hold.
	Omitted []string
}

func newResult(text *bytes.Buffer, parts []*part) *Result {
	return &Result{Text: text.Bytes(), Bounded: slices.ContainsFunc(parts, func(p *part) bool { return p.bounded })}
}

// A symbol is a step or, if negative, the end of a run.
type symbol = system.StepID

func endOf(o system.Outcome) symbol { return -1 - symbol(o) }

func (j *Job) describe(s symbol) string {
	if s < 0 {
		return "end:" + system.Outcome(-1-s).String()
	}
	return j.Model.Info().Steps[s].Event()
}

// A part is the state space for the rules that judge the same runs.
type part struct {
	*stateSpace
	opts system.Query
	// config has its limits.
	config engine.Config
	claims []*claim
}

// parts translates the pattern rules, and builds the state spaces that they need.
// Without any, there is one state space with all messages, calls and tasks.
func (j *Job) parts(ctx context.Context, t *translator) (parts []*part, err error) {
	for _, r := range j.Rules {
		if r.Pattern == nil {
			continue
		}
		p := newPart(r.Config, r.Given)
		if i := slices.IndexFunc(parts, p.hasSameRuns); i >= 0 {
			p = parts[i]
		} else {
			parts = append(parts, p)
		}
		p.claims = append(p.claims, t.claim(r))
	}
	if parts == nil {
		parts = []*part{newPart(j.Config, "")}
	}
	for _, p := range parts {
		for _, c := range p.claims {
			p.opts.Watch = append(p.opts.Watch, c.watched()...)
		}
		if p.claims == nil || p.config.Reference {
			p.opts.Watch = append(p.opts.Watch, j.steps((*system.Step).IsListed)...)
		}
		p.stateSpace, err = p.build(ctx, j.Model)
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func newPart(config engine.Config, given string) *part {
	p := &part{config: config, opts: config.Query(given, nil)}
	if !config.Reference {
		p.opts.Reduce = system.Slice | system.Twins | system.Links
	}
	return p
}

func (p *part) hasSameRuns(q *part) bool {
	return p.opts.Faults == q.opts.Faults && p.opts.Given == q.opts.Given && p.opts.Bounds == q.opts.Bounds
}

func (j *Job) steps(wanted func(*system.Step) bool) (list []system.StepID) {
	steps := j.Model.Info().Steps
	for i := range steps {
		if wanted(&steps[i]) {
			list = append(list, system.StepID(i))
		}
	}
	return list
}

// comment makes a user's text safe within a comment of either language, which
// both pass through the preprocessor of C.
func comment(text string) string {
	return strings.NewReplacer("*/", "* /", "/*", "/ *", `\`, "∖", "??", "? ?", "--/", "-- /", "/--", "/ --").Replace(printable.Short(text, 300))
}
