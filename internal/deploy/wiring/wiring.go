// Package wiring finds out which partner links of some processes belong together.
package wiring

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Process is a component whose partner links are being wired.
type Process struct {
	*system.Ports
	Links []*Link
}

// A Link is a partner link.
type Link struct {
	system.PartnerLink
	// Public says that a descriptor offers the link to any client.
	Public bool

	owner  *Process
	member int
}

func (l *Link) String() string { return l.owner.Name + "." + l.Name }

// An Override is a wire that the user has written. To is empty for none.
type Override struct {
	From, To string
	File     string
	Line     int
}

// An End is a partner link of the process with an index.
type End struct {
	Member int
	Link   string
}

// A Plan is how some processes are wired.
type Plan struct {
	// Wires says where the messages sent on a partner link arrive. There are
	// several places only for a callback to whichever process has called.
	Wires map[End][]End
	// Callees gives, for each process, the processes that its calls reach.
	Callees []map[string]int
	// Public lists, for each process, the partner links that any client can use.
	Public [][]string
	// Lines describe the wiring, one wire each.
	Lines []string
}

// The codes of this package's diagnostics.
const (
	codeAmbiguous = "ambiguous-wiring"
	codeUnknown   = "unknown-partner-link"
)

type finder struct {
	processes []*Process
	links     []*Link
	root      string
	// out has an entry for each link that is settled; it is empty for one that
	// faces the environment. into lists the links that send to each.
	out, into map[*Link][]*Link
	// addresses are what a descriptor says of where a partner lives, and homes
	// the names under which a process is deployed.
	addresses map[*Link]string
	homes     map[*Process][]string
	lines     []string
	mistakes  source.List
}

// Find wires the processes: as the overrides say, then as deployment descriptors
// do, and then by partner link type and role. It reads no descriptor outside
// the folder root, unless that is empty. Its error is a [source.List].
func Find(components []*system.Ports, overrides []Override, root string) (*Plan, error) {
	f := &finder{
		root: root, out: map[*Link][]*Link{}, into: map[*Link][]*Link{},
		addresses: map[*Link]string{}, homes: map[*Process][]string{},
	}
	for i, ports := range components {
		p := &Process{Ports: ports}
		for _, l := range ports.Links {
			p.Links = append(p.Links, &Link{PartnerLink: l, owner: p, member: i})
		}
		f.processes, f.links = append(f.processes, p), append(f.links, p.Links...)
	}
	f.override(overrides)
	f.readDescriptors()
	f.matchNames()
	f.matchTypes(func(l *Link) bool { return l.Leads })
	f.addCallbacks()
	f.matchTypes(func(l *Link) bool { return len(l.Sends) > 0 })
	f.addCallbacks()
	f.addSilent()
	plan := &Plan{Wires: map[End][]End{}, Callees: f.callees(), Public: make([][]string, len(components))}
	for _, l := range f.links {
		if l.Public {
			plan.Public[l.member] = append(plan.Public[l.member], l.Name)
		}
		for _, to := range f.out[l] {
			from := End{l.member, l.Name}
			plan.Wires[from] = append(plan.Wires[from], End{to.member, to.Name})
		}
	}
	plan.Lines = f.lines
	return plan, f.mistakes.Err()
}

func (f *finder) isSettled(l *Link) bool {
	_, settled := f.out[l]
	return settled
}

// isCut reports whether l is known to face the environment.
func (f *finder) isCut(l *Link) bool { return f.isSettled(l) && len(f.out[l]) == 0 }

// connect settles where the messages of a link go, unless that is settled.
func (f *finder) connect(from *Link, why string, to ...*Link) {
	if f.isSettled(from) {
		return
	}
	f.out[from] = to
	for _, l := range to {
		f.into[l] = append(f.into[l], from)
		if why != "" {
			f.lines = append(f.lines, fmt.Sprintf("%s -> %s (%s)", from, l, why))
		}
	}
}

// addCallbacks leads the messages of a link that is called back to its callers.
func (f *finder) addCallbacks() {
	for _, l := range f.links {
		callers := slices.DeleteFunc(slices.Clone(f.into[l]), func(c *Link) bool { return c.MyRole == "" && len(c.Receives) == 0 })
		if len(callers) > 0 && (l.PartnerRole != "" || len(l.Sends) > 0) {
			f.connect(l, "", callers...)
		}
	}
}

func (f *finder) override(overrides []Override) {
	for _, o := range overrides {
		from, to := f.named(o, o.From), f.named(o, o.To)
		switch {
		case from == nil:
		case f.isSettled(from):
			f.fail(o.File, o.Line, codeAmbiguous, "%s is wired twice", from)
		case o.To == "":
			f.connect(from, "")
			f.lines = append(f.lines, fmt.Sprintf("%s -> none (%s)", from, filepath.Base(o.File)))
		case to == nil:
		case len(from.Sends) == 0 && len(to.Sends) > 0, to.Leads && !from.Leads: // it is written from the receiver's side
			f.connect(to, filepath.Base(o.File), from)
		default:
			f.connect(from, filepath.Base(o.File), to)
		}
	}
}

// named returns the link that an override names, or nil.
func (f *finder) named(o Override, name string) *Link {
	found := f.where(func(l *Link) bool { return l.String() == name })
	switch {
	case len(found) == 1:
		return found[0]
	case len(found) > 1:
		f.fail(o.File, o.Line, codeAmbiguous, "%q means more than one partner link: %s", name, list(found, true))
	case name != "":
		known := f.where(func(l *Link) bool { return strings.HasPrefix(name, l.owner.Name+".") })
		if len(known) == 0 {
			known = f.links
		}
		f.fail(o.File, o.Line, codeUnknown, "no process that is composed has the partner link %q; there are %s", name, list(known, false))
	}
	return nil
}

func (f *finder) where(test func(*Link) bool) []*Link {
	var found []*Link
	for _, l := range f.links {
		if test(l) {
			found = append(found, l)
		}
	}
	return found
}

func (f *finder) fail(file string, line int, code, format string, args ...any) {
	f.mistakes = append(f.mistakes, source.Errorf(file, line, code, format, args...))
}

func list(links []*Link, withFiles bool) string {
	const shown = 20
	var names []string
	for _, l := range links[:min(shown, len(links))] {
		if name := l.String(); withFiles {
			names = append(names, name+" ("+l.owner.File+")")
		} else {
			names = append(names, name)
		}
	}
	if len(links) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(links)-shown))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
