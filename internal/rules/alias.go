package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/propols"
)

// expand replaces aliases by what they stand for. A process in front of an
// alias, as in Shop/Paid, goes in front of each of its selectors.
func (f *File) expand(event propols.Event) propols.Event {
	return f.expandIn(event, "", map[occurrence]*propols.Compound{})
}

// An occurrence is an alias or a compound, with the process in front of it.
type occurrence struct {
	process, alias string
	compound       *propols.Compound
}

func (f *File) expandIn(event propols.Event, process string, done map[occurrence]*propols.Compound) (expanded propols.Event) {
	f.walk(event, process, map[occurrence]bool{}, func(s propols.Selector) bool {
		if s.Compound != nil {
			key := occurrence{process: s.Process, compound: s.Compound}
			if done[key] == nil {
				done[key] = &propols.Compound{}
				for _, operand := range s.Compound.Events {
					done[key].Events = append(done[key].Events, f.expandIn(operand, s.Process, done))
				}
			}
			s.Process, s.Compound = "", done[key]
		}
		_, members := f.alias(s)
		if members == nil {
			expanded = append(expanded, s)
		}
		return members != nil
	})
	return expanded
}

// simple lists the selectors that an event comes down to, however it joins them.
func (f *File) simple(event propols.Event) propols.Event {
	return slices.Collect(f.expand(event).Simple())
}

// walk visits the selectors of an event and, where visit returns true, those of
// an alias or a compound after it. Each of these is entered once.
func (f *File) walk(event propols.Event, process string, seen map[occurrence]bool, visit func(propols.Selector) bool) {
	for _, s := range event {
		s.Process = cmp.Or(s.Process, process)
		within, members := f.alias(s)
		if s.Compound != nil {
			within, members = s.Process, slices.Concat(s.Compound.Events...)
		}
		if key := (occurrence{within, s.Name, s.Compound}); visit(s) && members != nil && !seen[key] {
			seen[key] = true
			f.walk(members, within, seen, visit)
		}
	}
}

func (f *File) alias(s propols.Selector) (process string, members propols.Event) {
	if s.Kind != propols.Bare {
		return "", nil
	}
	if members, ok := f.aliases[s.Name]; ok {
		return s.Process, members
	}
	process, name, _ := strings.Cut(s.Name, "/")
	return process, f.aliases[name]
}
