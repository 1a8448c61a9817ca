package rules

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A mention is a selector, other than an alias, that a rule uses.
type mention struct {
	propols.Selector
	// file is where it is written.
	file *File
	need need
	// found is set once it has matched in a process that the rule applies to.
	found atomic.Bool
}

// A need says what follows if a name matches nothing.
type need uint8

const (
	optional need = iota // nothing
	expected             // a warning, or an error for a near miss
	required             // an error
)

func (r *Rule) collectMentions() {
	for p := range r.Expr.Patterns() {
		for i, event := range p.Events() {
			if i == 0 && p.Kind == patterns.Absent {
				r.mentions = append(r.mentions, r.file.mentions(event, expected, r)...)
			} else {
				r.mentions = append(r.mentions, r.file.mentions(event, required, r)...)
			}
		}
	}
	if r.Formula != nil {
		r.mentions = r.file.mentions(r.atoms(), required, r)
	} else {
		r.mentions = append(r.mentions, r.owner(r.Unless, r.file.Unless).mentions(r.settings.Unless, required, r)...)
	}
	for _, v := range r.ForEach {
		r.mentions = append(r.mentions, r.file.mentions(v.Event, required, nil)...)
	}
	r.mentions = append(r.mentions, r.file.grantedBy(r.Settings, r)...)
	for _, member := range cmp.Or(r.file.host, r.file).family() {
		r.mentions = append(r.mentions, member.granted...)
	}
	r.conditions = r.owner(r.AppliesIf, r.file.AppliesIf).mentions(r.settings.AppliesIf, required, nil)
}

// owner returns the file in which a setting is written, given what the rule and its own file say.
func (r *Rule) owner(ofRule, ofFile propols.Event) *File {
	if ofRule == nil && ofFile == nil {
		return cmp.Or(r.file.host, r.file)
	}
	return r.file
}

// grantedBy lists the names in what some settings take for granted. Only a misspelt
// duration can make a rule pass. r is nil for those of a file.
func (f *File) grantedBy(s propols.Settings, r *Rule) []*mention {
	list := f.mentions(s.NeverFails, expected, r)
	for _, condition := range s.Assume {
		list = append(list, &mention{Selector: assumption(condition), file: f, need: expected})
	}
	for _, d := range s.Durations {
		list = append(list, f.mentions(d.Calls, required, r)...)
	}
	return list
}

// mentions lists the names in an event, which may use the variables of r unless that is nil.
func (f *File) mentions(event propols.Event, n need, r *Rule) []*mention {
	var list []*mention
	add := func(s propols.Selector, n need) {
		file := cmp.Or(f.origins[origin(s)], f)
		if file.builtIn != nil { // the user cannot have misspelt it
			n = optional
		}
		list = append(list, &mention{Selector: s, file: file, need: n})
	}
	f.walk(event, "", map[occurrence]bool{}, func(s propols.Selector) bool {
		_, members := f.alias(s)
		switch {
		case s.Compound != nil:
		case f.mayBeAbsent(s), s.Kind == propols.OfKind, s.Kind == propols.Recovery && s.Name == "*", r != nil && r.hasVariable(s):
			for _, member := range f.simple(propols.Event{s}) {
				add(member, optional)
			}
			return false
		case members != nil:
		case s.Kind == propols.End: // every model has the same ones
			add(s, required)
		default:
			add(s, n)
		}
		return true
	})
	return list
}

func (f *File) mayBeAbsent(s propols.Selector) bool {
	return slices.ContainsFunc(f.mayLack, func(allowed propols.Selector) bool {
		return (allowed.Kind == s.Kind || allowed.Kind == propols.Bare || s.Kind == propols.Bare) && names.Glob(names.Fold(allowed.Name), names.Fold(s.Name))
	})
}

// A usage records which entries of applies-to, and which rules, have met a
// process. It is safe for concurrent use.
type usage struct {
	entries sync.Map // of *propols.Text
	rules   sync.Map // of *Rule
}

// applies reports whether the entries of an applies-to cover one of the members.
func (u *usage) applies(f *File, entries []propols.Text, members []Member) bool {
	members = slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return !f.Governs(m.File) })
	covered := false
	for _, m := range members {
		taken, leftOut := !slices.ContainsFunc(entries, takesIn), false
		for i, entry := range entries {
			if f.Covers(strings.TrimPrefix(entry.Value, "!"), m) {
				u.entries.Store(&entries[i], true)
				taken, leftOut = taken || takesIn(entry), leftOut || !takesIn(entry)
			}
		}
		covered = covered || taken && !leftOut
	}
	return covered
}

// takesIn is false for an entry of applies-to that leaves processes out.
func takesIn(entry propols.Text) bool { return !strings.HasPrefix(entry.Value, "!") }

// Covers reports whether a glob matches the member's name, or its path from the rules file.
func (f *File) Covers(glob string, m Member) bool {
	if m.Name != "" && !strings.Contains(glob, "/") && names.Glob(glob, m.Name) {
		return true
	}
	glob = path.Clean(filepath.ToSlash(glob))
	switch {
	case glob == ".":
		glob = "**"
	case filepath.IsAbs(glob):
		return discover.Matches(glob, filepath.ToSlash(discover.Real(m.File)))
	}
	return discover.Matches(glob, discover.Relative(f.Folder, m.File)) ||
		discover.Matches(glob, discover.Relative(discover.Real(f.Folder), discover.Real(m.File)))
}

// observe notes which of the rule's names the subject has, and reports whether the rule applies to it.
func (u *usage) observe(r *Rule, s *Subject) bool {
	if !u.applies(r.scope, r.settings.AppliesTo, s.Members) {
		return false
	}
	resolver := s.resolver(r.file)
	for _, m := range slices.Concat(r.mentions, r.conditions) {
		if resolver.find(m.Selector).Written {
			m.found.Store(true)
		}
	}
	if r.settings.AppliesIf != nil && !resolver.contains(r.settings.AppliesIf) {
		return false
	}
	u.rules.Store(r, true)
	return true
}

// missing lists the names that the rule needs at least so much and that have
// not been found. Those of a rule that applies nowhere cannot be judged.
func (u *usage) missing(r *Rule, least need) []*mention {
	list := slices.Clone(r.conditions)
	if _, applied := u.rules.Load(r); applied {
		list = append(list, r.mentions...)
	} else if !u.reaches(r.settings.AppliesTo) {
		return nil
	}
	return slices.DeleteFunc(list, func(m *mention) bool { return m.need < least || m.found.Load() })
}

// reaches reports whether an applies-to has covered any process.
func (u *usage) reaches(entries []propols.Text) bool {
	return !slices.ContainsFunc(entries, takesIn) || len(u.unmatched(entries)) < len(entries)
}

func (u *usage) unmatched(entries []propols.Text) []*propols.Text {
	var list []*propols.Text
	for i := range entries {
		if _, ok := u.entries.Load(&entries[i]); !ok {
			list = append(list, &entries[i])
		}
	}
	return list
}
