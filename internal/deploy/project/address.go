package project

import (
	"path"
	"slices"
	"strings"
)

// An Address is what a URL says about a service on an Oracle server. It is zero
// for any other URL.
type Address struct {
	// Composite is the name of a composite or, in 10g, of a process.
	Partition, Composite, Revision string
	// The URL ends in the name of a Service, or in the path of a Document within
	// the composite.
	Service, Document string
}

// ParseAddress reads ".../soa-infra/services/PARTITION/COMPOSITE[!REVISION]/...",
// its forms for REST and for direct bindings, and 10g's ".../orabpel/DOMAIN/PROCESS/...".
func ParseAddress(location string) Address {
	location, _, _ = strings.Cut(strings.TrimSpace(location), "?")
	for _, marker := range []string{"/soa-infra/services/", "/soa-infra/resources/", "/soa-infra/directWsdl/", "soadirect:/", "/orabpel/"} {
		_, rest, _ := strings.Cut(location, marker)
		parts := strings.SplitN(strings.Trim(rest, "/"), "/", 3)
		if len(parts) < 2 {
			continue
		}
		a := Address{Partition: parts[0]}
		name, _, _ := strings.Cut(parts[1], "*") // a label of one deployment follows
		name, _, _ = strings.Cut(name, "%21")
		a.Composite, a.Revision, _ = strings.Cut(name, "!")
		switch {
		case len(parts) == 2 || marker == "/orabpel/":
		case slices.Contains([]string{".wsdl", ".xsd", ".wadl"}, strings.ToLower(path.Ext(parts[2]))):
			a.Document = parts[2]
		default:
			a.Service, _, _ = strings.Cut(parts[2], "/")
		}
		return a
	}
	return Address{}
}

// A Reach says how much is known of where a reference leads.
type Reach int

const (
	// Unknown is for a reference that gives no address, or a WSDL without one.
	Unknown Reach = iota
	// Outside is for an adapter, or an address that is no composite's.
	Outside
	// Absent is for a composite or a service that the repository does not hold.
	Absent
	// Inside is for a service of a composite in the repository.
	Inside
)

// A Destination is where a reference leads.
type Destination struct {
	Reach Reach
	// URL is the address as it is written, and Address what it says.
	URL     string
	Address Address
	// Services, for Inside, has the service in each copy of the composite, nearest first.
	Services []*Port
}

// Destination follows a reference of a composite. An endpointURI overrides the
// binding's location, and a location that is a file gives way to the address
// that this WSDL has for the port.
func (f *Finder) Destination(reference *Port) Destination {
	b := reference.Binding
	if b == nil {
		return Destination{}
	}
	if !slices.Contains([]string{"ws", "direct", "rest"}, b.Kind) {
		return Destination{Reach: Outside}
	}
	d := Destination{URL: b.Properties.Value("endpointURI")}
	switch {
	case d.URL != "":
	case b.Kind == "direct" || isURL(b.Location):
		d.URL = b.Location
	default:
		d.URL = f.addressIn(f.Locate(b.File, b.Location), b.Port, map[string]bool{})
	}
	d.Address = ParseAddress(d.URL)
	if d.Address.Composite == "" {
		if d.URL != "" {
			d.Reach = Outside
		}
		return d
	}
	d.Reach = Absent
	for c := range f.CompositesNamed(b.File, d.Address.Composite) {
		if service := c.serviceAt(d.Address, reference); service != nil {
			d.Reach, d.Services = Inside, append(d.Services, service)
		}
	}
	return d
}

func isURL(location string) bool {
	_, http := cutScheme(location, "http:")
	_, https := cutScheme(location, "https:")
	return http || https
}

// addressIn returns the address of a port in a WSDL file or one that it imports.
func (f *Finder) addressIn(file, port string, seen map[string]bool) string {
	if file == "" || seen[file] {
		return ""
	}
	seen[file] = true
	endpoints := f.endpoints.get(file, func() endpoints { return readEndpoints(file) })
	if address := endpoints.addresses[port]; address != "" {
		return address
	}
	for _, location := range endpoints.imports {
		if ParseAddress(location).Service != "" {
			return location // the server adds the address to what it publishes
		}
		if address := f.addressIn(f.Locate(file, location), port, seen); address != "" {
			return address
		}
	}
	return ""
}

// endpoints are the addresses in a WSDL file, by the name of the port.
type endpoints struct {
	addresses map[string]string
	imports   []string
}

func readEndpoints(file string) endpoints {
	root, _ := readXML(file) // the address is then unknown
	found := endpoints{addresses: map[string]string{}}
	for e := range root.All("import") {
		found.imports = append(found.imports, attr(e, "location"))
	}
	for service := range root.All("service") {
		for port := range service.All("port") {
			if address := attr(port.Child("address"), "location"); isURL(address) {
				found.addresses[attr(port, "name")] = address
			}
		}
	}
	return found
}

// serviceAt returns the service that an address names. One that ends in a
// document leaves that to the port of the reference, or else to its port type.
func (c *Composite) serviceAt(address Address, reference *Port) *Port {
	if address.Service != "" {
		return c.Service(address.Service)
	}
	if service := c.Service(reference.Binding.Service); service != nil {
		return service
	}
	alike := slices.DeleteFunc(slices.Clone(c.Services), func(s *Port) bool { return s.Interface != reference.Interface })
	if len(alike) == 1 {
		return alike[0]
	}
	return nil
}
