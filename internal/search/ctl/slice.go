package ctl

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A slice has the runs of the whole, cut down to the named steps and the outcome. If it is
// asked to, it also keeps what is still possible after each of those steps. It keeps neither
// the steps in between, nor whether a named step is the last of its run, nor loops that can
// be left. So it decides the formulas that cannot tell: those made of EF and AG which
// look only at the worlds just after a named step, and at ends.

// reduced returns the query for the smallest system that decides q.
func (q *Query) reduced(model system.Model, whole system.Query, without system.Reductions) system.Query {
	query := whole
	if !q.isProspect(q.Formula) {
		return query
	}
	if _, ok := model.(system.BranchingSlicer); ok && !without.Has(system.Slice) {
		query.Reduce, query.Branching = system.Slice|system.Twins|system.Links, nesting(q.Formula) > 1
	}
	if q.isAboutRuns(q.Formula) {
		query.Reduce |= system.Stubborn
	}
	query.Reduce &^= without
	return query
}

// nesting counts the temporal operators within each other. With one, a formula only asks
// whether there is a run with some step or end.
func nesting(f *Formula) (depth int) {
	for _, arg := range f.Args {
		depth = max(depth, nesting(arg))
	}
	if f.Op >= AX {
		depth++
	}
	return depth
}

func all(args []*Formula, test func(*Formula) bool) bool {
	return !slices.ContainsFunc(args, func(f *Formula) bool { return !test(f) })
}

// isProspect reports whether f says only what can still be reached.
func (q *Query) isProspect(f *Formula) bool {
	switch f.Op {
	case True, False, Not, And, Or, Imply:
		return all(f.Args, q.isProspect)
	case EF:
		return q.isTarget(f.Args[0], true)
	case AG:
		// An end that is out of reach stays so, up to a world that the slice has too.
		arg := f.Args[0]
		return q.isTarget(arg, false) || arg.Op == EF && q.isEnd(arg.Args[0])
	default:
		return false
	}
}

func (q *Query) isEnd(f *Formula) bool {
	return f.Op == Event && len(q.Atoms[f].Steps) == 0 || f.Op == Or && all(f.Args, q.isEnd)
}

// isTarget reports whether f has the value only at some ends, or after some named steps
// on a condition that a slice keeps.
func (q *Query) isTarget(f *Formula, value bool) bool {
	switch f.Op {
	case Event:
		return value
	case Not:
		return q.isTarget(f.Args[0], !value)
	case And, Or, Imply:
		targets := 0
		for i, arg := range f.Args {
			if q.isTarget(arg, value != (f.Op == Imply && i == 0)) {
				targets++
			}
		}
		if needsAll := (f.Op == And) == value; needsAll {
			return targets > 0 && all(f.Args, q.isAboutStep)
		}
		return targets == len(f.Args)
	default:
		return false
	}
}

// isAboutStep reports whether f depends only on the last step and on what can still be reached.
func (q *Query) isAboutStep(f *Formula) bool {
	switch f.Op {
	case Event:
		return len(q.Atoms[f].Outcomes) == 0
	case Not, And, Or, Imply:
		return all(f.Args, q.isAboutStep)
	default:
		return q.isProspect(f)
	}
}
