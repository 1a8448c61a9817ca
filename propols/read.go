package propols

import (
	"slices"
	"strings"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

// Version is the newest version of the format of rules files. A file that names
// no version is of version 1.
const Version = 1

// maxBound is the largest value under "bounds".
const maxBound = 1_000

var (
	// A file without rules is of use only if it has one of the configKeys.
	configKeys = []string{"faults", "builtins", "waivers", "wiring", "bounds", "exclude", "map", "baseline", "fail-on", "extends", "platform"}
	fileKeys   = slices.Concat([]string{"version", "name", "description", "rules", "events", "may-be-absent", "ontology", "without"}, settingKeys, configKeys[1:])
	waiverKeys = []string{"rule", "file", "activity", "reason", "expires"}
	wireKeys   = []string{"from", "to"}
	boundKeys  = []string{"instances", "compensations", "buffer"}
)

func parseYAML(path string, data []byte, checks ...string) (*File, error) {
	return readYAML(path, data, false, checks)
}

func readYAML(path string, data []byte, isPack bool, checks []string) (*File, error) {
	if len(data) > MaxSize {
		return nil, source.List{source.Errorf(path, 0, source.CodeLimit, "the file is larger than the limit of %d MB", MaxSize>>20)}
	}
	text, err := source.Decode(path, data)
	if err != nil {
		return nil, source.Diagnostics(path, err)
	}
	r := newReader(text)
	r.checks, r.isPack = checks, isPack
	root, mistakes := yamltree.Parse(text.Text)
	for _, m := range mistakes {
		r.fail(Pos(m.Pos), m.Code, "%s", m.Message)
	}
	if root.Kind == yamltree.List {
		r.fail(posOf(root), codeValue, `a rules file is a map; put "rules:" on a line above this list`)
		return nil, r.err()
	}
	return r.rulesFile(root, r.rule)
}

// rulesFile reads a whole file, with the function given for each of its rules.
func (r *reader) rulesFile(root *node, readRule func(*node) *Rule) (*File, error) {
	var fields map[string]yamltree.Entry
	if root.Kind != yamltree.Null {
		fields = r.fields(root, "a rules file", fileKeys)
	}
	if v := fields["version"].Value; r.integer(v, 1, 1<<30) > Version {
		r.mistakes = nil // its keys may be right
		r.fail(posOf(v), codeValue, "this release reads rules files up to version %d; install a newer one", Version)
		return nil, r.err()
	}
	r.aliasNames = map[string]bool{}
	if events := fields["events"].Value; events != nil {
		for _, e := range events.Entries {
			r.aliasNames[e.Key.Text] = true
		}
	}
	f := &File{
		Path: r.file.Path, Name: r.prose(fields["name"].Value), Description: r.prose(fields["description"].Value),
		Settings: r.settings(fields), Events: r.aliases(fields["events"].Value), Builtins: r.builtins(fields["builtins"].Value),
		Wiring: r.wiring(fields["wiring"].Value), Bounds: r.bounds(fields["bounds"].Value),
		Ontology: r.text(fields["ontology"].Value, "the path of an ontology"),
		Baseline: r.text(fields["baseline"].Value, "the path of a baseline"),
		FailOn:   Severity(r.choice(fields["fail-on"].Value, "severity", append(slices.Clone(severities), "never"))),
		Platform: r.choice(fields["platform"].Value, "platform", Platforms),
	}
	if n := fields["extends"].Value; !isEmpty(n) {
		for _, item := range r.oneOrMore(n, "rule pack") {
			f.Extends = append(f.Extends, r.text(item, "the name or path of a rule pack"))
		}
	}
	if n := fields["without"].Value; !isEmpty(n) {
		for _, item := range r.oneOrMore(n, "rule") {
			f.Without = append(f.Without, r.text(item, "the name of a rule"))
		}
	}
	if n := fields["exclude"].Value; !isEmpty(n) {
		for _, item := range r.oneOrMore(n, "glob") {
			f.Exclude = append(f.Exclude, r.glob(item))
		}
	}
	for _, e := range r.entries(fields["map"].Value, `prefixes to folders, as in "oramds:/apps": ../mds/apps`) {
		f.Map = append(f.Map, Mapping{r.text(e.Key, "a prefix").Value, r.text(e.Value, "a folder")})
	}
	if n := fields["may-be-absent"].Value; !isEmpty(n) {
		f.MayBeAbsent = r.event(n)
	}
	for _, n := range r.list(fields["waivers"].Value, "waivers") {
		f.Waivers = append(f.Waivers, r.waiver(n))
	}
	lines := map[string]int{}
	for _, n := range r.list(fields["rules"].Value, `rules, each after a "- "`) {
		rule := readRule(n)
		if line, repeated := lines[rule.Name]; repeated && rule.Name != "" {
			r.repeated(rule.Pos, "the name", rule.Name, line)
		}
		lines[rule.Name], f.Rules = rule.Pos.Line, append(f.Rules, rule)
	}
	if len(f.Rules) == 0 && (!r.isPack || len(fields) == 0) && !configures(root) && len(r.mistakes) == 0 {
		r.fail(posOf(root), codeNoRules, `the file has no rules; list them under "rules:", as in "- Pay Precedes Ship"`)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return f, nil
}

// configures reports whether a file has an effect even without rules.
func configures(root *node) bool {
	return slices.ContainsFunc(root.Entries, func(e yamltree.Entry) bool {
		return spelling(e.Key.Text, configKeys) != "" && !isEmpty(e.Value)
	})
}

func (r *reader) aliases(n *node) []Alias {
	var aliases []Alias
	for _, e := range r.entries(n, "names to events") {
		name := r.text(e.Key, "a name")
		if strings.ContainsAny(name.Value, `*:|"`) {
			r.fail(name.Pos, codeValue, `the name of an alias cannot contain * : | or "`)
		}
		aliases = append(aliases, Alias{name.Value, r.event(e.Value), name.Pos})
	}
	r.rejectCycles(aliases)
	return aliases
}

// rejectCycles reports aliases that stand for themselves. They could expand to
// nothing, and so make a rule true.
func (r *reader) rejectCycles(aliases []Alias) {
	events, open := map[string]Event{}, map[string]bool{}
	for _, a := range aliases {
		events[a.Name] = a.Event
	}
	var visit func(name string)
	visit = func(name string) {
		event := events[name]
		delete(events, name)
		open[name] = true
		for s := range event.Simple() {
			if s.Kind == Bare && open[s.Name] {
				r.fail(s.Pos, codeCycle, "the alias %s stands for itself; for a step of that name, write its kind in front, as in %v",
					cite(s.Name), Selector{Kind: Activity, Name: s.Name})
			} else if s.Kind == Bare {
				visit(s.Name)
			}
		}
		delete(open, name)
	}
	for _, a := range aliases {
		visit(a.Name)
	}
}

func (r *reader) builtins(n *node) map[string]Severity {
	var builtins map[string]Severity
	for _, e := range r.entries(n, "built-in checks to severities") {
		key := *e.Key
		key.Text = strings.TrimPrefix(key.Text, builtinPrefix)
		name := key.Text
		if r.checks != nil {
			name = r.choice(&key, "built-in check", r.checks)
		}
		if _, repeated := builtins[name]; repeated && name != "" {
			r.fail(posOf(e.Key), codeDuplicate, "the check %q already has a severity", name)
		}
		if builtins == nil {
			builtins = map[string]Severity{}
		}
		builtins[name] = Severity(r.choice(e.Value, "severity", append(slices.Clone(severities), string(Off))))
	}
	return builtins
}

func (r *reader) waiver(n *node) Waiver {
	fields := r.fields(n, "a waiver", waiverKeys)
	r.require(n, "a waiver", fields, "rule", "reason", "expires")
	rule := r.text(fields["rule"].Value, "the name of a rule")
	if check, ok := strings.CutPrefix(rule.Value, builtinPrefix); ok && r.checks != nil && !slices.Contains(r.checks, check) {
		r.fail(rule.Pos, codeValue, "%s is no built-in check; %s", cite(check), advise(check, r.checks))
	}
	w := Waiver{
		Rule: rule.Value, File: r.glob(fields["file"].Value).Value, Pos: posOf(n),
		Activity: r.text(fields["activity"].Value, "the name of an activity").Value,
		Reason:   r.text(fields["reason"].Value, "a reason").Value,
	}
	if date := r.text(fields["expires"].Value, "a date"); date.Value != "" {
		var err error
		w.Expires, err = time.Parse(time.DateOnly, date.Value)
		if err != nil {
			r.fail(date.Pos, codeValue, "%s is no date; write year-month-day, as in 2030-12-31", cite(date.Value))
		}
	}
	return w
}

// wiring reads a map from one end to the other, or a list of maps with both.
func (r *reader) wiring(n *node) []Wire {
	var ends []yamltree.Entry
	if n == nil || n.Kind != yamltree.List {
		ends = r.entries(n, "one partner link to another, as in Shop.bank: Bank.client")
	} else {
		for _, item := range n.Items {
			fields := r.fields(item, "a wire", wireKeys)
			r.require(item, "a wire", fields, wireKeys...)
			ends = append(ends, yamltree.Entry{Key: fields["from"].Value, Value: fields["to"].Value})
		}
	}
	var wires []Wire
	for _, e := range ends {
		wire := Wire{From: r.wireEnd(e.Key)}
		if e.Value != nil && strings.EqualFold(e.Value.Text, "none") {
			wire.To.Pos = posOf(e.Value)
		} else {
			wire.To = r.wireEnd(e.Value)
		}
		wires = append(wires, wire)
	}
	return wires
}

func (r *reader) wireEnd(n *node) Text {
	t := r.text(n, "Process.partnerLink")
	if t.Value != "" && !strings.Contains(strings.Trim(t.Value, "."), ".") {
		r.expected(n, "Process.partnerLink")
	}
	return t
}

func (r *reader) bounds(n *node) Bounds {
	if n == nil {
		return Bounds{}
	}
	fields := r.fields(n, "the bounds", boundKeys)
	bound := func(key string) int { return r.integer(fields[key].Value, 1, maxBound) }
	return Bounds{Instances: bound("instances"), Compensations: bound("compensations"), Buffer: bound("buffer")}
}
