package baseline

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Keys names the activities of one model in a baseline.
type Keys struct {
	Info    *system.Info
	unnamed map[*system.Activity]string
}

// Of returns an activity's own key or, if only a number would tell it from
// others, says what it is and where it stands. So an exit keeps its key when
// another is added before it, and its key does not pass to that other.
func (k *Keys) Of(a *system.Activity) string {
	if a == nil {
		return ""
	}
	if isNamed(a) {
		return a.Key
	}
	if k.unnamed == nil {
		k.number()
	}
	return k.unnamed[a]
}

func (k *Keys) number() {
	type within struct{ file, text string }
	k.unnamed = map[*system.Activity]string{}
	count, written := map[within]int{}, map[within]string{}
	for _, a := range k.Info.Activities {
		if isNamed(a) {
			continue
		}
		// Copies of one written activity share their key.
		if own := (within{a.File, a.Key}); written[own] == "" {
			key := what(a) + where(a)
			alike := within{a.File, key}
			count[alike]++
			if count[alike] > 1 {
				key += " #" + strconv.Itoa(count[alike])
			}
			written[own] = key
		}
		k.unnamed[a] = written[within{a.File, a.Key}]
	}
}

// isNamed is false of what only its tag describes. Diagrams and nets have ids.
func isNamed(a *system.Activity) bool {
	return a.Name != "" || a.Port != nil || len(a.Aliases) > 0 || a.Parent == nil || a.Parent.Shape == system.Graph
}

var suffixes = regexp.MustCompile(`( \(implied\))?( #\d+)?$`)

func what(a *system.Activity) string {
	text := suffixes.ReplaceAllString(a.Key, "")
	switch {
	case isNamed(a):
		return text
	case a.Shape == system.Choice && len(a.Children) > 0:
		return text + " (" + what(a.Children[0]) + ")"
	case a.Label == "else":
		return a.Label
	case a.Shape == system.Arm && a.Label != "":
		return a.Label
	case strings.HasSuffix(text, a.Label):
		return text
	default:
		return text + " " + a.Label
	}
}

// where names the nearest arm, handler, loop or named scope around an activity.
// Sequences and flows come and go with edits that change nothing.
func where(a *system.Activity) string {
	for p := a.Parent; p != nil && p.Parent != nil; p = p.Parent {
		switch {
		case p.Shape == system.Arm, p.Shape == system.Handler:
			return " in " + what(p) + " of " + what(p.Parent)
		case p.Shape == system.Choice, p.Shape == system.Loop, p.Shape == system.Scope && p.Name != "":
			return " in " + what(p)
		}
	}
	return ""
}
