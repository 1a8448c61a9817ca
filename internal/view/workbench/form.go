package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A form is a rule as the fields of the builder hold it.
type form struct {
	// Text is a sentence or, if CTL is set, a formula.
	Text        string           `json:"text"`
	CTL         bool             `json:"ctl"`
	Name        string           `json:"name"`
	Description string           `json:"description"`
	Severity    propols.Severity `json:"severity"`
	// Settings has the other keys of a rule. A list has an item on each line, and a map "key: value".
	Settings map[string]string `json:"settings"`
}

// formOf leaves the name empty if the sentence stands for it.
func formOf(r *propols.Rule) form {
	f := form{Text: cmp.Or(r.CTL.Value, r.Expr.String()), CTL: r.Expr == nil, Name: r.Name, Description: r.Description, Severity: r.Severity}
	if e, _ := propols.ParseSentence(r.Name); r.Name == f.Text || e.String() == f.Text {
		f.Name = ""
	}
	value := func(t propols.Text) string { return oneLine(t.Value) }
	f.Settings = map[string]string{
		"applies-to": joinLines(r.AppliesTo, value), "applies-if": r.AppliesIf.String(),
		"faults": r.Faults, "outcomes": strings.Join(r.Outcomes, ", "), "unless": r.Unless.String(), "given": r.Given.Value,
		"never-fails": joinLines(r.NeverFails, propols.Selector.String), "assume": joinLines(r.Assume, value),
		"durations": joinLines(r.Durations, func(d propols.CallDuration) string { return d.Calls.String() + ": " + d.Longest.Text }),
		"for-each":  joinLines(r.ForEach, func(v propols.Alias) string { return v.Name + ": " + v.Event.String() }),
	}
	return f
}

func joinLines[T any](items []T, text func(T) string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = text(item)
	}
	return strings.Join(lines, "\n")
}

var oneLine = strings.NewReplacer("\n", " ", "\r", " ").Replace

// rule reads the form. Whatever it shares with the form of old, which may be nil,
// stays exactly as it is there. An error with a column is about the text.
func (f *form) rule(old *propols.Rule) (*propols.Rule, error) {
	var r propols.Rule
	var was form
	if old != nil {
		r, was = *old, formOf(old)
	}
	if old == nil || f.Text != was.Text || f.CTL != was.CTL || f.Name != was.Name {
		if err := f.readText(&r); err != nil {
			return nil, err
		}
	}
	if f.Description != was.Description {
		r.Description = strings.TrimSpace(f.Description)
	}
	r.Severity = cmp.Or(f.Severity, propols.Error)
	for _, key := range settingKeys {
		if f.Settings[key] == was.Settings[key] {
			continue
		}
		if err := set(&r, key, strings.TrimSpace(f.Settings[key])); err != nil {
			return nil, fmt.Errorf("%s: %s", key, source.Diagnostics("", err)[0].Message)
		}
	}
	return &r, nil
}

func (f *form) readText(r *propols.Rule) (err error) {
	text := oneLine(f.Text)
	r.Expr, r.CTL.Value = nil, ""
	if f.CTL {
		_, err = ctl.Parse(text)
		if syntax, ok := errors.AsType[*ctl.Error](err); ok {
			err = &source.Diagnostic{Column: syntax.Column, Message: syntax.Message}
		}
		r.CTL.Value = strings.TrimSpace(text)
	} else {
		r.Expr, err = propols.ParseSentence(text)
	}
	r.Name = cmp.Or(strings.TrimSpace(f.Name), r.CTL.Value, r.Expr.String())
	return err
}

var settingKeys = []string{"applies-to", "applies-if", "faults", "outcomes", "unless", "given", "never-fails", "assume", "durations", "for-each"}

// set leaves it to the reader of rules files to refuse a wrong word.
func set(r *propols.Rule, key, text string) (err error) {
	switch key {
	case "applies-to":
		r.AppliesTo, err = readLines(text, readText)
	case "assume":
		r.Assume, err = readLines(text, readText)
	case "applies-if":
		r.AppliesIf, err = readEvents(text)
	case "unless":
		r.Unless, err = readEvents(text)
	case "never-fails":
		r.NeverFails, err = readEvents(text)
	case "durations":
		r.Durations, err = readLines(text, readDuration)
	case "for-each":
		r.ForEach, err = readLines(text, readVariable)
	case "faults":
		r.Faults = text
	case "outcomes":
		r.Outcomes = strings.Fields(strings.ReplaceAll(text, ",", " "))
	case "given":
		r.Given.Value = text
	}
	return err
}

func readLines[T any](text string, read func(string) (T, error)) (items []T, err error) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		item, err := read(line)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func readText(line string) (propols.Text, error) { return propols.Text{Value: line}, nil }

func readEvents(text string) (all propols.Event, err error) {
	events, err := readLines(text, propols.ParseEvent)
	for _, e := range events {
		all = append(all, e...)
	}
	return all, err
}

func readDuration(line string) (d propols.CallDuration, err error) {
	colon := strings.LastIndex(line, ":")
	if colon <= 0 {
		return d, errors.New(`write the calls, a colon and a time, as in "bank.*: 30s"`)
	}
	d.Calls, err = propols.ParseEvent(line[:colon])
	if err != nil {
		return d, err
	}
	d.Longest, err = propols.ParseDuration(strings.TrimSpace(line[colon+1:]))
	return d, err
}

func readVariable(line string) (v propols.Alias, err error) {
	name, event, _ := strings.Cut(line, ": ")
	if event == "" {
		return v, errors.New(`write a variable, a colon, a space and an event, as in "w: kind:write"`)
	}
	v.Name = strings.TrimSpace(name)
	v.Event, err = propols.ParseEvent(event)
	return v, err
}
