package engine

import (
	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph/vector"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A monitor runs the leaves of a formula side by side.
//
// If it simplifies, a leaf whose automaton can no longer change its mind is
// folded into its operator, and the parts of an operator that is thereby decided
// are forgotten. The formula keeps its value on every continuation, so states
// that differ only in how a part was decided become one.
type monitor struct {
	nodes []node // in preorder
	// v has a cell for each node, which is 0 once the node is forgotten, and then
	// the fate of the whole. A leaf's cell is its state plus one. An operator's
	// counts its open parts above the parity of those decided true.
	v        []int32
	trail    []vector.Change
	packer   vector.Packer
	simplify bool

	// uses is indexed by a symbol's distance from first, and ends by outcome.
	uses    [][]use
	first   symbol
	ends    [system.Endless + 1][]use
	scratch []system.StepID
}

type node struct {
	*formula
	parent, end int32
}

// A use is the letter that a symbol is to one leaf.
type use struct {
	node   int32
	letter fsa.Letter
}

func newMonitor(f *formula, simplify bool) *monitor {
	m := &monitor{simplify: simplify}
	if steps := f.watched(); len(steps) > 0 {
		m.first, m.uses = steps[0], make([][]use, steps[len(steps)-1]-steps[0]+1)
	}
	m.add(f, -1)
	m.v = append(m.v, int32(fsa.Open))
	for i, n := range m.nodes {
		if n.leaf != nil && m.v[i] != 0 {
			m.goTo(int32(i), fsa.Start)
		}
	}
	m.trail = m.trail[:0]
	return m
}

func (m *monitor) add(f *formula, parent int32) {
	at := int32(len(m.nodes))
	m.nodes = append(m.nodes, node{formula: f, parent: parent})
	if f.leaf == nil {
		m.v = append(m.v, int32(len(f.args))<<1)
	} else {
		m.v = append(m.v, 1)
		for letter, members := range f.leaf.members {
			for _, s := range members {
				m.note(s, use{at, fsa.Letter(letter)})
			}
		}
	}
	for _, arg := range f.args {
		m.add(arg, at)
	}
	m.nodes[at].end = int32(len(m.nodes))
}

func (m *monitor) note(s symbol, u use) {
	if s < 0 {
		m.ends[-1-s] = append(m.ends[-1-s], u)
	} else {
		m.uses[s-m.first] = append(m.uses[s-m.first], u)
	}
}

func (m *monitor) usesOf(s symbol) []use {
	if i := uint(s - m.first); i < uint(len(m.uses)) {
		return m.uses[i]
	}
	if s < 0 {
		return m.ends[-1-s]
	}
	return nil
}

// fate says whether the formula is already decided. Only a monitor that
// simplifies ever knows.
func (m *monitor) fate() fsa.Fate { return fsa.Fate(m.v[len(m.nodes)]) }

func (m *monitor) decided() bool { return m.fate() != fsa.Open }

func (m *monitor) set(cell, x int32) {
	if old := m.v[cell]; old != x {
		m.trail = append(m.trail, vector.Change{Cell: cell, Old: old})
		m.v[cell] = x
	}
}

func (m *monitor) rewind(length int) {
	for i := len(m.trail) - 1; i >= length; i-- {
		m.v[m.trail[i].Cell] = m.trail[i].Old
	}
	m.trail = m.trail[:length]
}

func (m *monitor) read(s symbol) {
	for _, u := range m.usesOf(s) {
		if cell := m.v[u.node]; cell != 0 {
			m.goTo(u.node, m.nodes[u.node].leaf.dfa.Step(fsa.State(cell-1), u.letter))
		}
	}
}

func (m *monitor) goTo(i int32, s fsa.State) {
	if fate := m.nodes[i].leaf.fates[s]; m.simplify && fate != fsa.Open {
		m.decide(i, fate == fsa.Accepted)
		return
	}
	m.set(i, int32(s)+1)
}

// decide forgets a node whose value, before its negation, is known.
func (m *monitor) decide(i int32, value bool) {
	n := m.nodes[i]
	for j := i; j < n.end; j++ {
		m.set(j, 0)
	}
	value = value != n.negated
	if n.parent < 0 {
		fate := fsa.Rejected
		if value {
			fate = fsa.Accepted
		}
		m.set(n.end, int32(fate))
		return
	}
	op, cell := m.nodes[n.parent].op, m.v[n.parent]-2
	if op == propols.Xor && value {
		cell ^= 1
	}
	switch {
	case op != propols.Xor && (value == (op == propols.Or) || cell == 0):
		m.decide(n.parent, value)
	case cell <= 1:
		m.decide(n.parent, cell == 1)
	default:
		m.set(n.parent, cell)
	}
}

// isFinal reports whether the leaf at i would be true if nothing more happened.
func (m *monitor) isFinal(i int32) bool {
	return m.v[i] != 0 && m.nodes[i].leaf.dfa.Final(fsa.State(m.v[i]-1))
}

// value computes the formula from the values of the leaves that are still open.
func (m *monitor) value(of func(i int32) bool) bool {
	if m.decided() {
		return m.fate() == fsa.Accepted
	}
	return m.valueAt(0, of)
}

func (m *monitor) valueAt(i int32, of func(int32) bool) bool {
	n := m.nodes[i]
	if n.leaf != nil {
		return of(i) != n.negated
	}
	count := int(m.v[i] & 1)
	for j := i + 1; j < n.end; j = m.nodes[j].end {
		if m.v[j] != 0 && m.valueAt(j, of) {
			count++
		}
	}
	return combine(n.op, count, int(m.v[i]>>1)) != n.negated
}

// valueOnEnd is the value of the formula if the run ends here.
func (m *monitor) valueOnEnd(o system.Outcome) bool {
	defer m.rewind(len(m.trail))
	m.read(endOf(o))
	return m.value(m.isFinal)
}

// Conflicts lists the steps that some open leaf does not let s swap with.
func (m *monitor) Conflicts(s system.StepID) []system.StepID {
	m.scratch = m.scratch[:0]
	for _, u := range m.usesOf(s) {
		if m.v[u.node] == 0 {
			continue
		}
		l := m.nodes[u.node].leaf
		for _, letter := range l.clashing(u.letter) {
			members := l.members[letter]
			for len(members) > 0 && members[0] < 0 { // the end comes last in any order
				members = members[1:]
			}
			m.scratch = append(m.scratch, members...)
		}
	}
	return m.scratch
}

func (m *monitor) pack(buf []byte) []byte { return m.packer.Append(buf, m.v, m.trail) }

// load goes to a packed state and returns what follows it.
func (m *monitor) load(packed []byte) []byte {
	m.trail = m.trail[:0]
	return m.packer.Load(m.v, packed)
}
