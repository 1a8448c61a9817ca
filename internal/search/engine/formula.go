package engine

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A formula combines leaves with And, Or and Xor, any of them negated.
type formula struct {
	op      propols.Op
	negated bool
	args    []*formula
	leaf    *leaf
}

func atom(l *leaf) *formula { return &formula{leaf: l} }

func not(f *formula) *formula {
	g := *f
	g.negated = !g.negated
	return &g
}

func or(args ...*formula) *formula {
	if len(args) == 1 {
		return args[0]
	}
	return &formula{op: propols.Or, args: args}
}

// never is false of every run.
func never() *formula { return not(atom(absence(nil))) }

// translate makes the formula of a rule's tree, and remembers that of each part.
func translate(info *system.Info, r *Rule, e *propols.Expr, known map[*propols.Expr]*formula) (*formula, error) {
	f := &formula{op: e.Op}
	for _, arg := range e.Args {
		part, err := translate(info, r, arg, known)
		if err != nil {
			return nil, err
		}
		f.args = append(f.args, part)
	}
	var err error
	switch e.Op {
	case propols.Leaf:
		l := classify(info, e.Pattern, r.Resolve)
		f.leaf, err = l.compiled(l.shape.Compile)
	case propols.Not:
		f = not(f.args[0])
	case propols.Imply:
		f = or(not(f.args[0]), f.args[1])
	}
	known[e] = f
	return f, err
}

// combine gives the value of an operator, so many of whose operands are true.
func combine(op propols.Op, count, operands int) bool {
	switch op {
	case propols.And:
		return count == operands
	case propols.Or:
		return count > 0
	default:
		return count%2 == 1
	}
}

func (f *formula) leaves(list []*leaf) []*leaf {
	if f.leaf != nil {
		return append(list, f.leaf)
	}
	for _, arg := range f.args {
		list = arg.leaves(list)
	}
	return list
}

// watched lists the steps that can change the state of some leaf.
func (f *formula) watched() []system.StepID {
	var steps []system.StepID
	for _, l := range f.leaves(nil) {
		for _, members := range l.members {
			steps = append(steps, members...)
		}
	}
	slices.Sort(steps)
	return slices.Compact(slices.DeleteFunc(steps, func(s symbol) bool { return s < 0 }))
}

// needed adds to the watched steps those that a leaf names and that occur only
// on demand. They cannot change the verdict, but a run without them would be
// incomplete, and might have the wrong activity blamed.
func (f *formula) needed(info *system.Info) []system.StepID {
	steps := f.watched()
	for _, l := range f.leaves(nil) {
		for s, letter := range l.letters {
			if s >= 0 && l.members[letter] == nil && info.Steps[s].OnDemand {
				steps = append(steps, s)
			}
		}
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// A demand is one conjunct of a rule. It is met by a run of which it, or one of
// its escapes, is true.
type demand struct {
	escapes []*formula
	*formula
}

func (d demand) whole() *formula { return or(append(slices.Clip(d.escapes), d.formula)...) }

// demands splits a rule at And, also below Imply. A rule holds exactly when each
// of its demands does: the value of a pattern on a run, endless ones included,
// does not depend on which other patterns are followed beside it.
func demands(e *propols.Expr, known map[*propols.Expr]*formula, escapes []*formula, list []demand) []demand {
	switch {
	case e.Op == propols.And:
		for _, arg := range e.Args {
			list = demands(arg, known, escapes, list)
		}
	case e.Op == propols.Imply:
		list = demands(e.Args[1], known, append(slices.Clip(escapes), not(known[e.Args[0]])), list)
	case e.Op == propols.Not && e.Args[0].Op == propols.Or:
		for _, arg := range e.Args[0].Args {
			list = append(list, demand{escapes, not(known[arg])})
		}
	default:
		list = append(list, demand{escapes, known[e]})
	}
	return list
}

// spelling names a demand, whatever the order in which its operands are written.
func (d demand) spelling() string { return d.whole().spelling() }

func (f *formula) spelling() string {
	var text string
	if f.leaf != nil && f.leaf.pattern != nil {
		text = f.leaf.pattern.String()
	} else {
		operands := make([]string, len(f.args))
		for i, arg := range f.args {
			operands[i] = "(" + arg.spelling() + ")"
		}
		slices.Sort(operands)
		text = strings.Join(operands, " "+f.op.String()+" ")
	}
	if f.negated {
		return "Not (" + text + ")"
	}
	return text
}
