package session

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// maxSuggestions is for how many unknown names every known one is compared.
const maxSuggestions = 25

// checkSpelling reports the names and the entries of applies-to that match
// nothing, neither in the files that were checked nor in their neighbours.
func (c *session) checkSpelling(ctx context.Context, checked []string, infos []*system.Info) {
	for _, b := range c.books {
		known, idle := slices.DeleteFunc(slices.Clone(infos), func(info *system.Info) bool { return !c.opts.Compose && !b.governs(info.File) }), c.idle(b)
		if c.hasDoubts(b) {
			known = append(known, c.askNeighbours(ctx, b, checked)...)
		}
		if ctx.Err() != nil {
			return
		}
		s := speller{session: c, book: b, infos: known, said: map[propols.Selector]bool{}}
		s.entries()
		for _, r := range b.rules {
			s.rule(r)
		}
		if len(idle) > 0 && len(c.report.Errors) == 0 {
			s.warnOfIdle(idle)
		}
	}
}

// idle lists the rules that apply to none of the processes seen so far.
func (c *session) idle(b *book) []*Rule {
	return slices.DeleteFunc(slices.Clone(b.rules), func(r *Rule) bool {
		_, applied := c.seen.rules.Load(r)
		return applied
	})
}

// unknown lists the names that a rule needs at least so much and lacks.
func (c *session) unknown(r *Rule, least need) []*mention {
	if c.opts.AllowUnknownEvents {
		return nil
	}
	return c.seen.missing(r, least)
}

// unmatched lists the entries of applies-to that have covered no process.
func (c *session) unmatched(b *book) []*propols.Text {
	list := c.seen.unmatched(b.AppliesTo)
	for _, r := range b.rules {
		list = append(list, c.seen.unmatched(r.AppliesTo)...)
	}
	return list
}

func (c *session) hasDoubts(b *book) bool {
	return len(c.unmatched(b)) > 0 || slices.ContainsFunc(b.rules, func(r *Rule) bool { return len(c.unknown(r, expected)) > 0 })
}

// askNeighbours reads the other processes under the rules file's folder, until
// no doubt is left. One that cannot be read is not being checked, so it is no error.
// Neither an excluded file nor a copy of a checked process is asked: it may be
// stale, and have a name that the real process has lost.
func (c *session) askNeighbours(ctx context.Context, b *book, checked []string) []*system.Info {
	done, originals := map[string]bool{}, map[member]bool{}
	for _, file := range checked {
		done[discover.Real(file)] = true
	}
	for _, info := range c.infos() {
		originals[member{filepath.Base(info.File), info.Name}] = true
	}
	files, _ := discover.Files(c.neighbourhood(b), nil)
	files = slices.DeleteFunc(files, func(file string) bool { return c.isOutside(file) || done[discover.Real(file)] })
	meet := func(m member) {
		c.seen.applies(b, b.AppliesTo, []member{m})
		for _, r := range b.rules {
			c.seen.applies(b, r.AppliesTo, []member{m})
		}
	}
	for _, file := range files {
		meet(member{file: file})
	}
	files = slices.DeleteFunc(files, func(file string) bool { return c.isExcluded(file) || c.exclude.Covers(b.folder, file) })
	infos := make([]*system.Info, len(files))
	c.each(ctx, len(files), func(i int) {
		if !c.hasDoubts(b) {
			return
		}
		if s, err := c.read(files[i]); err == nil && !originals[member{filepath.Base(files[i]), s.members[0].name}] {
			meet(s.members[0])
			for _, r := range b.rules {
				if c.seen.look(r, s) {
					infos[i] = s.Model.Info()
				}
			}
		}
	})
	return slices.DeleteFunc(infos, func(info *system.Info) bool { return info == nil })
}

// neighbourhood is the rules file's folder, and those outside it that applies-to names.
func (c *session) neighbourhood(b *book) []string {
	folders := []string{b.folder}
	entries := slices.Clone(b.AppliesTo)
	for _, r := range b.rules {
		entries = append(entries, r.AppliesTo...)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Value, "../") {
			base, _ := doublestar.SplitPattern(entry.Value)
			folders = append(folders, filepath.Join(b.folder, base))
		}
	}
	return folders
}

// A speller words the mistakes of one rules file.
type speller struct {
	*session
	book    *book
	infos   []*system.Info
	indexes []*names.Index
	said    map[propols.Selector]bool
	guesses int
}

func (s *speller) entries() {
	for _, entry := range s.unmatched(s.book) {
		guess := names.NewGuess(entry.Value)
		for _, info := range s.infos {
			file := discover.Relative(s.book.folder, info.File)
			folder := filepath.ToSlash(filepath.Dir(file)) + "/**"
			for _, candidate := range []string{info.Name, file, folder} {
				guess.Consider(candidate, candidate)
			}
		}
		s.report.AddError(s.book.Path, s.book.errorf(entry.Pos, "applies-to",
			"applies-to: %q matches no process, by name or by its path from this file%s", entry.Value, didYouMean(guess)))
	}
}

func (s *speller) rule(r *Rule) {
	unknown := s.unknown(r, expected)
	// A name in an alias is in one place, and is an error if any use makes it one.
	slices.SortStableFunc(unknown, func(a, b *mention) int { return int(b.need) - int(a.need) })
	for _, m := range unknown {
		advice := ""
		if m.need == expected {
			if meant := s.nearMiss(m.Selector); meant != "" {
				m.need, r.disputed = required, true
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
			s.report.AddError(s.book.Path, s.book.errorf(m.Pos, "unknown-event", "%s%s", text, advice))
			continue
		}
		text += ", so it never happens" + advice
		s.report.Warnings = append(s.report.Warnings, *s.book.errorf(m.Pos, "unknown-event", "%s", text))
		r.caveats = append(r.caveats, text)
	}
}

func (s *speller) models() []*names.Index {
	for _, info := range s.infos[len(s.indexes):] {
		s.indexes = append(s.indexes, names.New(info, s.book.broader))
	}
	return s.indexes
}

// nearMiss returns the alias or selector that an unknown one is a slip for, or "".
func (s *speller) nearMiss(unknown propols.Selector) string {
	for _, alias := range s.book.Events {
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
	s.report.Warnings = append(s.report.Warnings, *s.book.errorf(rules[0].Pos, "unused-rule", "%s to none of the processes that were checked", text))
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
		for _, alias := range s.book.Events {
			guess.Consider(alias.Name, alias.Name)
		}
		for _, index := range s.models() {
			index.Suggest(unknown, guess)
		}
	}
	if guess.Best == "" || guess.Best == unknown.String() {
		return `; "bpelcheck events" lists the names, and may-be-absent: allows this one`
	}
	return didYouMean(guess)
}
