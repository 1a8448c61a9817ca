package machine

import (
	"cmp"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
)

// A record is a completed instance of a scope, or a round, that can still be
// compensated.
type record struct {
	unit int32
	// inner lists the records of its children, and data its cells.
	inner, data list
	// many stands for one or more such instances, in no known order: see fold.
	many bool
}

// A list is an interned list of records, newest first. Equal lists are equal
// numbers, so a whole tree of records fits one slot. The empty list is 0.
type list = int32

type cell struct {
	record
	tail list
}

type heap struct {
	cells []cell
	index map[cell]list
}

func (h *heap) cons(r record, tail list) list {
	c := cell{r, tail}
	l, ok := h.index[c]
	if !ok {
		if h.index == nil {
			h.index = map[cell]list{}
		}
		h.cells = append(h.cells, c)
		l = list(len(h.cells))
		h.index[c] = l
	}
	return l
}

func (h *heap) unpack(l list) []record {
	var records []record
	for ; l != 0; l = h.cells[l-1].tail {
		records = append(records, h.cells[l-1].record)
	}
	return records
}

func (h *heap) pack(records []record) list {
	var l list
	for _, r := range slices.Backward(records) {
		l = h.cons(r, l)
	}
	return l
}

// insert keeps records of different units in one fixed order, so that the
// order in which concurrent scopes completed makes no difference to the state.
func (h *heap) insert(r record, l list) list {
	if l == 0 || h.cells[l-1].unit <= r.unit { // later scopes mostly complete later
		return h.cons(r, l)
	}
	top := h.cells[l-1]
	return h.cons(top.record, h.insert(r, top.tail))
}

// install makes a scope that completes, or a round that ends, compensable.
func (s *State) install(u *unit) {
	r := record{unit: u.index}
	if u.records != 0 {
		r.inner = s.v[u.records]
		s.set(u.records, 0)
	}
	if u.undo == nil || u.undo.kind == tree.Compensate && r.inner == 0 {
		return
	}
	for i := u.cells - 1; i >= 0; i-- {
		r.data = s.heap.cons(record{unit: s.v[u.data+i]}, r.data)
	}
	l := s.v[u.keeper.records]
	if s.Catalog.Process.Legacy {
		l = s.heap.cons(r, l)
	} else {
		l = s.heap.insert(r, l)
	}
	if u.kind == round {
		l = s.fold(l, u)
	}
	s.set(u.keeper.records, l)
}

// fold keeps a loop from piling up records without end. The newest are kept
// one by one. Of the older ones only the set is kept, and each of those can
// later be compensated any number of times, but at least once, in any order.
// That adds runs and loses none.
func (s *State) fold(l list, u *unit) list {
	var others, old []record
	newer, at := 0, 0
	for _, r := range s.heap.unpack(l) {
		switch {
		case r.unit != u.index:
			others = append(others, r)
		case !r.many && newer < u.remember:
			newer++
			others = append(others, r)
			at = len(others)
		default:
			r.many = true
			old = append(old, r)
		}
	}
	slices.SortFunc(old, func(a, b record) int { return cmp.Compare(a.inner, b.inner) })
	return s.heap.pack(slices.Insert(others, at, slices.Compact(old)...))
}

// split separates the records of one scope from the rest, looking into rounds
// and into scopes that have no handler of their own.
func (s *State) split(l list, target *tree.Node) (chosen, rest list) {
	var in, out []record
	for _, r := range s.heap.unpack(l) {
		u := s.units[r.unit]
		switch {
		case u.node.ID == target.ID:
			in = append(in, r)
		case u.node.Contains(target) && u.undo.kind == tree.Compensate:
			a, b := r, r
			a.inner, b.inner = s.split(r.inner, target)
			if a.inner != 0 {
				in = append(in, a)
			}
			if b.inner != 0 {
				out = append(out, b)
			}
		default:
			out = append(out, r)
		}
	}
	return s.heap.pack(in), s.heap.pack(out)
}
