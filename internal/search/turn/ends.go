package turn

import "github.com/bpelcheck/bpelcheck/internal/system"

// IsExit reports whether an activity stops its process at once.
func IsExit(a *system.Activity) bool { return a.Tag == "exit" || a.Tag == "terminate" }

// LastHandler returns the fault handler of a whole process that a lies in, or nil.
func LastHandler(a *system.Activity) *system.Activity {
	for ; a != nil && a.Parent != nil; a = a.Parent {
		if (a.Tag == "catch" || a.Tag == "catchAll") && a.Parent.Tag == "process" {
			return a
		}
	}
	return nil
}
