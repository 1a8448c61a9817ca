package workbench

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// addNames says how a rule can name each activity: by its business concept if
// it has one, or else by its own name.
func (d *detail) addNames(info *system.Info) {
	for _, e := range names.New(info, nil).List() {
		list, found := &d.Activities[e.At.ID].Names, []string{e.Selector}
		isActivity := strings.HasPrefix(e.Selector, "activity:")
		hasConcept := e.At.Port != nil && len(e.At.Port.Concepts) > 0
		if isActivity == !hasConcept && len(e.Also) > 0 {
			found = []string{e.Also[0], e.Selector}
		}
		if isActivity && !hasConcept {
			*list = append(found, *list...)
		} else {
			*list = append(*list, found...)
		}
		if isActivity && info.Language != system.Net {
			name := strings.TrimPrefix(e.Selector, "activity:")
			*list = append(*list, "done:"+name, "failed:"+name)
			if info.Language == system.BPMN {
				*list = append(*list, "started:"+name)
			}
		}
	}
	for i := range d.Activities {
		d.Activities[i].Names = slices.Compact(d.Activities[i].Names)
	}
}
