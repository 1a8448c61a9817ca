package session

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/propols"
)

func (b *book) loadOntology(root string) error {
	if b.Ontology.Value == "" {
		return nil
	}
	path := b.resolve(b.Ontology.Value)
	err := confined(root, path)
	if err == nil {
		b.Concepts, err = propols.LoadOntology(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return b.errorf(b.Ontology.Pos, source.CodeUnreadable, "there is no ontology %s; its path starts from this file's folder", path)
	}
	return err
}

// relateConcepts notes, for each concept that a rule may be naming, the
// narrower ones that the ontology lets it match.
func (b *book) relateConcepts() {
	if b.Concepts == nil {
		return
	}
	b.broaderThan = map[string][]string{}
	done := map[string]bool{}
	for _, r := range b.rules {
		for _, m := range slices.Concat(r.mentions, r.conditions) {
			for _, concept := range conceptsIn(m.Selector) {
				if done[concept] {
					continue
				}
				done[concept] = true
				for _, narrower := range b.Concepts.Narrower(concept) {
					if narrower != concept {
						b.broaderThan[narrower] = append(b.broaderThan[narrower], concept)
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
func (b *book) broader(concept string) []string { return b.broaderThan[concept] }
