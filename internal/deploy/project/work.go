package project

import (
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Kinds returns what rules call a call with this access, if anything.
func (a Access) Kinds() []system.ActivityKind {
	return map[Access][]system.ActivityKind{Reads: {system.ReadKind}, Writes: {system.WriteKind}}[a]
}

// Access says what an operation does on a reference of a component.
func (f *Finder) Access(c *Component, reference, operation string) Access {
	return first(f.Operations(c.Outward(reference)), func(op Operation) bool { return op.Name == operation }).Access
}

// Performers lists the users, and the groups and roles, that the human task behind
// a reference of a component is given to.
func (f *Finder) Performers(c *Component, reference string) (users, roles []string) {
	for _, to := range c.Composite.Targets(End{c.Name, reference}) {
		task := c.Composite.Component(to.Component)
		if task == nil || task.Kind != "workflow" || f.existing(task.Source) == "" {
			continue
		}
		root, _ := readXML(f.existing(task.Source))
		for e := range root.Descendants() {
			if e.Name == "participant" && e.Child("resource") == nil { // rules or a chain of managers choose
				roles = append(roles, system.Anybody)
			}
			if e.Name != "resource" {
				continue
			}
			names := []string{system.Anybody}
			if attr(e, "type") == "STATIC" && e.Parent.Name == "participant" {
				names = strings.Split(e.Value(), ",")
			}
			for _, name := range names {
				if attr(e, "identityType") == "user" {
					users = append(users, strings.TrimSpace(name))
				} else {
					roles = append(roles, strings.TrimSpace(name))
				}
			}
		}
	}
	return users, roles
}
