package scene

import (
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Label is what is written on an activity. No field repeats Tag.
type Label struct {
	Tag  string `json:"tag"`
	Name string `json:"name,omitempty"`
	// Target is the operation or service that it talks to.
	Target string `json:"target,omitempty"`
	// Note is a condition, the fault of a handler or the kind of an event.
	Note string `json:"label,omitempty"`
	// Implied marks what the author did not write, such as the body of a missing else.
	Implied bool `json:"implied,omitempty"`
}

// LabelOf returns the label of an activity.
func LabelOf(a *system.Activity) Label {
	l := Label{Tag: a.Tag, Name: a.Name, Note: a.Label}
	if a.Port != nil {
		l.Target = a.Port.String()
	} else if len(a.Calls) > 0 {
		l.Target = a.Calls[0]
	}
	for _, text := range []*string{&l.Target, &l.Note} {
		if *text == a.Tag {
			*text = ""
		}
	}
	l.Implied = a.Shape == system.Basic && !a.Work && a.Name == "" && a.Tag == "empty"
	return l
}
