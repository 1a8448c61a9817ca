package rules

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// maxSuggestions is for how many unknown names every known one is compared.
const maxSuggestions = 25

// CheckSpelling reports the names and the entries of applies-to that match
// nothing, neither in the files that were checked nor in their neighbours,
// which are asked for only if something is still unmatched.
func (set *Set) CheckSpelling(ctx context.Context, infos []*system.Info, report *result.Report, neighbours func(*File) []*system.Info) {
	said := map[*File]map[propols.Selector]bool{} // a file and its packs share names
	for _, f := range set.Files {
		host := cmp.Or(f.host, f)
		if said[host] == nil {
			said[host] = map[propols.Selector]bool{}
		}
		known := slices.DeleteFunc(slices.Clone(infos), func(info *system.Info) bool { return !set.opts.Compose && !f.Governs(info.File) })
		idle := set.idle(f)
		if set.HasUnmatched(f) {
			known = append(known, neighbours(f)...)
		}
		if ctx.Err() != nil {
			return
		}
		s := speller{Set: set, report: report, file: f, infos: known, said: said[host]}
		s.entries()
		for _, r := range f.rules {
			s.rule(r)
		}
		if len(idle) > 0 && len(report.Errors) == 0 {
			s.warnOfIdle(idle)
		}
	}
}

// idle lists the rules that apply to none of the processes seen so far.
func (set *Set) idle(f *File) []*Rule {
	return slices.DeleteFunc(slices.Clone(f.rules), func(r *Rule) bool {
		_, applied := set.usage.rules.Load(r)
		return applied
	})
}

// unknown lists the names that a rule needs at least so much and lacks.
func (set *Set) unknown(r *Rule, least need) []*mention {
	if set.opts.AllowUnknownEvents {
		return nil
	}
	return set.usage.missing(r, least)
}

// unmatched lists the entries of applies-to that have covered no process.
func (set *Set) unmatched(f *File) []*propols.Text {
	list := set.usage.unmatched(f.AppliesTo)
	for _, r := range f.rules {
		list = append(list, set.usage.unmatched(r.AppliesTo)...)
	}
	return list
}

// NoteProcess records which entries of applies-to cover a process that is not checked.
func (set *Set) NoteProcess(f *File, m Member) {
	set.usage.applies(f, f.AppliesTo, []Member{m})
	for _, r := range f.rules {
		set.usage.applies(f, r.AppliesTo, []Member{m})
	}
}

// NoteNames records which names a process has that is not checked, and reports
// whether any rule of the file applies to it.
func (set *Set) NoteNames(f *File, s *Subject) (applies bool) {
	set.NoteProcess(f, s.Members[0])
	for _, r := range f.rules {
		applies = set.usage.observe(r, s) || applies
	}
	return applies
}

// HasUnmatched reports whether a name or an entry of applies-to has matched nothing yet.
func (set *Set) HasUnmatched(f *File) bool {
	return len(set.unmatched(f)) > 0 || slices.ContainsFunc(f.rules, func(r *Rule) bool { return len(set.unknown(r, expected)) > 0 })
}

// Neighbourhood is the rules file's folder, and those outside it that applies-to names.
func (f *File) Neighbourhood() []string {
	folders := []string{f.home()}
	entries := slices.Clone(f.AppliesTo)
	for _, r := range f.rules {
		entries = append(entries, r.AppliesTo...)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Value, "../") {
			base, _ := doublestar.SplitPattern(entry.Value)
			folders = append(folders, filepath.Join(f.Folder, base))
		}
	}
	return folders
}

// A speller words the mistakes of one rules file.
type speller struct {
	*Set
	report  *result.Report
	file    *File
	infos   []*system.Info
	indexes []*names.Index
	said    map[propols.Selector]bool
	guesses int
}

func (s *speller) entries() {
	for _, entry := range s.unmatched(s.file) {
		guess := names.NewGuess(entry.Value)
		for _, info := range s.infos {
			file := discover.Relative(s.file.Folder, info.File)
			folder := filepath.ToSlash(filepath.Dir(file)) + "/**"
			for _, candidate := range []string{info.Name, file, folder} {
				guess.Consider(candidate, candidate)
			}
		}
		s.report.AddError(s.file.Path, s.file.Errorf(entry.Pos, "applies-to",
			"applies-to: %q matches no process, by name or by its path from this file%s", entry.Value, didYouMean(guess)))
	}
}

func (s *speller) rule(r *Rule) {
	unknown := s.unknown(r, expected)
	// A name in an alias is in one place, and is an error if any use makes it one.
	slices.SortStableFunc(unknown, func(a, b *mention) int { return int(b.need) - int(a.need) })
	for _, m := range unknown {
		if m.Kind == assumed {
			s.warnOfAssumption(m)
			continue
		}
		advice := ""
		if m.need == expected {
			if meant := s.nearMiss(m.Selector); meant != "" {
				m.need, r.Disputed = required, true
				advice = didYouMean(&names.Guess{Best: meant}) + " If not, list it under may-be-absent:"
			}
		}
		repeated := s.said[m.Selector]
		s.said[m.Selector] = repeated || m.need == required
		if repeated {
			continue
		}
		text := fmt.Sprintf("nothing in the processes matches %s", quoted(m.Selector))
		if advice == "" {
			advice = s.advice(m.Selector)
		}
		if m.need == required {
			s.report.AddError(s.file.Path, m.file.Errorf(m.Pos, "unknown-event", "%s%s", text, advice))
			continue
		}
		text += ", so it never happens" + advice
		s.warn(m.file.Errorf(m.Pos, "unknown-event", "%s", text))
		r.Warnings = append(r.Warnings, text)
	}
}

func (s *speller) warnOfAssumption(m *mention) {
	s.warn(m.file.Errorf(m.Pos, "assume", "no process has a condition that this settles, so it changes nothing; \"bpelcheck events\" lists them as when:"))
}

// warn says a thing once, though several rules may share a name.
func (s *speller) warn(d *source.Diagnostic) {
	if !slices.ContainsFunc(s.report.Warnings, func(w source.Diagnostic) bool { return w.Error() == d.Error() }) {
		s.report.Warnings = append(s.report.Warnings, *d)
	}
}

func (s *speller) models() []*names.Index {
	for _, info := range s.infos[len(s.indexes):] {
		s.indexes = append(s.indexes, names.New(info, s.file.broader))
	}
	return s.indexes
}

// nearMiss returns the alias or selector that an unknown one is a slip for, or "".
func (s *speller) nearMiss(unknown propols.Selector) string {
	for _, alias := range s.file.Events {
		stands := slices.ContainsFunc(alias.Event, func(member propols.Selector) bool { return member.Name == unknown.Name })
		if unknown.Kind == propols.Bare && !stands && !names.IsWild(unknown) && names.IsSlip(unknown.Name, alias.Name) {
			return alias.Name
		}
	}
	for _, index := range s.models() {
		if meant := index.NearMiss(unknown); meant != "" {
			return meant
		}
	}
	return ""
}

func (s *speller) warnOfIdle(rules []*Rule) {
	text := fmt.Sprintf("the rule %q applies", rules[0].Name)
	if len(rules) > 1 {
		text = fmt.Sprintf("%d rules, the first of them %q, apply", len(rules), rules[0].Name)
	}
	s.report.Warnings = append(s.report.Warnings, *s.file.Errorf(rules[0].Pos, "unused-rule", "%s to none of the processes that were checked", text))
}

func quoted(s propols.Selector) string {
	switch text := s.String(); {
	case s.Kind == names.Place || s.Kind == names.Transition:
		return fmt.Sprintf("the %s %q", s.Kind, s.Name)
	case strings.Contains(text, `"`):
		return text
	default:
		return `"` + text + `"`
	}
}

func (s *speller) advice(unknown propols.Selector) string {
	guess := names.NewGuess(unknown.Name)
	s.guesses++
	if s.guesses <= maxSuggestions {
		for _, alias := range s.file.Events {
			guess.Consider(alias.Name, alias.Name)
		}
		for _, index := range s.models() {
			index.Suggest(unknown, guess)
		}
	}
	if guess.Best == "" || guess.Best == unknown.String() {
		return "; " + s.whereNamesAre() + ", and may-be-absent: allows this one"
	}
	return didYouMean(guess)
}

// whereNamesAre points to the command that lists names, or lists those of a log, which it does not read.
func (s *speller) whereNamesAre() string {
	const shown = 30
	if len(s.infos) == 0 || s.infos[0].Language != system.Log {
		return `"bpelcheck events" lists the names`
	}
	var titles []string
	for _, step := range s.infos[0].Steps {
		if step.IsRequest() && len(titles) < shown && !slices.Contains(titles, `"`+step.At.Title()+`"`) {
			titles = append(titles, `"`+step.At.Title()+`"`)
		}
	}
	return "the log has names such as " + strings.Join(titles, ", ")
}
