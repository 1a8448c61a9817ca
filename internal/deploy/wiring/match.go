package wiring

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// matchTypes wires the chosen links to those that offer the role they ask for.
func (f *finder) matchTypes(chosen func(*Link) bool) {
	for _, l := range f.links {
		if f.isSettled(l) || !chosen(l) {
			continue
		}
		why, found := "partner link type "+l.Type.Local, f.offering(l, plays)
		if len(found) == 0 {
			why, found = "port type "+l.PartnerPort.Local, f.offering(l, serves)
		}
		found = prefer(found, func(c *Link) bool { return takesAny(c, l) })
		if !l.Leads { // a callback that nobody awaits needs no wire
			found = slices.DeleteFunc(found, func(c *Link) bool { return len(c.Receives) == 0 })
		}
		f.choose(l, why, found)
	}
}

func (f *finder) offering(l *Link, fits func(c, l *Link) bool) []*Link {
	return f.where(func(c *Link) bool { return c.owner != l.owner && !f.isCut(c) && fits(c, l) && isReachable(c, l) })
}

// plays reports whether c has the role that l wants of its partner.
func plays(c, l *Link) bool {
	return l.Type.Local != "" && c.Type == l.Type && c.MyRole != "" && c.MyRole == l.PartnerRole
}

// serves reports whether c takes what l sends, though designers have given them
// partner link types of their own.
func serves(c, l *Link) bool {
	return l.PartnerPort.Local != "" && c.MyPort == l.PartnerPort && takesAny(c, l)
}

func takesAny(c, l *Link) bool {
	return slices.ContainsFunc(l.Sends, func(operation string) bool { return slices.Contains(c.Receives, operation) })
}

// prefer returns those that pass a test or, if none does, all.
func prefer[T any](all []T, test func(T) bool) []T {
	if some := slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !test(x) }); len(some) > 0 {
		return some
	}
	return all
}

// choose wires a link to its one candidate, or to all if each of them calls
// its process and is thus called back.
func (f *finder) choose(l *Link, why string, candidates []*Link) {
	isCaller := func(c *Link) bool {
		return !c.Starts && slices.ContainsFunc(c.owner.Links, func(own *Link) bool {
			return slices.ContainsFunc(f.out[own], func(to *Link) bool { return to.owner == l.owner && to.Starts })
		})
	}
	callers := slices.DeleteFunc(slices.Clone(candidates), func(c *Link) bool { return !isCaller(c) })
	owners := slices.CompactFunc(slices.Clone(callers), func(a, b *Link) bool { return a.owner == b.owner })
	switch {
	case len(candidates) == 0:
	case len(candidates) == 1:
		f.connect(l, why, candidates[0])
	case len(callers) > 0 && len(owners) == len(callers):
		f.connect(l, why, callers...)
	default:
		f.refuse(l, candidates)
	}
}

// addSilent wires a link that only waits to one that has the role to send to
// it and never does, so that the wait shows as the deadlock that it is.
func (f *finder) addSilent() {
	for _, l := range f.links {
		if len(l.Receives) == 0 || l.Starts || l.Public && len(l.owner.components) > 0 || len(f.into[l]) > 0 || f.isSettled(l) {
			continue
		}
		found := f.offering(l, func(c, l *Link) bool { return !f.isSettled(c) && len(c.Sends) == 0 && plays(l, c) })
		if len(found) == 1 {
			f.connect(found[0], "partner link type "+l.Type.Local, l)
		}
	}
}

// matchNames wires the links that name their partner, as TIBCO's do.
func (f *finder) matchNames() {
	for _, l := range f.links {
		if l.Process == "" || f.isSettled(l) {
			continue
		}
		var found []*Link
		for _, p := range f.nearest(l.owner, l.Process) {
			offered := f.where(func(c *Link) bool { return c.owner == p && len(c.Receives) > 0 })
			found = append(found, prefer(prefer(offered, func(c *Link) bool { return c.Name == l.Service }), func(c *Link) bool { return takesAny(c, l) })...)
		}
		f.choose(l, "process reference", found)
		if len(found) == 0 {
			f.cut(l, l.Process+" is not among the processes")
		}
	}
}

// nearest returns the processes of a name that share most of their path with from.
func (f *finder) nearest(from *Process, name string) []*Process {
	var found []*Process
	most := -1
	for _, p := range f.processes {
		if p.Name != name {
			continue
		}
		if shared := sharedFolders(from.File, p.File); shared > most {
			found, most = []*Process{p}, shared
		} else if shared == most {
			found = append(found, p)
		}
	}
	return found
}

func sharedFolders(a, b string) (count int) {
	x, y := strings.Split(filepath.ToSlash(filepath.Dir(a)), "/"), strings.Split(filepath.ToSlash(filepath.Dir(b)), "/")
	for count < min(len(x), len(y)) && x[count] == y[count] {
		count++
	}
	return count
}

func (f *finder) callees() []map[string]int {
	all := make([]map[string]int, len(f.processes))
	for i, p := range f.processes {
		all[i] = map[string]int{}
		seen := map[string]bool{"": true}
		for _, call := range p.Outbound {
			if seen[call.Callee] {
				continue
			}
			seen[call.Callee] = true
			switch found := f.nearest(p, call.Callee); len(found) {
			case 0:
				f.unwired = append(f.unwired, fmt.Sprintf("%s -> none (the sub-process %s is not among the processes)", p.Name, call.Callee))
			case 1:
				all[i][call.Callee] = slices.Index(f.processes, found[0])
				f.lines = append(f.lines, fmt.Sprintf("%s -> %s (sub-process)", p.Name, call.Callee))
			default:
				var files []string
				for _, c := range found {
					files = append(files, c.File)
				}
				f.unwired = append(f.unwired, fmt.Sprintf("%s -> none (several processes are named %s)", p.Name, call.Callee))
				f.gaps = append(f.gaps, system.Gap{
					File: p.File, Line: call.Line, Key: "wire " + call.Callee, Missing: "the one sub-process " + call.Callee,
					Message: fmt.Sprintf("the sub-process %s could be %s, so no rule can be proved; leave all but one out with --exclude", call.Callee, strings.Join(files, " or ")),
				})
			}
		}
	}
	return all
}
