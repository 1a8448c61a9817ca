package engine

import "github.com/bpelcheck/bpelcheck/internal/system"

// An Offender is a written activity: copies of one are the same.
type Offender struct{ file, key string }

// OffenderOf returns the written activity of a, which may be nil.
func OffenderOf(a *system.Activity) Offender {
	if a == nil {
		return Offender{}
	}
	return Offender{a.File, a.Key}
}

// A findingKey is what tells findings apart.
type findingKey struct {
	Offender
	part string
}

// A findingIndex gives the place of each finding in a list.
type findingIndex map[findingKey]int

// add puts f into the list, unless its activity and part have a finding that is no milder.
func (index findingIndex) add(list []Finding, f Finding) []Finding {
	key := findingKey{OffenderOf(f.At), f.Part}
	i, known := index[key]
	switch {
	case !known:
		index[key] = len(list)
		return append(list, f)
	case list[i].Mild && !f.Mild:
		list[i] = f
	}
	return list
}
