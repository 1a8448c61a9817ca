package data

import (
	"maps"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// A Use is a read or a write of a place within a variable. What is not understood is no use.
type Use struct {
	Node     *tree.Node
	Variable *tree.Variable
	Writes   bool
	// Updates says that it belongs to a copy which builds on its target, as a count or an append does.
	Updates bool

	at selection
	// constant is what is written, if that reads no variable.
	constant string
}

// Overlaps reports whether two uses may touch one node. Two that both pick
// their nodes by a predicate, such as an index, are taken to pick different ones.
func (u Use) Overlaps(v Use) bool {
	return u.at.overlaps(v.at.place) && (u.at.isPlain() || v.at.isPlain())
}

// Commutes reports whether two writes leave the same, whichever is first.
func (u Use) Commutes(v Use) bool {
	return u.Writes && v.Writes && (u.constant != "" && u.constant == v.constant || !u.at.isPlain() && u.Node == v.Node)
}

// Uses lists the uses of each variable, in document order.
func Uses(p *tree.Process) (byVariable [][]Use) {
	t, index := newTracker(p), map[*tree.Variable]int{}
	for _, n := range p.Nodes {
		for _, u := range t.usesAt(n) {
			u.Node, u.Variable, u.at.place = n, u.at.variable, u.at.relative()
			if _, ok := index[u.Variable]; !ok {
				index[u.Variable], byVariable = len(byVariable), append(byVariable, nil)
			}
			byVariable[index[u.Variable]] = append(byVariable[index[u.Variable]], u)
		}
	}
	return byVariable
}

func (t *Tracker) usesAt(n *tree.Node) (uses []Use) {
	for i, ref := range slices.Concat(n.Reads, n.Writes) {
		if at, ok := t.readerAt(n, nil).reference(&ref); ok {
			uses = append(uses, Use{at: at, Writes: i >= len(n.Reads)})
		}
	}
	for _, e := range slices.Concat(catalog.Evaluates(n), catalog.Conditions(n)) {
		uses = append(uses, t.readsIn(n, e)...)
	}
	for i := range n.Copies {
		uses = append(uses, t.usesOf(write{node: n, copy: &n.Copies[i]})...)
	}
	for _, update := range slices.Clone(uses) { // an assign is atomic, so it can fill in what it has appended
		for i := range uses {
			uses[i].Updates = uses[i].Updates || update.Updates && update.Writes && update.Overlaps(uses[i])
		}
	}
	return uses
}

func (t *Tracker) usesOf(w write) []Use {
	from := w.copy.From
	uses := t.readsIn(w.node, from.Expr)
	if at, ok := t.sourceSelection(w); ok && from.Ref != nil {
		uses = append(uses, Use{at: at})
	}
	at, ok := t.target(w)
	if !ok {
		return uses
	}
	target := Use{at: at, Writes: true, Updates: from.Expr != nil && from.Expr.Foreign}
	for i := range uses {
		uses[i].Updates = uses[i].Overlaps(target)
		target.Updates = target.Updates || uses[i].Updates
	}
	switch {
	case from.Literal != nil:
		target.constant = "literal " + *from.Literal
	case from.Expr != nil && len(from.Expr.Variables) == 0 && !target.Updates:
		target.constant = from.Expr.Text
	}
	return append(uses, target)
}

// readsIn lists what an expression, which may be nil, reads.
func (t *Tracker) readsIn(n *tree.Node, source *tree.Expr) (uses []Use) {
	if source == nil || len(source.Variables) == 0 {
		return nil
	}
	parsed := t.parse(source)
	if parsed == nil {
		for _, name := range slices.Sorted(maps.Keys(source.Variables)) {
			uses = append(uses, Use{at: selection{place: place{variable: source.Variables[name]}}})
		}
		return uses
	}
	r := t.readerAt(n, source)
	var visit func(*expr.Expr)
	visit = func(e *expr.Expr) {
		if at, ok := r.selects(e); ok {
			uses = append(uses, Use{at: at})
		} else {
			for _, arg := range e.Args {
				visit(arg)
			}
		}
		for _, step := range e.Steps {
			for _, predicate := range step.Predicates {
				visit(predicate)
			}
		}
	}
	visit(parsed)
	return uses
}

// Written returns a test for whether some activity names a variable as its target.
func Written(p *tree.Process) func(*tree.Variable) bool {
	writes := findWrites(p)
	return func(v *tree.Variable) bool { return len(writes[v]) > 0 }
}
