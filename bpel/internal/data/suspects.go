package data

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/data/values"
)

// An inspector finds the variables that are not certainly written before each
// read, in one pass that takes every branch as possible.
type inspector struct {
	process  *tree.Process
	numbers  map[*tree.Variable]int
	all      values.Set
	suspects values.Set
	// before is what is written when the source of a link has completed.
	before map[*tree.Link]values.Set
}

// Suspects lists the variables that some run may read before a write. For all
// others the structure proves that none does.
func Suspects(p *tree.Process) (suspects []*tree.Variable) {
	in := &inspector{process: p, numbers: map[*tree.Variable]int{}, before: map[*tree.Link]values.Set{}}
	var variables []*tree.Variable
	var numbers []int
	for _, n := range p.Nodes {
		for _, v := range n.Variables {
			if noParts := v.Parts != nil && len(v.Parts) == 0; !v.Implicit && !noParts {
				in.numbers[v], numbers, variables = len(variables), append(numbers, len(variables)), append(variables, v)
			}
		}
	}
	in.all = values.SetOf(numbers...)
	if in.all != "" {
		in.visit(p.Root, "")
	}
	for i := range in.suspects.All() {
		suspects = append(suspects, variables[i])
	}
	return suspects
}

// visit takes what is written when control reaches n, and returns what is when it goes on.
func (in *inspector) visit(n *tree.Node, written values.Set) values.Set {
	skipped := written
	if len(n.Targets) > 0 && n.Join == nil { // it runs only after one of them has become true
		common := in.all
		for _, l := range n.Targets {
			common = common.And(in.before[l])
		}
		written = written.Or(common)
	}
	if n.Kind == tree.RepeatUntil {
		in.access(linkReads(in.process, n), written)
		written = in.access(ownAccesses(n), in.visit(n.Children[0], written))
	} else {
		written = in.visitChildren(n, in.access(accessesOf(in.process, n), written))
	}
	for _, l := range n.Sources {
		in.before[l] = written
	}
	if len(n.Targets) > 0 && n.SuppressJoinFailure {
		return skipped
	}
	return written
}

func (in *inspector) access(list accesses, written values.Set) values.Set {
	for _, a := range list {
		switch i, followed := in.numbers[a.variable]; {
		case a.variable == nil:
			written = in.all
		case !followed || written.Has(i):
		case a.writes:
			written = written.Or(values.SetOf(i))
		default:
			in.suspects = in.suspects.Or(values.SetOf(i))
		}
	}
	return written
}

func (in *inspector) visitChildren(n *tree.Node, start values.Set) (written values.Set) {
	switch n.Kind {
	case tree.Throw, tree.Rethrow, tree.Exit:
		return in.all
	case tree.While, tree.ForEach:
		in.visit(n.Children[0], start)
		return start
	case tree.Scope:
		return in.visitScope(n, start)
	case tree.If, tree.Pick:
		written = in.all
		for _, arm := range n.Children {
			written = written.And(in.visit(arm, start))
		}
		return written
	}
	written = start
	for _, c := range n.Children {
		if n.Kind == tree.Flow {
			written = written.Or(in.visit(c, start))
		} else {
			written = in.visit(c, written)
		}
	}
	return written
}

func (in *inspector) visitScope(n *tree.Node, start values.Set) values.Set {
	for _, v := range n.Variables { // code before the scope has not written these
		if i, followed := in.numbers[v]; followed && v.Init == nil {
			start = start.Minus(values.SetOf(i))
		}
	}
	body := in.visit(n.Children[0], start)
	written := body
	for _, h := range n.Children[1:] {
		switch {
		case h.Kind == tree.CompensationHandler:
			in.visit(h, body)
		case catalog.IsEventHandler(h), h.Kind == tree.TerminationHandler:
			in.visit(h, start)
		default:
			written = written.And(in.visit(h, start))
		}
	}
	return written
}
