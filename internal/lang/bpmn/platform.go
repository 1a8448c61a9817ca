package bpmn

import (
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A platform is an engine's reading of BPMN. Its values are those of a rules
// file, and docs/diagrams.md has a table of the differences.
type platform string

const (
	standard platform = "standard"
	camunda7 platform = "camunda7"
	camunda8 platform = "camunda8"
	flowable platform = "flowable" // and Activiti
	oracle   platform = "oracle"
)

// compensatesAtOnce reports whether the platform starts all handlers of a compensation without
// waiting for any. Camunda 7 and Flowable start the latest first, as far as their clock can tell.
func (p platform) compensatesAtOnce() bool { return p == camunda7 || p == camunda8 || p == flowable }

// vendors gives the platform for a part of a namespace. A file that has been
// migrated keeps traces of its old engine, so the newer ones come first.
var vendors = []struct {
	namespace string
	platform  platform
}{
	{"camunda.org/schema/zeebe", camunda8},
	{"camunda.org/schema/1.0/bpmn", camunda7},
	{"flowable.org/bpmn", flowable},
	{"activiti.org/bpmn", flowable},
	{"xmlns.oracle.com/bpm", oracle},
}

// platformOf returns the platform that a file names, or else the one whose
// extensions it uses. Tools declare namespaces that they do not use.
func platformOf(root *source.Element) platform {
	for _, a := range root.Attrs {
		switch {
		case a.Name != "executionPlatform":
		case a.Value == "Camunda Cloud":
			return camunda8
		case a.Value == "Camunda Platform":
			return camunda7
		}
	}
	used := map[string]bool{}
	for e := range root.Descendants() {
		used[e.Space] = true
		for _, a := range e.Attrs {
			used[a.Space] = true
		}
	}
	for _, v := range vendors {
		for space := range used {
			if !strings.Contains(space, v.namespace) {
				continue
			}
			// Camunda's first modeller wrote its extensions in Activiti's namespace.
			if v.platform == flowable && root.Namespaces.Lookup("camunda") == space {
				return camunda7
			}
			return v.platform
		}
	}
	return standard
}
