package project

import "github.com/bpelcheck/bpelcheck/internal/source"

// A Deployment is the deploy.xml of Apache ODE and WSO2.
type Deployment struct {
	Place
	// Err says why the file could not be read.
	Err       error
	Processes []Deployed
}

// A Deployed is the entry of one process in a deploy.xml.
type Deployed struct {
	Place
	Name              Name
	Provides, Invokes []Endpoint
}

// An Endpoint binds a partner link to a port of a service.
type Endpoint struct {
	Place
	PartnerLink string
	Service     Name
	Port        string
	// Failure is nil unless the entry has a failureHandling.
	Failure *FailureHandling
}

// A FailureHandling says what ODE does when a partner cannot be reached: it
// retries, and then waits for an operator unless it is to raise a fault.
type FailureHandling struct {
	Retry
	FaultOnFailure bool
}

// ReadFailureHandling reads the child of that name, which an activity can have
// too. It returns nil if there is none.
func ReadFailureHandling(parent *source.Element) *FailureHandling {
	e := parent.Child("failureHandling")
	if e == nil {
		return nil
	}
	fault := e.Child("faultOnFailure").Value()
	retry := Retry{Place: placeOf(e), Count: Count(e.Child("retryFor").Value())}
	if delay := e.Child("retryDelay"); delay != nil {
		retry.Interval = Seconds(delay.Value())
	}
	return &FailureHandling{retry, fault == "true" || fault == "yes" || fault == "1"}
}

// Deployment returns the nearest deploy.xml, at most two folders above a file, or nil.
func (f *Finder) Deployment(file string) *Deployment {
	paths := f.around(file, "deploy.xml", 2)
	if len(paths) == 0 {
		return nil
	}
	return f.deployments.get(paths[0], func() *Deployment {
		root, err := readXML(paths[0])
		d := &Deployment{Place: Place{paths[0], 1}, Err: err}
		for e := range root.All("process") {
			d.Processes = append(d.Processes, Deployed{placeOf(e), qualified(e, e.Attr("name")), odeEndpoints(e, "provide"), odeEndpoints(e, "invoke")})
		}
		return d
	})
}

func odeEndpoints(process *source.Element, kind string) []Endpoint {
	var found []Endpoint
	for e := range process.All(kind) {
		service := e.Child("service")
		found = append(found, Endpoint{placeOf(e), attr(e, "partnerLink"), qualified(service, service.Attr("name")), attr(service, "port"), ReadFailureHandling(e)})
	}
	return found
}
