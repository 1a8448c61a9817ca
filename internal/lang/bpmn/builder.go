package bpmn

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang/tokens"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

type placeID = tokens.PlaceID

// A move is a transition, or a part from which transitions are put together.
type move = tokens.Transition

// A builder translates a diagram to a net.
type builder struct {
	*diagram
	net     *tokens.Net
	meaning *meaning
	// bounds, faults and watched are those of the question.
	bounds  system.Bounds
	faults  system.Faults
	watched map[system.StepID]bool
	timed   bool
	// watchedCallees are the processes in other files with a watched step, and the others
	// keep the answers of isBottomless and interestIn.
	watchedCallees, bottomless map[*node]bool
	interests                  map[*node]interest
	// showsHangs is the answer of needsHangs, and precise says that the question follows data.
	showsHangs, precise bool
	// untimed has the transitions that may wait for any time, whatever their steps.
	untimed map[*move]bool
	// scopes lists those of each process and sub-process.
	scopes map[*node][]*scope
	// global holds the places that outlive every instance.
	global   map[placeKey]placeID
	listens  map[string][]tokens.Relay
	deferred []func()
	// data is nil unless values are followed.
	data *dataflow
	// entered lists the bodies and handlers that are being translated.
	entered []*node
	err     error
}

type placeKey struct {
	at   *system.Activity
	role string
}

// A region is a set of places that can be cancelled together.
type region struct {
	parent *region
	// all includes the places of inner regions; the other lists do not. Work
	// places keep the region from completing, and memory is forgotten when it does.
	all, work, memory []placeID
	// failures counts the faults of tasks that cancel it, and failing is marked by one that has yet to.
	failures int
	failing  placeID
}

func translate(d *diagram, opts system.Query) (*tokens.Net, error) {
	j := &meaning{ends: map[system.Outcome]placeID{}}
	b := &builder{
		diagram: d, net: &tokens.Net{Meaning: j}, meaning: j, bounds: opts.Bounds.OrDefault(), faults: opts.Faults, watched: map[system.StepID]bool{},
		global: map[placeKey]placeID{}, listens: map[string][]tokens.Relay{},
	}
	b.watchedCallees, b.interests, b.scopes = map[*node]bool{}, map[*node]interest{}, map[*node][]*scope{}
	b.untimed, b.bottomless = map[*move]bool{}, map[*node]bool{}
	b.showsHangs, b.precise = d.needsHangs(opts), opts.FollowsData()
	b.bounds.Instances, b.bounds.Compensations = max(b.bounds.Instances, 1), max(b.bounds.Compensations, 1)
	b.net.Alike = int64(b.bounds.Instances) // a crowd counts so far
	if opts.Timed {
		b.addTiming()
	}
	for _, s := range opts.Watch {
		b.watched[s] = true
		if p := d.stepOwners[s]; p != nil {
			b.watchedCallees[p] = true
		}
	}
	if opts.Timed { // a summary does not say how long a process takes
		for _, p := range d.callees {
			b.watchedCallees[p] = true
		}
	}
	b.data = newDataflow(&diagram{processes: slices.Concat(d.processes, b.writtenOut())}, opts)
	for _, p := range d.ownPools() {
		b.pool(p)
	}
	if b.err != nil {
		return nil, b.err
	}
	b.loseMessages()
	b.competeForMessages()
	for _, finish := range b.deferred {
		finish()
	}
	return b.net, b.finishData()
}

// enter reports whether a body may be translated here, and if so notes it until leave.
func (b *builder) enter(n *node) bool {
	if b.err == nil && (len(b.entered) > maxNesting || b.size() > maxSize) {
		b.err = source.Errorf(n.File, n.Line, source.CodeLimit,
			"with its calls written out, the diagram is nested more than %d deep or has more than %d parts", maxNesting, maxSize)
	}
	if b.err == nil {
		b.entered = append(b.entered, n)
	}
	return b.err == nil
}

func (b *builder) size() int { return len(b.net.Places) + len(b.net.Transitions) }

func (b *builder) leave() { b.entered = b.entered[:len(b.entered)-1] }

// later puts off what depends on all places and listeners being known.
func (b *builder) later(f func()) { b.deferred = append(b.deferred, f) }

func (b *builder) place(r *region, at *system.Activity) placeID {
	p := b.net.AddPlace(tokens.Place{At: cmp.Or(b.adopted[at], at)})
	b.meaning.roles = append(b.meaning.roles, role{})
	for ; r != nil; r = r.parent {
		r.all = append(r.all, p)
	}
	return p
}

func (b *builder) workPlace(r *region, at *system.Activity) placeID {
	p := b.place(r, at)
	b.meaning.roles[p].work = true
	if r != nil {
		r.work = append(r.work, p)
	}
	return p
}

func (b *builder) memoryPlace(r *region, at *system.Activity) placeID {
	p := b.place(r, at)
	r.memory = append(r.memory, p)
	return p
}

func (b *builder) globalPlace(at *system.Activity, role string) placeID {
	p, known := b.global[placeKey{at, role}]
	if !known {
		p = b.place(nil, at)
		b.global[placeKey{at, role}] = p
	}
	return p
}

func (b *builder) mailbox(f *flow) placeID {
	p := b.globalPlace(f.Activity, "message")
	b.meaning.roles[p].message = f
	return p
}

// sending puts a message on each of a node's message flows.
func (b *builder) sending(n *node) (m move) {
	for _, f := range n.sends {
		m.Give = append(m.Give, tokens.Arc{Place: b.mailbox(f), Weight: 1})
	}
	return m
}

// receiving lists the ways for a node to get a message, if it needs one.
func (b *builder) receiving(n *node) (ways []move) {
	for _, f := range n.receives {
		ways = append(ways, taking(b.mailbox(f)))
	}
	if n.open || len(ways) == 0 {
		ways = append(ways, move{})
	}
	return ways
}

// ending records how a process ends.
func (b *builder) ending(o system.Outcome) move {
	b.meaning.ends[o] = b.globalPlace(b.info.Activities[0], o.String())
	return setting(b.meaning.ends[o])
}

func taking(p ...placeID) move   { return move{Take: tokens.Arcs(p...)} }
func giving(p ...placeID) move   { return move{Give: tokens.Arcs(p...)} }
func reading(p ...placeID) move  { return move{Take: tokens.Arcs(p...), Give: tokens.Arcs(p...)} }
func shunning(p ...placeID) move { return move{Below: tokens.Arcs(p...)} }
func setting(p placeID) move     { return move{Reset: []placeID{p}, Give: tokens.Arcs(p)} }

func below(p placeID, count int) move {
	return move{Below: []tokens.Arc{{Place: p, Weight: int64(count)}}}
}

func atLeast(p placeID, count int) move {
	arcs := []tokens.Arc{{Place: p, Weight: int64(count)}}
	return move{Take: arcs, Give: arcs}
}

// join makes one move of several, of which at most one has a Guard or an Any.
func join(parts ...move) (m move) {
	for i := range parts {
		p := &parts[i]
		m.Take, m.Below, m.Give = append(m.Take, p.Take...), append(m.Below, p.Below...), append(m.Give, p.Give...)
		m.Any, m.Skim, m.Reset = append(m.Any, p.Any...), append(m.Skim, p.Skim...), append(m.Reset, p.Reset...)
		m.Ops = append(m.Ops, p.Ops...)
		m.Faults, m.Ghost = max(m.Faults, p.Faults), m.Ghost || p.Ghost
		if p.Guard != nil {
			m.Guard = p.Guard
		}
	}
	return m
}

// combine joins each of some ways with each of others.
func combine(ways, others []move) []move {
	all := make([]move, 0, len(ways)*len(others))
	for i := range ways {
		for j := range others {
			all = append(all, join(ways[i], others[j]))
		}
	}
	return all
}

// A batch is the transitions that were added for one step.
type batch struct {
	*builder
	moves []*move
}

// add adds a transition for each way, joined with the other parts.
func (b *builder) add(step system.StepID, ways []move, parts ...move) batch {
	first, common := len(b.net.Transitions), join(parts...)
	for i := range ways {
		t := join(ways[i], common)
		t.Step = step
		b.net.Transitions = append(b.net.Transitions, &t)
	}
	return batch{b, slices.Clone(b.net.Transitions[first:])}
}

func (b *builder) addOne(step system.StepID, parts ...move) batch {
	return b.add(step, parts[:1], parts[1:]...)
}

// then changes each transition, once all places are known.
func (x batch) then(change func(*move)) batch {
	x.later(func() {
		for _, t := range x.moves {
			change(t)
		}
	})
	return x
}

// cancelling makes the transitions empty a region.
func (x batch) cancelling(r *region) batch {
	return x.then(func(t *move) { t.Reset = append(t.Reset, r.all...) })
}

// completing makes the transitions wait until a region has no work left.
func (x batch) completing(r *region) {
	x.then(func(t *move) {
		t.Below, t.Reset = append(t.Below, tokens.Arcs(r.work...)...), append(t.Reset, r.memory...)
	})
}

// during lets the transitions fire only while a region has work left.
func (x batch) during(r *region) {
	x.then(func(t *move) { t.Any = r.work })
}
