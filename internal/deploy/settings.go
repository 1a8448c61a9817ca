package deploy

import (
	"github.com/bpelcheck/bpelcheck/internal/deploy/network"
	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
)

// settings say how an engine runs a component when it is called.
type settings struct {
	network.Transaction
	// inline says that a one-way message which starts it runs it in the sender's thread.
	inline bool
}

// settingsOf reads the properties of Oracle's components. The guide names both
// required and requiresNew as the default, so only the two other values rule out
// that a process shares its caller's transaction. A mediator always shares it.
func settingsOf(components []*project.Component) (s settings) {
	s.Joins = len(components) == 0
	for _, c := range components {
		transaction := c.Config("transaction").Value
		s.Joins = s.Joins || transaction != "requiresNew" && transaction != "notSupported"
		s.HoldsReplies = true
		s.inline = s.inline || c.Kind == "mediator" || c.Config("oneWayDeliveryPolicy").Value == "sync"
	}
	return s
}
