package catalog

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Wire makes n fail only as its partner does or, unforeseen, on the way
// there. It must be called before the catalog is used.
func (c *Catalog) Wire(n *tree.Node, partner system.Partner) system.SendSteps {
	var failures, crashes []system.StepID
	f := c.Of(n)
	f.Wired = true
	if f.Response == system.Tau {
		f.Response = c.addStep(system.Step{Kind: system.Silent, At: c.Info.Activities[n.ID]}, system.NoFaults)
	}
	nameOf := func(r Raise) string { return c.Faults[r.Fault].Name.Local }
	unnamed := len(partner.Escapes) == 0 || slices.ContainsFunc(partner.Escapes, func(name string) bool {
		return name == unforeseen.Local || !slices.ContainsFunc(f.Late, func(r Raise) bool { return nameOf(r) == name })
	})
	var caused []Raise
	for i, r := range f.Late {
		own := system.CaughtFaults
		if c.Info.Steps[r.Step].Shows == system.UncaughtFaults {
			own = system.AllFaults
		}
		f.Late[i].Mode, c.Mode[r.Step], c.Info.Steps[r.Step].Mode = own, own, own
		failures = append(failures, r.Step)
		mode, escapes := partner.Crashes, slices.Contains(partner.Escapes, nameOf(r)) || unnamed && nameOf(r) == unforeseen.Local
		if partner.Waits && slices.ContainsFunc(partner.Replies, func(reply system.FaultReply) bool { return reply.Name.Local == nameOf(r) }) {
			mode = system.NoFaults
		} else if !escapes || mode == system.AllFaults {
			continue
		}
		// The same fault has a second step, which has a cause and so is not injected.
		step := c.Info.Steps[r.Step]
		step.Injected, step.Mode = false, mode
		id := c.addStep(step, mode)
		caused, failures = append(caused, Raise{r.Fault, id, mode}), append(failures, id)
		if escapes {
			crashes = append(crashes, id)
		}
	}
	f.Late = append(caused, f.Late...)
	return system.SendSteps{Request: f.Act, Response: f.Response, Failures: failures, Crashes: crashes}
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
