package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A File is a rules file that has been read.
type File struct {
	*propols.File
	// err says why it cannot be used.
	err     error
	finder  *finder
	exclude discover.Excludes
	// Folder is where its paths start from.
	Folder  string
	aliases map[string]propols.Event
	lines   []string // of its text, to quote from
	rules   []*Rule  // those that are selected and usable
	// packs are the files that it extends, and host is the file that a pack was read for.
	packs []*File
	host  *File
	// builtIn says where the pack inside the program was asked for.
	builtIn *place
	// These are filled by joinPacks. active are its rules that are neither replaced nor left out,
	// origins has the file of each selector in an alias, and mayLack is all of may-be-absent.
	active  []*propols.Rule
	origins map[propols.Selector]*File
	mayLack []propols.Selector
	// granted are the names in the never-fails, assume and durations of the whole file.
	granted []*mention
	// broaderThan is filled by relateConcepts.
	broaderThan map[string][]string
}

func newFile(path string, finder *finder) *File {
	return &File{File: &propols.File{Path: path}, Folder: filepath.Dir(path), finder: finder, aliases: map[string]propols.Event{}}
}

func (f *File) read(src Source, root string, checks []string) (err error) {
	defer source.Guard(src.Path, &err)
	if src.Text == nil {
		if err := confined(root, src.Path); err != nil {
			return err
		}
		src.Text, err = source.ReadFile(src.Path, source.MaxSize)
		if err != nil {
			return err
		}
	}
	parse := propols.Parse
	if f.host != nil {
		parse = propols.ParsePack
	}
	parsed, err := parse(src.Path, src.Text, checks...)
	if err != nil {
		return err
	}
	f.File = parsed
	if decoded, err := source.Decode(src.Path, src.Text); err == nil { // without it, errors only lack their excerpt
		f.lines = strings.Split(decoded.Text, "\n")
	}
	for _, alias := range f.Events {
		f.aliases[alias.Name] = alias.Event
	}
	if err := f.readPaths(); err != nil {
		return err
	}
	return f.loadOntology(root)
}

// readWithPacks reads a file that is no pack itself.
func (f *File) readWithPacks(src Source, root string, checks []string) error {
	if err := f.read(src, root, checks); err != nil {
		return err
	}
	err := f.readPacks(f, nil, root, checks)
	if err == nil {
		err = f.joinPacks()
	}
	if err != nil {
		f.packs = nil
	}
	return err
}

// confined refuses a file that lies outside the root, if there is one.
func confined(root, file string) error {
	if source.Exists(file) && !source.Within(root, file) {
		return source.Errorf(file, 0, source.CodeUnreadable, "it lies outside the folder %s", root)
	}
	return nil
}

// checkSelection refuses a selected name that is no rule's.
func checkSelection(files []*File, only []string, report *result.Report) {
	for _, name := range only {
		guess, found := names.NewGuess(name), false
		for _, f := range files {
			for _, r := range f.active {
				found = found || r.Name == name
				guess.Consider(r.Name, r.Name)
			}
		}
		if !found {
			report.AddError("", source.Errorf("", 0, "unknown-rule", "there is no rule named %q%s", name, didYouMean(guess)))
		}
	}
}

func didYouMean(g *names.Guess) string {
	switch {
	case g.Best == "":
		return ""
	case strings.Contains(g.Best, `"`):
		return "; did you mean " + g.Best + "?"
	}
	return `; did you mean "` + g.Best + `"?`
}

// Errorf returns a mistake at a place in the file.
func (f *File) Errorf(pos propols.Pos, code, format string, args ...any) *source.Diagnostic {
	at := f.placeOf(pos)
	f, pos = at.file, at.pos
	d := source.Errorf(f.Path, pos.Line, code, format, args...)
	d.Column, d.Length = pos.Column, pos.Length
	if pos.Line > 0 && pos.Line <= len(f.lines) {
		d.Source = f.lines[pos.Line-1]
	}
	return d
}

// placeOf returns where the user finds what stands at a position.
func (f *File) placeOf(pos propols.Pos) place {
	if f.builtIn != nil {
		return *f.builtIn
	}
	return place{f, pos}
}

// Governs reports whether this is one of the rules files of a process.
func (f *File) Governs(file string) bool { return slices.Contains(f.finder.of(file), f) }

// resolve returns where a path that is written in the file leads. None stays none.
func (f *File) resolve(path string) string {
	path = filepath.FromSlash(path)
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.Folder, path)
}

func (f *File) baseline() string { return f.resolve(f.Baseline.Value) }

// readPaths checks exclude: and map:.
func (f *File) readPaths() error {
	var mistakes source.List
	for _, glob := range f.Exclude {
		list, err := discover.NewExcludes([]string{glob.Value})
		if err != nil {
			mistakes = append(mistakes, f.Errorf(glob.Pos, "exclude", "%v", err))
		}
		f.exclude = append(f.exclude, list...)
	}
	for _, m := range f.Map {
		if !source.IsFolder(f.resolve(m.Folder.Value)) {
			mistakes = append(mistakes, f.Errorf(m.Folder.Pos, "map", "%q is not a folder, as seen from this file", m.Folder.Value))
		}
	}
	return mistakes.Err()
}
