package names

import (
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
	case propols.Done, propols.Alarm:
		family.Kind = propols.Activity
	case propols.Failed:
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
	if IsWild(s) {
		return ""
	}
	for _, other := range x.rewordings(s) {
		if x.Find(other).Written {
			return other.String()
		}
	}
	if process, name, ok := strings.Cut(s.Name, "."); ok && len(x.table(processes).loosely(process)) > 0 {
		return x.NearMiss(propols.Selector{Kind: s.Kind, Name: name})
	}
	return ""
}

// confusedWith lists, for a kind, those that it is written in place of. An invoke
// is not among a receive's, as a rule may well forbid one direction of a link.
var confusedWith = map[propols.Kind][]propols.Kind{
	propols.Bare:       {propols.Call, propols.Fault},
	propols.Receive:    {propols.Activity},
	propols.Reply:      {propols.Activity},
	propols.ReplyOK:    {propols.Activity},
	propols.ReplyFault: {propols.Fault, propols.Activity},
	propols.Invoke:     {propols.Call, propols.Activity},
	propols.Response:   {propols.Call, propols.Activity},
	propols.Call:       {propols.Invoke, propols.Activity},
	propols.Activity:   {propols.Invoke, propols.Receive, propols.Call},
	propols.Started:    {propols.Invoke, propols.Receive, propols.Call},
	propols.Done:       {propols.Response, propols.Receive, propols.Call},
	propols.Failed:     {propols.Fault},
	propols.Fault:      {propols.Failed},
}

// rewordings lists what s may have been meant as: a partner link with all its
// operations, one of a list with commas, or a selector of another kind.
func (x *Index) rewordings(s propols.Selector) []propols.Selector {
	if s.Kind == propols.When {
		return nil
	}
	var list []propols.Selector
	if len(x.table(processes).loosely(s.Name)) == 0 {
		list = append(list, propols.Selector{Kind: s.Kind, Name: s.Name + ".*"})
	}
	if parts := strings.Split(s.Name, ","); len(parts) > 1 {
		for _, part := range parts {
			list = append(list, propols.Selector{Kind: s.Kind, Name: tidy(part)})
		}
	}
	for _, kind := range confusedWith[s.Kind] {
		list = append(list, propols.Selector{Kind: kind, Name: s.Name})
	}
	return list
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
		row[0] = last[0]
		if p != '*' {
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
