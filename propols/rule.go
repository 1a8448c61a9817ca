package propols

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

var (
	settingKeys = []string{"applies-to", "applies-if", "faults", "outcomes", "unless", "never-fails", "assume", "durations"}
	ruleKeys    = slices.Concat([]string{"name", "description", "severity", "rule", "given", "examples", "for-each"}, settingKeys)
	exampleKeys = []string{"holds", "fails"}
	severities  = []string{string(Error), string(Warning), string(Note)}
)

const builtinPrefix = "builtin/"

// rule reads an entry under "rules".
func (r *reader) rule(n *node) *Rule {
	rule := &Rule{Severity: Error, Pos: posOf(n)}
	has := func(keys []string) bool {
		return slices.ContainsFunc(n.Entries, func(e yamltree.Entry) bool { return spelling(e.Key.Text, keys) != "" })
	}
	if n.Kind != yamltree.Map || has(headKeys) && !has(ruleKeys) {
		r.body(rule, n)
		return rule
	}
	if len(n.Entries) == 1 && strings.Count(n.Entries[0].Key.Text, `"`)%2 == 1 {
		r.fail(posOf(n), yamltree.CodeMalformed, "YAML cuts this sentence at a colon and a space; put single quotes around all of it")
		return rule
	}
	known := *n
	known.Entries = slices.DeleteFunc(slices.Clone(n.Entries), func(e yamltree.Entry) bool {
		misplaced := spelling(e.Key.Text, exprKeys) != ""
		if misplaced {
			r.fail(posOf(e.Key), codeUnknownKey, `unknown key %q in a rule; it belongs in a map under "rule", as in rule: {%s: ...}`, e.Key.Text, e.Key.Text)
		}
		return misplaced
	})
	fields := r.fields(&known, "a rule", ruleKeys)
	if body, ok := fields["rule"]; ok {
		r.body(rule, body.Value)
	} else if !has(headKeys) {
		r.require(n, "a rule", fields, "rule")
	}
	r.describe(rule, fields)
	return rule
}

// body reads what a rule asks for, and names the rule by that.
func (r *reader) body(rule *Rule, n *node) {
	if len(n.Entries) == 1 && strings.EqualFold(n.Entries[0].Key.Text, "ctl") {
		rule.CTL = r.text(n.Entries[0].Value, "a CTL formula")
		rule.Name = squeeze(rule.CTL.Value)
		return
	}
	before := len(r.mistakes)
	rule.Expr = r.shallow(r.expr(n))
	rule.Name = squeeze(n.Text)
	if n.Kind == yamltree.Map && len(r.mistakes) == before && !r.full() {
		rule.Name = rule.Expr.String()
	}
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// describe reads the keys of a rule other than "rule".
func (r *reader) describe(rule *Rule, fields map[string]yamltree.Entry) {
	if name := r.text(fields["name"].Value, "a name"); name.Value != "" {
		rule.Name, rule.Pos = name.Value, name.Pos
		if strings.HasPrefix(name.Value, builtinPrefix) {
			r.fail(name.Pos, codeValue, "names that start with %q are kept for the built-in checks", builtinPrefix)
		}
	}
	rule.Description = r.prose(fields["description"].Value)
	if severity := r.choice(fields["severity"].Value, "severity of a rule", severities); severity != "" {
		rule.Severity = Severity(severity)
	}
	rule.Settings = r.settings(fields)
	rule.Given = r.text(fields["given"].Value, "an XPath condition")
	for _, e := range r.entries(fields["for-each"].Value, "variables to events, as in {w: kind:write}") {
		name := r.text(e.Key, "a variable")
		if strings.ContainsFunc(name.Value, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '-' }) {
			r.fail(name.Pos, codeValue, `the name of a variable has only letters, digits, "_" and "-"`)
		}
		rule.ForEach = append(rule.ForEach, Alias{name.Value, r.event(e.Value), name.Pos})
	}
	if examples, ok := fields["examples"]; ok {
		rule.Examples = r.examples(examples.Value)
	}
	for _, key := range []string{"examples", "outcomes", "unless"} {
		if e, ok := fields[key]; ok && rule.CTL.Value != "" {
			r.fail(posOf(e.Key), codeUnknownKey, "%q is about single runs, and a CTL formula is about all of them at once; remove it", key)
		}
	}
}

func (r *reader) settings(fields map[string]yamltree.Entry) Settings {
	s := Settings{
		AppliesIf: r.event(fields["applies-if"].Value),
		Faults:    r.choice(fields["faults"].Value, "fault mode", system.FaultsWords),
		Unless:    r.event(fields["unless"].Value),
	}
	if n := fields["never-fails"].Value; !isEmpty(n) {
		s.NeverFails = r.event(n)
	}
	if n := fields["assume"].Value; !isEmpty(n) {
		for _, item := range r.oneOrMore(n, "condition") {
			s.Assume = append(s.Assume, r.text(item, "a condition"))
		}
	}
	for _, e := range r.entries(fields["durations"].Value, "calls to durations, as in {bank.*: 30s}") {
		s.Durations = append(s.Durations, CallDuration{r.event(e.Key), r.duration(r.text(e.Value, "a duration"))})
	}
	for _, item := range r.oneOrMore(fields["applies-to"].Value, "path or process name") {
		s.AppliesTo = append(s.AppliesTo, r.glob(item))
	}
	for _, item := range r.oneOrMore(fields["outcomes"].Value, "outcome") {
		if strings.EqualFold(item.Text, "all") {
			s.Outcomes = append(s.Outcomes, system.OutcomeNames[:]...)
		} else {
			s.Outcomes = append(s.Outcomes, r.choice(item, "outcome", system.OutcomeNames[:]))
		}
	}
	return s
}

func (r *reader) glob(n *node) Text {
	t := r.text(n, "a path or process name")
	if !doublestar.ValidatePattern(t.Value) {
		r.fail(t.Pos, codeValue, `%s is no valid glob; close its brackets and braces, or put \ in front of them`, cite(t.Value))
	}
	return t
}

// examples returns them in the order written.
func (r *reader) examples(n *node) []Example {
	var examples []Example
	r.fields(n, "the examples", exampleKeys)
	for _, e := range n.Entries {
		for _, run := range r.list(e.Value, "runs, as in [[A, B], [C]]") {
			if run.Kind != yamltree.List {
				r.expected(run, "a run, which is a list of its own, as in "+e.Key.Text+": [[A, B]]")
				break
			}
			examples = append(examples, r.example(run, strings.EqualFold(e.Key.Text, "holds")))
		}
	}
	return examples
}

func (r *reader) example(run *node, holds bool) Example {
	example := Example{Holds: holds, Pos: posOf(run)}
	for i, step := range run.Items {
		event := r.single(r.operandValue(step), "a step of an example")
		if len(event) > 1 || len(event) == 1 && !isOneStep(event[0]) {
			r.fail(posOf(step), codeValue, "a step of an example is one name; write an example for each of these")
		} else if len(event) == 1 && event[0].Kind == End && i < len(run.Items)-1 {
			r.fail(posOf(step), codeValue, "%v can only be the last step of a run", event)
		}
		example.Steps = append(example.Steps, event...)
	}
	return example
}

// isOneStep reports whether a selector is a name, or names with & between them.
func isOneStep(s Selector) bool {
	return s.Compound == nil || s.Kind == AllOf && !slices.ContainsFunc(s.Compound.Events, func(e Event) bool { return len(e) != 1 || e[0].Compound != nil })
}
