// Package propols is the rule language: it reads YAML, sentences and OWL into
// one tree, and writes that tree back in each of them and in plain English.
//
// It knows nothing of processes, so names are kept as written.
package propols

import "time"

// A File is a rules file.
type File struct {
	// Path is the path under which the file was read. Globs and other paths are
	// relative to its folder.
	Path        string
	Name        string
	Description string
	// Extends lists the rule packs that it takes in, by name or by path. This package reads none of them.
	Extends []Text
	// Without names the rules of those packs that it leaves out.
	Without []Text
	// Platform says whose semantics of BPMN applies: one of [Platforms], or "".
	Platform string
	// Settings are the defaults of the rules.
	Settings
	// Events are the aliases, in the order written. See [File.Expand].
	Events []Alias
	// MayBeAbsent lists the selectors that need not match anything.
	MayBeAbsent []Selector
	// Builtins gives built-in checks, named without "builtin/", another severity.
	Builtins map[string]Severity
	Waivers  []Waiver
	Wiring   []Wire
	Bounds   Bounds
	// Exclude lists globs of the files and folders that are not checked.
	Exclude []Text
	// Map says where imports lie.
	Map []Mapping
	// Baseline is the path of a file of known findings, as written.
	Baseline Text
	// FailOn is the lowest severity that fails a check, or "never".
	FailOn Severity
	// Ontology is the path of a domain ontology as written, if there is one.
	Ontology Text
	// Concepts is that ontology. Only [Load] fills it in.
	Concepts *Ontology
	Rules    []*Rule
}

// A Mapping names the folder of the imports whose location starts with a prefix.
type Mapping struct {
	Prefix string
	Folder Text
}

// Text is a string and where it was written.
type Text struct {
	Value string
	Pos   Pos
}

// Settings can stand on a file or on a rule. A zero field is not set.
type Settings struct {
	// AppliesTo lists globs of paths and of process names.
	AppliesTo []Text
	// AppliesIf leaves out the processes that do not contain this event.
	AppliesIf Event
	// Faults is "auto", "none", "expected" or "all".
	Faults string
	// Outcomes lists how the runs to be judged end: "completed", "handled",
	// "faulted", "exited", "stuck" or "endless".
	Outcomes []string
	// Unless leaves out the runs with this event.
	Unless Event
	// NeverFails names the calls that are taken to succeed.
	NeverFails Event
	// Assume lists conditions, unparsed, that are taken to be true whenever they are evaluated.
	Assume []Text
	// Durations say how long calls take at most, in the order written.
	Durations []CallDuration
}

// Platforms are the values of the key "platform".
var Platforms = []string{"standard", "camunda7", "camunda8", "flowable", "oracle"}

// A CallDuration is the longest time that some calls take.
type CallDuration struct {
	Calls   Event
	Longest Duration
}

// An Alias gives an event a name.
type Alias struct {
	Name  string
	Event Event
	Pos   Pos
}

// Severity says how much a violation matters.
type Severity string

// The severities. Only a built-in check can be Off.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
	Off     Severity = "off"
)

// A Rule is one entry under "rules".
type Rule struct {
	// Name is unique in the file. A rule written without one is named by its sentence.
	Name        string
	Description string
	// Severity is Error unless the file says otherwise.
	Severity Severity
	// Settings holds only what is written on the rule itself.
	Settings
	// Given is an XPath condition on the data of the runs to be judged, unparsed.
	Given Text
	// ForEach lists the variables, each with the event whose names it takes. The rule's names keep "${x}" as written.
	ForEach []Alias
	// Expr is the rule's tree. It is nil if the rule is the unparsed formula CTL.
	Expr     *Expr
	CTL      Text
	Examples []Example
	Pos      Pos
}

// An Example is a run of which its author says whether it keeps the rule.
type Example struct {
	Holds bool
	// Steps has one selector a step, as written: "end:completed" is not added.
	Steps []Selector
	Pos   Pos
}

// A Waiver accepts known violations of a rule for a stated reason.
type Waiver struct {
	// Rule is the name of a rule, or of a built-in check with its "builtin/".
	Rule string
	// File is a glob of paths, and Activity the name of an offending activity.
	// An empty one does not restrict the waiver.
	File, Activity string
	Reason         string
	// Expires is the start, in UTC, of the last day on which the waiver applies.
	Expires time.Time
	Pos     Pos
}

// Expired reports whether the date of now, in its own time zone, is past the
// waiver's last day.
func (w Waiver) Expired(now time.Time) bool {
	year, month, day := now.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).After(w.Expires)
}

// A Wire connects two partner links of a composition. Each is written
// "Process.partnerLink" and kept whole, since both names may contain dots.
type Wire struct {
	From Text
	// To has an empty Value if From is wired to "none" and faces the environment.
	To Text
}

// Bounds overrides the bounds of the model. A zero field is not set.
type Bounds struct {
	Instances     int // concurrent instances of an event handler, a loop body or a process
	Compensations int // completed instances of one scope that are remembered one by one
	Buffer        int // messages in transit on one wire
}

// Expand replaces the aliases in an event, however deeply they nest, by what
// they stand for. Each alias is expanded once.
func (f *File) Expand(event Event) Event {
	return f.expand(event, map[*Compound]*Compound{})
}

func (f *File) expand(event Event, done map[*Compound]*Compound) Event {
	var expanded Event
	seen := map[string]bool{}
	var visit func(Event)
	visit = func(event Event) {
		for _, s := range event {
			if s.Compound != nil && done[s.Compound] == nil {
				c := &Compound{}
				for _, operand := range s.Compound.Events {
					c.Events = append(c.Events, f.expand(operand, done))
				}
				done[s.Compound] = c
			}
			s.Compound = done[s.Compound]
			if alias := f.alias(s); alias == nil {
				expanded = append(expanded, s)
			} else if !seen[s.Name] {
				seen[s.Name] = true
				visit(alias.Event)
			}
		}
	}
	visit(event)
	return expanded
}

// alias returns the alias that s names, or nil.
func (f *File) alias(s Selector) *Alias {
	for i := range f.Events {
		if s.Kind == Bare && f.Events[i].Name == s.Name {
			return &f.Events[i]
		}
	}
	return nil
}
