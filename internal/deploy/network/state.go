package network

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A state is a cursor on the network.
type state struct {
	*composed
	contents
	loaded  contents
	bounded bool
	// stalled lists the sends that a bound held back in the last call of Moves.
	stalled []system.Move
	// forced says that it found no moves but those past a bound, or the network's own.
	forced  bool
	scratch scratch
	toil    int
}

// contents is what tells one state from another.
type contents struct {
	instances []instance // the running ones, sorted by slot
	messages  []message  // sorted
	// worst is the worst way in which an instance has ended.
	worst system.Outcome
	// wasted is the first port with a message that nobody can take any more, or
	// nobody. It is kept only for the check of proper completion.
	wasted int32
	// last is the instance that the last move has ended, if it has alerts.
	last instance
	// cut says that a message was given up at a bound, so that whoever waits may
	// be waiting for what the model has left out.
	cut bool
	// begun says that some instance has moved.
	begun bool
	// entry is the index of the choice that has been made, or nobody.
	entry int32
	// over says that the rest has had its say, and worst is the outcome.
	over bool
}

type instance struct{ slot, local int32 }

var noInstance = instance{slot: nobody}

// A message is on its way or, if its sender waits, is being answered.
type message struct {
	port, inbox int32
	// to is the slot of the receiver. Before it is taken, it is that of the
	// sender on the route toChild, and nobody on the route toAny. Once it is
	// answered, it is nobody unless the answer is provisional.
	to int32
	// caller is the slot that waits for the answer, or nobody.
	caller int32
	stage  stage
	// reply is the step, in the network's numbers, that has answered it.
	reply system.StepID
	// revoker is the slot whose rollback can take it back, or nobody.
	revoker int32
}

type stage int32

const (
	sent      stage = iota // its port's route says who can take it
	addressed              // it is for the slot to
	taken
	unanswered // its receiver has raised missingReply, and may still answer
	answered
	crashed    // its receiver has ended in a fault
	overruled  // it was answered, and then its receiver has ended in a fault
	lost       // it never arrived
	bottomless // it is a call past the bound that can never be answered
)

func (m message) fields() [7]int32 {
	return [...]int32{m.port, m.inbox, m.to, m.caller, int32(m.stage), int32(m.reply), m.revoker}
}

func compareMessages(a, b message) int {
	x, y := a.fields(), b.fields()
	return slices.Compare(x[:], y[:])
}

func (c *contents) copyFrom(from *contents) {
	instances, messages := append(c.instances[:0], from.instances...), append(c.messages[:0], from.messages...)
	*c = *from
	c.instances, c.messages = instances, messages
}

// Start returns a cursor on the state in which only the roots exist.
func (c *composed) Start() system.State { return c.start() }

func (c *composed) start() *state {
	s := &state{composed: c, contents: contents{wasted: nobody, entry: nobody, last: noInstance}}
	s.messages = slices.Clone(c.opening)
	if !s.isChoosing() {
		s.enter(func(*member) bool { return true })
	}
	s.loaded.copyFrom(&s.contents)
	return s
}

// enter makes the first instances of the chosen members.
func (s *state) enter(chosen func(*member) bool) {
	for _, id := range s.first {
		if x := s.slots[id].automaton; chosen(x.member) {
			s.instances = append(s.instances, instance{slot: id})
			s.arrive(id, x.locals[0])
		}
	}
}

// remove ends the instance at a slot, if there is one, without a step.
func (s *state) remove(slot int32) {
	if at, ok := s.find(slot); ok {
		s.instances = slices.Delete(s.instances, at, at+1)
	}
}

// isIdle reports whether the environment has started nothing.
func (s *state) isIdle() bool {
	return !s.begun && !slices.ContainsFunc(s.first, func(id int32) bool {
		m := s.slots[id].automaton.member
		return !m.optional && (s.choices == nil || slices.Contains(s.choices[s.entry].roots, m))
	})
}

func (s *state) isChoosing() bool { return s.choices != nil && s.entry == nobody }

func (s *state) rest() *rest { return s.rests[max(s.entry, 0)] }

func (s *state) automatonOf(i instance) *automaton { return s.slots[i.slot].automaton }

func (s *state) localOf(i instance) *local { return s.automatonOf(i).locals[i.local] }

// find returns where the instance at a slot is or would be listed, and whether it runs.
func (s *state) find(slot int32) (int, bool) {
	return slices.BinarySearchFunc(s.instances, slot, func(i instance, slot int32) int { return cmp.Compare(i.slot, slot) })
}

func (s *state) runs(slot int32) bool {
	_, ok := s.find(slot)
	return ok
}

// occupied reports whether an instance runs at a slot or below it.
func (s *state) occupied(slot int32) bool {
	from, _ := s.find(slot)
	return slices.ContainsFunc(s.instances[from:], func(i instance) bool { return s.within(i.slot, slot) })
}

// Pack encodes the state as varints.
func (s *state) Pack(buf []byte) []byte {
	put := func(values ...int32) {
		for _, v := range values {
			buf = binary.AppendUvarint(buf, uint64(v+1))
		}
	}
	flags := int32(s.worst) << 3
	for bit, set := range [...]bool{s.cut, s.begun, s.over} {
		if set {
			flags |= 1 << bit
		}
	}
	put(flags, s.entry, s.wasted, s.last.slot, s.last.local, int32(len(s.instances)))
	for _, i := range s.instances {
		put(i.slot, i.local)
	}
	for _, m := range s.messages {
		fields := m.fields()
		put(fields[:]...)
	}
	return buf
}

// Load goes to a packed state.
func (s *state) Load(packed []byte) {
	get := func() int32 {
		v, n := binary.Uvarint(packed)
		packed = packed[n:]
		return int32(v) - 1
	}
	flags := get()
	s.begun, s.over, s.entry = flags&2 != 0, flags&4 != 0, get()
	s.worst, s.cut, s.wasted, s.last = system.Outcome(flags>>3), flags&1 != 0, get(), instance{get(), get()}
	s.instances, s.messages = s.instances[:0], s.messages[:0]
	for range get() {
		s.instances = append(s.instances, instance{get(), get()})
	}
	for len(packed) > 0 {
		s.messages = append(s.messages, message{get(), get(), get(), get(), stage(get()), system.StepID(get()), get()})
	}
	s.loaded.copyFrom(&s.contents)
}

// Revert goes back to the state last loaded.
func (s *state) Revert() { s.copyFrom(&s.loaded) }

// Bounded reports whether the last call of Moves met a bound.
func (s *state) Bounded() bool { return s.bounded }

// Outcome is Stuck if an instance is left, and else the worst end of any.
func (s *state) Outcome() system.Outcome {
	if len(s.instances) > 0 && !s.over {
		return system.Stuck
	}
	return s.worst
}
