package project

// A Suitcase is the bpel.xml of Oracle 10g.
type Suitcase struct {
	Place
	// Err says why the file could not be read.
	Err       error
	Processes []Packed
}

// A Packed is the entry of one process in a bpel.xml.
type Packed struct {
	Place
	// Source is its file, which need not exist.
	ID, Source                  string
	Links                       []PackedLink
	Configurations, Preferences Properties
	// Policies are the ids of the fault policies that it binds. They are defined on the server.
	Policies []Property
}

// A PackedLink has the properties of a partner link, such as wsdlLocation.
type PackedLink struct {
	Place
	Name       string
	Properties Properties
}

// Retry returns what the link's retryMaxCount asks for.
func (l PackedLink) Retry() Retry {
	count := l.Properties.Find("retryMaxCount")
	return Retry{Place: count.Place, Count: Count(count.Value), Interval: Seconds(l.Properties.Value("retryInterval"))}
}

// Suitcase returns the bpel.xml beside a file, or nil.
func (f *Finder) Suitcase(file string) *Suitcase {
	paths := f.around(file, "bpel.xml", 0)
	if len(paths) == 0 {
		return nil
	}
	return f.suitcases.get(paths[0], func() *Suitcase {
		root, err := readXML(paths[0])
		s := &Suitcase{Place: Place{paths[0], 1}, Err: err}
		for e := range root.All("BPELProcess") {
			p := Packed{
				Place: placeOf(e), ID: attr(e, "id"), Source: f.beside(s.File, e.Attr("src")),
				Configurations: properties(e.Child("configurations")), Preferences: properties(e.Child("preferences")),
			}
			for link := range e.Child("partnerLinkBindings").All("partnerLinkBinding") {
				p.Links = append(p.Links, PackedLink{placeOf(link), attr(link, "name"), properties(link)})
			}
			for bindings := range e.All("faultPolicyBindings") {
				for _, b := range faultBindings(bindings) {
					p.Policies = append(p.Policies, Property{b.Place, b.level, b.policy})
				}
			}
			s.Processes = append(s.Processes, p)
		}
		return s
	})
}
