package catalog

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Wire makes n fail only as its partner does or on the way there, which is
// unforeseen unless the way is by an address. It must be called before the catalog is used.
func (c *Catalog) Wire(n *tree.Node, partner system.Partner) system.SendSteps {
	f := c.Of(n)
	f.Wired = true
	if f.Response == system.Tau {
		f.Response = c.addStep(system.Step{Kind: system.Silent, At: c.Info.Activities[n.ID]}, system.NoFaults)
	}
	steps := system.SendSteps{Request: f.Act, Response: f.Response}
	all := f.Late
	if f.Recovery != nil {
		all = slices.Concat(all, f.Recovery.Held)
	}
	unnamed := len(partner.Escapes) == 0 || slices.ContainsFunc(partner.Escapes, func(name string) bool {
		return name == unforeseen.Local || !slices.ContainsFunc(all, func(r Raise) bool { return c.Faults[r.Fault].Name.Local == name })
	})
	f.Late = c.wireFailures(f.Late, partner, unnamed, &steps)
	if f.Recovery != nil {
		f.Recovery.Held = c.wireFailures(f.Recovery.Held, partner, unnamed, &steps)
	}
	return steps
}

// wireFailures returns the failures of a wired call, and notes them in steps.
// unnamed says that the partner can end in a fault that the call has no name for.
func (c *Catalog) wireFailures(failures []Raise, partner system.Partner, unnamed bool, steps *system.SendSteps) []Raise {
	var caused []Raise
	for i, r := range failures {
		name, own := c.Faults[r.Fault].Name.Local, system.CaughtFaults
		if c.Info.Steps[r.Step].Shows == system.UncaughtFaults {
			own = system.AllFaults
		}
		if fault := c.Faults[r.Fault].Name; partner.Remote && (fault == unforeseen || slices.Contains(c.Process.EngineFaults, fault)) {
			own = min(own, r.Mode)
		}
		failures[i].Mode, c.Mode[r.Step], c.Info.Steps[r.Step].Mode = own, own, own
		steps.Failures = append(steps.Failures, r.Step)
		mode, escapes := partner.Crashes, slices.Contains(partner.Escapes, name) || unnamed && name == unforeseen.Local
		if partner.Waits && slices.ContainsFunc(partner.Replies, func(reply system.FaultReply) bool { return reply.Name.Local == name }) {
			mode = system.NoFaults
		} else if !escapes || mode == system.AllFaults {
			continue
		}
		// The same fault has a second step, which has a cause and so is not injected.
		step := c.Info.Steps[r.Step]
		step.Injected, step.Mode = false, mode
		id := c.addStep(step, mode)
		caused, steps.Failures = append(caused, Raise{r.Fault, id, mode}), append(steps.Failures, id)
		if escapes {
			steps.Crashes = append(steps.Crashes, id)
		}
	}
	return append(caused, failures...)
}

// Feed says that only other processes send on these partner links.
func (c *Catalog) Feed(links []string) {
	for _, n := range c.Process.Nodes {
		if Receives(n) && slices.Contains(links, n.Message.Partner.Name) {
			c.Of(n).Wired = true
		}
	}
}

// TradesRepeatedly reports whether a loop or an event handler has a wired activity.
func (c *Catalog) TradesRepeatedly() bool {
	nodes := c.Process.Nodes
	for i := 0; i < len(nodes); i++ {
		n := nodes[i]
		if f := c.Of(n); f.Wired && (f.Recovery != nil || c.ReplaysProcess()) {
			return true
		}
		if n.Kind != tree.While && n.Kind != tree.RepeatUntil && !IsEventHandler(n) && !slices.ContainsFunc(n.Children, Restarts) {
			continue
		}
		if slices.ContainsFunc(c.Facts[n.ID:n.End], func(f Facts) bool { return f.Wired }) {
			return true
		}
		i = n.End - 1
	}
	return false
}

func (c *Catalog) addStep(s system.Step, mode system.Faults) system.StepID {
	c.Info.Steps, c.Mode = append(c.Info.Steps, s), append(c.Mode, mode)
	return system.StepID(len(c.Mode) - 1)
}

// Escaping lists the names of the faults that nothing in the process catches,
// without those that control flow alone raises.
func (c *Catalog) Escaping() []string {
	var names []string
	for i, s := range c.Info.Steps {
		control := slices.ContainsFunc(c.Faults[:c.ForcedTermination+1], func(f tree.Fault) bool { return f.Name.Local == s.Fault })
		if s.Shows == system.UncaughtFaults && c.Mode[i] < system.AllFaults && !control && !slices.Contains(names, s.Fault) {
			names = append(names, s.Fault)
		}
	}
	return names
}
