package component

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

var rollback = tree.QName{Space: "http://schemas.oracle.com/bpel/extension", Local: "rollback"}

func rollsBack(n *tree.Node) bool { return n.Kind == tree.Throw && n.Fault.Name == rollback }

// commits reports whether the engine saves the instance at n, which ends its transaction.
func commits(n *tree.Node) bool {
	return n.Kind == tree.Wait || n.Kind == tree.OnAlarm || catalog.Receives(n) && !n.Message.CreateInstance ||
		n.Kind == tree.Empty && (n.Tag == "dehydrate" || n.Tag == "checkpoint")
}

// transactionSteps lists the steps for [system.Wired].
func transactionSteps(c *catalog.Catalog) (rollbacks, committing []system.StepID) {
	for _, n := range c.Process.Nodes {
		switch f := c.Of(n); {
		case commits(n) && f.Act != system.Tau:
			committing = append(committing, f.Act)
		case rollsBack(n):
			for _, r := range f.Early {
				if c.Faults[r.Fault].Name == rollback {
					rollbacks = append(rollbacks, r.Step)
				}
			}
		}
	}
	return rollbacks, committing
}
