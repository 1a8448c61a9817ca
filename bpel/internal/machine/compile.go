package machine

import (
	"fmt"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

const (
	// maxUnits stops nested parallel loops from multiplying out of memory.
	maxUnits = 2_000_000
	// maxCopies is the largest literal count of a parallel forEach that gets an
	// instance for every round, whatever the bound.
	maxCopies = 5
	// maxRemembered is the largest literal count of a forEach whose rounds are
	// all remembered for compensation, whatever the bound.
	maxRemembered = 8
)

// New compiles a tree.
func New(cfg Config) (*Machine, error) {
	cfg.Bounds = cfg.Bounds.OrDefault()
	b := &builder{Machine: &Machine{Config: cfg, width: outcomeSlot + 1}}
	if cfg.Root == cfg.Catalog.Process.Root {
		b.asked = make([]bool, len(cfg.Catalog.Info.Steps))
	}
	if cfg.Plan != nil {
		b.writers = map[int]bool{}
		for _, n := range cfg.Plan.Writers() {
			b.writers[n.ID] = true
		}
	}
	b.root = b.newThread(nil)
	b.root.pc = b.global(1)
	root := b.build(cfg.Root, site{thread: b.root})
	if len(b.units) > maxUnits {
		return nil, fmt.Errorf("nested parallel loops and event handlers multiply to more than %d activities", maxUnits)
	}
	b.connect()
	b.width = layout(root, b.width)
	for _, u := range b.units {
		if u.owned != nil && u.undo != nil {
			b.width = layout(u.undo, b.width)
		}
	}
	b.survey()
	return b.Machine, nil
}

type builder struct {
	*Machine
	writers map[int]bool
	// unused are units to come, which cost less by the block.
	unused []unit
}

func (b *builder) watches(step system.StepID) bool {
	if b.asked != nil {
		b.asked[step] = true
	}
	return b.Watched[step]
}

// A site is where in the machine a unit is built.
type site struct {
	parent, keeper *unit
	thread         *thread
	path           uint64
}

func (s site) in(t *thread) site {
	s.thread = t
	return s
}

// instance returns the site of the i'th copy. Paths are mixed, not packed, so
// that any depth fits.
func (s site) instance(i int) site {
	s.path = s.path*0x9e3779b97f4a7c15 + uint64(i)
	return s
}

// global reserves slots that no other unit shares.
func (b *builder) global(n int) slot {
	b.width += slot(n)
	return b.width - slot(n)
}

func (b *builder) newThread(owner *unit) *thread {
	t := &thread{id: b.threads, owner: owner}
	b.threads++
	if owner != nil {
		owner.threads = append(owner.threads, t)
	}
	return t
}

// newUnit adds a unit at a site, and returns it with the site of its children.
func (b *builder) newUnit(n *tree.Node, kind tree.Kind, r role, at site) (*unit, site) {
	if len(b.unused) == 0 {
		b.unused = make([]unit, min(len(b.units)/2+4, 256))
	}
	u := &b.unused[0]
	b.unused = b.unused[1:]
	*u = unit{
		node: n, facts: b.Catalog.Of(n), kind: kind, role: r, path: at.path,
		index: int32(len(b.units)), parent: at.parent, thread: at.thread,
	}
	u.end, u.top, u.via = u.index+1, u, u
	b.units = append(b.units, u)
	if p := at.parent; p != nil {
		if p.thread == u.thread {
			u.top = p.top
		}
		if p.kind != tree.Scope && u.thread.undoes != p {
			u.via = p.via
		}
		p.children = append(p.children, u)
	}
	at.parent = u
	return u, at
}

func (b *builder) build(n *tree.Node, at site) *unit {
	kind := n.Kind
	if kind == tree.Summary && n.Outline.Trivial() || len(b.units) > maxUnits {
		kind = nop
	}
	u, below := b.newUnit(n, kind, itself, at)
	switch kind {
	case nop:
	case tree.Scope:
		b.buildScope(u, below)
	case tree.Flow:
		u.owned = &owned{}
		for _, child := range n.Children {
			b.build(child, below.in(b.newThread(u)))
		}
	case tree.ForEach:
		b.buildForEach(u, below)
	case tree.Compensate:
		u.owned = &owned{subject: enclosing(u, u.facts.Subject)}
	default:
		b.buildChildren(u, below)
	}
	u.end = int32(len(b.units))
	b.configure(u)
	return u
}

func (b *builder) buildChildren(u *unit, below site) {
	repeats := u.kind == tree.While || u.kind == tree.RepeatUntil || catalog.IsEventHandler(u.node)
	if repeats && u.facts.Compensable {
		b.buildRound(u, below)
		return
	}
	var previous *unit
	for _, child := range u.node.Children {
		c := b.build(child, below)
		if previous != nil {
			previous.next = c
		}
		previous = c
	}
}

// buildRound builds the body of a loop or event handler, inside a round.
func (b *builder) buildRound(loop *unit, at site) {
	u, below := b.newUnit(loop.node, round, asRound, at)
	u.owned = &owned{remember: b.Bounds.Compensations}
	below.keeper = u
	u.body = b.build(loop.node.Children[0], below.in(b.newThread(u)))
	if loop.kind == tree.ForEach {
		u.stopAt(tallying, loop.node.Each.Branches != nil)
		if loop.rounds <= maxRemembered {
			u.remember = max(u.remember, loop.rounds)
		}
	}
	b.buildUndo(u, nil, at.keeper, below)
	u.end = int32(len(b.units))
}

func (b *builder) buildForEach(u *unit, below site) {
	each := u.node.Each
	u.owned = &owned{rounds: catalog.Rounds(each), needed: catalog.Needed(each)}
	copies := 1
	if each.Parallel {
		copies = b.Bounds.Instances
		if u.rounds != catalog.Unknown && u.rounds <= max(maxCopies, copies) {
			copies = max(1, u.rounds)
		}
	}
	for i := range copies {
		at := below.instance(i).in(b.newThread(u))
		if u.facts.Compensable || each.Branches != nil {
			b.buildRound(u, at)
		} else {
			b.build(u.node.Children[0], at)
		}
	}
}

func (b *builder) buildScope(u *unit, below site) {
	u.owned = &owned{}
	keeper := below.keeper
	below.keeper = u
	main := below.in(b.newThread(u))
	u.body = b.build(u.node.Children[0], main)
	for _, h := range u.node.Children[1:] {
		if catalog.IsEventHandler(h) {
			u.events = append(u.events, b.buildInstances(h, below))
		}
	}
	// The other handlers run once the body has stopped, so they use its thread.
	main.keeper = nil
	for _, h := range u.node.Children[1:] {
		switch h.Kind {
		case tree.Catch:
			u.catches = append(u.catches, b.build(h, main))
		case tree.TerminationHandler:
			u.termination = b.build(h, main)
		}
	}
	if len(u.kept) > 0 {
		u.fallback = b.buildDefault(u, defaultFaultHandler, main)
		if u.termination == nil {
			u.termination = b.buildDefault(u, defaultTerminationHandler, main)
		}
	}
	b.buildUndo(u, catalog.Handler(u.node, tree.CompensationHandler), keeper, below)
	if b.Plan != nil {
		u.cells = slot(b.Plan.Cells(b.Catalog.Original(u.node)))
		u.data = b.global(int(u.cells))
	}
}

func (b *builder) buildInstances(h *tree.Node, at site) []*unit {
	instances := make([]*unit, 1)
	if catalog.ManyAtOnce(h) {
		instances = make([]*unit, b.Bounds.Instances)
	}
	for i := range instances {
		instances[i] = b.build(h, at.instance(i).in(b.newThread(at.parent)))
	}
	return instances
}

// buildDefault builds a default handler, which compensates what u has kept.
func (b *builder) buildDefault(u *unit, r role, at site) *unit {
	c, _ := b.newUnit(u.node, tree.Compensate, r, at)
	c.owned = &owned{subject: u}
	c.stopAt(propagating, r == defaultFaultHandler && b.watches(u.facts.Failed))
	return c
}

// buildUndo makes a scope or round compensable, if there is anything to undo
// and someone to ask for it.
func (b *builder) buildUndo(u *unit, handler *tree.Node, keeper *unit, below site) {
	if len(u.kept) > 0 {
		u.records = b.global(1)
	}
	if keeper == nil || handler == nil && len(u.kept) == 0 {
		return
	}
	u.keeper, u.caller = keeper, b.global(1)
	keeper.kept = append(keeper.kept, u)
	t := b.newThread(nil)
	t.pc, t.undoes = b.global(1), u
	below.keeper, below.thread = nil, t
	switch {
	case handler != nil:
		u.undo = b.build(handler, below)
	case u.kind == round:
		u.undo = b.buildDefault(u, roundCompensation, below)
	default:
		u.undo = b.buildDefault(u, defaultCompensationHandler, below)
	}
}
