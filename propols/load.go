package propols

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// Load reads a rules file in YAML or OWL, and the domain ontology that it names.
// The error lists every mistake, each with its position. If checks are given,
// they are the only names of built-in checks that the file may use.
func Load(path string, checks ...string) (*File, error) {
	limit := int64(MaxSize)
	if isRDF(path, nil) {
		limit = source.MaxSize
	}
	data, err := source.ReadFile(path, limit)
	if err != nil {
		return nil, source.Diagnostics(path, err)
	}
	f, err := Parse(path, data, checks...)
	if err != nil || f.Ontology.Value == "" {
		return f, err
	}
	f.Concepts, err = f.loadOntology(data)
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Parse is [Load] for a file that has been read. It opens no other file.
func Parse(path string, data []byte, checks ...string) (*File, error) {
	if isRDF(path, data) {
		return parseOWL(path, data, checks...)
	}
	return parseYAML(path, data, checks...)
}

// ParsePack is [Parse] for a file that another extends. In YAML it needs no rules.
func ParsePack(path string, data []byte, checks ...string) (*File, error) {
	if isRDF(path, data) {
		return parseOWL(path, data, checks...)
	}
	return readYAML(path, data, true, checks)
}

// isRDF goes by the content, and for want of that by the name. No rules file in
// YAML starts with a tag.
func isRDF(path string, data []byte) bool {
	start := bytes.TrimLeft(data, "\uFEFF\uFFFD\x00 \t\r\n") // byte order marks too
	if len(start) > 0 {
		return start[0] == '<' && !bytes.HasPrefix(start, []byte("<<")) || bytes.HasPrefix(start, []byte("@prefix"))
	}
	return slices.Contains([]string{".owl", ".rdf", ".xml"}, strings.ToLower(filepath.Ext(path)))
}

// loadOntology blames the line that names the ontology if that cannot be opened.
func (f *File) loadOntology(rules []byte) (*Ontology, error) {
	path, pos := filepath.FromSlash(f.Ontology.Value), f.Ontology.Pos
	text, err := source.Decode(f.Path, rules)
	if err != nil {
		text = &source.File{Path: f.Path} // XML in an encoding of its own
	}
	if strings.Contains(f.Ontology.Value, "://") {
		return nil, source.List{text.Errorf(pos.Line, pos.Column, pos.Length, codeValue, "nothing is fetched from the network; save the ontology and give its path")}
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(f.Path), path)
	}
	concepts, err := LoadOntology(path)
	if all := source.Diagnostics(path, err); len(all) == 1 && all[0].Code == source.CodeUnreadable {
		return nil, source.List{text.Errorf(pos.Line, pos.Column, pos.Length, source.CodeUnreadable, "%s: %s", path, all[0].Message)}
	}
	return concepts, err
}
