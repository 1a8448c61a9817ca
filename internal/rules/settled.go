package rules

import "slices"

// IsSettled reports whether every rule has met a process and every name has
// matched. No further process can then change what [Set.CheckSpelling] says.
func (set *Set) IsSettled() bool {
	return !slices.ContainsFunc(set.Files, func(f *File) bool { return len(set.idle(f)) > 0 || set.HasUnmatched(f) })
}
