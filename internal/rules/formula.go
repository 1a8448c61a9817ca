package rules

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// parseFormula reads the formula of a CTL rule, and the selectors in it.
func (r *Rule) parseFormula() error {
	if r.Expr != nil {
		return nil
	}
	var err error
	r.Formula, err = ctl.Parse(propols.Straighten(r.CTL.Value))
	if err != nil {
		if syntax, ok := errors.AsType[*ctl.Error](err); ok {
			return r.file.Errorf(r.inFormula(syntax.Column, 1), "ctl", "%s", syntax.Message)
		}
		return err
	}
	var mistakes source.List
	for _, name := range r.Formula.Selectors() {
		if _, err := propols.ParseEvent(name.Text); err != nil {
			pos := r.inFormula(name.Column, utf8.RuneCountInString(name.Text))
			mistakes = append(mistakes, r.file.Errorf(pos, "ctl", "%s", source.Diagnostics("", err)[0].Message))
		}
	}
	return mistakes.Err()
}

// inFormula returns the place of a column of the formula, or that of the whole
// formula if it is not spelt out on one line.
func (r *Rule) inFormula(column, length int) propols.Pos {
	line := r.CTL.Pos.Line
	if line > 0 && line <= len(r.file.lines) {
		if before, _, ok := strings.Cut(r.file.lines[line-1], r.CTL.Value); ok {
			return propols.Pos{Line: line, Column: utf8.RuneCountInString(before) + column, Length: length}
		}
	}
	return r.CTL.Pos
}

// atom returns a name in the formula as an event. The kind is Bare for a selector.
func (r *Rule) atom(name ctl.Name, kind propols.Kind) propols.Event {
	event := propols.Event{{Kind: kind, Name: name.Unquoted()}}
	if kind == propols.Bare {
		event, _ = propols.ParseEvent(name.Text) // parseFormula has tried it
	}
	for i := range event {
		event[i].Pos = r.inFormula(name.Column, utf8.RuneCountInString(name.Text))
	}
	return event
}

// atoms lists all the names in the formula.
func (r *Rule) atoms() propols.Event {
	var all propols.Event
	add := func(list []ctl.Name, kind propols.Kind) {
		for _, name := range list {
			all = append(all, r.atom(name, kind)...)
		}
	}
	r.Formula.Walk(func(f *ctl.Formula) {
		switch f.Op {
		case ctl.Event:
			add(f.Names, propols.Bare)
		case ctl.Enabled:
			add(f.Names, names.Transition)
		case ctl.Matches:
			add(f.Names[:1], names.Place)
		case ctl.Compare:
			add(f.Left.Places, names.Place)
			add(f.Right.Places, names.Place)
		}
	})
	return all
}

// formulaResolver fails for no name: one that matches nothing anywhere is reported
// once all processes have been seen.
type formulaResolver struct {
	rule *Rule
	*scope
}

func (f formulaResolver) Event(name ctl.Name) (ctl.Match, error) {
	m := f.resolve(f.rule.atom(name, propols.Bare))
	return ctl.Match{Steps: m.Steps, Outcomes: m.Ends}, nil
}

func (f formulaResolver) Transitions(name ctl.Name) ([]system.StepID, error) {
	return f.resolve(f.rule.atom(name, names.Transition)).Steps, nil
}

func (f formulaResolver) Places(name ctl.Name) ([]*system.Activity, error) {
	return f.find(f.rule.atom(name, names.Place)[0]).Places, nil
}

func (f formulaResolver) Derived(part *ctl.Formula) (*system.Activity, error) {
	place, err := ctl.Derive(part, f.info, f.Places)
	if err != nil {
		text := part.Names[len(part.Names)-1]
		return nil, f.rule.file.Errorf(f.rule.inFormula(text.Column, utf8.RuneCountInString(text.Text)), "ctl", "in %s: %v", f.info.File, err)
	}
	return place, nil
}
