// Package wiring finds out which partner links of some processes belong together.
package wiring

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Process is a component whose partner links are being wired.
type Process struct {
	*system.Ports
	Links []*Link
	// components are what it implements in an Oracle composite.
	components []*project.Component
}

// link returns the partner link of a process, or nil. p may be nil.
func (p *Process) link(name string) *Link {
	if p != nil {
		for _, l := range p.Links {
			if l.Name == name {
				return l
			}
		}
	}
	return nil
}

// A Link is a partner link.
type Link struct {
	system.PartnerLink
	// Public says that a descriptor offers the link to any client.
	Public bool

	owner  *Process
	member int
	// remote says that its messages go by an address. home, unless empty, is the
	// composite that the address names, which the repository does not hold.
	remote bool
	home   string
	// reason says why it has no wire.
	reason string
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
	// Remote marks the links whose wires go by an address.
	Remote map[End]bool
	// Deliveries says who gets each business event.
	Deliveries map[system.QName][]Delivery
	// Callees gives, for each process, the processes that its calls reach.
	Callees []map[string]int
	// Public lists, for each process, the partner links that any client can use.
	Public [][]string
	// Lines describe the wires, and then the links that are left without one.
	Lines []string
	// Gaps are the links that fit several processes.
	Gaps []system.Gap
}

// The codes of this package's diagnostics.
const (
	codeAmbiguous = "ambiguous-wiring"
	codeUnknown   = "unknown-partner-link"
)

type finder struct {
	processes []*Process
	links     []*Link
	project   *project.Finder
	// implementing gives the process of each component that is composed.
	implementing map[*project.Component]*Process
	// out has an entry for each link that is settled; it is empty for one that
	// faces the environment. into lists the links that send to each.
	out, into      map[*Link][]*Link
	lines, unwired []string
	gaps           []system.Gap
	mistakes       source.List
}

// Find wires the processes: as the overrides say, then as deployment descriptors
// do, and then by partner link type and role. Its error is a [source.List].
func Find(components []*system.Ports, overrides []Override, descriptors *project.Finder) (*Plan, error) {
	f := &finder{
		project: descriptors, out: map[*Link][]*Link{}, into: map[*Link][]*Link{},
		implementing: map[*project.Component]*Process{},
	}
	for i, ports := range components {
		p := &Process{Ports: ports}
		for _, l := range ports.Links {
			p.Links = append(p.Links, &Link{PartnerLink: l, owner: p, member: i})
		}
		f.processes, f.links = append(f.processes, p), append(f.links, p.Links...)
	}
	f.override(overrides)
	f.wireComposites()
	f.wireDeployments()
	f.wireSuitcases()
	f.matchNames()
	f.matchTypes(func(l *Link) bool { return l.Leads })
	f.addCallbacks()
	f.matchTypes(func(l *Link) bool { return len(l.Sends) > 0 && !l.answersClients() })
	f.addCallbacks()
	f.addSilent()
	return f.plan(), f.mistakes.Err()
}

// answersClients reports whether a link is a service of a composite, whose
// callbacks go to whoever has called.
func (l *Link) answersClients() bool { return l.Public && l.Starts && len(l.owner.components) > 0 }

func (f *finder) plan() *Plan {
	plan := &Plan{Wires: map[End][]End{}, Remote: map[End]bool{}, Callees: f.callees(), Public: make([][]string, len(f.processes))}
	for _, l := range f.links {
		if l.Public {
			plan.Public[l.member] = append(plan.Public[l.member], l.Name)
		}
		for _, to := range f.out[l] {
			from := End{l.member, l.Name}
			plan.Wires[from] = append(plan.Wires[from], End{to.member, to.Name})
			plan.Remote[from] = l.remote
		}
		if len(f.out[l]) == 0 && (l.Leads || l.reason != "") {
			f.unwired = append(f.unwired, fmt.Sprintf("%s -> none (%s)", l, l.whyUnwired()))
		}
	}
	f.wireEvents(plan)
	plan.Lines, plan.Gaps = append(f.lines, f.unwired...), f.gaps
	return plan
}

func (l *Link) whyUnwired() string {
	switch {
	case l.reason != "":
		return l.reason
	case l.home != "":
		return "the repository has no such service of the composite " + l.home
	default:
		return "none of the processes offers what it calls"
	}
}

// cut settles that a link faces the environment.
func (f *finder) cut(l *Link, reason string) {
	if !f.isSettled(l) {
		f.out[l], l.reason = nil, reason
	}
}

// refuse reports a link that fits several others. Leaving it to the environment would hide
// what goes wrong with the real partner, so the user has to choose.
func (f *finder) refuse(l *Link, candidates []*Link) {
	f.out[l] = nil
	f.fail(l.owner.File, l.Line, codeAmbiguous, "%s could be wired to %s; choose one under wiring: in the rules file, as in \"%s: %s\", or leave the others out with --exclude",
		l, list(candidates, true), l, candidates[0])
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
		if slices.ContainsFunc(f.into[l], func(c *Link) bool { return c.MyRole != "" || len(c.Receives) > 0 }) && (l.PartnerRole != "" || len(l.Sends) > 0) {
			f.connect(l, "", slices.Clone(f.into[l])...)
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
			f.cut(from, filepath.Base(o.File))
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
