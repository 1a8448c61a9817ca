package names

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/propols"
)

// NearMiss returns a selector of the model that s, which matches nothing, is
// most likely a slip for, or "". It is stricter than a [Guess], since it turns
// a warning into an error.
func (x *Index) NearMiss(s propols.Selector) string {
	whole, family := s, s
	whole.Process = ""
	switch s.Kind {
	case propols.ReplyOK, propols.ReplyFault:
		family.Kind = propols.Reply
	case propols.Response:
		family.Kind = propols.Invoke
	case propols.Done, propols.Failed, propols.Alarm:
		family.Kind = propols.Bare
	}
	if x.Find(family).Written {
		return "" // it is spelt right, and never does what the kind says
	}
	if s.Process != "" {
		if x.Find(whole).Written {
			return x.nearest(scopes, s.Process, func(name string) string { whole.Process = name; return whole.String() })
		}
		return x.NearMiss(whole)
	}
	if i := strings.LastIndexByte(s.Name, '/'); i > 0 && s.Kind != propols.When {
		return x.NearMiss(propols.Selector{Process: s.Name[:i], Kind: s.Kind, Name: s.Name[i+1:]})
	}
	for _, r := range x.readings(family) {
		if found := x.nearest(r.kind, s.Name, func(name string) string { return propols.Selector{Kind: s.Kind, Name: name}.String() }); found != "" {
			return found
		}
	}
	// The name of an activity, where a port or a target belongs.
	activity := propols.Selector{Kind: propols.Activity, Name: s.Name}
	if slices.Contains([]propols.Kind{propols.Invoke, propols.Receive, propols.Reply, propols.Call}, family.Kind) && !IsWild(s) && x.Find(activity).Written {
		return activity.String()
	}
	return ""
}

// nearest spells the first name of a table that the pattern is a slip for,
// unless the pattern is right as it stands.
func (x *Index) nearest(kind, pattern string, spell func(string) string) string {
	if t := x.table(kind); len(t.loosely(pattern)) == 0 {
		for _, name := range t.names() {
			if IsSlip(pattern, name) {
				return spell(name)
			}
		}
	}
	return ""
}

// IsSlip reports whether a pattern would match the name but for a typing
// mistake, or up to three in a long one, or a partner link that was left out.
func IsSlip(pattern, name string) bool {
	pattern, name = squeeze(Fold(pattern)), squeeze(Fold(name))
	if max(len(pattern), len(name)) >= maxGuessed {
		return false
	}
	if _, operation, ok := strings.Cut(name, "."); ok && Glob(pattern, operation) {
		return true
	}
	letters := len([]rune(strings.ReplaceAll(pattern, "*", "")))
	allowed := min(1+letters/8, 3)
	if strings.Contains(pattern, "*") { // a part of a name resembles more than a whole one does
		allowed = min(letters/4, 1)
	} else if letters < 3 {
		allowed = 0
	}
	return edits([]rune(pattern), []rune(name)) <= allowed
}

// edits counts the characters to add, drop, change or swap with the next so
// that the pattern matches the name. A star matches any at no cost.
func edits(pattern, name []rune) int {
	earlier, last, row := make([]int, len(name)+1), make([]int, len(name)+1), make([]int, len(name)+1)
	for j := range row {
		row[j] = j
	}
	for i, p := range pattern {
		earlier, last, row = last, row, earlier
		if row[0] = last[0]; p != '*' {
			row[0]++
		}
		for j, c := range name {
			switch {
			case p == '*':
				row[j+1] = min(last[j+1], row[j])
			case p == c:
				row[j+1] = min(last[j], last[j+1]+1, row[j]+1)
			case i > 0 && j > 0 && p == name[j-1] && c == pattern[i-1]:
				row[j+1] = 1 + min(earlier[j-1], last[j], last[j+1], row[j])
			default:
				row[j+1] = 1 + min(last[j], last[j+1], row[j])
			}
		}
	}
	return row[len(name)]
}
