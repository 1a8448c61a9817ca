package result

import (
	"reflect"
	"runtime/debug"
	"strings"
)

// An Input is a file that a verdict rests on.
type Input struct {
	File string
	// SHA256 is that of its bytes, in hexadecimal. It is empty for what cannot be read again, such as a pipe.
	SHA256 string
}

// Version is that of bpelcheck, also where it is a library of another program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Version != "" && strings.HasPrefix(reflect.TypeFor[Input]().PkgPath(), m.Path+"/") {
				return m.Version
			}
		}
	}
	return "(devel)"
}

// A Standing tells apart what a [Verdict] puts together.
type Standing string

// The standings. The first four are those of a result that holds, and the last three of one that is violated.
const (
	Proved    Standing = "proved"
	Assuming  Standing = "assuming"
	Bounded   Standing = "bounded"
	Vacuous   Standing = "vacuous"
	Unsettled Standing = "undecided"
	Baselined Standing = "baselined"
	Waived    Standing = "waived"
	Broken    Standing = "violated"
)

// Standing is the weakest that applies to the result.
func (r *Result) Standing() Standing {
	open, waived, _ := r.Counts()
	switch {
	case r.Verdict == Violated && (open > 0 || !r.Suppressed):
		return Broken
	case r.Verdict == Undecided, r.Suppressed && r.Limit != "": // the limit may hide findings that nobody has accepted
		return Unsettled
	case waived > 0:
		return Waived
	case r.Suppressed:
		return Baselined
	case r.Vacuous:
		return Vacuous
	case r.Bounded:
		return Bounded
	case len(r.Assumes) > 0:
		return Assuming
	default:
		return Proved
	}
}

// Counts says how many findings count, and how many a waiver or a baseline accepts.
func (r *Result) Counts() (open, waived, baselined int) {
	for _, f := range r.Findings {
		switch {
		case f.Suppression == nil:
			open++
		case f.Suppression.Waiver:
			waived++
		default:
			baselined++
		}
	}
	return open, waived, baselined
}
