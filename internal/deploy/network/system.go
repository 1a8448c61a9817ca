package network

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// composed is the System of a network. The instances of a member share its automaton.
type composed struct {
	*Network
	opts     system.Query
	automata []*automaton
	// slots are the identities of instances, numbered as they are first needed.
	slots   []slot
	slotIDs map[slotKey]int32
	// first are the slots that are taken at the start, and opening the messages there.
	first   []int32
	opening []message
	// hasOptional says that one of them need not be started.
	hasOptional bool
	// choices, unless nil, are the entries of which the first move picks one.
	choices []*entry
	// rests, unless nil, stand for the entries that are not run: one for each choice, or else just one.
	rests []*rest
	// shown, unless nil, marks the members that are asked for the aspect.
	shown []bool
	// answering is filled by [composed.canAnswer].
	answering []bool
}

// A slot is a place in the family tree. One instance at a time holds it.
type slot struct {
	slotKey
	automaton *automaton
	family    int32 // the slot of its root
}

type slotKey struct {
	parent int32 // nobody for a root
	maker  *port // what its parent started it with
	number int
}

const nobody int32 = -1

// System gives the behaviour of the composition. Each member is reduced on its
// own, with its wired steps watched.
func (n *Network) System(ctx context.Context, opts system.Query) (system.System, error) {
	if err := opts.Check(n.Info(), true); err != nil {
		return nil, err
	}
	opts.Bounds, opts.Unordered = opts.Bounds.OrDefault(), false // members meet at watched steps, in order
	c, entries := n.newComposed(opts), n.entries
	switch concerned, others := n.divide(opts.Watch); {
	case opts.Aspect != system.NoAspect:
		if parts := n.parts(ctx, opts); opts.Part < len(parts) {
			part := parts[opts.Part]
			entries, c.opts.Part, c.shown = []*entry{part.entry}, part.inner, n.showing(part.entry, opts)
		}
	case n.apart && len(opts.Watch) > 0:
		entries = concerned
	case n.apart || len(entries) == 1 || !opts.Reduce.Has(system.Slice) || opts.Given != "" || opts.Timed:
	case n.separate && len(concerned) > 1:
		entries, c.choices = concerned, concerned
		for _, chosen := range concerned {
			r := n.newRest(ctx, slices.DeleteFunc(slices.Clone(n.entries), func(e *entry) bool { return e == chosen }), opts)
			r.watched, c.rests = true, append(c.rests, r)
		}
	case len(others) > 0:
		entries, c.rests = concerned, []*rest{n.newRest(ctx, others, opts)}
	}
	if n.apart && len(entries) > 1 {
		c.choices = entries
	}
	if err := c.place(ctx, rootsOf(entries)); err != nil {
		return nil, err
	}
	return c, nil
}

// place gives the first slots to some roots.
func (c *composed) place(ctx context.Context, roots []*member) error {
	if err := c.build(ctx, roots); err != nil {
		return err
	}
	for i, m := range roots {
		c.hasOptional = c.hasOptional || m.optional
		c.slots, c.first = append(c.slots, slot{slotKey{parent: nobody}, c.automata[m.index], int32(i)}), append(c.first, int32(i))
	}
	return nil
}

func (n *Network) newComposed(opts system.Query) *composed {
	return &composed{Network: n, opts: opts, automata: make([]*automaton, len(n.members)), slotIDs: map[slotKey]int32{}}
}

// build makes the automata of some members and of those that they start. A
// condition on the input goes to those that have its variables, of which there
// must be one.
func (c *composed) build(ctx context.Context, first []*member) error {
	watch := c.split(c.opts.Watch)
	var refused error
	accepted := len(first) == 0
	for agenda := slices.Clone(first); len(agenda) > 0; agenda = agenda[1:] {
		m := agenda[0]
		if c.automata[m.index] != nil {
			continue
		}
		x := c.newAutomaton(ctx, m, watch)
		err := x.compile(ctx)
		accepted = accepted || err == nil
		if err != nil && x.opts.Given != "" {
			refused, x.opts.Given = err, ""
			err = x.compile(ctx)
		}
		if err != nil {
			return err
		}
		c.automata[m.index] = x
		for _, p := range m.ports {
			if p.spawns() && x.summaries[p.Request] == nil {
				agenda = append(agenda, p.targets[0].member)
			}
		}
	}
	// Once ctx has ended, counts of parts and refusals may be due to that.
	if err := graph.Stopped(ctx); err != nil || accepted {
		return err
	}
	return refused
}

// OverApproximates implements [system.Lifter].
func (c *composed) OverApproximates() bool {
	return c.rests != nil && c.rests[0].approximate || slices.ContainsFunc(c.automata, func(x *automaton) bool { return x != nil && system.OverApproximates(x.sys) })
}

// parts says how many searches the member needs for its own alerts and waits.
func (m *member) parts(ctx context.Context, opts system.Query) int {
	if !slices.Contains(m.info.Aspects, opts.Aspect) {
		return 0
	}
	return system.Parts(ctx, m.Model, opts)
}

func (c *composed) slot(key slotKey) int32 {
	id, ok := c.slotIDs[key]
	if !ok {
		id = int32(len(c.slots))
		c.slotIDs[key] = id
		c.slots = append(c.slots, slot{key, c.automata[key.maker.targets[0].Member], c.slots[key.parent].family})
	}
	return id
}

// within reports whether a slot is the slot top or lies below it.
func (c *composed) within(id, top int32) bool {
	for id > top { // parents have the smaller numbers
		id = c.slots[id].parent
	}
	return id == top
}
