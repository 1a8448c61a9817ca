package session

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/rules/sample"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A book is a rules file that has been read.
type book struct {
	*propols.File
	// err says why it cannot be used.
	err     error
	finder  *finder
	exclude discover.Excludes
	folder  string
	aliases map[string]propols.Event
	lines   []string // of its text, to quote from
	rules   []*Rule  // those that are selected and usable
	// broaderThan is filled by relateConcepts.
	broaderThan map[string][]string
}

// A Rule is one of the user's rules, with the settings that it takes from its file.
type Rule struct {
	*propols.Rule
	// Formula is set for a CTL rule.
	Formula *ctl.Formula

	book     *book
	settings propols.Settings
	// mentions are the names in its patterns or formula and in unless:, and
	// conditions those in applies-if:.
	mentions, conditions []*mention
	// disputed is set if it disagrees with its examples, or has a near miss for a name. It then has no result.
	disputed bool
	// caveats are the warnings about its names.
	caveats []string
}

func newBook(path string, f *finder) *book {
	return &book{File: &propols.File{Path: path}, folder: filepath.Dir(path), finder: f, aliases: map[string]propols.Event{}}
}

func (b *book) read(f RulesFile, root string) (err error) {
	defer Guard(f.Path, &err)
	if f.Text == nil {
		if err := confined(root, f.Path); err != nil {
			return err
		}
		f.Text, err = source.ReadFile(f.Path, source.MaxSize)
		if err != nil {
			return err
		}
	}
	parsed, err := propols.Parse(f.Path, f.Text)
	if err != nil {
		return err
	}
	b.File = parsed
	if decoded, err := source.Decode(f.Path, f.Text); err == nil { // without it, errors only lack their excerpt
		b.lines = strings.Split(decoded.Text, "\n")
	}
	for _, alias := range b.Events {
		b.aliases[alias.Name] = alias.Event
	}
	if err := b.readPaths(); err != nil {
		return err
	}
	return b.loadOntology(root)
}

// confined refuses a file that lies outside the root, if there is one.
func confined(root, file string) error {
	if _, err := os.Stat(file); err == nil && !source.Within(root, file) {
		return source.Errorf(file, 0, source.CodeUnreadable, "it lies outside the folder %s", root)
	}
	return nil
}

// checkSelection refuses a selected name that is no rule's.
func checkSelection(books []*book, only []string, report *Report) {
	for _, name := range only {
		guess, found := names.NewGuess(name), false
		for _, b := range books {
			for _, r := range b.Rules {
				found = found || r.Name == name
				guess.Consider(r.Name, r.Name)
			}
		}
		if !found {
			report.AddError("", source.Errorf("", 0, "unknown-rule", "there is no rule named %q%s", name, didYouMean(guess)))
		}
	}
}

func didYouMean(g *names.Guess) string {
	switch {
	case g.Best == "":
		return ""
	case strings.Contains(g.Best, `"`):
		return "; did you mean " + g.Best + "?"
	}
	return `; did you mean "` + g.Best + `"?`
}

func (b *book) prepare(only []string, report *Report) {
	for _, written := range b.Rules {
		if len(only) > 0 && !slices.Contains(only, written.Name) {
			continue
		}
		r := &Rule{Rule: written, book: b, settings: inherit(written.Settings, b.Settings)}
		if err := cmp.Or(r.parseFormula(), r.parseGiven()); err != nil {
			report.AddError(b.Path, err)
			continue
		}
		r.collectMentions()
		if err := r.checkExamples(); err != nil {
			report.AddError(b.Path, err)
			r.disputed = true
		}
		b.rules = append(b.rules, r)
	}
}

func (r *Rule) parseGiven() error {
	if r.Given.Value == "" {
		return nil
	}
	r.Given.Value = propols.Straighten(r.Given.Value)
	if err := bpel.CheckCondition(r.Given.Value); err != nil {
		return r.book.errorf(r.Given.Pos, "given", "the condition is not XPath: %v", err)
	}
	return nil
}

func inherit(rule, file propols.Settings) propols.Settings {
	rule.Faults = cmp.Or(rule.Faults, file.Faults)
	if len(rule.AppliesTo) == 0 {
		rule.AppliesTo = file.AppliesTo
	}
	if rule.AppliesIf == nil {
		rule.AppliesIf = file.AppliesIf
	}
	if len(rule.Outcomes) == 0 {
		rule.Outcomes = file.Outcomes
	}
	if rule.Unless == nil {
		rule.Unless = file.Unless
	}
	return rule
}

func (r *Rule) checkExamples() error {
	var mistakes source.List
	for _, example := range r.Examples {
		if r.Expr == nil {
			return r.book.errorf(example.Pos, "example", "a CTL formula is about all runs together, so it cannot have examples")
		}
		switch holds, why := r.Sample().Judge(example.Steps); {
		case example.Holds && !holds:
			mistakes = append(mistakes, r.book.errorf(example.Pos, "example", "this example should keep the rule %q, but breaks it: %s", r.Name, why))
		case !example.Holds && holds:
			mistakes = append(mistakes, r.book.errorf(example.Pos, "example", "this example should break the rule %q, but keeps it: %s", r.Name, why))
		}
	}
	return mistakes.Err()
}

// Sample returns a pattern rule in the form that is judged without a process.
func (r *Rule) Sample() sample.Rule {
	return sample.Rule{Expr: r.Expr, Outcomes: r.settings.Outcomes, Unless: r.settings.Unless, Expand: r.book.expand}
}

// expand replaces aliases by what they stand for. A process in front of an
// alias, as in Shop/Paid, goes in front of each of its selectors.
func (b *book) expand(event propols.Event) propols.Event {
	var expanded propols.Event
	b.walk(event, "", map[string]bool{}, func(s propols.Selector) bool {
		if _, members := b.alias(s); members == nil {
			expanded = append(expanded, s)
		}
		return true
	})
	return expanded
}

// walk visits the selectors of an event and, where visit returns true, those of
// an alias after it. Each alias is entered once.
func (b *book) walk(event propols.Event, process string, seen map[string]bool, visit func(propols.Selector) bool) {
	for _, s := range event {
		s.Process = cmp.Or(s.Process, process)
		within, members := b.alias(s)
		if key := within + "/" + s.Name; visit(s) && members != nil && !seen[key] {
			seen[key] = true
			b.walk(members, within, seen, visit)
		}
	}
}

func (b *book) alias(s propols.Selector) (process string, members propols.Event) {
	if s.Kind != propols.Bare {
		return "", nil
	}
	if members, ok := b.aliases[s.Name]; ok {
		return s.Process, members
	}
	process, name, _ := strings.Cut(s.Name, "/")
	return process, b.aliases[name]
}

func (b *book) errorf(pos propols.Pos, code, format string, args ...any) *source.Diagnostic {
	d := source.Errorf(b.Path, pos.Line, code, format, args...)
	d.Column, d.Length = pos.Column, pos.Length
	if pos.Line > 0 && pos.Line <= len(b.lines) {
		d.Source = b.lines[pos.Line-1]
	}
	return d
}
