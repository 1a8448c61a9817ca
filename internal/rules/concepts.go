package rules

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/propols"
)

func (f *File) loadOntology(root string) error {
	if f.Ontology.Value == "" {
		return nil
	}
	path := f.resolve(f.Ontology.Value)
	err := confined(root, path)
	if err == nil {
		f.Concepts, err = propols.LoadOntology(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return f.Errorf(f.Ontology.Pos, source.CodeUnreadable, "there is no ontology %s; its path starts from this file's folder", path)
	}
	return err
}

// relateConcepts notes, for each concept that a rule may be naming, the
// narrower ones that the ontology lets it match.
func (f *File) relateConcepts() {
	if f.Concepts == nil {
		return
	}
	f.broaderThan = map[string][]string{}
	done := map[string]bool{}
	for _, r := range f.rules {
		for _, m := range slices.Concat(r.mentions, r.conditions) {
			for _, concept := range conceptsIn(m.Selector) {
				if done[concept] {
					continue
				}
				done[concept] = true
				for _, narrower := range f.Concepts.Narrower(concept) {
					if narrower != concept {
						f.broaderThan[narrower] = append(f.broaderThan[narrower], concept)
					}
				}
			}
		}
	}
}

// conceptsIn lists what follows each dot, since both sides of A.B may hold dots.
func conceptsIn(s propols.Selector) []string {
	var list []string
	for _, rest, ok := strings.Cut(s.Name, "."); ok; _, rest, ok = strings.Cut(rest, ".") {
		list = append(list, rest)
	}
	return list
}

// broader lists the concepts in the rules that also cover this one.
func (f *File) broader(concept string) []string { return f.broaderThan[concept] }
