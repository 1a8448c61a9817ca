package bpel_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/compose"
	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// The three steps of the PROPOLS method.
func Example() {
	ctx := context.Background()

	// 1. The process becomes a transition system, and that a total DFA.
	process, err := bpel.Read("../examples/purchase/purchase.bpel", bpel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	behaviour, err := process.LTS(ctx, bpel.LTSOptions{Faults: "none"})
	if err != nil {
		log.Fatal(err)
	}
	runs, err := behaviour.TDFA(ctx, len(behaviour.Events), 0)
	if err != nil {
		log.Fatal(err)
	}

	// 2. Each pattern of the rule becomes a DFA over the same events, and the operators compose them.
	rule, err := propols.ParseSentence("Bank.depositNotif Precedes Bank.transferFunds And Manufacturer.verifyOrder LeadsTo Customer.confirmNotif")
	if err != nil {
		log.Fatal(err)
	}
	allowed, err := compose.Tree(0, rule, func(p *propols.Pattern) (*fsa.DFA, error) {
		var alphabet []patterns.Roles
		for _, event := range behaviour.Events {
			matches := func(e propols.Event) bool { return event.Request && strings.HasSuffix(event.Name, ":"+e[0].Name) }
			alphabet = append(alphabet, p.Roles(matches, event.Request))
		}
		return p.Shape().Compile(alphabet)
	})
	if err != nil {
		log.Fatal(err)
	}

	// 3. The process complies if its product with the complement of the rule is empty.
	violations, _, err := fsa.Product(runs, allowed.Complement(), func(isRun, isForbidden bool) bool { return isRun && isForbidden }, 0)
	if err != nil {
		log.Fatal(err)
	}
	counterexample, violated := violations.Shortest()
	fmt.Println("violated:", violated)
	for _, letter := range counterexample {
		fmt.Println(behaviour.Events[letter].Name)
	}
	// Output:
	// violated: true
	// receive:Customer.placeOrder
	// invoke:Manufacturer.verifyOrder
	// response:Manufacturer.verifyOrder
	// invoke:Customer.rejectNotif
	// end:completed
}
