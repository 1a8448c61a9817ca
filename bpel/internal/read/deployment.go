package read

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A deployment is what the descriptors around a process say about it.
type deployment struct {
	finder     *project.Finder
	components []*project.Component
	packed     project.Packed
	// failures has the failureHandling that deploy.xml gives each partner link.
	failures map[string]*project.FailureHandling
	remedies map[*project.Action]*tree.Remedy
	// synchronous says that the process has a reply. usesODE, that it has a failureHandling.
	synchronous, usesODE bool
}

// findDeployment reads the descriptors, and tells the library of the WSDL that they name.
func (r *reader) findDeployment() {
	path := r.process.File
	r.components, r.remedies = r.finder.Components(path), map[*project.Action]*tree.Remedy{}
	if c := r.finder.Composite(path); c != nil {
		r.readComposite(c)
	}
	if s := r.finder.Suitcase(path); s != nil {
		r.readSuitcase(s)
	}
	// In an Oracle project, a deploy.xml is a build script.
	if d := r.finder.Deployment(path); d != nil && len(r.components) == 0 {
		r.readDeployment(d)
	}
	for e := range r.root.Descendants() {
		r.synchronous = r.synchronous || e.Name == "reply" && isStandard(e)
		r.usesODE = r.usesODE || e.Space == odeRecovery
	}
}

// readComposite puts the WSDL of the process's own partners before the others.
func (r *reader) readComposite(c *project.Composite) {
	r.unreadable(c.File, c.Err, "the policies and retries that it sets")
	for _, own := range r.components {
		for _, p := range slices.Concat(own.Services, own.References) {
			r.library.Suggest(p.Place, p.WSDL, p.Interface.Space)
		}
	}
	for _, i := range c.Imports {
		r.library.Suggest(i.Place, i.Location, i.Namespace)
	}
	for _, p := range slices.Concat(c.Services, c.References) {
		r.library.Suggest(p.Place, p.WSDL, p.Interface.Space)
	}
}

func (r *reader) readSuitcase(s *project.Suitcase) {
	r.unreadable(s.File, s.Err, "the policies and retries that it sets")
	for _, p := range s.Processes {
		if r.finder.Same(p.Source, r.process.File) {
			r.packed = p
		}
	}
	for _, link := range r.packed.Links {
		location := link.Properties.Find("wsdlLocation")
		r.library.Suggest(location.Place, location.Value, "")
	}
	for _, policy := range r.packed.Policies {
		r.absent(policy.Place, "the fault policy "+policy.Value, "policy "+policy.Value,
			"the fault policy %q lies on the server, so its retries and other actions are not known, and no rule can be proved", policy.Value)
	}
}

func (r *reader) packedLink(name string) project.PackedLink {
	for _, link := range r.packed.Links {
		if link.Name == name {
			return link
		}
	}
	return project.PackedLink{}
}

func (r *reader) readDeployment(d *project.Deployment) {
	r.unreadable(d.File, d.Err, "the retries that it sets")
	r.failures = map[string]*project.FailureHandling{}
	for _, p := range d.Processes {
		for _, call := range p.Invokes {
			if p.Name.Local == r.process.Name && call.Failure != nil {
				r.failures[call.PartnerLink] = call.Failure
			}
		}
	}
}

// absent records that a descriptor names a file which would add steps, and is not there.
func (r *reader) absent(at project.Place, file, key, format string, args ...any) {
	if r.first(key) {
		gap := system.Gap{File: at.File, Line: at.Line, Key: key, Message: fmt.Sprintf(format, args...), Missing: file}
		r.process.Gaps = append(r.process.Gaps, gap)
	}
}

// unreadable records why a descriptor cannot be read, unless err is nil.
func (r *reader) unreadable(file string, err error, content string) {
	if err != nil {
		d := source.Diagnostics(file, err)[0]
		r.absent(project.Place{File: file, Line: d.Line}, file, "descriptor "+file,
			"this file cannot be read, so %s are not known, and no rule can be proved: %s", content, d.Message)
	}
}

// howToSupply says what makes a location found.
func howToSupply(location string) string {
	scheme, rest, remote := strings.Cut(location, ":")
	switch {
	case strings.HasPrefix(location, "oramds:/soa/"):
		return "it comes with JDeveloper, so give --map oramds:/soa=ORACLE_HOME/soa/integration/seed/soa"
	case scheme == "oramds":
		return fmt.Sprintf("add it to the repository under a path that ends in %s, or give --map oramds:/=FOLDER", strings.TrimLeft(rest, "/"))
	case remote:
		prefix, name := project.SavedAs(location)
		return fmt.Sprintf("save it anywhere in the repository as %s, or give --map %s=FOLDER", name, prefix)
	default:
		return "add it to the repository"
	}
}
