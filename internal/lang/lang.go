// Package lang is the table of the input languages. A new language is a package
// with a reader, and a row here.
package lang

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/lang/rybu"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Language is one row of the table.
type Language struct {
	Name string
	// Extensions are in lower case, and match in any.
	Extensions []string
	// Data says that its models follow values, so that a rule can be given a condition on them.
	Data bool
	// Read gives a model, which can be composed if it is a [system.Component].
	Read func(source.Input) (system.Model, error)
}

// The first language is also that of a file with an unknown extension. A .sbpel
// fragment is in no row: it is read through the process that calls it.
var languages = []Language{
	{Name: "BPEL", Extensions: []string{".bpel", ".bpel.xml", ".bwp"}, Data: true, Read: readBPEL},
	{Name: "BPMN", Extensions: []string{".bpmn", ".bpmn2", ".bpmn.xml", ".bpmn20.xml"}, Data: true, Read: bpmn.Open},
	{Name: "Petri net", Extensions: []string{".pnml", ".owfn"}, Data: true, Read: byPath(petri.Read)},
	{Name: "Rybu4WS", Extensions: []string{".rybu"}, Read: rybu.Open},
}

func readBPEL(in source.Input) (system.Model, error) {
	p, err := bpel.Read(in.Path, bpel.Options{Map: in.Map, Root: in.Root, Cache: source.Lend(new(bpel.Cache), in.Cache)})
	if err != nil {
		return nil, err
	}
	return system.ModelOf(p), nil
}

// byPath adapts a reader that needs nothing around its file.
func byPath(read func(path string) (system.Model, error)) func(source.Input) (system.Model, error) {
	return func(in source.Input) (system.Model, error) { return read(in.Path) }
}

func (l Language) matches(file string) bool {
	lower := strings.ToLower(file)
	return slices.ContainsFunc(l.Extensions, func(ext string) bool { return strings.HasSuffix(lower, ext) })
}

func index(file string) int {
	return slices.IndexFunc(languages, func(l Language) bool { return l.matches(file) })
}

// Of returns the language in which a file is read.
func Of(file string) Language { return languages[max(0, index(file))] }

// IsProcess reports whether a file has the extension of some language.
func IsProcess(file string) bool { return index(file) >= 0 }

// Read reads a file in its language.
func Read(in source.Input) (system.Model, error) { return Of(in.Path).Read(in) }

// Extensions lists those that folders are searched for.
func Extensions() []string {
	var all []string
	for _, l := range languages {
		all = append(all, l.Extensions...)
	}
	return all
}

// Files lists the files of all languages, as [discover.Find] does.
func Files(paths []string, exclude discover.Excludes) ([]string, []discover.Failure) {
	return discover.Find(paths, exclude, IsProcess)
}
