package annotated

import (
	"encoding/binary"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A cursor keeps a State of the skeleton in step with its own, and leaves to that
// all that depends only on the numbers of tokens.
type cursor struct {
	*game
	system.State
	now, loaded *state
	// next are the successors of listed.
	listed *state
	next   []successor
}

func (s *cursor) list() []successor {
	if s.listed != s.now {
		s.listed, s.next = s.now, s.successors(s.now, s.State.Moves(nil))
	}
	return s.next
}

func (s *cursor) Moves(buf []system.Move) []system.Move {
	for i, next := range s.list() {
		buf = append(buf, system.Move{Step: next.Step, Arg: int32(i)})
	}
	return buf
}

func (s *cursor) Apply(m system.Move) {
	next := s.list()[m.Arg]
	if !next.onlyLearns {
		s.State.Apply(next.Move)
	}
	s.now = &state{s.State.Pack(nil), next.tokens, next.known}
}

func (s *cursor) Pack(buf []byte) []byte {
	put := func(n int64) { buf = binary.AppendUvarint(buf, uint64(n)) }
	put(int64(len(s.now.known)))
	for _, c := range s.now.known {
		put(int64(c))
	}
	put(int64(len(s.now.tokens)))
	for _, t := range s.now.tokens {
		put(int64(t.place))
		put(int64(t.graph))
		put(t.count)
	}
	return append(buf, s.now.counts...)
}

func unpack(packed []byte) *state {
	get := func() int64 {
		n, size := binary.Uvarint(packed)
		packed = packed[size:]
		return int64(n)
	}
	u := &state{}
	for range get() {
		u.known = append(u.known, int32(get()))
	}
	for range get() {
		u.tokens = append(u.tokens, token{int32(get()), int32(get()), get()})
	}
	u.counts = slices.Clone(packed)
	return u
}

func (s *cursor) Load(packed []byte) {
	s.loaded = unpack(packed)
	s.Revert()
}

func (s *cursor) Revert() {
	s.now = s.loaded
	s.State.Load(s.now.counts)
}

// Waits names, where the net is stuck, a transition that has enough tokens and still cannot
// fire. One that is kept by its guard comes last, since that is how a choice is written.
func (s *cursor) Waits(buf []system.Wait) []system.Wait {
	moves := s.State.Moves(nil)
	if len(s.list()) > 0 || len(moves) == 0 || s.Outcome() != system.Stuck {
		return s.State.Waits(buf)
	}
	for _, move := range moves {
		if len(s.firings(s.now, move)) == 0 {
			return append(buf, system.Wait{At: s.info.Steps[move.Step].At, For: "tokens that contain its patterns"})
		}
	}
	guard := s.firings(s.now, moves[0])[0].needs.spell(s.prefixes)
	return append(buf, system.Wait{At: s.info.Steps[moves[0].Step].At, For: guard + " to be true"})
}

// Tokens implements [system.Marking].
func (s *cursor) Tokens(place *system.Activity) int {
	if count, ok := s.derived.Load(place); ok {
		return count.(func(*cursor) int)(s)
	}
	return s.State.(system.Marking).Tokens(place)
}

// Transient implements [system.Marking].
func (s *cursor) Transient() bool { return s.State.(system.Marking).Transient() }

// Exceeds implements [system.Grower]. The way between the two states can be taken again if it
// has learnt nothing, and has left every graph in place. Inhibitor and reset arcs could bar it.
func (s *cursor) Exceeds(earlier []byte) *system.Activity {
	before := unpack(earlier)
	if s.countsTokens || !slices.Equal(before.known, s.now.known) || slices.ContainsFunc(before.tokens, func(t token) bool {
		i, found := slices.BinarySearchFunc(s.now.tokens, t, token.compare)
		return !found || s.now.tokens[i].count < t.count
	}) {
		return nil
	}
	return s.State.(system.Grower).Exceeds(before.counts)
}
